from typing import Any, Self, final

from hashlife.core.kernels.circuit import Circuit
from hashlife.core.store.store import Tree
from hashlife.engineering.catalyst_search.forms import Forms
from hashlife.engineering.lookout import Lookout

MOST_CATALYSTS: int
MOST_FIXED: int
MOST_FORMS: int

@final
class SearchTree:
    def __new__(
        cls, forms: Forms, reaction: Tree, circuit: Circuit, lookout: Lookout | None, setup: Any
    ) -> Self: ...
    @property
    def tried(self) -> int: ...
    @property
    def visited(self) -> int: ...
    @property
    def resume_seconds(self) -> float: ...
    def search(self, cursor: tuple[int, ...], parents: int) -> list[Any]: ...
    def skip(self, cursor: tuple[int, ...], spacing: int, count: int) -> list[tuple[int, ...]]: ...
