"""Long work, on a thread of its own, so that the page is answered meanwhile."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from math import inf
from typing import Any, Generic, TypeVar

from hashlife.errors import HashlifeError, HashlifeWarning
from hashlife.messages import describe
from hashlife.runtime.progress import Progress

T = TypeVar("T")

FAULTS = HashlifeError, HashlifeWarning, MemoryError, OSError


class CancelledError(Exception):
    pass


class Job(Generic[T]):
    """Once it is `over` it has a `result`, or a `fault` in words, or else it was cancelled."""

    def __init__(self, title: str, work: "Callable[[Job[T]], T]") -> None:
        self.title = title
        self.work: Callable[[Job[T]], T] | None = work
        self.over = threading.Event()
        self.result: T | None = None
        self.fault: str | None = None
        self.share: float | None = None  # of the work, that is done
        self.began, self.deadline = time.monotonic(), inf  # It began when it was asked for.
        self.first_generation = 0

    def cancel(self) -> None:
        self.deadline = -inf

    def check(self) -> None:
        if time.monotonic() > self.deadline:
            raise CancelledError

    def progress(self, so_far: Progress) -> None:
        self.check()
        if (whole := so_far.target - self.first_generation) > 0:
            self.share = (so_far.generation - self.first_generation) / whole

    def run(self) -> None:
        work, self.work = self.work, None  # It holds patterns, which hold memory.
        try:
            self.check()
            self.result = work(self) if work else None
        except CancelledError:
            pass
        except FAULTS as fault:
            self.fault = describe(fault)
        except Exception as fault:
            logging.getLogger(__name__).exception("%s failed", self.title)
            self.fault = f"hashlife has a bug: {fault!r}"
        finally:
            self.over.set()


class Line:
    """Jobs that run in turn. Its thread ends when there are none, and never delays an exit."""

    def __init__(self) -> None:
        self._jobs: deque[Job[Any]] = deque()
        self._lock = threading.Lock()

    def add(self, job: Job[T]) -> Job[T]:
        with self._lock:
            self._jobs.append(job)
            if len(self._jobs) == 1:
                threading.Thread(target=self._work, daemon=True).start()
        return job

    def _work(self) -> None:
        while True:
            self._jobs[0].run()
            with self._lock:
                self._jobs.popleft()
                if not self._jobs:
                    return

    def unfinished(self) -> list[Job[Any]]:
        with self._lock:
            return [job for job in self._jobs if not job.over.is_set()]

    def cancel(self, wait_seconds: float = 0) -> None:
        for job in (jobs := self.unfinished()):
            job.cancel()
        if jobs:
            jobs[-1].over.wait(wait_seconds)
