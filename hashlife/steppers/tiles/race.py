"""Choosing between Hashlife and tiles by what each is measured to cost, as a run goes.

What tiles cost can be told from a pattern's size, but what Hashlife costs only by trying. So
Hashlife starts on the whole jump, and is judged at its pauses. If tiles would have gone as far in
much less time, they take over. Each time that they have doubled their total, Hashlife gets another
try, with a small share of the time that the rest would take. Its memos carry over.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from time import perf_counter
from typing import Generic

from hashlife.cells.planes import C, Cells, occupied
from hashlife.core.kernels.circuit import Circuit
from hashlife.core.walks.queries import size
from hashlife.errors import MemoryLimitError
from hashlife.geometry import Box, grown
from hashlife.runtime.memory import STORE
from hashlife.steppers.auto import LONG_JUMP
from hashlife.steppers.step import Report, Step
from hashlife.steppers.tiles import stepper
from hashlife.steppers.tiles.trees import count_leaves

Jump = Callable[[C, int, Report], C]  # Hashlife, from an even number of generations on.

_LONGEST_RACE = 1 << 48  # Beyond this, Hashlife's progress is too small a fraction to measure.
_COPY_SECONDS = 4e-7  # for a leaf, to a board and back
_BANDS_PER_LEAF = 5
_LEAVES_IN_CACHE = 4096
_MARGIN = 1.5  # by which tiles must seem better, with two states. With more, memos pay less.
_SHARE = 1 / 64  # of the rest, for a try
_FIRST_TRY_SECONDS = 0.005
_SHORTEST_RUN_SECONDS = 0.0005


def round_number(done: int) -> int:
    """Round the generations done down to an even count whose results are among the memos."""
    return done & -1 << max(done.bit_length() - 2, 4)


def _size(cells: Cells, most: int) -> int:
    """Count leaves, up to just over `most`. In a large pattern, a sparse tile counts as full."""
    leaves = count_leaves(tree := occupied(cells), min(most, _LEAVES_IN_CACHE))
    return leaves if leaves <= _LEAVES_IN_CACHE else count_leaves(tree, most, least=16)


class TileChoice:
    """Chooses between tiles and Hashlife under one circuit, and learns how fast tiles are.

    `depth` is the number of bit planes that the rule's states need.
    """

    def __init__(self, circuit: Circuit, depth: int = 1) -> None:
        self.circuit = circuit
        self.hop = stepper.hop  # for a job so small that it needs no choosing
        self.band_seconds = 1e-8 * (depth + 2 * circuit.looks_up)  # Until it is measured.
        self.margin = _MARGIN if depth == 1 else 1
        self.copy_seconds = _COPY_SECONDS * (2 * depth - 1)

    def advance(self, cells: C, step: Step, jump: Jump[C]) -> C:
        """Do a step on tiles, by Hashlife's `jump`, or by each in turn, as its algorithm says."""
        count, report, algorithm = step.count, step.report, step.algorithm
        if not count or not cells or algorithm in ("hashlife", "streamlife"):
            return jump(cells, count, report)
        room = step.walls or (step.window and grown(step.window, count))
        if algorithm == "tiles":
            cells, done, _, _ = stepper.advance(cells, self.circuit, count, report, room)
            return cells if done else jump(cells, count, report)
        if count > _LONGEST_RACE:
            return jump(cells, count, report)
        return _Race(self, cells, count, report, jump, room).run()


class _TooSlowError(Exception):
    """Ends a try of Hashlife, since tiles would be faster."""


class _TooFarError(Exception):
    """The pattern has spread too far for a board."""


