"""Splitting a pattern into the parts that touch, in one lazy pass down its rows."""

from collections.abc import Iterator
from itertools import groupby
from operator import index, itemgetter

from hashlife.clusters.groups import Group
from hashlife.core.codecs import scan
from hashlife.core.store.store import Tree
from hashlife.core.walks import algebra
from hashlife.errors import InputError, LimitError
from hashlife.geometry import Cell
from hashlife.pattern import Pattern, tree_of, with_cells, without_marks
from hashlife.questions import check_patterns
from hashlife.rules import grid_of
from hashlife.rules.grid import Grid
from hashlife.steppers import grids

MAX_DISTANCE = 1000
MAX_OPEN_CELLS = 5_000_000

_Run = tuple[int, int, Group[Cell]]  # The first x of a run, the x after its last, and its group.


def components(pattern: Pattern, distance: int = 1) -> Iterator[Pattern]:
    """Yield the connected parts, in the order of their last rows.

    Cells are connected if they are within `distance` in both x and y. With 1, they must touch.
    Parts that go across the joined edges of a grid come last.
    """
    check_patterns(pattern)
    if not 1 <= (distance := index(distance)) <= MAX_DISTANCE:
        raise InputError(f"the distance must be from 1 to {MAX_DISTANCE}")
    pattern = without_marks(pattern)
    tree, grid = tree_of(pattern), grid_of(pattern.rule)
    groups = _group_cells(tree, algebra.thicken(tree, distance))
    if grid and grid.kind != "P":
        grids.check_inside(tree, grid)
        groups = _joined_across_edges(groups, pattern, grid, distance)
    return (pattern & with_cells(pattern, cells) for cells in groups)


def _joined_across_edges(
    groups: Iterator[list[Cell]], pattern: Pattern, grid: Grid, distance: int
) -> Iterator[list[Cell]]:
    """Yield the groups, holding back and merging those that meet across a grid's edge."""
    whole = tree_of(pattern)
    at_edges = set(scan.cells(grids.near_images(whole, grid, distance)))
    owners: dict[Cell, Group[Cell]] = {}
    held: list[tuple[Group[Cell], set[Cell]]] = []
    for cells in groups:
        if own := at_edges.intersection(cells):
            held.append((Group(*cells), own))
            owners |= dict.fromkeys(own, held[-1][0])
        else:
            yield cells
    for group, own in held:
        near = grids.near_images(tree_of(with_cells(pattern, own)), grid, distance, whole)
        for cell in scan.cells(near):
            group.join(owners[cell])
    yield from (group.members for group, _ in held if group.members)


def _group_cells(tree: Tree, region: Tree) -> Iterator[list[Cell]]:
    """Yield the cells of a tree, grouped by the connected parts of a region that holds them all."""
    cells = scan.cells(tree)
    cell = next(cells, None)
    above: list[_Run] = []
    last_y = held = 0
    for y, runs in groupby(scan.runs(region), itemgetter(1)):
        row: list[_Run] = []
        first = 0 if y == last_y + 1 else len(above)
        for left, _, right in runs:
            group = row[-1][2].leader() if row and row[-1][1] == left else None
            while first < len(above) and above[first][1] < left:
                first += 1
            for at in range(first, len(above)):
                start, _, touched = above[at]
                if start > right:
                    break
                group = group.join(touched) if group else touched.leader()
            group = group or Group()
            while cell and cell[1] == y and cell[0] < right:
                group.members.append(cell)
                cell, held = next(cells, None), held + 1
            row.append((left, right, group))
            if held + len(row) > MAX_OPEN_CELLS:
                raise LimitError(
                    f"the parts that cross one row have more than {MAX_OPEN_CELLS:,} cells: "
                    "crop the pattern first"
                )
        for finished in _ended(above, row):
            held -= len(finished)
            yield finished
        above, last_y = row, y
    yield from _ended(above, [])


def _ended(above: list[_Run], row: list[_Run]) -> list[list[Cell]]:
    """Return the groups of the row above that do not go on into this row."""
    going_on = {group.leader() for _, _, group in row}
    groups = dict.fromkeys([group.leader() for _, _, group in above])
    return [group.members for group in groups if group.members and group not in going_on]
