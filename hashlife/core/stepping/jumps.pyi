from collections.abc import Callable

from hashlife.core.kernels.base import BaseCase
from hashlife.core.store.store import Tree

def advance(
    tree: Tree,
    base_case: BaseCase,
    generations: int,
    report: Callable[[int], object] | None = None,
    window: tuple[int, int, int, int] | None = None,
    kind: Callable[..., object] = ...,
) -> Tree: ...
