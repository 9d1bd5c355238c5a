"""Amounts of memory: how they are written, how much there is, and what the engine reports."""

import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from importlib import import_module
from operator import index
from typing import Any

from hashlife.errors import InputError

SMALLEST_LIMIT = 1 << 20
_LARGEST_LIMIT = 1 << 60
_SIZE = re.compile(r"([0-9]{1,20}(?:\.[0-9]{1,20})?)\s*(?:([KMGT])I?)?B?", re.IGNORECASE)


def machine_bytes() -> int:
    """Physical memory, or the share of it that a container or a batch job has."""
    import proclimits

    share = proclimits.get_memory_budget()
    return share.limit if share else os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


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


def parse_size(size: int | str) -> int:
    """The bytes in a memory limit. K, M, G and T are powers of 1024."""
    if isinstance(size, str):
        if not (match := _SIZE.fullmatch(size.strip())):
            raise InputError(f"{size!r} is not an amount of memory, such as 500M or 4G")
        size = int(Decimal(match[1]) * 1024 ** " KMGT".index((match[2] or " ").upper()))
    if index(size) < SMALLEST_LIMIT:
        raise InputError(
            f"a memory limit of {size} bytes is below 1M; give a unit, as in 500M or 4G"
        )
    return min(index(size), _LARGEST_LIMIT)


@dataclass(frozen=True)
class Stats:
    """What the engine holds, and what it has done in this process."""

    nodes: int
    memory_bytes: int
    peak_memory_bytes: int
    memory_limit_bytes: int
    collections: int
    step_seconds: float
    collection_seconds: float
