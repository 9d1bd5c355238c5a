"""Proving that a pattern has settled.

The pattern is watched for a `window` of generations. Cells whose paths never come within reach of
each other do not interact in that time, so they fall into parts. If each part repeats on its own,
it stays inside a box that moves at a steady velocity. The pattern has settled if no two of those
boxes ever meet again.
"""

from functools import lru_cache
from typing import NamedTuple

from hashlife.cells.planes import from_states
from hashlife.clusters import splitting
from hashlife.clusters.compiled.settling import final_clusters, settle
from hashlife.clusters.compiled.shapes import Shapes
from hashlife.clusters.encounters import Edges
from hashlife.clusters.figures import empty_pattern, near, reach_of
from hashlife.clusters.flight import Flight
from hashlife.clusters.shapes import Cluster, as_cluster, cut
from hashlife.geometry import Cell
from hashlife.pattern import Pattern, cells_of, envelope_of, with_tree
from hashlife.rules import Rule
from hashlife.runtime.memory import EMPTY
from hashlife.runtime.progress import Callback
from hashlife.steppers.circuits import circuit_of, runs_on_tiles
from hashlife.steppers.periods import Period


def prove_settled(
    before: Pattern, window: int, max_area: int, progress: Callback = None
) -> Flight | None:
    """Return the clusters of a pattern one `window` later, if a second shows that it has settled.

    The first window ties each spark to the ship that made it. The attempt is given up if the paths
    cover more than `max_area` cells.
    """
    now = before.advance(window, progress=progress)
    paths = envelope_of(before, 2 * window, progress)
    if paths.population > max_area:
        return None
    clusters = []
    for x, y, _, shape in cut(now, near(paths, reach_of(now.rule)), window):
        if not shape:
            return None
        clusters.append(Cluster(x, y, shape))

    flight = Flight(now, clusters)
    if any(fleet.period > window and any(fleet.velocity[1:]) for fleet in flight.fleets):
        return None  # Ships that fly together have not been seen in every pair of phases.
    return None if any(flight.encounters(window)) else flight


class Settled(NamedTuple):
    flight: Flight
    first: Pattern  # The generation at which the pattern begins to look like the flight.
    is_sure: bool  # Whether it is known to be the flight from then on.


def settle_quickly(start: Pattern, limit: int) -> Settled | None:
    """Return what a small pattern settles into within about `limit`, by the compiled proof."""
    if not runs_on_tiles(start.rule):
        return None
    parity = start.generation % 2
    circuit, shapes = circuit_of(start.rule, parity), known_shapes(start.rule, parity)
    if not (found := settle(cells_of(start), circuit, shapes, limit)):
        return None
    age, placed, first_age, first, is_sure = found
    clusters = [Cluster(x + a, y + b, shape) for x, y, (a, b, shape) in placed]
    flight = Flight(with_tree(start, EMPTY, age), clusters)
    return Settled(flight, with_tree(start, first, first_age), is_sure)


def final_objects(start: Pattern) -> list[str] | None:
    """Return the apgcode of each object that a small pattern leaves, or None to give up."""
    parity = start.generation % 2
    circuit, shapes = circuit_of(start.rule, parity), known_shapes(start.rule, parity)
    if (clusters := final_clusters(cells_of(start), circuit, shapes)) is None:
        return None
    return [part.code.text for each in clusters for part in each.shape.objects]


@lru_cache(maxsize=8)
def known_shapes(rule: Rule, parity: int) -> "Shapes[Cluster]":
    """Return the compiled proof's table of a rule's clusters. It learns each one from here."""

    def describe(
        cells: dict[Cell, int], window: int, trail: dict[Cell, int] | None
    ) -> tuple[Period, Edges, Cluster] | None:
        whole = empty_pattern(rule, parity)
        if rule.states > 2:
            whole = with_tree(whole, from_states(cells, rule.states))
        cluster = as_cluster(list(cells), whole, window)
        if not cluster or (trail and not _is_island_on(cluster, set(trail))):
            return None
        return cluster.shape.period, cluster.edges, cluster

    return Shapes(describe)


def _is_island_on(cluster: Cluster, trail: set[Cell]) -> bool:
    """Return whether a cluster stays where it is, covers just these cells, and is one island."""
    x, y, shape = cluster
    if shape.period == (1, 0, 0):
        return set(cluster.cells()) == trail
    if shape.moves:
        return False
    covered = envelope_of(whole := shape.pattern(), shape.period.generations).shift(x, y)
    return set(covered.cells()) == trail and splitting.is_one_island(whole, shape.period)
