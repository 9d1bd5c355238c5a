from hashlife.core.kernels.circuit import Circuit
from hashlife.core.store.store import Store

def traffic_share(store: Store, circuit: Circuit, newest: int) -> float: ...
