"""Telling a caller how far long work has come."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from hashlife.pickles import public
from hashlife.results import Result
from hashlife.runtime.memory import STORE

_REPORT_SECONDS = 0.04  # A little less than the time between the steppers' pauses.


@public
@dataclass(frozen=True, repr=False)
class Progress(Result):
    """How far a run has come. `generation` is an estimate until it reaches `target`."""

    generation: int
    target: int
    nodes: int
    memory_bytes: int


@public
@dataclass(frozen=True, repr=False)
class SearchProgress(Result):
    """How many candidates a search has `tried`, and how many of them it has `found` good.

    `total` estimates how many it will have tried in the end, if it can tell yet.
    """

    tried: int
    found: int
    total: int | None = None


Callback = Callable[[Progress], object] | None


class Reporter:
    """Calls `progress` about 20 times a second, for work that spans `limit` generations.

    The first call is made at once, unless it `waits`.
    """

    def __init__(self, progress: Callback, start: int, limit: int, waits: bool = False) -> None:
        self.progress, self.start, self.limit = progress, start, limit
        self.done, self.due = 0, time.monotonic() + _REPORT_SECONDS if waits else 0.0

    def reach(self, count: int) -> None:
        """Note that so many generations are done."""
        self.done = max(self.done, min(count, self.limit))
        if self.progress and (now := time.monotonic()) >= self.due:
            self.due = now + _REPORT_SECONDS
            self.progress(Progress(self.start + self.done, self.start + self.limit, *STORE.usage()))

    @property
    def of_steps(self) -> Callback:
        """The `progress` for a step that is part of the work."""
        return self.progress and (lambda at: self.reach(at.generation - self.start))


class OverworkedError(Exception):
    """A step has computed more results than `limit_work` allowed."""


def limit_work(most: int, progress: Callback = None) -> Callable[[Progress], None]:
    """Return a `progress` that stops a step once `most` more results have been computed.

    A long jump needs this if its pattern may turn chaotic on the way.
    """
    end = STORE.work + most

    def watch(at: Progress) -> None:
        if STORE.work > end:
            raise OverworkedError
        if progress:
            progress(at)

    return watch
