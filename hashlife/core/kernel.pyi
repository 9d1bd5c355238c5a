from typing import final

def available_kernels() -> list[str]: ...
def kernel_name() -> str: ...

@final
class Circuit:
    def __init__(
        self, first: int, second: int, has_walls: bool = False, kernel: str | None = None
    ) -> None: ...
