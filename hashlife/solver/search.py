"""Asking the solver for every solution, or for the smallest first."""

import time
import uuid
from collections import deque
from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

from hashlife.errors import InputError, TimeLimitError
from hashlife.pattern import Pattern
from hashlife.pickles import public
from hashlife.results import Result
from hashlife.runtime.executors import Workers
from hashlife.solver import cubes
from hashlife.solver.cadical import Answer, Solver, require_solver
from hashlife.solver.cubes import Cube, Job
from hashlife.solver.encoding import Encoding, Solution
from hashlife.solver.formula import Model

_REPORT_SECONDS = 0.1


@public
@dataclass(frozen=True, repr=False)
class SolverProgress(Result):
    """How many dead ends, or `conflicts`, the solver has met, and how many it has `found`.

    In a search for the smallest, `best` is the smallest so far of those that are still to come.
    """

    conflicts: int
    found: int
    best: Pattern | None = None


_Answers = Generator[tuple[Cube, Answer], None, None]
Callback = Callable[[SolverProgress], object] | None


class Running(NamedTuple):
    """The arguments that every backward search has."""

    timeout: float | None
    workers: Workers
    progress: Callback

    @staticmethod
    def of(
        timeout: float | None, jobs: int | None, executor: Executor | None, progress: Callback
    ) -> "Running":
        """Check a caller's arguments."""
        if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
            raise InputError("a timeout is a positive number of seconds")
        require_solver()
        return Running(timeout, Workers.of(jobs, executor), progress)


class _Found(NamedTuple):
    encoding: Encoding
    model: Model


class Search:
    """A search through the solutions of some encodings, which are the cases of one question.

    Solutions that have the same `key` count as one. `best` may be given a solution that is known.
    """

    def __init__(
        self,
        encodings: Sequence[Encoding],
        running: Running,
        key: Callable[[Solution], Hashable] | None = None,
        best: Pattern | None = None,
    ) -> None:
        self.encodings, self.running, self.key, self.best = encodings, running, key, best
        self._solvers = [Solver(each.guess) for each in encodings]
        self._name = uuid.uuid4().hex
        self._seen: set[Hashable] = set()
        self._most: int | None = None  # the population that is allowed
        self._conflicts = self._found = 0
        self._seconds = 0.0  # The time between results, which is the caller's, does not count.
        self._clock = self._report_due = 0.0

    def solutions(self, smallest: bool = False) -> Generator[Solution, None, None]:
        """Return the solutions lazily. The end is a proof that there are no more."""
        for each in self.encodings if smallest else ():
            each.check_countable()
        return self._solutions(self._by_population() if smallest else self._models())

    def _solutions(self, models: Generator[_Found, None, None]) -> Generator[Solution, None, None]:
        self._clock = time.monotonic()
        try:
            self._report()
            with closing(models):
                for encoding, model in models:
                    solution = encoding.solution(model)
                    encoding.exclude(model)
                    if self._is_new(solution):
                        self._found += 1
                        self._count_time()
                        yield solution
                        self._clock = time.monotonic()
        except KeyboardInterrupt as stop:
            if self.best is not None:
                stop.add_note(f"The smallest so far is:\n{self.best.to_rle()}")
            raise

    def _is_new(self, solution: Solution) -> bool:
        if self.key:
            if (key := self.key(solution)) in self._seen:
                return False
            self._seen.add(key)
        return True

    def _by_population(self) -> Generator[_Found, None, None]:
        while smallest := self._smallest():
            self.best, self._most = None, smallest.encoding.population(smallest.model)
            yield smallest
            yield from self._models()

    def _smallest(self) -> _Found | None:
        """Ask for ever smaller solutions, until it is proved that there is none."""
        self._most = None if self.best is None else self.best.population - 1
        found = None
        with closing(self._models()) as models:
            for found in models:
                self._most = found.encoding.population(found.model) - 1
                self.best = found.encoding.solution(found.model).pattern
                self._report()
        return found

    def _models(self) -> Generator[_Found, None, None]:
        """Yield models until it is proved that none is left.

        Before it asks for the next, the caller rules the last one out, or lowers `_most`. Both only
        take solutions away, so a cube that has been refuted never needs another look.
        """
        open_cubes = deque(Cube(number) for number in range(len(self.encodings)))
        for source in self._answers_here, self._answers_of_workers:
            with closing(source(open_cubes)) as answers:
                for cube, answer in answers:
                    self._conflicts += answer.conflicts
                    if answer.model is not None:
                        open_cubes.append(cube)  # It may have more.
                        encoding = self.encodings[cube.formula]
                        # A worker may have started before `_most` was lowered.
                        if self._most is None or encoding.population(answer.model) <= self._most:
                            yield _Found(encoding, answer.model)
                    if open_cubes:
                        self._check_in()

    def _answers_here(self, open_cubes: deque[Cube]) -> _Answers:
        """Work on each cube in turn. If there are workers, stop after a while with no solution."""
        workers = self.running.workers
        is_alone = not workers.executor and workers.count(False) == 1
        patience = self._seconds + cubes.JOB_SECONDS
        while open_cubes and (is_alone or self._seconds < patience):
            job = self._job(cube := open_cubes.popleft())
            answer = self._solvers[cube.formula].run(job.literals, job.assumptions)
            if not answer.is_decided:
                open_cubes.append(cube)
            elif answer.model is not None:
                patience = self._seconds + cubes.JOB_SECONDS
            yield cube, answer

    def _answers_of_workers(self, open_cubes: deque[Cube]) -> _Answers:
        """Split the cubes until each worker has some, and split again any that is too hard."""
        if not open_cubes:
            return
        workers = self.running.workers._replace(on_wait=self._check_in)
        for _ in range(workers.count(True).bit_length()):
            for _ in range(len(open_cubes)):
                open_cubes.extend(self._halves(open_cubes.popleft()))
        with closing(cubes.shared(open_cubes, self._job, workers)) as answers:
            for cube, answer in answers:
                if not answer.is_decided:
                    open_cubes.extend(self._halves(cube))
                yield cube, answer

    def _halves(self, cube: Cube) -> list[Cube]:
        return cube.halves(self.encodings[cube.formula].splits)

    def _job(self, cube: Cube) -> Job:
        encoding, assumptions = self.encodings[cube.formula], cube.literals
        if self._most is not None:
            assumptions = (-encoding.population_exceeds(self._most), *assumptions)
        return Job(self._name, cube, encoding.formula.literals, assumptions, encoding.guess)

    def _count_time(self) -> None:
        before, self._clock = self._clock, time.monotonic()
        self._seconds += self._clock - before

    def _check_in(self) -> None:
        """Report progress if that is due, and stop if the time is up."""
        self._count_time()
        if self._seconds >= self._report_due:
            self._report()
        if (timeout := self.running.timeout) and self._seconds > timeout:
            cause = f"the time limit of {timeout:g} s ran out, so the question is still open"
            if self.best is not None:
                cause += f"; the smallest so far has {self.best.population:,} cells"
            raise TimeLimitError(cause, self.best)

    def _report(self) -> None:
        self._report_due = self._seconds + _REPORT_SECONDS
        if self.running.progress:
            self.running.progress(SolverProgress(self._conflicts, self._found, self.best))


def patterns_of(solutions: Generator[Solution, None, None]) -> Iterator[Pattern]:
    with closing(solutions):
        for each in solutions:
            yield each.pattern
