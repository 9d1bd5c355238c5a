"""Where cells go on a bounded grid, and when they are turned."""

from functools import cache
from itertools import product

from hashlife.cells import planes
from hashlife.cells.planes import C
from hashlife.core.store.store import Tree
from hashlife.core.walks import algebra, queries, symmetry
from hashlife.errors import InputError
from hashlife.numbers import format_brief
from hashlife.rules import Rule, grid_of
from hashlife.rules.transitions import SYMMETRIES, Matrix


def default_corner(rule: Rule, width: int, height: int) -> tuple[int, int]:
    """Where Golly puts cells that come with no position: at (0, 0), or in the middle of a grid."""
    if not (grid := grid_of(rule)):
        return 0, 0
    if 0 < width <= (grid.width or width) and 0 < height <= (grid.height or height):
        return -(width // 2), -(height // 2)
    return grid.left, grid.top


def check_fits(rule: Rule, width: int, height: int) -> None:
    grid = grid_of(rule)
    if grid and (width > (grid.width or width) or height > (grid.height or height)):
        size = f"{format_brief(width)} x {format_brief(height)}"
        raise InputError(f"the pattern is {size}, which does not fit the grid {grid}")


def centred_on_grid(cells: C, rule: Rule) -> C:
    """Place cells that came with no position that suits the grid."""
    if not grid_of(rule) or not (box := queries.bounding_box(planes.occupied(cells))):
        return cells
    x, y, width, height = box
    check_fits(rule, width, height)
    left, top = default_corner(rule, width, height)
    return planes.each(cells, lambda tree: algebra.shift(tree, left - x, top - y))


def fitted_on_grid(cells: C, rule: Rule) -> C:
    """Return the cells where they are if the rule's grid holds them, or else centred on it."""
    grid = grid_of(rule)
    if not grid or grid.holds(queries.bounding_box(planes.occupied(cells))):
        return cells
    return centred_on_grid(cells, rule)


def reoriented(tree: Tree, matrix: Matrix) -> Tree:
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


def turned_on_grid(cells: C, rule: Rule, matrix: Matrix) -> C:
    """Return cells turned about the middle of the rule's grid, or about (0, 0) if it has none."""
    cells = planes.each(cells, lambda tree: reoriented(tree, matrix))
    if not (grid := grid_of(rule)):
        return cells
    # The middle of an even side is half a cell before 0. These are twice its coordinates.
    x, y = (-1 if side and side % 2 == 0 else 0 for side in (grid.width, grid.height))
    a, b, c, d = matrix
    dx, dy = (x - a * x - b * y) // 2, (y - c * x - d * y) // 2
    return fitted_on_grid(planes.each(cells, lambda tree: algebra.shift(tree, dx, dy)), rule)
