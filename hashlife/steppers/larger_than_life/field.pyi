from collections.abc import Callable
from typing import Self, final

from hashlife.core.store.store import Store

@final
class Field:
    def __new__(
        cls,
        store: Store,
        laws: tuple[object, object],
        grid: tuple[int, int, int, int] | None,
        wraps: bool,
        parity: int,
        logs: bool,
    ) -> Self: ...
    def run(self, generations: int, report: Callable[[int], object] | None) -> bool: ...
