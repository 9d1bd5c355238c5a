"""Proving that a pattern has settled, and saying where its parts are at any time.

The pattern is watched for a `window` of generations. Cells whose paths never come within twice the
rule's range do not interact in that time, so they fall into *clusters*. If each cluster repeats on
its own, it stays inside a box that moves at a steady velocity. The pattern has settled if no two of
those boxes ever meet again.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from heapq import merge
from itertools import combinations, groupby
from math import gcd, inf, lcm
from operator import or_
from typing import NamedTuple

from hashlife.analysis import splitting
from hashlife.analysis.checks import Callback
from hashlife.analysis.components import Cell, part_of
from hashlife.analysis.encounters import Edges, encounters, reach_of
from hashlife.analysis.figures import Figure, drawn, figures_in
from hashlife.analysis.history import envelope
from hashlife.core.store.store import Tree
from hashlife.core.tiles.settling import settle
from hashlife.core.tiles.shapes import Shapes
from hashlife.core.walks import algebra
from hashlife.engine import apgcodes
from hashlife.engine.memory import EMPTY
from hashlife.engine.periods import Period
from hashlife.engine.planes import laid_over
from hashlife.engine.steppers import circuit_of
from hashlife.pattern import Pattern, at_generation, cells_of, period_of, tree_of, with_tree
from hashlife.rules import Rule, is_plain

LARGEST_REMEMBERED = 200

_LONGEST_SHARED_PERIOD = 240

Velocity = Period  # So far in so many generations, whether or not anything repeats then.


class Part(NamedTuple):
    """One object of a cluster."""

    figure: Figure
    period: Period
    code: apgcodes.Code


@dataclass(frozen=True)
class Shape:
    """A periodic cluster, with its first cell at the origin."""

    figure: Figure
    rule: Rule
    parity: int
    period: Period

    def pattern(self) -> Pattern:
        return self.figure.pattern(self.rule, self.parity)

    @cached_property
    def velocity(self) -> Velocity:
        common = gcd(*self.period)
        return Velocity(*(n // common for n in self.period))

    @cached_property
    def edges(self) -> Edges:
        """A box that holds it at all times, if the box moves steadily along with it."""
        generations, dx, dy = self.period
        covered = (
            self.pattern() if self.period == (1, 0, 0) else envelope(self.pattern(), generations)
        )
        x, y, width, height = covered.bounding_box or (0, 0, 0, 0)
        right, bottom = x + width - 1 - min(dx, 0), y + height - 1 - min(dy, 0)
        return x - max(dx, 0), y - max(dy, 0), right, bottom

    def is_island_on(self, trail: set[Cell]) -> bool:
        """Whether it stays where it is, on just these cells, and is all of one piece."""
        generations, dx, dy = self.period
        if dx or dy:
            return False
        if generations == 1:
            return set(self.figure.cells) == trail
        whole = self.pattern()
        covered = set(envelope(whole, generations).cells())
        return covered == trail and splitting.is_one_island(whole, self.period)

    @cached_property
    def objects(self) -> list[Part]:
        whole, parts = self.pattern(), [list(self.figure.cells)]
        if len(self.figure.cells) * self.period.generations <= apgcodes.MAX_CELLS:
            parts = splitting.split(whole, self.period)
        if len(parts) == 1:
            return [_as_part(whole, self.period)]
        alone = (part_of(whole, part) for part in parts)
        return [
            _as_part(part, period_of(part, self.period.generations).period or self.period)
            for part in alone
        ]


def _as_part(part: Pattern, period: Period) -> Part:
    code = apgcodes.encode(cells_of(part), part.rule, part.generation, period)
    return Part(Figure.of(part, part.cells()), period, code)


@lru_cache(maxsize=4096)
def _shape(figure: Figure, rule: Rule, parity: int, window: int) -> Shape | None:
    period = period_of(figure.pattern(rule, parity), window).period
    return period and Shape(figure, rule, parity, period)


class Cluster(NamedTuple):
    x: int
    y: int
    shape: Shape


def as_cluster(cells: list[Cell], whole: Pattern, window: int) -> Cluster | None:
    """Some cells of a pattern, if on their own they repeat within `window` generations."""
    x, y = min(cells)
    shape = shape_of(Figure.of(whole, cells, x, y), whole, window)
    return Cluster(x, y, shape) if shape else None


def shape_of(figure: Figure, whole: Pattern, window: int) -> Shape | None:
    find = _shape if len(figure.cells) <= LARGEST_REMEMBERED else _shape.__wrapped__
    return find(figure, whole.rule, whole.generation % 2, window)


def shapes_in(
    whole: Pattern, region: Tree, window: int, seeds: Tree | None = None, most_cells: float = inf
) -> Iterator[tuple[int, int, Figure, Shape | None]]:
    """As `figures_in`, with the shape of each that repeats and is not too large."""
    shapes: dict[int, Shape | None] = {}
    for x, y, figure in figures_in(whole, region, seeds):
        if id(figure) not in shapes:
            is_small = len(figure.cells) <= most_cells
            shapes[id(figure)] = shape_of(figure, whole, window) if is_small else None
        yield x, y, figure, shapes[id(figure)]


@lru_cache(maxsize=8)
def shapes_of(rule: Rule, parity: int) -> "Shapes[Cluster]":
    """What the compiled proof knows of a rule's clusters. It learns each one from here."""

    def describe(
        cells: list[Cell], window: int, trail: list[Cell] | None
    ) -> tuple[Period, Edges, Cluster] | None:
        if not (cluster := as_cluster(cells, at_generation(Pattern(None, rule), parity), window)):
            return None
        x, y, shape = cluster
        if trail and not shape.is_island_on({(a - x, b - y) for a, b in trail}):
            return None
        return shape.period, _box(cluster), cluster

    return Shapes(describe)


