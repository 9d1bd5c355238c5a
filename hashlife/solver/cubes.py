"""Sharing a hard question among workers, by the method called cube and conquer.

A *cube* is the part of a question in which some cells have been decided. A worker has a second for
each. If that is not enough, the cube is split in two on one more cell. Each worker keeps its solver
from one cube to the next, and with it all that it has learned.
"""

import threading
import time
from array import array
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from typing import NamedTuple

from hashlife.runtime.executors import Workers
from hashlife.solver.cadical import Answer, Solver

JOB_SECONDS = 1.0
_QUEUED_EACH = 3


class Cube(NamedTuple):
    formula: int  # its index among those of the search
    literals: tuple[int, ...] = ()

    def halves(self, variables: list[int]) -> list["Cube"]:
        """Return the cube split on the next of some variables, or whole if none is left."""
        if len(self.literals) == len(variables):
            return [self]
        variable = variables[len(self.literals)]
        return [Cube(self.formula, (*self.literals, each)) for each in (-variable, variable)]


class Job(NamedTuple):
    search: str  # It differs for each search.
    cube: Cube
    literals: "array[int]"  # of the formula
    assumptions: tuple[int, ...]
    guess: bool


def shared(
    cubes: deque[Cube], job_for: Callable[[Cube], Job], workers: Workers
) -> Generator[tuple[Cube, Answer], None, None]:
    """Take cubes from a queue, and yield each with its answer. The caller may add to the queue."""
    under_way = 0

    def jobs() -> Iterator[Job | None]:
        nonlocal under_way
        while cubes or under_way:
            if cubes:
                under_way += 1
                job = job_for(cubes.popleft())
                yield job._replace(literals=job.literals[:])  # The formula may grow meanwhile.
            else:
                # An answer may bring more cubes, but `map` waits for one only when it has all the
                # jobs that it can queue. So it gets some that have no work.
                yield None

    with closing(workers.map(_work, jobs(), True, _QUEUED_EACH)) as results:
        for result in filter(None, results):
            yield result
            under_way -= 1  # By now the caller has put back whatever is left of that cube.


class _Kept(threading.local):
    """A worker's solvers for its latest search, by the index of their formula."""

    def __init__(self) -> None:
        self.search = ""
        self.solvers: dict[int, Solver] = {}


_kept = _Kept()


def _work(job: Job | None) -> tuple[Cube, Answer] | None:
    if not job:
        return None
    if _kept.search != job.search:
        _kept.search, _kept.solvers = job.search, {}
    if job.cube.formula not in _kept.solvers:
        _kept.solvers[job.cube.formula] = Solver(job.guess)
    end, conflicts = time.monotonic() + JOB_SECONDS, 0
    while True:
        answer = _kept.solvers[job.cube.formula].run(job.literals, job.assumptions)
        conflicts += answer.conflicts
        if answer.is_decided or time.monotonic() > end:
            return job.cube, answer._replace(conflicts=conflicts)
