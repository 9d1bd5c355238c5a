from collections.abc import Callable, Iterable
from typing import TypeVar

from hashlife.cells.planes import Cells
from hashlife.clusters.compiled.shapes import Shapes
from hashlife.core.kernels.circuit import Circuit
from hashlife.core.store.store import Store

_T = TypeVar("_T")

def settle(
    cells: Cells, circuit: Circuit, shapes: Shapes[_T], limit: int
) -> tuple[int, list[tuple[int, int, _T]], int, Cells, bool] | None: ...
def final_clusters(cells: Cells, circuit: Circuit, shapes: Shapes[_T]) -> list[_T] | None: ...
def settle_soups(
    store: Store,
    circuit: Circuit,
    shapes: Shapes[_T],
    layout: list[list[tuple[int, int]]],
    bits_of: Callable[[int], bytes],
    numbers: Iterable[int],
    most_samples: int,
) -> tuple[list[tuple[_T, int, list[int]]], list[tuple[int, int]], list[int]]: ...
