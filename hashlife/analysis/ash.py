"""Proving that a pattern has settled, and saying where its parts are at any time.

The pattern is watched for a `window` of generations. Cells whose paths never come within two cells
of each other do not interact in that time, so they fall into *clusters*. If each cluster repeats on
its own, it stays inside a box that moves at a steady velocity. The pattern has settled if no two of
those boxes ever meet again.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import combinations
from math import gcd, inf, lcm
from typing import NamedTuple

from hashlife.analysis import objects
from hashlife.analysis.components import Cell, group_cells
from hashlife.analysis.history import envelope
from hashlife.core import algebra
from hashlife.formats import apgcode
from hashlife.pattern import Pattern
from hashlife.periodicity import Period, find_period
from hashlife.rules import Rule

_REACH = 2  # Cells further apart than this have no neighbour in common.
_LARGEST_REMEMBERED = 200

_Edges = tuple[int, int, int, int]  # left, top, right and bottom, all inside
Velocity = Period  # So far in so many generations, whether or not anything repeats then.


class Object(NamedTuple):
    cells: list[Cell]
    period: Period
    code: apgcode.Code


class Shape:
    """A periodic cluster, with its first cell at the origin."""

    def __init__(self, pattern: Pattern, period: Period) -> None:
        self.pattern, self.period = pattern, period

    @cached_property
    def cells(self) -> list[Cell]:
        return list(self.pattern.cells())

    @cached_property
    def edges(self) -> _Edges:
        """A box that holds it at all times, if the box moves steadily along with it."""
        generations, dx, dy = self.period
        x, y, width, height = envelope(self.pattern, generations).bounding_box or (0, 0, 0, 0)
        right, bottom = x + width - 1 - min(dx, 0), y + height - 1 - min(dy, 0)
        return x - max(dx, 0), y - max(dy, 0), right, bottom

    @cached_property
    def objects(self) -> list[Object]:
        parts = [self.cells]
        if len(self.cells) * self.period.generations <= apgcode.MAX_CELLS:
            parts = objects.split(self.pattern, self.period)
        return [_as_object(self.pattern._with_cells(part), part, self.period) for part in parts]


def _as_object(part: Pattern, cells: list[Cell], whole: Period) -> Object:
    period = find_period(part._tree, part.rule, part.generation, whole.generations).period or whole
    return Object(cells, period, apgcode.encode(part._tree, part.rule, part.generation, period))


@lru_cache(maxsize=10_000)
def _shape(cells: tuple[Cell, ...], rule: Rule, parity: int, window: int) -> Shape | None:
    pattern = Pattern.from_cells(cells, rule)._at_generation(parity)
    period = find_period(pattern._tree, rule, parity, window).period
    return period and Shape(pattern, period)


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
            self.phases[0] = self.now._with_cells(
                (x + dx, y + dy) for x, y, shape in self.clusters for dx, dy in shape.cells
            )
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
        cells = self.now._with_cells(())._at_generation(self.now.generation + time)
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
            yield from _encounters(first.boxes, second.boxes, closing, since)


def as_ash(before: Pattern, window: int, max_area: int) -> Ash | None:
    """The pattern a `window` of generations later, as ash, if one more window shows that it is.

    The first window ties each spark to the ship that made it. The attempt is given up if the paths
    cover more than `max_area`.
    """
    now, trails = before.advance(window), envelope(before, 2 * window)
    if trails.population > max_area:
        return None
    by_velocity: dict[Velocity, list[Cluster]] = defaultdict(list)
    paths = algebra.thicken(trails._tree, _REACH)
    for cells in group_cells(now._tree, paths):
        if not (cluster := as_cluster(cells, now, window)):
            return None
        period = cluster.shape.period
        by_velocity[Velocity(*(n // gcd(*period) for n in period))].append(cluster)

    fleets = [_Fleet(now, velocity, clusters) for velocity, clusters in by_velocity.items()]
    if any(fleet.period > window and any(fleet.velocity[1:]) for fleet in fleets):
        return None  # Ships that fly together have not been seen in every pair of phases.
    ash = Ash(now, fleets)
    return None if any(ash.encounters(window)) else ash


def _encounters(
    moving: list[_Edges], still: list[_Edges], velocity: Velocity, since: int
) -> Iterator[range]:
    """The times at which a moving box is within reach of a still one, for each pair that meets."""
    first, last = since, inf
    a, b = _around(moving), _around(still)
    for axis, speed in enumerate(velocity[1:]):
        near = (b[axis] - a[axis + 2] - _REACH) * velocity.generations
        far = (b[axis + 2] - a[axis] + _REACH) * velocity.generations
        if speed < 0:
            near, far, speed = -far, -near, -speed
        if speed:
            first, last = max(first, -(-near // speed)), min(last, far // speed)
        elif not near <= 0 <= far:
            return
    if first > last:
        return
    if len(moving) > len(still):
        for half in moving[: len(moving) // 2], moving[len(moving) // 2 :]:
            yield from _encounters(half, still, velocity, since)
    elif len(still) > 1:
        for half in still[: len(still) // 2], still[len(still) // 2 :]:
            yield from _encounters(moving, half, velocity, since)
    else:
        yield range(first, int(last) + 1)


def _around(boxes: list[_Edges]) -> _Edges:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)
