from collections.abc import Sequence
from typing import Self, final

PITCH: int

@final
class Field:
    def __new__(cls, neighbourhoods: dict[int, int]) -> Self: ...

def free_places(
    alive: bytes,
    history: Sequence[Field],
    phases: Sequence[Field],
    shifts: Sequence[int],
    must_be_hit: bool,
) -> list[int]: ...
