"""What a page shows beside the cells. It is worked out in the background, while it is wanted."""

import time
from collections.abc import Callable
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from hashlife.analysis.history import envelope
from hashlife.core.walks import algebra
from hashlife.engineering.ships import ships
from hashlife.errors import LimitError
from hashlife.explorer.jobs import Job, Line
from hashlife.explorer.state import EditorState
from hashlife.explorer.wire import Facts, spelt
from hashlife.geometry import Box, grown
from hashlife.numbers import LIMIT, LIMIT_LOG2, format_digits
from hashlife.pattern import Pattern, as_mask, period_of, tree_of
from hashlife.rules import without_grid

T = TypeVar("T")

MOST_CELLS_FOR_SHIPS, MOST_SHIPS = 100_000, 1000
CHART_POWER = 8  # A chart has 2^this intervals.

_WAIT_SECONDS = 0.008  # for an answer, before the last one is shown again
_GRACE_SECONDS = 0.25  # for an old question, so that a pattern that is playing gets some answers
_WANTED_SECONDS = 3.0  # after the page last asked
_RIM = 64  # cells around the view, so that no ship in it is cut
_LONGEST_PERIOD = 10_000


class Follower(Generic[T]):
    """The latest answer to a question that keeps changing."""

    def __init__(self) -> None:
        self.line = Line()
        self.job: Job[T] | None = None
        self.key: object = None
        self.value: T | None = None
        self.fault: str | None = None

    def ask(self, key: object, work: Callable[[Job[T]], T]) -> bool:
        """Whether the answer is still to come. Equal keys stand for the same question."""
        now = time.monotonic()
        if job := self._unfinished(0):
            if key == self.key:
                job.deadline = now + _WANTED_SECONDS
            elif now > job.began + _GRACE_SECONDS:
                job.cancel()
        elif key != self.key:
            self.key, self.job = key, Job("An overlay", work)
            self.job.deadline = now + _WANTED_SECONDS
            self.line.add(self.job)
        return bool(self._unfinished(_WAIT_SECONDS)) or key != self.key

    def _unfinished(self, wait_seconds: float) -> Job[T] | None:
        """Take the answer of a job that is over. If it has none, it must be asked again."""
        if (job := self.job) and job.over.wait(wait_seconds):
            self.job = None
            if job.result is None and job.fault is None:
                self.key = None
            else:
                self.value, self.fault = job.result, job.fault
        return self.job

    def drop(self, wait_seconds: float = 0) -> None:
        self.line.cancel(wait_seconds)
        self.job = self.key = self.value = self.fault = None


class Trail(NamedTuple):
    """The envelope of a run, as far as one of its generations."""

    last: Pattern
    cells: Pattern
    box: Box | None


class Overlays:
    """Those of one page."""

    def __init__(self) -> None:
        self.trail: Follower[Trail] = Follower()
        self.fleet: Follower[list[Facts]] = Follower()
        self.chart: Follower[bool] = Follower()
        self.points: list[tuple[str, str]] = []
        self.origin: Pattern | None = None

    def ask_for_trail(self, desk: EditorState) -> bool:
        """It starts at the last edit."""
        if self.origin is not desk.origin:
            self.origin = desk.origin
            self.trail.drop()
        work = partial(_trail, self.origin, desk.pattern, self.trail.value)
        return self.trail.ask(desk.pattern.generation, work)

    def ask_for_fleet(self, pattern: Pattern, view: Box) -> bool:
        return self.fleet.ask((pattern, pattern.generation, view), partial(_fleet, pattern, view))

    def ask_for_chart(self, desk: EditorState, timeline: int, power: int) -> bool:
        """Its `points` come one by one, for 2^power generations from the first."""
        if not CHART_POWER <= power <= LIMIT_LOG2:
            raise LimitError(f"a chart spans 2^{CHART_POWER} to 2^{LIMIT_LOG2} generations")
        if self.chart.key != (timeline, power):
            self.chart.drop()
            self.points = []
        return self.chart.ask((timeline, power), partial(_chart, desk.origins, power, self.points))

    def drop(self, wait_seconds: float = 0) -> None:
        for follower in self.trail, self.fleet, self.chart:
            follower.drop(wait_seconds)
        self.origin = None


def _trail(origin: Pattern, now: Pattern, known: Trail | None, job: Job[Trail]) -> Trail:
    known = known if known and known.last.generation <= now.generation else None
    start = known.last if known else origin
    cells = envelope(start, now.generation - start.generation, progress=job.progress)
    if known:
        cells = as_mask(cells, algebra.union(tree_of(cells), tree_of(known.cells)))
    return Trail(now, cells, cells.bounding_box)


def _fleet(pattern: Pattern, view: Box, job: Job[list[Facts]]) -> list[Facts]:
    near = pattern.crop(grown(view, _RIM)).with_rule(without_grid(pattern.rule))
    if near.population > MOST_CELLS_FOR_SHIPS:
        raise LimitError("zoom in to see the ships")
    inner = near.crop(grown(view, _RIM // 2))
    found = [ship for ship in ships(near, progress=job.progress) if inner & ship.pattern]
    if len(found) > MOST_SHIPS:
        raise LimitError(f"{len(found):,} ships are in view: zoom in to see them")
    kinds = {(ship.apgcode, ship.direction): ship.pattern for ship in found}
    periods = {kind: period_of(cells, _LONGEST_PERIOD).period for kind, cells in kinds.items()}
    return [
        {
            "box": spelt(ship.pattern.bounding_box),
            "way": (periods[ship.apgcode, ship.direction] or (0, 0, 0))[1:],
            "kind": f"{ship.name or ship.apgcode} {ship.direction}",
            "lane": None if ship.lane is None else format_digits(ship.lane),
        }
        for ship in found
    ]


def _chart(
    origins: tuple[Pattern, ...], power: int, points: list[tuple[str, str]], job: Job[bool]
) -> bool:
    first, now = origins[0].generation, origins[0]
    points.clear()  # It may have been given up before.
    for generation in range(first, min(first + 2**power + 1, LIMIT), 2 ** (power - CHART_POWER)):
        edits = [each for each in origins if now.generation < each.generation <= generation]
        now = edits[-1] if edits else now
        now = now.advance(generation - now.generation, progress=job.progress)
        points.append((format_digits(generation), format_digits(now.population)))
    return True
