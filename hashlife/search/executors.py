"""Doing the jobs of a batch in order, in other processes or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from dataclasses import dataclass
from functools import partial
from operator import index
from typing import Any, TypeVar, cast

from hashlife.engine import threads
from hashlife.engine.memory import STORE, set_memory_limit, stats
from hashlife.errors import HashlifeError, InputError
from hashlife.extras import require
from hashlife.memory import SMALLEST_LIMIT

Job = TypeVar("Job")
Result = TypeVar("Result")

MAX_JOBS = 1024

_USEFUL_BYTES = 16 << 20
_QUEUED_EACH = 64  # One slow job holds up the output, but not the other workers.
_MOST_LITTER_NODES = 200_000
_CONNECT_SECONDS = 10
_CHECK_SECONDS = 1.0
_CHECKS_TO_TELL, _CHECKS_TO_GIVE_UP = 3, 30  # of a stalled cluster, in a row


Spread = Callable[[Callable[[Job], Result], Iterable[Job]], Generator[Result, None, None]]


@dataclass(frozen=True)
class SearchProgress:
    """How many candidates a search has `tried`, and how many of them it has `found` good."""

    tried: int
    found: int


def check_workers(jobs: int | None, executor: Executor | None) -> None:
    if jobs is not None and not 1 <= index(jobs) <= MAX_JOBS:
        raise InputError(f"jobs must be from 1 to {MAX_JOBS}")
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError("expected a concurrent.futures executor; Dask's is client.get_executor()")


def spread_over(jobs: int | None, executor: Executor | None, is_long: bool) -> Spread[Any, Any]:
    """Unless told otherwise, a long search has every core, and a short one this process."""
    check_workers(jobs, executor)
    workers = jobs or (usable_cores() if is_long or executor else 1)
    if executor is not None:
        return partial(on_executor, executor, depth=_QUEUED_EACH * workers)
    return partial(in_processes, count=workers)


def usable_cores() -> int:
    """The processes that are worth starting from this one, each with memory to work in."""
    return max(1, min(threads.usable_cores(), stats().memory_limit_bytes // _USEFUL_BYTES))


def limit_memory(memory_bytes: int | None) -> None:
    """For a job on a cluster, whose worker was not started with the limit."""
    if memory_bytes is not None and memory_bytes != stats().memory_limit_bytes:
        set_memory_limit(memory_bytes)


_nodes_kept = 0


def sweep_up() -> None:
    """One trial's memos are no use to the next, and would otherwise fill memory up to its limit."""
    global _nodes_kept
    if STORE.usage()[0] > 2 * _nodes_kept + _MOST_LITTER_NODES:
        STORE.collect(keep_results=False)
        _nodes_kept = STORE.usage()[0]


def on_executor(
    executor: Executor, work: Callable[[Job], Result], jobs: Iterable[Job], depth: int
) -> Generator[Result, None, None]:
    return _in_order(lambda job: executor.submit(work, job), jobs, depth)


def in_processes(
    work: Callable[[Job], Result], jobs: Iterable[Job], count: int, depth: int = _QUEUED_EACH
) -> Generator[Result, None, None]:
    """Each process has up to `depth` jobs waiting. A count of 1 means this process."""
    if count == 1:
        yield from map(work, jobs)
        return
    share = stats().memory_limit_bytes // count
    if share < SMALLEST_LIMIT:
        raise InputError(f"{count} processes need a --memory of {count}M or more")
    settings = share, sys.get_int_max_str_digits()
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, initializer=_start_worker, initargs=settings)

    def submit(job: Job) -> Future[Result]:
        """This may start a process, which must not hear Ctrl-C before it can ignore it."""
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return pool.submit(work, job)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)

    try:
        yield from _in_order(submit, jobs, count * depth, cancels=False)
    except BrokenExecutor:
        raise HashlifeError(
            "a process was killed: lower --jobs or --memory. In a script, start the work only "
            'under `if __name__ == "__main__":`'
        ) from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        pool.shutdown()


def _start_worker(memory_bytes: int, most_digits: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent stops it.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    sys.set_int_max_str_digits(most_digits)
    set_memory_limit(memory_bytes)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def on_cluster(
    work: Callable[[Job], Result], jobs: Iterable[Job], address: str, say: Callable[[str], None]
) -> Generator[Result, None, None]:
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

        stalls = 0

        def check() -> None:
            nonlocal stalls
            if client.status != "running":
                raise HashlifeError(f"the scheduler at {address} has gone")
            workers = client.sync(cast(Any, client.scheduler).identity)["workers"].values()
            stalls = stalls + 1 if _is_stalled(workers) else 0
            if stalls == _CHECKS_TO_TELL:
                say("Dask has paused workers that are short of memory; waiting for them")
            if stalls == _CHECKS_TO_GIVE_UP:
                raise HashlifeError(
                    "the cluster has stalled, with its workers paused for lack of memory: "
                    "restart them with a higher memory limit, or lower --memory"
                )

        submit = partial(client.get_executor(pure=False).submit, work)
        try:
            for result in _in_order(submit, jobs, (count or 1) * _QUEUED_EACH, check):
                stalls = 0
                yield result
        except HashlifeError:
            raise
        except Exception as fault:  # Dask has many ways to say that a worker or scheduler is lost.
            raise HashlifeError(
                "the cluster failed: is it still running, with this hashlife on every worker? "
                f"({type(fault).__name__}: {fault})"
            ) from None


def _is_stalled(workers: Collection[dict[str, Any]]) -> bool:
    """A paused worker finishes the jobs that it has begun, but keeps the rest waiting."""
    is_busy = any(each["metrics"].get("task_counts", {}).get("executing") for each in workers)
    return not is_busy and any(each["status"] == "paused" for each in workers)


def _in_order(
    submit: Callable[[Job], Future[Result]],
    jobs: Iterable[Job],
    depth: int,
    check: Callable[[], None] = lambda: None,
    cancels: bool = True,
) -> Generator[Result, None, None]:
    """As `executor.map`, which would read all the jobs first. `check` runs during a long wait.

    A pool whose workers are about to be killed would trip over jobs that were cancelled.
    """
    queued: deque[Future[Result]] = deque()

    def take() -> Result:
        while not wait([queued[0]], timeout=_CHECK_SECONDS).done:
            check()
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
