"""Testing the leaves of one parent, by the cheapest test first.

Most of them break their own last catalyst at once, or do not prevent their parent's failure. A
probe or the sieve shows that. Only the rest are run whole, for the judge.
"""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hashlife.engineering.catalyst_search.forms import Orbit
from cython.cimports.hashlife.engineering.catalyst_search.judge import (
    NEVER,
    Failure,
    Judge,
    new_watch,
)
from cython.cimports.hashlife.engineering.catalyst_search.moments import Moment
from cython.cimports.hashlife.engineering.catalyst_search.probe import Probe
from cython.cimports.hashlife.engineering.catalyst_search.sieve import WORLDS, Sieve
from cython.cimports.hashlife.steppers.tiles.board import STRIDE

FIRST_MOMENTS = cython.declare(cython.const[cython.int], 5)  # in which most catalysts break
SLACK = cython.declare(cython.const[cython.int], 2)  # A break is often only put off by so long.


@cython.final
@cython.cclass
class Leaves:
    def __cinit__(self, judge: Judge, sifted: Moment, trial: Moment) -> None:
        self.judge, self.sifted, self.trial, self.solutions = judge, sifted, trial, []
        self.own_probe, self.failure_probe, self.sieve = Probe(), Probe(), Sieve()
        self.own_probe.forms = self.failure_probe.forms = self.sieve.forms = judge.forms
        self.own_probe.hold = self.failure_probe.hold = self.sieve.hold = judge.hold

    def begin(self, failure: Failure) -> cython.void:
        self.failure, self.failure_probe.time, self.sieve.count = failure, -1, 0
        if self.solutions:
            self.solutions = []

    def test(self, origin: Moment, orbit: cython.pointer[Orbit], time: cython.int) -> cython.int:
        """Test a moment with one more catalyst, which was found at a time no earlier."""
        failure, place = cython.address(self.failure), orbit.images[0]
        earliest_end: cython.int = max(time + 1, origin.time + self.judge.hold)
        if self.judge.forms.forms[place.form].cycle.has_required:
            self.own_probe.aim(
                origin.board, new_watch(place, 0, 0), origin.time, time + FIRST_MOMENTS
            )
            if self.own_probe.rules_out(orbit, earliest_end):
                return 0
        if failure.time == NEVER:
            return self.run(origin, orbit)
        sieve, watch = self.sieve, origin.watches + failure.watch
        is_overdue: cython.bint = failure.is_late and watch.away == failure.since
        if sieve.count or (is_overdue and sieve.suits(origin.board, watch, origin.time)):
            if not sieve.count:
                self.sifted.copy(origin, False)
            sieve.children[sieve.count] = orbit[0]
            sieve.count += 1
            return self.sift() if sieve.count == WORLDS else 0
        if self.failure_probe.time != origin.time:
            last: cython.int = failure.time + (0 if failure.is_late else SLACK)
            self.failure_probe.aim(origin.board, watch[0], origin.time, last)
        if self.failure_probe.rules_out(orbit, earliest_end):
            return 0
        return self.run(origin, orbit)

    def sift(self) -> cython.int:
        sieve, start = self.sieve, self.sifted
        survivors = sieve.survivors(start.board, start.watches + self.failure.watch, start.time)
        for number in range(sieve.count):
            if survivors >> number & 1:
                self.run(start, sieve.children + number)
        sieve.count = 0
        return 0

    def run(self, origin: Moment, orbit: cython.pointer[Orbit]) -> cython.int:
        trial, judge = self.trial, self.judge
        PyErr_CheckSignals()
        if judge.hold >= STRIDE:
            trial.extend(origin, orbit, False)
            if not judge.may_recover(trial.board, trial.watches, trial.count, trial.time):
                return 0
        trial.extend(origin, orbit, False)
        if judge.recovers(trial.board, trial.watches, trial.count, trial.time):
            solution = judge.verify(trial.board, trial.watches, trial.count)
            if solution is not None:
                self.solutions.append(solution)
        return 0

    def finish(self, solutions: list) -> cython.int:
        """Add the solutions among them to a list."""
        if self.sieve.count:
            self.sift()
        if self.solutions:
            solutions.extend(sorted(self.solutions, key=_in_order_of_hits))
        return 0


def _in_order_of_hits(solution: tuple) -> list:
    return [(hit, y, x, form) for form, x, y, hit, _ in solution[0]]
