"""Doing the jobs of a batch in order, in other processes or on a Dask cluster."""

import itertools
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from functools import partial
from multiprocessing import connection
from multiprocessing.connection import Connection
from operator import index
from typing import Any, NamedTuple, TypeVar, cast

from hashlife import system
from hashlife.errors import HashlifeError, InputError
from hashlife.extras import require
from hashlife.runtime import cores
from hashlife.runtime.dask_watch import ClusterWatch
from hashlife.runtime.memory import SMALLEST_LIMIT, STORE, set_memory_limit, temporary_limit

J = TypeVar("J")
R = TypeVar("R")

MAX_JOBS = 1024

_USEFUL_BYTES = 16 << 20
_QUEUED_EACH = 64  # One slow job holds up the output, but not the other workers.
_MOST_LITTER_NODES = 200_000
_CONNECT_SECONDS = 10
_CHECK_SECONDS = 0.25  # On Windows, Ctrl-C is heard only between waits.


class Workers(NamedTuple):
    """Where a search's jobs are done: in `jobs` processes, on an executor, or on a Dask cluster."""

    jobs: int | None = None
    executor: Executor | None = None
    scheduler: str | None = None  # the cluster's address
    memory: int | None = None  # for each of the cluster's workers
    on_wait: Callable[[], None] = lambda: None  # It is called now and then, and may raise to stop.

    @staticmethod
    def of(jobs: int | None, executor: Executor | None) -> "Workers":
        """Check a caller's arguments."""
        if jobs is not None and not 1 <= index(jobs) <= MAX_JOBS:
            raise InputError(f"jobs must be from 1 to {MAX_JOBS}")
        if executor is not None and not isinstance(executor, Executor):
            advice = "Dask's is client.get_executor()"
            raise TypeError(f"expected a concurrent.futures executor; {advice}")
        return Workers(jobs, executor)

    def count(self, is_long: bool) -> int:
        """Return how many there are. By default a long search has every core, and a short one 1."""
        return self.jobs or (usable_cores() if is_long or self.executor or self.scheduler else 1)

    def map(
        self, work: Callable[[J], R], jobs: Iterable[J], is_long: bool, depth: int = _QUEUED_EACH
    ) -> Generator[R, None, None]:
        """Yield the result of each job, in order. Each worker has up to `depth` jobs waiting."""
        count = self.count(is_long)
        if self.scheduler:
            yield from _on_cluster(work, jobs, self.scheduler, self.memory, depth)
        elif self.executor:
            yield from _on_executor(self.executor, work, jobs, count * depth, self.on_wait)
        elif count > 1:
            count = min(count, system.MOST_PROCESSES)
            yield from _in_processes(work, jobs, count, depth, self.on_wait)
        else:
            yield from map(work, jobs)