def _box(cluster: Cluster) -> Edges:
    x, y, shape = cluster
    left, top, right, bottom = shape.edges
    return x + left, y + top, x + right, y + bottom


class _Fleet:
    """All the clusters of one velocity. Together they are periodic."""

    def __init__(self, now: Pattern, velocity: Velocity, clusters: list[Cluster]) -> None:
        self.now, self.velocity, self.clusters = now, velocity, clusters
        self.period = lcm(*(shape.period.generations for _, _, shape in clusters))
        self.boxes = [_box(cluster) for cluster in clusters]
        self.phases: dict[int, Pattern] = {}

    def phase(self, time: int) -> Pattern:
        """How it looks `time` generations from now, but not where it is."""
        if (time := time % self.period) not in self.phases:
            if len(self.phases) > _LONGEST_SHARED_PERIOD:
                self.phases.clear()
            later = (part.advance(time % period) for period, part in self.by_period.items())
            self.phases[time] = reduce(
                or_, (at_generation(each, self.now.generation + time) for each in later)
            )
        return self.phases[time]

    @cached_property
    def by_period(self) -> dict[int, Pattern]:
        """Oscillators with many periods are run apart, since together they might never repeat."""
        is_whole = self.period <= _LONGEST_SHARED_PERIOD or any(self.velocity[1:])
        placed = defaultdict(list)
        for x, y, shape in self.clusters:
            placed[self.period if is_whole else shape.period.generations].append(
                (x, y, shape.figure)
            )
        return {period: drawn(self.now, figures) for period, figures in placed.items()}

    def at(self, time: int) -> Pattern:
        beats = (time - time % self.period) // self.velocity.generations
        dx, dy = beats * self.velocity.dx, beats * self.velocity.dy
        return self.phase(time).shift(dx, dy) if dx or dy else self.phase(time)