class _Race(Generic[C]):
    """One step, in which Hashlife and tiles take turns."""

    def __init__(
        self,
        tiles: TileChoice,
        cells: C,
        count: int,
        report: Report,
        jump: Jump[C],
        room: Box | None,
    ) -> None:
        self.tiles, self.report, self.jump, self.room = tiles, report, jump, room
        self.cells, self.left, self.count = cells, count, count  # `left` of `count` are still to do
        self.reported = 0
        self.tile_seconds = 0.0
        self.awake_bands = float(_BANDS_PER_LEAF)  # for each leaf

    def run(self) -> C:
        while True:
            with suppress(_TooSlowError):
                return self.try_hashlife()
            try:
                while self.run_tiles():
                    pass
            except (MemoryLimitError, _TooFarError):  # Hashlife may need less memory.
                return self.jump(self.cells, self.left, self.reporter())
            if not self.left:
                return self.cells

    def reporter(self) -> Callable[[int], None]:
        """Return a report for the rest of the step, which never goes backwards."""
        before = self.count - self.left

        def report_more(more: int) -> None:
            if self.report and before + more >= self.reported:
                self.reported = before + more
                self.report(self.reported)

        return report_more

    def leaf_seconds(self, generations: int) -> float:
        """Estimate the seconds that tiles would take for each leaf."""
        return (
            self.tiles.copy_seconds + generations / 4 * self.awake_bands * self.tiles.band_seconds
        )

    @cached_property
    def repeats_itself(self) -> bool:
        """Whether most squares are copies of others. Then memos start slowly, but soon pay."""
        try:
            return 2 * size(occupied(self.cells)) < _size(self.cells, _LONGEST_RACE)
        except MemoryLimitError:
            return True

    def try_hashlife(self) -> C:
        """Finish the step by Hashlife, or keep what its memos give and raise `_TooSlowError`."""
        report_more, began = self.reporter(), perf_counter()
        samples = [(began, 0)]
        known, known_at = self.cells, 0

        def is_slow(now: float, done: int) -> bool:
            """Compare tiles with the later half of the try, since Hashlife speeds up."""
            then, done_then = next(
                sample for sample in samples[::-1] if 2 * sample[0] <= began + now
            )
            most = int(
                (now - then) / self.tiles.margin / self.leaf_seconds(max(done - done_then, 0))
            )
            if now - began > _FIRST_TRY_SECONDS and not self.tile_seconds:
                most *= STORE.count_threads()  # By now Hashlife has them, and so would tiles.
            if (leaves := _size(known, most)) > most:
                return False
            share = _SHARE * leaves * self.leaf_seconds(self.left - done)
            if self.count >= LONG_JUMP:  # What is small now may have grown by the end.
                share = max(share, _FIRST_TRY_SECONDS)
            first_try = max(_FIRST_TRY_SECONDS, 8 * leaves * self.tiles.copy_seconds)
            if not self.tile_seconds and leaves > _LEAVES_IN_CACHE and self.repeats_itself:
                share = max(share, first_try)
            return now - began > min(share, max(self.tile_seconds, first_try))

        def judge(done: int) -> None:
            nonlocal known, known_at
            report_more(done)
            if (now := perf_counter()) - began < 1.3 * (samples[-1][0] - began):
                return
            if is_slow(now, done):
                if (further := round_number(done)) > known_at:  # The pattern may have grown.
                    known, known_at = self.jump(known, further - known_at, None), further
                if is_slow(now, done):
                    self.cells, self.left = known, self.left - known_at
                    raise _TooSlowError
            samples.append((now, done))

        return self.jump(self.cells, self.left, judge)

    def run_tiles(self) -> bool:
        """Run tiles for a while, and return whether the rest is too short to try Hashlife on."""
        seconds = max(self.tile_seconds, _SHORTEST_RUN_SECONDS)
        leaves = _size(self.cells, _LONGEST_RACE)
        copy_seconds = leaves * self.tiles.copy_seconds
        least_try = 4 * copy_seconds + _SHORTEST_RUN_SECONDS / 2
        if _SHARE * leaves * self.leaf_seconds(self.left) < least_try:
            seconds = max(seconds, least_try / _SHARE)
        began = perf_counter()
        self.cells, done, bands, last_bands = stepper.advance(
            self.cells,
            self.tiles.circuit,
            self.left,
            self.reporter(),
            self.room,
            max(seconds, 8 * copy_seconds),
        )
        if not done:
            raise _TooFarError
        took = perf_counter() - began
        self.left -= done
        self.tile_seconds += took
        if self.left:
            self.tiles.band_seconds = took / max(bands, 1)
            self.awake_bands = last_bands / max(_size(self.cells, _LONGEST_RACE), 1)
        return bool(self.left) and _SHARE * self.left / 4 * last_bands / bands * took < least_try
