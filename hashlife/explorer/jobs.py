"""Background jobs, which let the page get replies while slow work runs."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError
from math import inf
from typing import Any, Generic, TypeVar

from hashlife.errors import HashlifeError, HashlifeWarning
from hashlife.explorer.wire import Fields
from hashlife.messages import describe
from hashlife.numbers import format_digits
from hashlife.runtime.progress import Progress

T = TypeVar("T")

EXPECTED_ERRORS = HashlifeError, HashlifeWarning, MemoryError, OSError


class BackgroundJob(Generic[T]):
    """A call that can be cancelled. Unless it is, it ends with a `result` or an `error` message."""

    def __init__(self, title: str, work: "Callable[[BackgroundJob[T]], T]") -> None:
        self.title, self._work = title, work
        self.done = threading.Event()
        self.result: T | None = None
        self.error: str | None = None
        self.created, self.deadline = time.monotonic(), inf
        self.first_generation = 0
        self.so_far: Progress | None = None
        self.started: float | None = None

    def cancel(self) -> None:
        self.deadline = -inf

    def check(self) -> None:
        """Raise if the job is cancelled, or past its deadline."""
        if time.monotonic() > self.deadline:
            raise CancelledError

    def progress(self, so_far: Progress) -> None:
        self.check()
        if so_far.target > self.first_generation:
            self.so_far = so_far

    def fields(self) -> Fields:
        """Return what a page shows of the job while it runs."""
        seconds = time.monotonic() - self.started if self.started else 0
        fields = {"title": self.title, "seconds": int(seconds), "fraction": 0}
        if at := self.so_far:
            first = self.first_generation
            fields["fraction"] = (at.generation - first) / (at.target - first)
            fields["generations"] = format_digits(at.generation), format_digits(at.target)
        return fields

    def run(self) -> None:
        self.started = time.monotonic()
        try:
            self.check()
            self.result = self._work(self)
        except CancelledError:
            pass
        except EXPECTED_ERRORS as error:
            self.error = describe(error)
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", self.title)
            self.error = f"hashlife has a bug: {error!r}"
        finally:
            del self._work  # It holds patterns, which hold memory.
            self.done.set()


class JobQueue:
    """Jobs that run in turn. Unlike an executor's, its thread never delays the process's exit."""

    def __init__(self) -> None:
        self._jobs: deque[BackgroundJob[Any]] = deque()
        self._lock = threading.Lock()

    def add(self, title: str, work: Callable[[BackgroundJob[T]], T]) -> BackgroundJob[T]:
        with self._lock:
            self._jobs.append(job := BackgroundJob(title, work))
            if len(self._jobs) == 1:
                threading.Thread(target=self._run_until_empty, daemon=True).start()
        return job

    def _run_until_empty(self) -> None:
        while True:
            self._jobs[0].run()
            with self._lock:
                self._jobs.popleft()
                if not self._jobs:
                    return

    def unfinished(self) -> list[BackgroundJob[Any]]:
        with self._lock:
            return [job for job in self._jobs if not job.done.is_set()]

    def cancel(self, wait_seconds: float = 0) -> None:
        for job in (jobs := self.unfinished()):
            job.cancel()
        if jobs:
            jobs[-1].done.wait(wait_seconds)
