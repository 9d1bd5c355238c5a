"""How many cores this process may use."""

import sys
from functools import cache
from math import ceil

from hashlife import system


def usable_cores() -> int:
    """Return the cores that this process may use. A worker has one, since others have the rest."""
    return 1 if is_worker() else machine_cores()


def machine_cores() -> int:
    """Return the cores of the machine, or the share of them that a container or a batch job has."""
    return min(system.allowed_cores(), _quota() or sys.maxsize)


def is_pool_worker() -> bool:
    """Return whether `multiprocessing` started this process, other than for Dask."""
    processes = sys.modules.get("multiprocessing")
    if not processes or processes.current_process().name.startswith("Dask Worker"):
        return False
    # While a new process imports the program's script, it does not know its parent yet.
    return bool(processes.parent_process()) or hasattr(processes.current_process(), "_inheriting")


def is_worker() -> bool:
    """Return whether this is a worker of a pool, or is doing a job for Dask."""
    processes, dask = sys.modules.get("multiprocessing"), sys.modules.get("distributed.worker")
    if processes and processes.parent_process():
        return True
    return bool(dask and hasattr(dask.thread_state, "execution_state"))


@cache
def _quota() -> int:
    return ceil(system.processor_quota() or 0)
