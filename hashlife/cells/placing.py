"""Placing cells on a bounded grid, and turning them.

Under a triangular rule a cell points up or down by the parity of x + y. A move of one cell would
turn every triangle over, so the functions that move a pattern take care to keep that parity.
"""

from functools import cache
from itertools import product

from hashlife.cells import planes
from hashlife.cells.planes import C, Cells
from hashlife.core.store.store import Tree
from hashlife.core.walks import symmetry
from hashlife.errors import InputError
from hashlife.numbers import format_brief
from hashlife.rules import Rule, grid_of, is_triangular
from hashlife.rules.transitions import SYMMETRIES, Matrix


def default_corner(rule: Rule, width: int, height: int) -> tuple[int, int]:
    """Return where Golly puts cells that come with no position: at (0, 0), or centred on a grid."""
    if not (grid := grid_of(rule)):
        return 0, 0
    if width > 0 and height > 0 and grid.has_room(width, height):
        return -(width // 2), -(height // 2)
    return grid.left, grid.top


def check_fits(rule: Rule, width: int, height: int) -> None:
    if (grid := grid_of(rule)) and not grid.has_room(width, height):
        size = f"{format_brief(width)} x {format_brief(height)}"
        raise InputError(f"the pattern is {size}, which does not fit the grid {grid}")


def parity(rule: Rule, x: int, y: int) -> int:
    """Return which way a triangle points, as 0 or 1. Golly counts from the corner of a grid."""
    grid = grid_of(rule)
    return (x + y - (grid.left + grid.top if grid else 0)) % 2


def normalizing_shift(cells: Cells, rule: Rule) -> tuple[int, int]:
    """Return the move that takes the cells' corner to (0, 0), or among triangles perhaps (1, 0)."""
    x, y, _, _ = planes.box_of(cells)
    return -x + ((x + y) % 2 if is_triangular(rule) else 0), -y


def centred_on_grid(cells: C, rule: Rule) -> C:
    """Return the cells in the middle of the rule's grid, if it has one."""
    if not grid_of(rule) or not cells:
        return cells
    x, y, width, height = planes.box_of(cells)
    check_fits(rule, width, height)
    left, top = default_corner(rule, width, height)
    return planes.shifted(cells, left - x, top - y)


def fitted_on_grid(cells: C, rule: Rule) -> C:
    """Return the cells where they are if the rule's grid holds them, or else centred on it."""
    return moved_to_grid(cells, rule, rule)


def moved_to_grid(cells: C, old: Rule, new: Rule) -> C:
    """Return cells that were on the old rule's grid or plane, fitted on the new rule's."""
    return aligned(_on_grid(cells, new), new, cells, old)


def _on_grid(cells: C, rule: Rule) -> C:
    grid = grid_of(rule)
    return centred_on_grid(cells, rule) if grid and not grid.holds(planes.box_of(cells)) else cells


def aligned(cells: C, rule: Rule, original: Cells, original_rule: Rule) -> C:
    """Move a copy by one cell, if that is needed for its triangles to point as the original's."""
    if not is_triangular(rule) or not cells:
        return cells
    (x, y, width, height), source = planes.box_of(cells), planes.box_of(original)
    if parity(rule, x, y) == parity(original_rule, source.x, source.y):
        return cells
    grid = grid_of(rule)
    for dx, dy in (-1, 0), (1, 0), (0, -1), (0, 1):
        if not grid or grid.holds((x + dx, y + dy, width, height)):
            return planes.shifted(cells, dx, dy)
    raise InputError(
        f"the pattern would fit the grid {grid} only with its triangles pointing the other way: "
        "name a larger grid"
    )


def _turned_tree(tree: Tree, matrix: Matrix) -> Tree:
    """Return a tree turned or reflected about the cell (0, 0), as a square or a hexagon can be."""
    if matrix in SYMMETRIES.values():
        return symmetry.transform(tree, matrix)
    before, after = _around_a_shear(matrix)
    return symmetry.transform(symmetry.shear(symmetry.transform(tree, before)), after)


@cache
def _around_a_shear(matrix: Matrix) -> tuple[Matrix, Matrix]:
    """Return the symmetries of the square that make a matrix, with one shear between them."""

    def times(first: Matrix, second: Matrix) -> Matrix:
        (a, b, c, d), (e, f, g, h) = first, second
        return a * e + b * g, a * f + b * h, c * e + d * g, c * f + d * h

    pairs = product(SYMMETRIES.values(), repeat=2)
    return next((b, a) for b, a in pairs if times(a, times((1, 1, 0, 1), b)) == matrix)


def turned(cells: C, rule: Rule, matrix: Matrix) -> C:
    """Return cells turned about the cell (0, 0), even if that takes them off their grid.

    Triangles that are turned upside down must point the other way, so they also move up a row.
    """
    cells = planes.each(cells, lambda tree: _turned_tree(tree, matrix))
    is_upside_down = matrix in (SYMMETRIES["flip_y"], SYMMETRIES["rot180"])
    return planes.shifted(cells, 0, -1) if is_upside_down and is_triangular(rule) else cells


def turned_on_grid(cells: C, rule: Rule, matrix: Matrix) -> C:
    """Return cells turned about the middle of the rule's grid, or about (0, 0) if it has none."""
    if not (grid := grid_of(rule)):
        return turned(cells, rule, matrix)
    # The middle of an even side is half a cell before 0. These are twice its coordinates.
    x, y = (-1 if side and side % 2 == 0 else 0 for side in (grid.width, grid.height))
    a, b, c, d = matrix
    dx, dy = (x - a * x - b * y) // 2, (y - c * x - d * y) // 2
    about_middle = planes.shifted(planes.each(cells, lambda t: _turned_tree(t, matrix)), dx, dy)
    return aligned(_on_grid(about_middle, rule), rule, turned(cells, rule, matrix), rule)
