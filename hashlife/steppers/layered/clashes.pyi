from typing import final

from hashlife.core.kernels.base import BaseCase
from hashlife.core.kernels.circuit import Circuit

@final
class ClashCase(BaseCase):
    def __init__(self, circuit: Circuit) -> None: ...
