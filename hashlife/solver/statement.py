"""A problem as plain values: what is said of each cell, and of the cells together."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from hashlife.geometry import Box, Cell
from hashlife.rules import Rule
from hashlife.rules.transitions import Matrix, turned

# What a cell is: 0, 1, FREE, or the name of a variable, with a minus for its opposite.
Value = int | str
FREE = "*"

_AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]


class Entry(NamedTuple):
    """A cell of a search file. If it `is_ignored`, it need not follow from the last generation."""

    value: Value
    is_ignored: bool


Layout = list[list[list[Entry]]]  # A search file, indexed by generation, y and x.


class Symmetry(NamedTuple):
    """The arguments of `Problem.require_symmetry`."""

    orientation: str
    period: int
    displacement: Cell


class Move(NamedTuple):
    """A turn or reflection about (0, 0), then a shift, and a wait of `period` generations."""

    matrix: Matrix
    shift: Cell
    period: int

    @staticmethod
    def of_box(box: Box, matrix: Matrix, displacement: Cell = (0, 0), period: int = 0) -> "Move":
        """Return the move that turns a box, puts its top-left corner back, and displaces it."""
        corners = (box.x, box.y), (box.x + max(box.width - 1, 0), box.y + max(box.height - 1, 0))
        left, top = map(min, *(turned(matrix, each) for each in corners))
        return Move(matrix, (box.x - left + displacement[0], box.y - top + displacement[1]), period)

    def image(self, cell: Cell) -> Cell:
        x, y = turned(self.matrix, cell)
        return x + self.shift[0], y + self.shift[1]

    def source(self, cell: Cell) -> Cell:
        a, b, c, d = self.matrix
        return turned((a, c, b, d), (cell[0] - self.shift[0], cell[1] - self.shift[1]))


class Asymmetry(NamedTuple):
    """A move that must fail to hold from at least one of some generations."""

    move: Move
    generations: range


class PopulationLimit(NamedTuple):
    generations: tuple[int, ...]  # Their populations are added up.
    least: int
    most: int | None


class ChangeLimit(NamedTuple):
    """How many cells may differ from generation 0, in any one generation."""

    changed: int | None
    died: int | None
    born: int | None


@dataclass
class Statement:
    """Everything that a `Problem` has been told. Its generations count from 0."""

    box: Box
    rule: Rule  # or the least rule, if some transitions are unknown
    transitions: list[Value]  # for each of the 512 neighbourhoods
    start: int  # what patterns call generation 0
    background: Layout | None  # It repeats in space and time, wherever no cell is stated.
    cells: list[dict[Cell, Value]]  # for each generation
    ignored: list[set[Cell]]
    symmetries: list[Move] = field(default_factory=list)
    asymmetries: list[Asymmetry] = field(default_factory=list)
    populations: list[PopulationLimit] = field(default_factory=list)
    changes: list[ChangeLimit] = field(default_factory=list)

    def copy(self) -> "Statement":
        """Return a statement that stays as it is when this one changes."""
        lists = {name: [*value] for name, value in vars(self).items() if isinstance(value, list)}
        lists |= {"cells": [*map(dict, self.cells)], "ignored": [*map(set, self.ignored)]}
        return replace(self, **lists)  # type: ignore[arg-type]


def around(cell: Cell) -> list[Cell]:
    """Return a cell's 3x3 neighbourhood, in reading order."""
    x, y = cell
    return [(x + dx, y + dy) for dx, dy in _AROUND]


def cells_in(box: Box) -> Iterator[Cell]:
    rows = range(box.y, box.y + box.height) if box.width else ()
    return ((x, y) for y in rows for x in range(box.x, box.x + box.width))
