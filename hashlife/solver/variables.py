"""Giving each cell of a statement its literal."""

from collections import defaultdict
from collections.abc import Iterator

from hashlife.geometry import Cell
from hashlife.rules import grid_of
from hashlife.solver.formula import FALSE, TRUE, Formula
from hashlife.solver.grids import on_grid, wrapped
from hashlife.solver.statement import FREE, Move, Statement, Value
from hashlife.solver.ties import Ties


class Variables:
    """The literals of a statement. Cells that a name or a symmetry ties together share one."""

    def __init__(self, statement: Statement, formula: Formula) -> None:
        self.grid = grid_of(statement.rule)
        ties = Ties(formula)
        names: dict[str, int] = defaultdict(ties.new_draft)

        def draft(value: Value) -> int:
            if isinstance(value, int):
                return TRUE if value else FALSE
            if value == FREE:
                return ties.new_draft()
            return -names[value[1:]] if value.startswith("-") else names[value]

        self.transitions = [draft(each) for each in statement.transitions]
        self.cells = [{at: draft(each) for at, each in now.items()} for now in statement.cells]
        self.background = [
            [[draft(each.value) for each in row] for row in rows]
            for rows in statement.background or []
        ]
        for move in statement.symmetries:
            for time in range(len(self.cells) - move.period):
                for pair in self.pairs(move, time):
                    ties.tie(*pair)

        self.transitions = [ties.final(each) for each in self.transitions]
        self.cells = [{at: ties.final(each) for at, each in now.items()} for now in self.cells]
        self.background = [[[*map(ties.final, row)] for row in rows] for rows in self.background]

    def at(self, cell: Cell, time: int) -> int:
        """Return the literal of any cell, whether or not it was stated."""
        if literal := self.cells[time].get(wrapped(cell, self.grid) if self.grid else cell):
            return literal
        return self.in_background(cell, time) if self.background else FALSE

    def in_background(self, cell: Cell, time: int) -> int:
        rows = self.background[time % len(self.background)]
        return rows[cell[1] % len(rows)][cell[0] % len(rows[0])]

    def pairs(self, move: Move, time: int) -> Iterator[tuple[int, int]]:
        """Yield the literals of a cell and of its image, wherever either of them was stated."""
        later = time + move.period
        for cell in self.cells[time]:
            yield self.at(cell, time), self.at(move.image(cell), later)
        for cell in self.cells[later]:
            if on_grid(source := move.source(cell), self.grid) not in self.cells[time]:
                yield self.at(source, time), self.at(cell, later)
