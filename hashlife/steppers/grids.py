"""Advancing a tree on a bounded grid, in terms of the unbounded plane.

A bounded plane has a wall around it. A grid whose edges are joined is unrolled into copies of
itself for each jump.
"""

import time
from collections.abc import Callable
from functools import lru_cache
from typing import Generic

from hashlife.cells import planes
from hashlife.cells.planes import C
from hashlife.core.store.store import Tree
from hashlife.core.walks import algebra, queries, symmetry
from hashlife.errors import InputError
from hashlife.geometry import Box, grown
from hashlife.numbers import format_brief
from hashlife.rules.grid import Grid
from hashlife.rules.model import Model
from hashlife.rules.transitions import SYMMETRIES, Matrix, turned
from hashlife.runtime.memory import STORE
from hashlife.steppers.step import Changes, Step, Stepper

_SHORTEST_JUMP = 16
_REPORT_SECONDS = 0.05


class Walled(Generic[C]):
    """The stepper of a bounded plane, outside which no cell is ever born."""

    def __init__(self, plane: Stepper[C], grid: Grid) -> None:
        self.plane, self.grid = plane, grid

    def advance(self, cells: C, step: Step) -> C:
        if not step.count or not cells:
            return cells
        check_inside(cells, self.grid)
        return self.plane.advance(cells, step._replace(walls=extent(cells, self.grid, step.count)))


class Joined(Generic[C]):
    """The stepper of a torus, Klein bottle, cross-surface or sphere.

    The grid and its turned or mirrored copies make a block, which fills the plane by repeating
    along a lattice. That is sound for any length of jump if the rule looks the same in every
    copy. If not, only the cells next to the grid can be trusted, and a jump is one generation.
    """

    def __init__(self, plane: Stepper[C], grid: Grid, model: Model) -> None:
        self.plane, self.grid = plane, grid
        self.is_strip = not grid.is_finite
        self.jump = 1
        if is_seamless(grid, model):
            shortest_side = min(side for side in (grid.width, grid.height) if side)
            self.jump = max(_SHORTEST_JUMP, 1 << shortest_side.bit_length() >> 2)

    def advance(self, cells: C, step: Step) -> C:
        count, report = step.count, step.report
        if not count or not cells:
            return cells
        check_inside(cells, self.grid)
        # Centred as a tree is, a grid whose sides are powers of two is exactly one square.
        dx, dy = queries.ORIGIN
        cells = planes.shifted(cells, dx, dy)
        solid = lru_cache(maxsize=4)(_solid)  # For this step only, since trees hold memory.
        jump, done, reported = self.jump, 0, time.monotonic()
        saved, saved_at = cells, 0
        while done < count and cells:
            if self.is_strip and done > jump:  # A strip need never repeat, so the jumps grow.
                jump *= 2
            length = min(jump, count - done)
            cells = self.one_jump(cells, step.part(done, length), solid)
            done += length

            # Brent's method: once a state comes round again, whole cycles can be skipped.
            if cells == saved and (done - saved_at) % 2 == 0:
                done = count - (count - done) % (done - saved_at)
            elif done >= 2 * saved_at + 2:
                saved, saved_at = cells, done
            if report and time.monotonic() > reported + _REPORT_SECONDS:
                report(done)
                reported = time.monotonic()
        return planes.shifted(cells, -dx, -dy)

    def one_jump(self, cells: C, step: Step, solid: Callable[[Box], Tree]) -> C:
        """Unroll the grid as far as the step can see, advance that, and cut the grid out again."""
        length, changes = step.count, step.changes
        x, y, width, height = extent(cells, self.grid, length + 1)
        dx, dy = queries.ORIGIN
        box, seen = Box(x + dx, y + dy, width, height), Changes() if changes else None
        copies = planes.each(cells, lambda tree: unrolled(tree, self.grid, length, queries.ORIGIN))
        near = planes.within(copies, solid(grown(box, length)))
        later = self.plane.advance(near, step._replace(changes=seen, window=box))
        if changes and seen:
            changes.add(algebra.shift(algebra.intersection(seen.found, solid(box)), -dx, -dy))
        return planes.within(later, solid(box))


def bounded(plane: Stepper[C], grid: Grid, model: Model) -> Stepper[C]:
    """Return the stepper of a grid, given that of the unbounded plane."""
    return Walled(plane, grid) if grid.kind == "P" else Joined(plane, grid, model)


def is_seamless(grid: Grid, model: Model) -> bool:
    """Return whether the rule looks the same in every copy of a joined grid."""
    return all(model.keeps(matrix) for matrix, _, _ in _tiling(grid)[0])


def check_inside(cells: planes.Cells, grid: Grid) -> None:
    """Refuse to run cells that lie outside their grid, since they would be lost."""
    tree = planes.occupied(cells)
    if not grid.holds(queries.bounding_box(tree)):
        lost = queries.population(algebra.difference(tree, cropped(tree, grid)))
        where = [(grid.left, grid.width, "x"), (grid.top, grid.height, "y")]
        spans = (f"{axis} from {low} to {low + side - 1}" for low, side, axis in where if side)
        raise InputError(
            f"the grid {grid} has {' and '.join(spans)}, and {format_brief(lost)} of the pattern's "
            "cells lie outside it: shift or crop the pattern, or name a larger grid"
        )


