"""The clauses which say that a cell follows from its neighbourhood.

Some of the ten cells of a step are often known, or tied to each other. The rule's table is cut down
to the variables that are left, and then minimised. Steps that are alike in that way share the work.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from hashlife.solver.formula import FALSE, TRUE, Formula
from hashlife.solver.minimise import clauses_for

# The literals of nine cells in reading order, and then of the middle one a generation later.
Step = tuple[int, ...]


class _Template(NamedTuple):
    """The clauses of a step, with its variables renumbered from 2."""

    fill: Callable[[Sequence[int]], Sequence[int]]  # Takes the real literal of each, by index.
    of_rule: list[int]  # The rule's unknown transitions, which are numbered after the cells.


class StepWriter:
    """Adds steps to a formula. Its `table` has the next state's literal for each neighbourhood."""

    def __init__(self, formula: Formula, table: Sequence[int]) -> None:
        self.formula, self.table = formula, tuple(table)
        self._templates: dict[Step, _Template | None] = {}

    def add(self, step: Step) -> None:
        numbers = {TRUE: TRUE}
        for literal in step:
            numbers.setdefault(abs(literal), len(numbers) + 1)
        shape = tuple(numbers[each] if each > 0 else -numbers[-each] for each in step)
        if shape not in self._templates:
            self._templates[shape] = _template(self.table, shape)
        if template := self._templates[shape]:
            real = [*numbers, *template.of_rule]
            self.formula.literals.extend(template.fill([0, *real, *(-v for v in reversed(real))]))


@lru_cache(maxsize=4096)
def _template(table: tuple[int, ...], step: Step) -> _Template | None:
    """Return the clauses of a step whose variables count from 2, or None if it needs none."""
    count = max(map(abs, step)) - 1
    columns = [np.ones((2,) * count, int), *np.indices((2,) * count)]  # of the truth table
    *around, later = (columns[each - 1] if each > 0 else 1 - columns[-each - 1] for each in step)
    due = np.array(table)[sum(cell << 8 - n for n, cell in enumerate(around))]
    holds = np.where(later, due, -due)  # In each row, the literal that must be true.

    def renumbered(clause: Sequence[int]) -> list[int]:
        return [each + 1 if each > 0 else each - 1 for each in clause]

    clauses = [renumbered(each) or [FALSE] for each in clauses_for(np.asarray(holds == FALSE))]
    of_rule: dict[int, int] = {}
    for row in np.argwhere(abs(holds) != TRUE).tolist():
        unless_row = renumbered([-n if value else n for n, value in enumerate(row, 1)])
        transition = of_rule.setdefault(int(holds[tuple(row)]), count + 2 + len(of_rule))
        clauses.append([*unless_row, transition])
    indexes = [each for clause in clauses for each in (*clause, 0)]
    return _Template(itemgetter(*indexes), list(of_rule)) if clauses else None
