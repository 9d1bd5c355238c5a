from collections.abc import Callable
from typing import Generic, Self, TypeVar, final

_T = TypeVar("_T")

@final
class Shapes(Generic[_T]):
    def __new__(
        cls,
        describe: Callable[
            [dict[tuple[int, int], int], int, dict[tuple[int, int], int] | None],
            tuple[tuple[int, int, int], tuple[int, int, int, int], _T] | None,
        ],
    ) -> Self: ...
