"""Doing the jobs of a batch in order, in other processes or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from typing import TypeVar

from hashlife.engine.memory import set_memory_limit, stats
from hashlife.errors import HashlifeError, InputError
from hashlife.extras import require
from hashlife.memory import SMALLEST_LIMIT

Job = TypeVar("Job")
Result = TypeVar("Result")

_QUEUED_EACH = 64  # One slow job holds up the output, but not the other workers.
_CONNECT_SECONDS = 10


def in_processes(
    work: Callable[[Job], Result], jobs: Iterable[Job], count: int
) -> Iterator[Result]:
    share = stats().memory_limit_bytes // count
    if share < SMALLEST_LIMIT:
        raise InputError(f"{count} processes need a --memory of {count}M or more")
    pool = ProcessPoolExecutor(count, initializer=_start_worker, initargs=(share,))
    try:
        yield from _in_order(pool, work, jobs, count)
    except BrokenExecutor:
        raise HashlifeError("a process was killed: lower --jobs or --memory") from None
    finally:
        for worker in multiprocessing.active_children():
            worker.kill()
        pool.shutdown()


def _start_worker(memory_bytes: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent stops it.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    set_memory_limit(memory_bytes)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def on_cluster(
    work: Callable[[Job], Result], jobs: Iterable[Job], address: str, say: Callable[[str], None]
) -> Iterator[Result]:
    require("distributed", "cluster")
    from distributed import Client

    logging.disable()  # Dask logs a traceback for each job when a cluster fails.
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as fault:
        raise InputError(f"no Dask scheduler answers at {address}: {fault}") from None
    with client:
        if not (count := sum(client.nthreads().values())):
            say("the cluster has no workers yet; waiting for some")

        def check() -> None:
            if client.status != "running":
                raise HashlifeError(f"the scheduler at {address} has gone")

        try:
            yield from _in_order(client.get_executor(pure=False), work, jobs, count or 1, check)
        except HashlifeError:
            raise
        except Exception as fault:  # Dask has many ways to say that a worker or scheduler is lost.
            raise HashlifeError(
                "the cluster failed: is it still running, with this hashlife on every worker? "
                f"({type(fault).__name__}: {fault})"
            ) from None


def _in_order(
    executor: Executor,
    work: Callable[[Job], Result],
    jobs: Iterable[Job],
    workers: int,
    check: Callable[[], None] = lambda: None,
) -> Iterator[Result]:
    """As `executor.map`, which would read all the jobs first. `check` runs during a long wait."""
    queued: deque[Future[Result]] = deque()

    def take() -> Result:
        while not wait([queued[0]], timeout=1).done:
            check()
        return queued.popleft().result()

    for job in jobs:
        queued.append(executor.submit(work, job))
        while queued and (queued[0].done() or len(queued) >= _QUEUED_EACH * workers):
            yield take()
    while queued:
        yield take()
