"""Splitting a pattern into the parts that touch, in one lazy pass down its rows."""

from collections.abc import Iterator
from itertools import groupby
from operator import index, itemgetter

from hashlife.analysis.checks import check_patterns
from hashlife.core import algebra, scan
from hashlife.core.store import Tree
from hashlife.errors import InputError, LimitError
from hashlife.pattern import Pattern

MAX_DISTANCE = 1000
MAX_OPEN_CELLS = 5_000_000

Cell = tuple[int, int]


def components(pattern: Pattern, distance: int = 1) -> Iterator[Pattern]:
    """The connected parts, lazily, in the order of their last rows.

    Cells are connected if they are within `distance` in both x and y. With 1, they must touch.
    """
    check_patterns(pattern)
    if not 1 <= (distance := index(distance)) <= MAX_DISTANCE:
        raise InputError(f"the distance must be from 1 to {MAX_DISTANCE}")
    groups = group_cells(pattern._tree, algebra.thicken(pattern._tree, distance))
    return (pattern._with_cells(cells) for cells in groups)


class _Group:
    __slots__ = ("cells", "merged_into")

    def __init__(self) -> None:
        self.cells: list[Cell] = []
        self.merged_into: _Group | None = None

    def current(self) -> "_Group":
        while self.merged_into:
            self = self.merged_into
        return self

    def merge(self, other: "_Group") -> "_Group":
        if other is self:
            return self
        if len(other.cells) > len(self.cells):
            return other.merge(self)
        self.cells += other.cells
        other.cells, other.merged_into = [], self
        return self


def group_cells(tree: Tree, region: Tree) -> Iterator[list[Cell]]:
    """The cells of a tree, by the connected parts of a region that holds them all."""
    cells = scan.cells(tree)
    cell = next(cells, None)
    above: list[tuple[int, int, _Group]] = []  # The runs of the last row, each with its end.
    last_y = held = 0
    for y, runs in groupby(scan.runs(region), itemgetter(1)):
        row: list[tuple[int, int, _Group]] = []
        first = 0 if y == last_y + 1 else len(above)
        for left, _, right in runs:
            group = row[-1][2].current() if row and row[-1][1] == left else None
            while first < len(above) and above[first][1] < left:
                first += 1
            for at in range(first, len(above)):
                if above[at][0] > right:
                    break
                touched = above[at][2].current()
                group = group.merge(touched) if group else touched
            group = group or _Group()
            while cell and cell[1] == y and cell[0] < right:
                group.cells.append(cell)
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


def _ended(
    above: list[tuple[int, int, _Group]], row: list[tuple[int, int, _Group]]
) -> list[list[Cell]]:
    going_on = {group.current() for _, _, group in row}
    groups = dict.fromkeys([group.current() for _, _, group in above])
    return [group.cells for group in groups if group.cells and group not in going_on]
