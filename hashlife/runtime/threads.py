"""How many threads one step may use."""

import sys
from operator import index

from hashlife import system
from hashlife.core.store.store import Store
from hashlife.errors import InputError
from hashlife.runtime.cores import is_worker, usable_cores
from hashlife.runtime.memory import STORE

MOST_THREADS = 256

# Finding a container's share of the processor takes a while, so short runs make do with a guess.
_SHORT_RUN_SECONDS, _GUESS = 1.0, 4


def set_threads(count: int | None) -> None:
    """Let one step use up to so many threads. The answer never depends on it.

    None restores the default: every usable core, or one in a worker process.
    """
    if count is None:
        STORE.count_threads = _default
        return
    if not 1 <= (chosen := index(count)) <= MOST_THREADS:
        raise InputError(f"a step takes from 1 to {MOST_THREADS} threads")
    STORE.count_threads = lambda: chosen


def _default() -> int:
    if STORE.step_seconds < _SHORT_RUN_SECONDS and "proclimits" not in sys.modules:
        return 1 if is_worker() else min(system.allowed_cores(), _GUESS)
    return min(usable_cores(), MOST_THREADS)


def _index_in_parallel(store: Store, kind: int, threads: int) -> None:
    from hashlife.runtime.indexing import index_in_parallel

    index_in_parallel(store, kind, threads)


STORE.index_in_parallel = _index_in_parallel
set_threads(None)
