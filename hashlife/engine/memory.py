"""The one store that all patterns share: its limit and its statistics."""

import os

from hashlife.core.store.store import Store, Tree
from hashlife.memory import Stats, machine_bytes, parse_size

STORE = Store(machine_bytes() // 2)
EMPTY = Tree(STORE)

# A child must not be forked while another thread is halfway through changing the store.
os.register_at_fork(before=STORE.hold, after_in_parent=STORE.let_go, after_in_child=STORE.let_go)


def set_memory_limit(limit: int | str) -> None:
    """Cap all that the engine holds, in bytes or as in "500M" or "4G".

    The default is half of the machine's memory. If the patterns in use do not fit under the new
    limit, this raises `MemoryLimitError` and the old one stands.
    """
    STORE.set_limit(parse_size(limit))


def stats() -> Stats:
    """The engine's statistics. This never waits for a step in another thread."""
    return Stats(
        *STORE.usage(),
        STORE.peak_bytes,
        STORE.limit_bytes,
        STORE.collections,
        STORE.step_seconds,
        STORE.collection_seconds,
    )
