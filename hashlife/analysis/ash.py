"""Proving that a pattern has settled, and saying where its parts are at any time.

The pattern is watched for a `window` of generations. Cells whose paths never come within two cells
of each other do not interact in that time, so they fall into *clusters*. If each cluster repeats on
its own, it stays inside a box that moves at a steady velocity. The pattern has settled if no two of
those boxes ever meet again.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations
from math import gcd, lcm
from typing import NamedTuple

from hashlife.analysis import objects
from hashlife.analysis.components import Cell, group_cells
from hashlife.analysis.encounters import REACH, Edges, encounters
from hashlife.analysis.history import envelope
from hashlife.core.walks import algebra
from hashlife.engine import apgcodes
from hashlife.engine.periods import Period
from hashlife.pattern import Pattern, at_generation, period_of, tree_of, with_cells
from hashlife.rules import Rule

_LARGEST_REMEMBERED = 200

Velocity = Period  # So far in so many generations, whether or not anything repeats then.


class Object(NamedTuple):
    cells: list[Cell]
    period: Period
    code: apgcodes.Code


@dataclass(frozen=True)
class Shape:
    """A periodic cluster, with its first cell at the origin.

    Shapes are cached, so they keep no pattern, which would hold on to the engine's memory.
    """

    cells: tuple[Cell, ...]
    rule: Rule
    parity: int
    period: Period

    def pattern(self) -> Pattern:
        return _pattern(self.cells, self.rule, self.parity)

    @cached_property
    def edges(self) -> Edges:
        """A box that holds it at all times, if the box moves steadily along with it."""
        generations, dx, dy = self.period
        x, y, width, height = envelope(self.pattern(), generations).bounding_box or (0, 0, 0, 0)
        right, bottom = x + width - 1 - min(dx, 0), y + height - 1 - min(dy, 0)
        return x - max(dx, 0), y - max(dy, 0), right, bottom

    @cached_property
    def objects(self) -> list[Object]:
        whole, parts = self.pattern(), [list(self.cells)]
        if len(self.cells) * self.period.generations <= apgcodes.MAX_CELLS:
            parts = objects.split(whole, self.period)
        return [_as_object(with_cells(whole, part), part, self.period) for part in parts]


def _as_object(part: Pattern, cells: list[Cell], whole: Period) -> Object:
    period = period_of(part, whole.generations).period or whole
    return Object(cells, period, apgcodes.encode(tree_of(part), part.rule, part.generation, period))


def _pattern(cells: tuple[Cell, ...], rule: Rule, parity: int) -> Pattern:
    return at_generation(Pattern.from_cells(cells, rule), parity)


@lru_cache(maxsize=4096)
def _shape(cells: tuple[Cell, ...], rule: Rule, parity: int, window: int) -> Shape | None:
    period = period_of(_pattern(cells, rule, parity), window).period
    return period and Shape(cells, rule, parity, period)


class Cluster(NamedTuple):
    x: int
    y: int
    shape: Shape


def as_cluster(cells: list[Cell], whole: Pattern, window: int) -> Cluster | None:
    """Some cells of a pattern, if on their own they repeat within `window` generations."""
    x, y = min(cells)
    find = _shape if len(cells) <= _LARGEST_REMEMBERED else _shape.__wrapped__
    at_origin = tuple(sorted([(a - x, b - y) for a, b in cells]))
    shape = find(at_origin, whole.rule, whole.generation % 2, window)
    return Cluster(x, y, shape) if shape else None


class _Fleet:
    """All the clusters of one velocity. Together they are periodic."""

    def __init__(self, now: Pattern, velocity: Velocity, clusters: list[Cluster]) -> None:
        self.now, self.velocity, self.clusters = now, velocity, clusters
        self.period = lcm(*(shape.period.generations for _, _, shape in clusters))
        self.boxes = [
            (x + left, y + top, x + right, y + bottom)
            for x, y, shape in clusters
            for left, top, right, bottom in [shape.edges]
        ]
        self.phases: dict[int, Pattern] = {}

    def phase(self, time: int) -> Pattern:
        """How it looks `time` generations from now, but not where it is."""
        if not self.phases:
            cells = ((x + a, y + b) for x, y, shape in self.clusters for a, b in shape.cells)
            self.phases[0] = with_cells(self.now, cells)
        if (time := time % self.period) not in self.phases:
            self.phases[time] = self.phases[0].advance(time)
        return self.phases[time]

    def at(self, time: int) -> Pattern:
        beats = (time - time % self.period) // self.velocity.generations
        return self.phase(time).shift(beats * self.velocity.dx, beats * self.velocity.dy)


class Ash:
    """A settled pattern. Times count from it, and earlier ones suppose that nothing interacted."""

    def __init__(self, now: Pattern, fleets: list[_Fleet]) -> None:
        self.now = now
        self._fleets = fleets

    def objects(self) -> Iterator[tuple[int, int, Object]]:
        """Each object, and the offset of its cells."""
        clusters = (cluster for fleet in self._fleets for cluster in fleet.clusters)
        return ((x, y, part) for x, y, shape in clusters for part in shape.objects)

    def at(self, time: int) -> Pattern:
        cells = at_generation(self.now - self.now, self.now.generation + time)
        for fleet in self._fleets:
            cells |= fleet.at(time)
        return cells

    def explains(self, pattern: Pattern) -> bool:
        """Whether an earlier generation is just these objects."""
        time = pattern.generation - self.now.generation
        population = sum(fleet.phase(time).population for fleet in self._fleets)
        return population == pattern.population and self.at(time) == pattern

    def last_clash(self, since: int) -> int | None:
        """The last time, from `since` to now, at which the objects would disturb each other."""
        times = {t for span in self.encounters(since) for t in range(span.start, min(span.stop, 0))}
        clashes = (t for t in sorted(times)[::-1] if self.at(t).advance(1) != self.at(t + 1))
        return next(clashes, None)

    def encounters(self, since: int) -> Iterator[range]:
        """The spans of time in which two clusters of different velocities are close."""
        for first, second in combinations(self._fleets, 2):
            (p, ax, ay), (q, bx, by) = first.velocity, second.velocity
            closing = Velocity(p * q, ax * q - bx * p, ay * q - by * p)
            yield from encounters(first.boxes, second.boxes, closing, since)


def as_ash(before: Pattern, window: int, max_area: int) -> Ash | None:
    """The pattern a `window` of generations later, as ash, if one more window shows that it is.

    The first window ties each spark to the ship that made it. The attempt is given up if the paths
    cover more than `max_area`.
    """
    now, trails = before.advance(window), envelope(before, 2 * window)
    if trails.population > max_area:
        return None
    by_velocity: dict[Velocity, list[Cluster]] = defaultdict(list)
    paths = algebra.thicken(tree_of(trails), REACH)
    for cells in group_cells(tree_of(now), paths):
        if not (cluster := as_cluster(cells, now, window)):
            return None
        period = cluster.shape.period
        by_velocity[Velocity(*(n // gcd(*period) for n in period))].append(cluster)

    fleets = [_Fleet(now, velocity, clusters) for velocity, clusters in by_velocity.items()]
    if any(fleet.period > window and any(fleet.velocity[1:]) for fleet in fleets):
        return None  # Ships that fly together have not been seen in every pair of phases.
    ash = Ash(now, fleets)
    return None if any(ash.encounters(window)) else ash
