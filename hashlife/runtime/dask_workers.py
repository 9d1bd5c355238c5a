"""Finding how much memory a Dask worker has, when hashlife is imported in one.

A `WorkerPlugin` would need a client, and a user's own jobs reach the workers through none of ours.
"""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any


def watch_dask_workers(tell: Callable[[int], None]) -> None:
    """Tell the bytes that each Dask worker of this process can take before Dask pauses it.

    A worker's process imports the user's script first, so the worker may be yet to come.
    """
    processes = sys.modules.get("multiprocessing")
    is_for_dask = processes and processes.current_process().name.startswith("Dask Worker")
    if not is_for_dask and "distributed.worker" not in sys.modules:
        return

    def measure(worker: Any) -> None:
        if limit := worker.memory_manager.memory_limit:
            pause = limit * (worker.memory_manager.memory_pause_fraction or 1)
            tell(int(pause) - worker.monitor.get_process_memory())

    dask = import_module("distributed.worker")
    dask.DEFAULT_EXTENSIONS["hashlife"] = measure
    for worker in list(dask.Worker._instances):  # noqa: SLF001
        if worker.status.name != "closed":
            measure(worker)