def usable_cores() -> int:
    """Return how many processes are worth starting, each with memory to work in."""
    return max(1, min(cores.usable_cores(), STORE.limit() // _USEFUL_BYTES))


_nodes_kept = 0


def sweep_up() -> None:
    """Free the results of past trials, which are no use to the next and would fill the memory."""
    global _nodes_kept
    if STORE.usage()[0] > 2 * _nodes_kept + _MOST_LITTER_NODES:
        STORE.collect(keep_results=False)
        _nodes_kept = STORE.usage()[0]


def _on_executor(
    executor: Executor,
    work: Callable[[J], R],
    jobs: Iterable[J],
    depth: int,
    on_wait: Callable[[], None] = lambda: None,
) -> Generator[R, None, None]:
    """Yield the results from the caller's executor. If that is Dask's, its cluster is watched."""
    is_dask = type(executor).__module__.startswith("distributed.")
    watch = ClusterWatch(cast(Any, executor)._client) if is_dask else None  # noqa: SLF001

    def check(waited_seconds: float) -> None:
        on_wait()
        if watch:
            watch.check(waited_seconds)

    return _in_order(lambda job: executor.submit(work, job), jobs, depth, check)


def _in_processes(
    work: Callable[[J], R], jobs: Iterable[J], count: int, depth: int, on_wait: Callable[[], None]
) -> Generator[R, None, None]:
    share = STORE.limit() // count
    if share < SMALLEST_LIMIT:
        raise InputError(f"{count} processes need a --memory of {count}M or more")
    # Asking for the default context would fix the start method, which is the program's to choose.
    method = multiprocessing.get_start_method(True) or multiprocessing.get_all_start_methods()[0]
    stop_reader, stop_writer = multiprocessing.Pipe(duplex=False)
    settings = share, sys.get_int_max_str_digits(), stop_reader
    pool = ProcessPoolExecutor(count, multiprocessing.get_context(method), _start_worker, settings)

    submitted = itertools.count()

    def submit(job: J) -> Future[R]:
        """Queue a job. The first few start processes, which must not hear Ctrl-C as they start.

        A fork server would stay deaf, for every process that the program starts later.
        """
        if next(submitted) >= count or method == "forkserver":
            return pool.submit(work, job)
        with system.children_deaf_to_ctrl_c():
            return pool.submit(work, job)

    with stop_reader, stop_writer:
        try:
            yield from _in_order(submit, jobs, count * depth, lambda _: on_wait(), cancels=False)
        except BrokenExecutor:
            raise HashlifeError(
                "a process was killed: lower --jobs or --memory. In a script, start the work only "
                'under `if __name__ == "__main__":`'
            ) from None
        finally:
            stop_writer.send_bytes(b"stop")
            stop_writer.close()
            pool.shutdown()


def _start_worker(memory_bytes: int, most_digits: int, stop: Any) -> None:
    for number in system.STOP_SIGNALS:  # The parent hears these too, and stops it.
        signal.signal(number, signal.SIG_DFL if number == signal.SIGTERM else signal.SIG_IGN)
    sys.set_int_max_str_digits(most_digits)
    set_memory_limit(memory_bytes)
    threading.Thread(target=_end_when_told, args=[stop], daemon=True).start()


def _end_when_told(stop: Connection) -> None:
    """End this worker when its search ends, or its parent does. No worker takes the message."""
    if parent := multiprocessing.parent_process():
        connection.wait([stop, parent.sentinel])
        os._exit(1)


def _on_cluster(
    work: Callable[[J], R], jobs: Iterable[J], address: str, memory: int | None, depth: int
) -> Generator[R, None, None]:
    """Yield the results from a Dask cluster, on which each job has this memory limit."""
    require("distributed", "cluster")
    from distributed import Client

    logging.disable()  # Dask logs a traceback for each job when a cluster fails.
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            depth *= sum(client.nthreads().values()) or 1
            limited = partial(_within_limit, memory, work) if memory else work
            yield from _on_executor(client.get_executor(pure=False), limited, jobs, depth)
        except HashlifeError:
            raise
        except Exception as error:  # Dask has many ways to say that a worker or scheduler is lost.
            raise HashlifeError(
                "the cluster failed: is it still running, with this hashlife on every worker? "
                f"({type(error).__name__}: {error})"
            ) from None


def _within_limit(memory: int, work: Callable[[J], R], job: J) -> R:
    with temporary_limit(memory):
        return work(job)


def _in_order(
    submit: Callable[[J], Future[R]],
    jobs: Iterable[J],
    depth: int,
    check: Callable[[float], None],
    cancels: bool = True,
) -> Generator[R, None, None]:
    """Yield results as `executor.map` does, but take the jobs lazily. `check` hears of long waits.

    A pool whose workers are about to be killed would trip over jobs that were cancelled.
    """
    queued: deque[Future[R]] = deque()

    def take() -> R:
        began = time.monotonic()
        while not wait([queued[0]], timeout=_CHECK_SECONDS).done:
            check(time.monotonic() - began)
        return queued.popleft().result()

    try:
        for job in jobs:
            queued.append(submit(job))
            while queued and (queued[0].done() or len(queued) >= depth):
                yield take()
        while queued:
            yield take()
    finally:
        for future in queued if cancels else ():
            future.cancel()
