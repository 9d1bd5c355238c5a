from hashlife.core.kernels.circuit import Circuit
from hashlife.core.store.store import Tree

def short_period(
    tree: Tree, circuit: Circuit, limit: int, unit: int
) -> tuple[int, int, int] | None: ...
def phases(tree: Tree, circuit: Circuit, count: int, most: int) -> list[bytes] | None: ...