class Ash:
    """Clusters in free flight. Times count from `now`, which gives only the rule and generation."""

    def __init__(self, now: Pattern, clusters: list[Cluster]) -> None:
        self.now, self.clusters = with_tree(now, EMPTY), clusters

    @cached_property
    def fleets(self) -> list[_Fleet]:
        by_velocity: dict[Velocity, list[Cluster]] = defaultdict(list)
        for cluster in self.clusters:
            by_velocity[cluster.shape.velocity].append(cluster)
        return [_Fleet(self.now, *fleet) for fleet in by_velocity.items()]

    def objects(self) -> list[tuple[int, int, Part]]:
        """Each object, and the offset of its cells."""
        return [(x, y, part) for x, y, shape in self.clusters for part in shape.objects]

    def at(self, time: int) -> Pattern:
        parts = [cells_of(fleet.at(time)) for fleet in self.fleets]
        return with_tree(self.now, reduce(laid_over, parts, cells_of(self.now)), time)

    def may_explain(self, pattern: Pattern) -> bool:
        time = pattern.generation - self.now.generation
        return pattern.population == sum(fleet.phase(time).population for fleet in self.fleets)

    def explains(self, pattern: Pattern) -> bool:
        """Whether an earlier generation is just these objects."""
        time = pattern.generation - self.now.generation
        return self.may_explain(pattern) and self.at(time) == pattern

    def last_clash(self, since: int) -> int | None:
        """The last time, from `since` to now, at which the objects would disturb each other."""
        spans = (range(span.start, min(span.stop, 0))[::-1] for span in self.encounters(since))
        return self._clash(merge(*spans, reverse=True))

    def first_clash(self) -> int | None:
        """The first such time from now on."""
        return self._clash(merge(*self.encounters(0)))

    def _clash(self, times: Iterator[int]) -> int | None:
        at = lru_cache(maxsize=2)(self.at)
        return next((t for t, _ in groupby(times) if at(t + 1) != at(t).advance(1)), None)

    def encounters(self, since: int) -> Iterator[range]:
        """The spans of time in which two clusters of different velocities are close."""
        for first, second in combinations(self.fleets, 2):
            (p, ax, ay), (q, bx, by) = first.velocity, second.velocity
            closing = Velocity(p * q, ax * q - bx * p, ay * q - by * p)
            yield from encounters(
                first.boxes, second.boxes, reach_of(self.now.rule), closing, since
            )


def as_ash(before: Pattern, window: int, max_area: int, progress: Callback = None) -> Ash | None:
    """The pattern a `window` of generations later, as ash, if one more window shows that it is.

    The first window ties each spark to the ship that made it. The attempt is given up if the paths
    cover more than `max_area`.
    """
    now = before.advance(window, progress=progress)
    trails = envelope(before, 2 * window, progress=progress)
    if trails.population > max_area:
        return None
    clusters = []
    region = algebra.thicken(tree_of(trails), reach_of(now.rule))
    for x, y, _, shape in shapes_in(now, region, window):
        if not shape:
            return None
        clusters.append(Cluster(x, y, shape))

    ash = Ash(now, clusters)
    if any(fleet.period > window and any(fleet.velocity[1:]) for fleet in ash.fleets):
        return None  # Ships that fly together have not been seen in every pair of phases.
    return None if any(ash.encounters(window)) else ash


def quick_ash(start: Pattern, limit: int) -> tuple[Ash, Pattern, bool] | None:
    """What a small pattern settles into within about `limit`, if the compiled proof can tell.

    With it come a generation that begins to look like it, and whether that surely ends the life.
    """
    if not is_plain(start.rule):
        return None
    parity = start.generation % 2
    circuit, shapes = circuit_of(start.rule, parity), shapes_of(start.rule, parity)
    if not (found := settle(tree_of(start), circuit, shapes, limit)):
        return None
    age, placed, first_age, first, is_sure = found
    clusters = [Cluster(x + a, y + b, shape) for x, y, (a, b, shape) in placed]
    return Ash(with_tree(start, EMPTY, age), clusters), with_tree(start, first, first_age), is_sure
