"""The census of a finite grid that has begun to repeat, if its objects can be told apart.

They can if each runs as it would on the plane: it does not lean on a wall, reach all the way round,
or touch its own image at a corner.
"""

from collections import Counter, defaultdict
from functools import reduce
from math import lcm
from operator import or_

from hashlife.analysis.ash import Cluster, Velocity, as_cluster
from hashlife.analysis.components import Cell, group_cells, part_of
from hashlife.analysis.encounters import reach_of
from hashlife.analysis.history import envelope
from hashlife.core.store.store import Tree
from hashlife.core.walks import algebra
from hashlife.engine import grids, planes
from hashlife.geometry import Box
from hashlife.pattern import Pattern, cells_of, tree_of, with_cells, with_tree
from hashlife.rules import is_triangular, model_of, without_grid
from hashlife.rules.grid import Grid

_WINDOWS = 4, 16, 256
_LARGEST_OVERHANG = 64  # of an object that lies across an edge
_LONGEST_CHECK = 20_000  # generations, for ships that might meet something


def census(state: Pattern, grid: Grid, period: int) -> Counter[str] | None:
    is_seamless = grid.kind == "P" or grids.is_seamless(grid, model_of(state.rule))
    if not is_seamless or is_triangular(state.rule) or model_of(state.rule).fills_space:
        return None
    for window in _WINDOWS:
        if (clusters := _Survey(state, grid, window).clusters(period)) is not None:
            return Counter(part.code.text for each in clusters for part in each.shape.objects)
        if period <= window:
            break
    return None


class _Survey:
    """The grid is watched as `as_ash` watches the plane, and then unrolled."""

    def __init__(self, state: Pattern, grid: Grid, window: int) -> None:
        self.grid, self.window = grid, window
        self.now, self.trails = state.advance(window), envelope(state, 2 * window)
        self.overhang = _LARGEST_OVERHANG + 4 * (state.rule.range - 1)
        self.margin = self.overhang + 2 * (window + state.rule.range - 1)

    def unrolled(self, tree: Tree, margin: int) -> Tree:
        if self.grid.kind != "P":
            tree = grids.unrolled(tree, self.grid, 2 * self.margin, (0, 0))
        return algebra.crop(tree, *self.box(margin))

    def box(self, margin: int) -> Box:
        grid = self.grid
        return Box(
            grid.left - margin, grid.top - margin, grid.width + 2 * margin, grid.height + 2 * margin
        )

    def folded(self, cells: list[Cell]) -> list[Cell]:
        """The cells of the grid that these stand for."""
        if all(_holds(self.box(0), x, y) for x, y in cells):
            return cells
        tree = self.unrolled(tree_of(with_cells(self.now, cells)), 0)
        return list(with_tree(self.now, tree).cells())

    def clusters(self, period: int) -> list[Cluster] | None:
        copies = planes.each(cells_of(self.now), lambda tree: self.unrolled(tree, self.margin))
        plane = with_tree(self.now, copies).with_rule(without_grid(self.now.rule))
        paths = algebra.thicken(
            self.unrolled(tree_of(self.trails), self.margin), reach_of(plane.rule)
        )
        inside, near = self.box(0), self.box(self.overhang)
        seen: set[Cell] = set()
        found: list[Cluster] = []
        fleets: dict[Velocity, list[Cell]] = defaultdict(list)
        for cells in group_cells(tree_of(plane), paths):
            if not any(_holds(inside, x, y) and (x, y) not in seen for x, y in cells):
                continue
            if not all(_holds(near, x, y) for x, y in cells):
                return None
            cluster, own = as_cluster(cells, plane, self.window), self.folded(cells)
            if not cluster or len(own) < len(cells) or not self.is_free(cluster):
                return None
            seen.update(own)
            found.append(cluster)
            fleets[cluster.shape.velocity] += own
        moving = (each.shape.period for each in found if any(each.shape.period[1:]))
        if lcm(*(generations for generations, _, _ in moving)) > self.window:
            return None
        return found if self.stay_apart(list(fleets.values()), period) else None

    def is_free(self, cluster: Cluster) -> bool:
        """Only on a torus does a ship fly on unchanged."""
        x, y, shape = cluster
        if shape.period.dx or shape.period.dy:
            return self.grid.kind == "T"
        left, top, right, bottom = shape.edges
        box = x + left, y + top, right - left + 1, bottom - top + 1
        return self.grid.kind != "P" or self.grid.holds(box)

    def stay_apart(self, fleets: list[list[Cell]], period: int) -> bool:
        if len(fleets) < 2 or period > _LONGEST_CHECK:
            return len(fleets) < 2
        whole, parts = self.now, [part_of(self.now, cells) for cells in fleets]
        for _ in range(period):
            whole, parts = whole.advance(1), [part.advance(1) for part in parts]
            if whole != reduce(or_, parts):
                return False
        return True


def _holds(box: Box, x: int, y: int) -> bool:
    return 0 <= x - box.x < box.width and 0 <= y - box.y < box.height
