"""Choosing between plain Hashlife and StreamLife, as a run goes and from one call to the next.

A plain step is surveyed now and then. If most of its new squares are nothing but ships that go both
ways, StreamLife takes over, and goes on until it finds few shortcuts. Neither can use the other's
memos, so each change that comes soon after the last must wait longer.
"""

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from hashlife.core.kernels.plain import PlainCase
from hashlife.core.store.store import Tree
from hashlife.errors import MemoryLimitError
from hashlife.geometry import Box
from hashlife.runtime.memory import STORE
from hashlife.steppers.parallel import stepper as parallel
from hashlife.steppers.step import Report
from hashlife.steppers.tiles.race import round_number

if TYPE_CHECKING:
    from hashlife.steppers.streamlife.filing import StreamCase

_LEAST_JUMP = 256  # A shorter one is spent on splitting leaves into streams, and merging them.
_REVIEW_WORK = 50_000  # results, which take about 20 ms
_MUCH_TRAFFIC = 0.62  # of new squares, as a running mean
_FEW_SHORTCUTS = 0.02  # for each result
_LEAST_REVIEWS, _MOST_REVIEWS = 4, 256  # in a row, before a change


class _ChangeOverError(Exception):
    """Ends a jump, to change algorithm. Its argument is about how many generations are done."""


class StreamChoice:
    """Chooses between StreamLife and ordinary Hashlife under one circuit."""

    def __init__(self, plain_case: PlainCase) -> None:
        self.circuit, self.plain_case = plain_case.circuit, plain_case
        self.plain_jump = parallel.advance
        self.is_streaming = False
        self.work = self.shortcuts = 0  # since the last review
        self.traffic = 0.0  # the share of new squares that hold only opposed ships
        self.reviews_against = 0  # the present choice, in a row
        self.reviews_since_change, self.patience = _MOST_REVIEWS, _LEAST_REVIEWS

    @cached_property
    def stream_case(self) -> "StreamCase":
        from hashlife.steppers.streamlife.filing import StreamCase

        return StreamCase(self.circuit)

    def jump(
        self, tree: Tree, count: int, report: Report, algorithm: str, window: Box | None = None
    ) -> Tree:
        """Do as `jumps.advance` does, choosing the algorithm unless one of the two is named."""
        if algorithm in ("hashlife", "streamlife") or count < _LEAST_JUMP:
            return self._jump(algorithm == "streamlife", tree, count, report, window)
        before = reported = work = 0

        def watch(done: int) -> None:
            nonlocal reported, work
            if report:
                report(reported := max(reported, before + done))
            self._add_work(STORE.work - work)
            work = STORE.work
            if self.is_streaming != is_streaming:
                raise _ChangeOverError(done)

        while True:
            is_streaming, work = self.is_streaming, STORE.work
            try:
                later = self._jump(is_streaming, tree, count - before, watch, window)
                self._add_work(STORE.work - work)
                return later
            except _ChangeOverError as change:
                known = round_number(change.args[0])
            except MemoryLimitError:
                if not is_streaming:
                    raise
                self.is_streaming = False
                return self._jump(False, tree, count - before, None, window)
            if window is None:
                with suppress(MemoryLimitError):
                    tree = self._jump(
                        is_streaming, tree, known, lambda _: report and report(reported)
                    )
                    before += known

    def _jump(
        self, is_streaming: bool, tree: Tree, count: int, report: Report, window: Box | None = None
    ) -> Tree:
        if not is_streaming:
            return parallel.advance(tree, self.plain_case, count, report, window)
        from hashlife.steppers.streamlife import stepper

        return stepper.advance(tree, self.stream_case, count, report, window)

    def _add_work(self, work: int) -> None:
        """Count some work, and after enough of it review the choice."""
        self.work += work
        if self.work < _REVIEW_WORK:
            return
        if self.is_streaming:
            found = self.stream_case.shortcuts - self.shortcuts
            is_wrong = found < _FEW_SHORTCUTS * self.work
            self.shortcuts += found
        else:
            from hashlife.steppers.streamlife.survey import traffic_share

            self.traffic = (self.traffic + traffic_share(STORE, self.circuit, self.work)) / 2
            is_wrong = self.traffic > _MUCH_TRAFFIC
        self.work = 0
        self.reviews_since_change += 1
        self.reviews_against = self.reviews_against + 1 if is_wrong else 0
        if self.reviews_against >= self.patience:
            is_hasty = self.reviews_since_change < 8 * self.patience
            self.patience = min(2 * self.patience, _MOST_REVIEWS) if is_hasty else _LEAST_REVIEWS
            self.is_streaming = not self.is_streaming
            self.traffic, self.reviews_against, self.reviews_since_change = 0.0, 0, 0
