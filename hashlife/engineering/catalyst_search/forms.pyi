from collections.abc import Sequence
from typing import Any, Self, final

@final
class Forms:
    def __new__(
        cls,
        cycles: Sequence[Any],
        placeable: int,
        twins: Sequence[int],
        mappings: Sequence[Any],
        images: Sequence[Sequence[int]],
        next_states: bytes,
        beat: int,
    ) -> Self: ...