def extent(cells: planes.Cells, grid: Grid, margin: int = 0) -> Box:
    """Return the grid's box. Along an infinite side, that goes a margin beyond the cells."""
    if grid.is_finite:
        return Box(grid.left, grid.top, grid.width, grid.height)
    x, y, width, height = grown(planes.box_of(cells), margin)
    if grid.width:
        return Box(grid.left, y, grid.width, height)
    return Box(x, grid.top, width, grid.height)


def cropped(tree: Tree, grid: Grid, margin: int = 0) -> Tree:
    """Return the cells that are on the grid, or within a margin around it."""
    return algebra.crop(tree, *grown(extent(tree, grid), margin))


def with_images(tree: Tree, grid: Grid, margin: int) -> Tree:
    """Return the cells of a grid, and what they are seen as across its joins, out to a margin."""
    return cropped(tree if grid.kind == "P" else unrolled(tree, grid, margin, (0, 0)), grid, margin)


def near_images(tree: Tree, grid: Grid, distance: int, among: Tree | None = None) -> Tree:
    """Return the cells, or those `among` others, that are near to these across a joined edge."""
    images = algebra.difference(with_images(tree, grid, distance), tree)
    return algebra.intersection(dilated(images, distance, None), among or tree)


def folded(tree: Tree, grid: Grid, margin: int) -> Tree:
    """Return the cells of a joined grid that these stand for. They may lie a margin beyond it."""
    return cropped(unrolled(tree, grid, 2 * margin + max(grid.width, grid.height), (0, 0)), grid)


def dilated(tree: Tree, radius: int, grid: Grid | None) -> Tree:
    """Return the cells within a radius of these, on the plane or on a grid."""
    if grid and grid.is_finite:
        radius = min(radius, 2 * max(grid.width, grid.height))
    seen = with_images(tree, grid, radius) if grid else tree
    thick = algebra.shift(algebra.thicken(seen, 2 * radius + 1), -radius, -radius)
    return cropped(thick, grid) if grid else thick


def unrolled(tree: Tree, grid: Grid, margin: int, centre: tuple[int, int]) -> Tree:
    """Return a joined grid's cells with their copies, given that (0, 0) was moved to `centre`."""
    copies, lattice = _tiling(grid)
    left, top = grid.left + centre[0], grid.top + centre[1]
    block = tree
    for matrix, dx, dy in copies:
        x, y = turned(matrix, (left, top))
        block = algebra.union(block, symmetry.transform(tree, matrix, dx + left - x, dy + top - y))
    for dx, dy in lattice:
        block = _repeated(block, dx, dy, margin, grid)
    return block


@lru_cache(maxsize=64)
def _tiling(grid: Grid) -> tuple[list[tuple[Matrix, int, int]], list[tuple[int, int]]]:
    """Return each copy's matrix and offset from the grid's corner, and the lattice vectors."""
    w, h, shift = grid.width, grid.height, grid.shift
    opposite = SYMMETRIES["rot180"], 2 * w - 1, 2 * h - 1
    below = SYMMETRIES["flip_x"], w - 1 - shift, h
    beside = SYMMETRIES["flip_y"], w, h - 1 - shift
    match grid.kind, grid.axis:
        case "T", 0:
            return [], [vector for vector in [(w, 0), (-shift, h)] if any(vector)]
        case "T", 1:
            return [], [(0, h), (w, -shift)]
        case "K", 0:
            return [below], [(w, 0), (0, 2 * h)]
        case "K", 1:
            return [beside], [(0, h), (2 * w, 0)]
        case "C", _:
            return [below, beside, opposite], [(2 * w, 0), (0, 2 * h)]
    quarter_turns = [(SYMMETRIES["rcw"], 2 * w - 1, 0), (SYMMETRIES["rccw"], 0, 2 * w - 1)]
    return [*quarter_turns, opposite], [(2 * w, 0), (0, 2 * w)]


def _repeated(tree: Tree, dx: int, dy: int, margin: int, grid: Grid) -> Tree:
    """Return copies at multiples of (dx, dy), out to a margin. Their number triples each round."""
    skewed = bool(dx and dy)
    spacing = abs(dy if not dx or (skewed and grid.axis == 0) else dx)
    if grid.shift and not skewed and (dy == 0) == (grid.axis == 0):
        # The rows of this direction are about to slide along it, by the shift for each.
        across = (grid.height, grid.width)[grid.axis]
        margin += abs(grid.shift) * (margin // across + 1)
    covered = 0
    while covered < margin:
        before, after = algebra.shift(tree, -dx, -dy), algebra.shift(tree, dx, dy)
        tree = algebra.union(tree, algebra.union(before, after))
        covered, spacing, dx, dy = covered + spacing, 3 * spacing, 3 * dx, 3 * dy
    return tree


def _solid(box: Box) -> Tree:
    return algebra.rectangle(STORE, *box)
