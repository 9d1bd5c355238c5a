"""The census of a finite grid that has begun to repeat, if its objects can be told apart.

They can if each runs as it would on the plane: it does not lean on a wall, reach all the way round,
or touch its own image at a corner.
"""

from collections import Counter, defaultdict
from functools import partial, reduce
from math import lcm
from operator import or_

from hashlife.cells import planes
from hashlife.clusters.figures import reach_of
from hashlife.clusters.shapes import Cluster, Velocity, cut
from hashlife.core.walks import algebra
from hashlife.geometry import Cell, grown, is_inside
from hashlife.pattern import Pattern, cells_of, envelope_of, tree_of, with_cells, with_tree
from hashlife.rules import is_triangular, model_of, without_grid
from hashlife.rules.grid import Grid
from hashlife.steppers import grids

_WINDOWS = 4, 16, 256
_LARGEST_OVERHANG = 64  # of an object that lies across an edge
_LONGEST_CHECK = 20_000  # generations, for ships that might meet something


def census(state: Pattern, grid: Grid, period: int) -> Counter[str] | None:
    """Return the count of each apgcode on a grid that repeats, or None if there is none."""
    is_seamless = grid.kind == "P" or grids.is_seamless(grid, model_of(state.rule))
    if not is_seamless or is_triangular(state.rule) or model_of(state.rule).fills_space:
        return None
    for window in _WINDOWS:
        if (clusters := _UnrolledGrid(state, grid, window).clusters(period)) is not None:
            return Counter(part.code.text for each in clusters for part in each.shape.objects)
        if period <= window:
            break
    return None


class _UnrolledGrid:
    """A grid unrolled onto the plane, and cut by its cells' paths over `window` generations."""

    def __init__(self, state: Pattern, grid: Grid, window: int) -> None:
        self.grid, self.window = grid, window
        self.now, self.paths = state.advance(window), envelope_of(state, 2 * window)
        self.box = grids.extent(cells_of(state), grid)
        self.overhang = _LARGEST_OVERHANG + 4 * (state.rule.range - 1)
        self.margin = self.overhang + 2 * (window + state.rule.range - 1)

    def folded(self, cells: list[Cell]) -> list[Cell]:
        """Return the cells of the grid that these stand for."""
        if all(is_inside(cell, self.box) for cell in cells):
            return cells
        tree = grids.folded(tree_of(with_cells(self.now, cells)), self.grid, self.margin)
        return list(with_tree(self.now, tree).cells())

    def clusters(self, period: int) -> list[Cluster] | None:
        unrolled = partial(grids.with_images, grid=self.grid, margin=self.margin)
        plane = with_tree(self.now, planes.each(cells_of(self.now), unrolled))
        plane = plane.with_rule(without_grid(plane.rule))
        region = algebra.thicken(unrolled(tree_of(self.paths)), reach_of(plane.rule))
        near = grown(self.box, self.overhang)
        seen: set[Cell] = set()
        found: list[Cluster] = []
        fleets: dict[Velocity, list[Cell]] = defaultdict(list)
        for x, y, figure, shape in cut(plane, region, self.window, tree_of(self.now)):
            cells = [(x + a, y + b) for a, b in figure.cells]
            if not any(is_inside(cell, self.box) and cell not in seen for cell in cells):
                continue
            if not shape or not all(is_inside(cell, near) for cell in cells):
                return None
            cluster, own = Cluster(x, y, shape), self.folded(cells)
            if len(own) < len(cells) or not self.is_free(cluster):
                return None
            seen.update(own)
            found.append(cluster)
            fleets[shape.velocity] += own
        if (
            lcm(*(each.shape.period.generations for each in found if each.shape.moves))
            > self.window
        ):
            return None
        return found if self.stay_apart(list(fleets.values()), period) else None

    def is_free(self, cluster: Cluster) -> bool:
        """Return whether a cluster keeps clear of walls. Only on a torus does a ship fly on."""
        if cluster.shape.moves:
            return self.grid.kind == "T"
        left, top, right, bottom = cluster.edges
        box = left, top, right - left + 1, bottom - top + 1
        return self.grid.kind != "P" or self.grid.holds(box)

    def stay_apart(self, fleets: list[list[Cell]], period: int) -> bool:
        """Return whether sets of cells, one for each velocity, never interact in a period."""
        if len(fleets) < 2 or period > _LONGEST_CHECK:
            return len(fleets) < 2
        whole, parts = self.now, [self.now & with_cells(self.now, cells) for cells in fleets]
        for _ in range(period):
            whole, parts = whole.advance(1), [part.advance(1) for part in parts]
            if whole != reduce(or_, parts):
                return False
        return True
