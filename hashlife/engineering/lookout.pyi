from collections.abc import Sequence
from typing import Self, final

from hashlife.core.kernels.circuit import Circuit
from hashlife.core.store.store import Tree

LARGEST_SIDE: int

@final
class Lookout:
    def __new__(
        cls, shapes: Sequence[Sequence[tuple[int, int]]], shifts: Sequence[tuple[int, int]] = ...
    ) -> Self: ...
    def watch(
        self, tree: Tree, circuit: Circuit, first: int, last: int
    ) -> list[tuple[int, int, int, int]]: ...
    def first_sight(
        self, tree: Tree, circuit: Circuit, first: int, last: int, cleanly: bool
    ) -> int | None: ...
