from typing import final

from hashlife.core.kernels.base import BaseCase
from hashlife.core.kernels.circuit import Circuit

@final
class PlainCase(BaseCase):
    @property
    def circuit(self) -> Circuit: ...
    def __init__(self, circuit: Circuit) -> None: ...
