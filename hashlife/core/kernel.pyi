from enum import IntFlag
from typing import final

def available_kernels() -> list[str]: ...
def kernel_name() -> str: ...

class Layering(IntFlag):
    PLAIN = 0
    SET_MARKS = 1
    CLEAR_MARKS = 2

@final
class Circuit:
    def __init__(
        self, first: int, second: int, layering: int = 0, kernel: str | None = None
    ) -> None: ...
