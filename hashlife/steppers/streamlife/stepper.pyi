from collections.abc import Callable

from hashlife.core.store.store import Tree
from hashlife.steppers.streamlife.filing import StreamCase

def advance(
    tree: Tree,
    base_case: StreamCase,
    generations: int,
    report: Callable[[int], object] | None = None,
    window: tuple[int, int, int, int] | None = None,
) -> Tree: ...
