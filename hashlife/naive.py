"""The slow, obviously right stepper that the engine is tested against."""

from collections.abc import Iterable

from hashlife.rules import Rule
from hashlife.rules.grid import Grid

__all__ = ["step"]

_Cell = tuple[int, int]
_AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]


def step(cells: Iterable[_Cell], rule: Rule | str = "B3/S23", generation: int = 0) -> set[_Cell]:
    """The cells one generation after these.

    Under a B0 rule they are the cells that differ from the background, which depends on
    `generation`. On a bounded grid the time grows with the length of its finite edges.
    """
    table, grid = Rule(rule)._table, Rule(rule)._grid
    seen = set(cells)
    if grid:
        seen |= {cell for cell in _border(grid, seen) if _joined_to(grid, cell) in seen}

    births_from_nothing, survives_crowd = table & 1, table >> 511
    now, then = (
        births_from_nothing & (survives_crowd | g % 2) for g in (generation, generation + 1)
    )
    result = set()
    for x, y in {(x + dx, y + dy) for x, y in seen for dx, dy in _AROUND}:
        neighbourhood = 0
        for dx, dy in _AROUND:
            neighbourhood = 2 * neighbourhood + (((x + dx, y + dy) in seen) ^ now)
        if table >> neighbourhood & 1 != then and (not grid or _is_inside(grid, (x, y))):
            result.add((x, y))
    return result


def _is_inside(grid: Grid, cell: _Cell) -> bool:
    x, y = cell[0] - grid.left, cell[1] - grid.top
    return (0 <= x < grid.width or not grid.width) and (0 <= y < grid.height or not grid.height)


def _border(grid: Grid, cells: set[_Cell]) -> set[_Cell]:
    """The cells just outside the grid. Along an infinite edge, only those level with a live one."""
    left, right, top, bottom = (
        grid.left - 1,
        grid.left + grid.width,
        grid.top - 1,
        grid.top + grid.height,
    )
    xs = range(left, right + 1) if grid.width else {x for x, _ in cells}
    ys = range(top, bottom + 1) if grid.height else {y for _, y in cells}
    above_and_below = {(x, y) for x in xs for y in (top, bottom) if grid.height}
    return above_and_below | {(x, y) for y in ys for x in (left, right) if grid.width}


def _joined_to(grid: Grid, cell: _Cell) -> _Cell | None:
    """The cell of the grid that a cell just outside it stands for."""
    x, y, width, height = cell[0] - grid.left, cell[1] - grid.top, grid.width, grid.height
    if grid.kind == "P":
        return None
    if grid.axis:
        x, y, width, height = y, x, height, width
    down = y // height if height else 0  # -1 above the grid, and 1 below it.
    across = x // width if width else 0

    if grid.kind == "T":
        x += down * grid.shift
    elif grid.kind == "K":
        x = width - 1 - x - grid.shift if down else x
    elif down and across:
        x, y = x - across, y - down
    elif grid.kind == "C":
        x, y = (width - 1 - x, y) if down else (x, height - 1 - y)
    else:
        x, y = (y - down, x) if down else (y, x - across)

    x, y = x % width if width else x, y % height if height else y
    if grid.axis:
        x, y = y, x
    return x + grid.left, y + grid.top
