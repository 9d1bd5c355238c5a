from collections.abc import Callable
from typing import Any

from hashlife.core.kernels.base import BaseCase
from hashlife.core.store.store import Tree

HELP_AFTER_SECONDS: float
measures: dict[str, Any]

def advance(
    tree: Tree,
    base_case: BaseCase,
    generations: int,
    report: Callable[[int], object] | None = None,
    window: tuple[int, int, int, int] | None = None,
    kind: type | None = None,
) -> Tree: ...
