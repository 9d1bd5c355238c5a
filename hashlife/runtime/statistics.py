"""What the store holds, and what it has done."""

from dataclasses import dataclass

from hashlife.pickles import public
from hashlife.results import Result
from hashlife.runtime.memory import STORE


@public
@dataclass(frozen=True, repr=False)
class Stats(Result):
    """What the engine holds, and what it has done in this process."""

    nodes: int
    memory_bytes: int
    peak_memory_bytes: int
    memory_limit_bytes: int
    collections: int
    step_seconds: float
    collection_seconds: float


def stats() -> Stats:
    """Return the engine's statistics. This never waits for a step in another thread."""
    return Stats(
        *STORE.usage(),
        STORE.peak_bytes,
        STORE.limit(),
        STORE.collections,
        STORE.step_seconds,
        STORE.collection_seconds,
    )
