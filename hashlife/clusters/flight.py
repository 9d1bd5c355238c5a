"""Clusters that each run as if alone: where they are at any time, and when they would meet."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache, reduce
from heapq import merge
from itertools import combinations, groupby
from math import lcm
from operator import or_

from hashlife.cells.planes import laid_over
from hashlife.clusters.encounters import encounters
from hashlife.clusters.figures import drawn, reach_of
from hashlife.clusters.shapes import Cluster, Part, Velocity
from hashlife.pattern import Pattern, at_generation, cells_of, with_tree
from hashlife.runtime.memory import EMPTY

_LONGEST_SHARED_PERIOD = 240


class Fleet:
    """All the clusters of one velocity. Together they are periodic."""

    def __init__(self, now: Pattern, velocity: Velocity, clusters: list[Cluster]) -> None:
        self.now, self.velocity, self.clusters = now, velocity, clusters
        self.period = lcm(*(shape.period.generations for _, _, shape in clusters))
        self.boxes = [cluster.edges for cluster in clusters]
        self.phases: dict[int, Pattern] = {}

    def phase(self, time: int) -> Pattern:
        """Return how the fleet looks `time` generations from now, but not where it is."""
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
        """The fleet in parts by period, since oscillators with many periods take long to repeat."""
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


class Flight:
    """Clusters that each run as if alone.

    Times count from `now`, which gives only the rule and generation.
    """

    def __init__(self, now: Pattern, clusters: list[Cluster]) -> None:
        self.now, self.clusters = with_tree(now, EMPTY), clusters

    @cached_property
    def fleets(self) -> list[Fleet]:
        by_velocity: dict[Velocity, list[Cluster]] = defaultdict(list)
        for cluster in self.clusters:
            by_velocity[cluster.shape.velocity].append(cluster)
        return [Fleet(self.now, *fleet) for fleet in by_velocity.items()]

    def objects(self) -> list[tuple[int, int, Part]]:
        """Return each object, and the offset of its cells."""
        return [(x, y, part) for x, y, shape in self.clusters for part in shape.objects]

    def at(self, time: int) -> Pattern:
        parts = [cells_of(fleet.at(time)) for fleet in self.fleets]
        return with_tree(self.now, reduce(laid_over, parts, cells_of(self.now)), time)

    def may_explain(self, pattern: Pattern) -> bool:
        time = pattern.generation - self.now.generation
        return pattern.population == sum(fleet.phase(time).population for fleet in self.fleets)

    def explains(self, pattern: Pattern) -> bool:
        """Return whether an earlier generation is just these objects."""
        time = pattern.generation - self.now.generation
        return self.may_explain(pattern) and self.at(time) == pattern

    def last_clash(self, since: int) -> int | None:
        """Return the last time, from `since` to now, at which the objects disturb each other."""
        spans = (range(span.start, min(span.stop, 0))[::-1] for span in self.encounters(since))
        return self._clash(merge(*spans, reverse=True))

    def first_clash(self) -> int | None:
        """Return the first time from now on at which the objects disturb each other."""
        return self._clash(merge(*self.encounters(0)))

    def _clash(self, times: Iterator[int]) -> int | None:
        at = lru_cache(maxsize=2)(self.at)
        return next((t for t, _ in groupby(times) if at(t + 1) != at(t).advance(1)), None)

    def encounters(self, since: int) -> Iterator[range]:
        """Yield the spans of time in which two clusters of different velocities are close."""
        for first, second in combinations(self.fleets, 2):
            (p, ax, ay), (q, bx, by) = first.velocity, second.velocity
            closing = Velocity(p * q, ax * q - bx * p, ay * q - by * p)
            yield from encounters(
                first.boxes, second.boxes, reach_of(self.now.rule), closing, since
            )
