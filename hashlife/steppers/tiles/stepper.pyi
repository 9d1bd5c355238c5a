from collections.abc import Callable

from hashlife.core.kernels.circuit import Circuit
from hashlife.core.store.store import Tree

def hop(tree: Tree, circuit: Circuit, generations: int) -> Tree | None: ...
def advance(
    tree: Tree,
    circuit: Circuit,
    generations: int,
    report: Callable[[int], object] | None = None,
    room: tuple[int, int, int, int] | None = None,
    most_seconds: float = ...,
) -> tuple[Tree, int, int, int]: ...
