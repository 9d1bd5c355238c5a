"""Cutting a search into jobs, and keeping its place.

The search makes a *pass* over the tree for each size of set, smallest first. A pass visits the
parents of those sets in a fixed order, and a *cursor* names one of them. A job is a cursor and a
number of parents. So the results are in the same order however the jobs are cut, and a checkpoint
needs only a cursor. A change in the tree's order needs a new version of the checkpoint.
"""

import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from itertools import accumulate
from time import perf_counter
from typing import Any, NamedTuple

from hashlife.engineering.catalyst_search.plan import Setup
from hashlife.engineering.catalyst_search.results import Builder, Solution
from hashlife.errors import InputError, LimitError
from hashlife.files import StrPath
from hashlife.runtime import checkpoints, executors
from hashlife.runtime.executors import Workers
from hashlife.runtime.progress import SearchProgress

MOST_FOUND = 5_000_000

_JOB_SECONDS = 0.15
_JOBS_AT_ONCE = 16  # whose cursors one walk finds
_QUEUED_EACH = 4  # jobs for each worker. The size of the next is chosen by those that are done.

Cursor = tuple[int, ...]


class Job(NamedTuple):
    cursor: Cursor  # The size of the pass is one more than its length.
    parents: int
    next_cursor: Cursor | None  # None at the end of a pass


class Batch(NamedTuple):
    job: Job
    tried: int
    seconds: float
    resume_seconds: float  # the part of those in which it went to its cursor
    solutions: list[Solution]


class Position(NamedTuple):
    """How far a search has come."""

    cursor: Cursor = ()
    tried: int = 0
    found: int = 0
    tried_in_pass: int = 0
    parents_done: int = 0
    parents: int = 1  # in the whole pass, as far as the last one could tell

    def after(self, batch: Batch, found: int) -> "Position":
        job, tried, in_pass = batch.job, self.tried + batch.tried, self.tried_in_pass + batch.tried
        if job.next_cursor is None:
            return Position((0,) * (len(job.cursor) + 1), tried, found, 0, 0, in_pass)
        done = self.parents_done + job.parents
        return Position(job.next_cursor, tried, found, in_pass, done, max(self.parents, done + 1))

    def estimate(self, most: int) -> int | None:
        """Estimate the sets tried in all, as if later parents had as many children as earlier."""
        if len(self.cursor) >= most:
            return self.tried
        if not self.parents_done:
            return None
        children = self.tried_in_pass / self.parents_done
        passes = range(1, most - len(self.cursor) + 1)
        ahead = sum(self.parents * children**power for power in passes) - self.tried_in_pass
        return self.tried + max(round(ahead), 1)


class Search:
    """A search that can be stopped anywhere, and goes on from its last whole job."""

    def __init__(
        self,
        setup: Setup,
        workers: Workers,
        path: StrPath | None = None,
        every_seconds: float = checkpoints.SEARCH_SECONDS,
        progress: Callable[[SearchProgress], object] | None = None,
    ) -> None:
        self.setup, self.workers, self.progress = setup, workers, progress
        self.path, self.every_seconds = path, every_seconds
        self.builder = Builder(setup)
        self.position = Position()
        self.solutions: list[Solution] = []  # Only the first `position.found` count.
        self._job_parents, self._total = 1, 0
        if path is not None and (saved := checkpoints.load(path, "catalysts", [1])):
            self._resume(saved)

    @property
    def is_done(self) -> bool:
        return len(self.position.cursor) >= self.setup.most

    def run(self) -> Generator[None, None, None]:
        """Do the jobs that are left, and yield after each."""
        del self.solutions[self.position.found :]
        add = partial(self._add, set(map(self.builder.key, self.solutions)))
        is_long = self.setup.most > 1
        work = self.workers.map(partial(_do, self.setup), self._jobs(), is_long, _QUEUED_EACH)
        running = accumulate(work, add, initial=self.position)
        later = checkpoints.saving(next(running), running, self._save, self.every_seconds)
        try:
            with closing(work), closing(later):
                for self.position in later:
                    self._report()
                    yield
        finally:
            vars(_workbench).clear()

    def _jobs(self) -> Iterator[Job]:
        """Walk the parents without their children, which takes little time, to find the cursors."""
        if not (self.setup.reaction and self.setup.sources):
            yield Job((0,) * (self.setup.most - 1), 0, None)
            return
        tree, cursor, made = self.setup.new_tree(), self.position.cursor, 0
        while len(cursor) < self.setup.most:
            spacing, count = self._job_parents, min(1 + made // 8, _JOBS_AT_ONCE)
            later = tree.skip(cursor, spacing, count)
            left, made = tree.visited - spacing * len(later), made + len(later)
            for next_cursor in later:
                yield Job(cursor, spacing, next_cursor)
                cursor = next_cursor
            if len(later) < count:
                self._job_parents, made = 1, 0
                yield Job(cursor, left, None)
                cursor = (0,) * (len(cursor) + 1)

    def _add(self, seen: set[object], position: Position, batch: Batch) -> Position:
        wanted = max(_JOB_SECONDS, 3 * batch.resume_seconds)
        fitting = int(batch.job.parents * wanted / max(batch.seconds - batch.resume_seconds, 1e-6))
        self._job_parents = max(min(fitting, 4 * self._job_parents), 1)
        for solution in batch.solutions:
            if (key := self.builder.key(solution)) not in seen:
                seen.add(key)
                self.solutions.append(solution)
        if len(self.solutions) > MOST_FOUND:
            raise LimitError(f"there are over {MOST_FOUND:,} results: narrow the search")
        return position.after(batch, len(self.solutions))

    def _report(self) -> None:
        at = self.position
        self._total = at.estimate(self.setup.most) or max(self._total, at.tried)
        if self.progress:
            total = self._total if self._total > at.tried or self.is_done else None
            self.progress(SearchProgress(at.tried, at.found, total))

    def _save(self, position: Position) -> None:
        if self.path is not None:
            found = self.solutions[: position.found]
            fields = {"search": self.setup.digest, "position": position, "found": found}
            checkpoints.save(self.path, "catalysts", 1, fields)

    def _resume(self, saved: dict[str, Any]) -> None:
        if saved["search"] != self.setup.digest:
            raise InputError(f"{self.path} is the checkpoint of another search, and is left alone")
        cursor, *counts = saved["position"]
        self.position = Position(tuple(cursor), *counts)
        self.solutions = [
            (tuple(map(tuple, placed)), back, made) for placed, back, made in saved["found"]
        ]


_workbench = threading.local()  # the tree and builder of a thread's last job


def _do(setup: Setup, job: Job) -> Batch:
    if not job.parents:
        return Batch(job, 0, 0, 0, [])
    if getattr(_workbench, "setup", None) != setup:
        vars(_workbench).update(setup=setup, tree=setup.new_tree(), builder=Builder(setup))
    began, tree, passed = perf_counter(), _workbench.tree, []
    for solution in tree.search(job.cursor, job.parents):
        if _workbench.builder.passes(solution):
            passed.append(solution)
        executors.sweep_up()
    return Batch(job, tree.tried, perf_counter() - began, tree.resume_seconds, passed)
