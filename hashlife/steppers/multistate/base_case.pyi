from typing import final

from hashlife.core.kernels.base import BaseCase
from hashlife.core.kernels.circuit import Circuit

@final
class PlanesCase(BaseCase):
    def __init__(
        self, circuit: Circuit, family: str, number: int, felt: int, logs_all: bool | None
    ) -> None: ...
