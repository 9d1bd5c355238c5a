from typing import final

from hashlife.core.kernels.base import BaseCase

FORMS: dict[str, int]

@final
class TableCase(BaseCase):
    def __init__(
        self, form: str, states: int, quiet: int, data: bytes, outputs: bytes, logs_all: bool | None
    ) -> None: ...
