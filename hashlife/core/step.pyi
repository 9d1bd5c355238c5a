from collections.abc import Callable

from hashlife.core.kernel import Circuit
from hashlife.core.store import Tree

def advance(
    tree: Tree,
    circuit: Circuit,
    generations: int,
    report: Callable[[int], object] | None = None,
    window: tuple[int, int, int, int] | None = None,
) -> Tree: ...
