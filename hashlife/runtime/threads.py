"""How many threads one step may use."""

import sys
from functools import cache
from math import ceil
from operator import index

from hashlife import system
from hashlife.core.store.store import Store
from hashlife.errors import InputError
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


def usable_cores() -> int:
    """Return the cores that this process may use. A worker has one, since others have the rest."""
    return 1 if _is_worker() else machine_cores()


def machine_cores() -> int:
    """Return the cores of the machine, or the share of them that a container or a batch job has."""
    return min(system.allowed_cores(), _quota() or MOST_THREADS)


def is_pool_worker() -> bool:
    """Return whether `multiprocessing` started this process, other than for Dask."""
    processes = sys.modules.get("multiprocessing")
    if not processes or processes.current_process().name.startswith("Dask Worker"):
        return False
    # While a new process imports the program's script, it does not know its parent yet.
    return bool(processes.parent_process()) or hasattr(processes.current_process(), "_inheriting")


def _default() -> int:
    if STORE.step_seconds < _SHORT_RUN_SECONDS and "proclimits" not in sys.modules:
        return 1 if _is_worker() else min(system.allowed_cores(), _GUESS)
    return min(usable_cores(), MOST_THREADS)


def _is_worker() -> bool:
    processes, dask = sys.modules.get("multiprocessing"), sys.modules.get("distributed.worker")
    if processes and processes.parent_process():
        return True
    return bool(dask and hasattr(dask.thread_state, "execution_state"))


@cache
def _quota() -> int:
    return ceil(system.processor_quota() or 0)


def _index_in_parallel(store: Store, kind: int, threads: int) -> None:
    from hashlife.runtime.indexing import index_in_parallel

    index_in_parallel(store, kind, threads)


STORE.index_in_parallel = _index_in_parallel
set_threads(None)
