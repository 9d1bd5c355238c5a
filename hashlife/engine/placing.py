"""Where cells go on a bounded grid, when they come with no position that suits it."""

from hashlife.core.walks import algebra, queries
from hashlife.engine import planes
from hashlife.engine.planes import C
from hashlife.errors import InputError
from hashlife.numbers import format_brief
from hashlife.rules import Rule, grid_of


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
