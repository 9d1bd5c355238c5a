"""Advancing cells under a table in which empty space gives birth, on a finite grid.

Hashlife needs empty space to stay empty. So the table gains a state, which takes the place of
state 0 inside the grid. State 0 is left for what lies outside: it never changes, and its neighbours
see it as they saw state 0 before.
"""

from typing import Any

from hashlife.cells import planes
from hashlife.cells.planes import Cells, Planes
from hashlife.core.walks import algebra
from hashlife.errors import RuleError
from hashlife.rules.generations import MOST_STATES
from hashlife.rules.grid import Grid
from hashlife.rules.model import TableModel
from hashlife.runtime.memory import EMPTY, STORE
from hashlife.steppers.grids import bounded
from hashlife.steppers.step import Step, Stepper
from hashlife.steppers.tables.stepper import TableStepper


class FilledGridStepper:
    def __init__(self, model: TableModel, grid: Grid) -> None:
        self.grid, self.blank = grid, model.table.lookup.states  # That is the new state's number.
        if self.blank == MOST_STATES:
            most = MOST_STATES - 1
            raise RuleError(f"a table in which empty space gives birth has at most {most} states")
        larger = model.replace(table=model.table.replace(lookup=model.table.lookup.with_blank()))
        self.inner: Stepper[Any] = bounded(TableStepper(larger), grid, larger)

    def advance(self, cells: Cells, step: Step) -> Cells:
        grid, own = self.grid, planes.trees_of(cells)
        whole = algebra.rectangle(STORE, grid.left, grid.top, grid.width, grid.height)
        blanks = planes.in_state(whole, self.blank, self.blank + 1)
        deeper = Planes([*own, EMPTY][: planes.depth(self.blank + 1)])
        filled = planes.laid_over(blanks, deeper)
        later = self.inner.advance(filled, step)
        later = planes.without(later, planes.select(later, self.blank))
        return planes.from_trees(planes.trees_of(later)[: len(own)])
