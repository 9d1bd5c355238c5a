from typing import final

def available_kernels() -> list[str]: ...
def kernel_name() -> str: ...

@final
class Circuit:
    def __init__(
        self, birth: frozenset[int], survival: frozenset[int], kernel: str | None = None
    ) -> None: ...
