"""The grids that a problem may have: a plane with walls, or a torus."""

from hashlife.cells.placing import check_fits, default_corner
from hashlife.geometry import Box, Cell
from hashlife.rules import Rule
from hashlife.rules.grid import Grid
from hashlife.rules.transitions import Matrix, turned


def on_grid(cell: Cell, grid: Grid | None) -> Cell | None:
    """Return the cell of a grid that any cell stands for, or None if it is beyond a wall."""
    if not grid or grid.holds((*cell, 1, 1)):
        return cell
    return wrapped(cell, grid) if grid.kind == "T" else None


def laps(grid: Grid | None) -> tuple[Cell, Cell]:
    """Return the shifts that go once across a torus and once down it. Otherwise they are (0, 0)."""
    if not grid or grid.kind != "T":
        return (0, 0), (0, 0)
    if grid.axis:
        return (grid.width, -grid.shift), (0, grid.height)
    return (grid.width, 0), (-grid.shift, grid.height)


def wrapped(cell: Cell, grid: Grid | None) -> Cell:
    """Return a cell moved by whole laps onto a torus. On any other grid it stays where it is."""
    x, y = cell
    if grid and grid.kind == "T":
        for axis in (0, 1) if grid.axis else (1, 0):  # The lap that has the shift goes first.
            dx, dy = lap = laps(grid)[axis]
            count = (x - grid.left, y - grid.top)[axis] // lap[axis] if lap[axis] else 0
            x, y = x - count * dx, y - count * dy
    return x, y


def keeps_laps(matrix: Matrix, grid: Grid | None) -> bool:
    """Return whether a torus looks the same when turned or reflected. Any other grid does."""
    return all(wrapped(turned(matrix, lap), grid) == (0, 0) for lap in laps(grid))


def box_for(width: int, height: int, rule: Rule) -> Box:
    """Return a box of this size at (0, 0), or in the middle of a rule's grid."""
    check_fits(rule, width, height)
    return Box(*default_corner(rule, width, height), width, height)
