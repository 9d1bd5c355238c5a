from typing import final

from hashlife.core.kernels.circuit import Circuit
from hashlife.core.store.store import Store, Tree

MOST_CATALYSTS: int
LARGEST_SIDE: int

@final
class CatalystSearch:
    def __init__(
        self,
        store: Store,
        circuit: Circuit,
        fates: bytes,
        variants: list[list[list[tuple[int, int]]]],
        area: tuple[int, int, int, int],
        times: tuple[int, int, int],
    ) -> None: ...
    @property
    def tried(self) -> int: ...
    def extend(
        self, reaction: Tree, placed: list[tuple[int, int, int, int]], wants_all: bool
    ) -> list[tuple[tuple[int, int, int, int], tuple[int, list[int]] | None]]: ...
