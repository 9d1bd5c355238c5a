"""Random mixes of everything under a tiny limit, against sets of cells and the invariants."""

import contextlib
import signal

from helpers import (
    ALGORITHMS,
    box_of,
    clumps,
    coordinates,
    moved,
    naive_advance,
    soup,
    totalistic_rules,
)
from hypothesis import settings, strategies as st
from hypothesis.stateful import (
    Bundle,
    RuleBasedStateMachine,
    consumes,
    invariant,
    precondition,
    rule,
)

import hashlife as hl
from hashlife.core.store import audit
from hashlife.runtime.memory import STORE


class AlarmError(Exception):
    pass


def raise_alarm(_, frame):
    """Interrupt the engine, or try again soon if other code is running.

    An exception in the middle of an import can leave Python's import lock held for good, and one
    in a callback of its garbage collector is dropped.
    """
    while frame.f_globals["__name__"].startswith("hashlife"):
        frame = frame.f_back
    if frame.f_code.co_name == "interrupt":
        raise AlarmError
    signal.setitimer(signal.ITIMER_REAL, 0.001)


class Engine(RuleBasedStateMachine):
    pairs = Bundle("pairs")  # A pattern, and the cells that it should have.

    def __init__(self):
        super().__init__()
        self.limit = hl.stats().memory_limit_bytes
        self.held = {}
        self.made, self.audited = 0, None
        self.busy = soup(0, 180)
        hl.set_memory_limit("2M")

    def teardown(self):
        self.held.clear()
        hl.set_memory_limit(self.limit)

    def hold(self, pattern, cells):
        self.made += 1
        self.held[self.made] = pattern, set(cells)
        return self.made

    @rule(target=pairs, cells=clumps())
    def create(self, cells):
        return self.hold(hl.Pattern.from_cells(cells), cells)

    @rule(target=pairs, key=pairs, count=st.integers(0, 18), algorithm=st.sampled_from(ALGORITHMS))
    def advance(self, key, count, algorithm):
        pattern, cells = self.held[key]
        count = count if len(cells) < 400 else 1
        later = pattern.advance(count, algorithm=algorithm)
        return self.hold(later, naive_advance(cells, pattern.rule, count))

    @rule(target=pairs, key=pairs, text=totalistic_rules)
    def change_rule(self, key, text):
        pattern, cells = self.held[key]
        return self.hold(pattern.with_rule(text), cells)

    @rule(target=pairs, key=pairs, dx=coordinates, dy=coordinates)
    def overlay(self, key, dx, dy):
        pattern, cells = self.held[key]
        return self.hold(pattern ^ pattern.shift(dx, dy), cells ^ moved(cells, dx, dy))

    @rule(key=pairs)
    def query(self, key):
        pattern, cells = self.held[key]
        assert (pattern.population, pattern.bounding_box) == (len(cells), box_of(cells))

    @rule(key=consumes(pairs))
    def drop(self, key):
        del self.held[key]

    @rule(keep_results=st.booleans())
    def collect(self, keep_results):
        STORE.collect(keep_results)

    @rule(count=st.integers(500, 3000))
    def fill_the_store(self, count):
        at_once = self.busy.advance(count, algorithm="hashlife")
        assert at_once == self.busy.advance(count - 77).advance(77)

    @precondition(lambda self: hasattr(signal, "setitimer"))  # Windows has no timers.
    @rule(microseconds=st.integers(100, 9000))
    def interrupt(self, microseconds):
        """The alarm lands wherever signals are heard: in a pause, a collection or a walk."""
        handler = signal.signal(signal.SIGALRM, raise_alarm)
        with contextlib.suppress(AlarmError):
            signal.setitimer(signal.ITIMER_REAL, microseconds / 1e6)
            while True:
                moved_on = self.busy.shift(microseconds, 1)
                moved_on.advance(
                    2000, algorithm=ALGORITHMS[microseconds % len(ALGORITHMS)]
                ).to_macrocell()
        signal.signal(signal.SIGALRM, handler)

    @invariant()
    def all_is_sound(self):
        if self.audited != (work := (hl.stats().nodes, hl.stats().collections)):
            assert audit.errors(STORE) == []
            self.audited = work
        for pattern, cells in self.held.values():
            assert set(pattern.cells()) == cells


TestEngine = Engine.TestCase
TestEngine.settings = settings(max_examples=settings().max_examples // 6, stateful_step_count=30)
