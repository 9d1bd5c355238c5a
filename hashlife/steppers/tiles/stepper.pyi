from collections.abc import Callable

from hashlife.cells.planes import C
from hashlife.core.kernels.circuit import Circuit

def hop(cells: C, circuit: Circuit, generations: int) -> C | None: ...
def advance(
    cells: C,
    circuit: Circuit,
    generations: int,
    report: Callable[[int], object] | None = None,
    room: tuple[int, int, int, int] | None = None,
    most_seconds: float = ...,
) -> tuple[C, int, int, int]: ...
