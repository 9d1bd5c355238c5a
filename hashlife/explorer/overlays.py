"""The envelope, the ships' labels and the chart, computed in the background while they are on."""

import time
from collections.abc import Callable
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from hashlife.analysis.history import envelope
from hashlife.core.walks import algebra
from hashlife.engineering.ships import ships
from hashlife.errors import LimitError
from hashlife.explorer.charts import Chart
from hashlife.explorer.jobs import BackgroundJob, JobQueue
from hashlife.explorer.state import EditorState
from hashlife.explorer.wire import Fields, encode_box
from hashlife.geometry import Box, grown
from hashlife.numbers import format_digits
from hashlife.pattern import Pattern, as_mask, period_of, tree_of
from hashlife.rules import without_grid

T = TypeVar("T")

MOST_CELLS_FOR_SHIPS, MOST_SHIPS = 100_000, 1000

_WAIT_SECONDS = 0.008  # for a result, before the last one is shown again
_GRACE_SECONDS = 0.25  # for an outdated job, so that a pattern that is playing gets some results
_WANTED_SECONDS = 3.0  # A job stops this long after the page last asked for it.
_MARGIN = 64  # cells around the view, so that no ship in it is cut
_LONGEST_PERIOD = 10_000


class LatestResult(Generic[T]):
    """The latest `value`, or `error`, of a computation whose inputs keep changing."""

    def __init__(self) -> None:
        self.queue = JobQueue()
        self.job: BackgroundJob[T] | None = None
        self.key: object = None
        self.value: T | None = None
        self.error: str | None = None

    def request(self, key: object, work: Callable[[BackgroundJob[T]], T]) -> bool:
        """Start work unless its `key` is the last one. Return whether its result is pending."""
        now = time.monotonic()
        if job := self._poll(0):
            if key == self.key:
                job.deadline = now + _WANTED_SECONDS
            elif now > job.created + _GRACE_SECONDS:
                job.cancel()
        elif key != self.key:
            self.key, self.job = key, self.queue.add("An overlay", work)
            self.job.deadline = now + _WANTED_SECONDS
        return bool(self._poll(_WAIT_SECONDS)) or key != self.key

    def _poll(self, wait_seconds: float) -> BackgroundJob[T] | None:
        """Return the job if it is still running, and otherwise take its result."""
        if (job := self.job) and job.done.wait(wait_seconds):
            self.job = None
            if job.result is None and job.error is None:
                self.key = None  # It was cancelled, so the next request starts it again.
            else:
                self.value, self.error = job.result, job.error
        return self.job

    def clear(self, wait_seconds: float = 0) -> None:
        self.queue.cancel(wait_seconds)
        self.job = self.key = self.value = self.error = None


class Envelope(NamedTuple):
    """The cells that have been alive in a run, up to its `last` pattern."""

    last: Pattern
    cells: Pattern
    box: Box | None


class Overlays:
    """The overlays of one page. A `request_` method says whether its result is pending."""

    def __init__(self) -> None:
        self.envelope: LatestResult[Envelope] = LatestResult()
        self.ships: LatestResult[list[Fields]] = LatestResult()
        self.chart: LatestResult[bool] = LatestResult()
        self._drawn: Chart | None = None
        self.origin: Pattern | None = None

    def request_envelope(self, state: EditorState) -> bool:
        """Request the envelope since the last edit."""
        if self.origin is not state.origin:
            self.origin = state.origin
            self.envelope.clear()
        work = partial(_envelope, self.origin, state.pattern, self.envelope.value)
        return self.envelope.request(state.pattern.generation, work)

    def request_ships(self, pattern: Pattern, view: Box) -> bool:
        key = pattern, pattern.generation, view
        return self.ships.request(key, partial(_ships, pattern, view))

    def request_chart(
        self, state: EditorState, origins_revision: int, start: int, power: int
    ) -> Fields:
        """Request a chart of 2^power generations, and return what there is of it so far."""
        if self.chart.key != (key := (origins_revision, start, power)) or not self._drawn:
            self.chart.clear()
            self._drawn = Chart(state, start, power)
        pending = self.chart.request(key, self._drawn.draw)
        return self._drawn.fields() | {"pending": pending, "chartError": self.chart.error}

    def clear(self, wait_seconds: float = 0) -> None:
        for overlay in self.envelope, self.ships, self.chart:
            overlay.clear(wait_seconds)
        self.origin = self._drawn = None


def _envelope(
    origin: Pattern, now: Pattern, known: Envelope | None, job: BackgroundJob[Envelope]
) -> Envelope:
    known = known if known and known.last.generation <= now.generation else None
    start = known.last if known else origin
    cells = envelope(start, now.generation - start.generation, progress=job.progress)
    if known:
        cells = as_mask(cells, algebra.union(tree_of(cells), tree_of(known.cells)))
    return Envelope(now, cells, cells.bounding_box)


def _ships(pattern: Pattern, view: Box, job: BackgroundJob[list[Fields]]) -> list[Fields]:
    near = pattern.crop(grown(view, _MARGIN)).with_rule(without_grid(pattern.rule))
    if near.population > MOST_CELLS_FOR_SHIPS:
        raise LimitError("zoom in to see the ships")
    inner = near.crop(grown(view, _MARGIN // 2))
    found = [ship for ship in ships(near, progress=job.progress) if inner & ship.pattern]
    if len(found) > MOST_SHIPS:
        raise LimitError(f"{len(found):,} ships are in view: zoom in to see them")
    kinds = {(ship.apgcode, ship.direction): ship.pattern for ship in found}
    periods = {kind: period_of(cells, _LONGEST_PERIOD).period for kind, cells in kinds.items()}
    displacements = {kind: (each.dx, each.dy) for kind, each in periods.items() if each}
    return [
        {
            "box": encode_box(ship.pattern.bounding_box),
            "displacement": displacements.get((ship.apgcode, ship.direction), (0, 0)),
            "kind": f"{ship.name or ship.apgcode} {ship.direction}",
            "lane": None if ship.lane is None else format_digits(ship.lane),
        }
        for ship in found
    ]
