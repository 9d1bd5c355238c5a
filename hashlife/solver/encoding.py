"""A statement as a formula, and the way back from a solver's answer to patterns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from hashlife.errors import HashlifeError, InputError, LimitError
from hashlife.geometry import Cell
from hashlife.pattern import Pattern, at_generation
from hashlife.pickles import public
from hashlife.results import Result
from hashlife.rules import Rule, background_of, isotropic, transitions_of
from hashlife.rules.transitions import EVERY_CELL, tabulate
from hashlife.solver.formula import FALSE, TRUE, Formula, Model, Unary, exceeds, is_true
from hashlife.solver.grids import on_grid
from hashlife.solver.statement import ChangeLimit, Statement, around
from hashlife.solver.steps import Step, StepWriter
from hashlife.solver.variables import Variables

MOST_STEPS, MOST_COUNTED = 20_000, 2_000


@public
@dataclass(frozen=True, repr=False)
class Solution(Result):
    """A solution of a `Problem`: a pattern for each of its generations, in the rule that was found.

    If the problem has a `background`, this has the live cells of one tile of it in each generation.
    """

    phases: tuple[Pattern, ...]
    background: tuple[Pattern, ...] = ()

    _also_recorded = ("rule",)

    @property
    def pattern(self) -> Pattern:
        """The first generation."""
        return self.phases[0]

    @property
    def rule(self) -> Rule:
        return self.pattern.rule


class Encoding:
    """The `formula` of a statement, and the `variables` of its cells."""

    def __init__(self, statement: Statement) -> None:
        _check_background(statement)
        self.statement, self.formula = statement, Formula()
        self.variables = Variables(statement, self.formula)
        self.times = range(len(statement.cells))
        self._stated = dict.fromkeys(chain(*statement.cells))  # in any generation
        self._counts: dict[tuple[int, ...], tuple[int, Unary]] = {}  # each with its cap

        self._steps: dict[Step, None] = {}
        for step in self._every_step():
            self._steps[step] = None
            if len(self._steps) > MOST_STEPS:
                raise LimitError(
                    f"the problem has over {MOST_STEPS:,} cells to work out, counting every "
                    "generation: make it smaller or shorter"
                )
        writer = StepWriter(self.formula, self.variables.transitions)
        for step in self._steps:
            writer.add(step)
        self._add_limits()
        self.deciding = self._deciding_variables()
        self.splits = self.deciding  # the variables on which workers split it, in order
        self.guess = False  # Trying each cell dead at first gives sparser solutions.

    # The rule

    def _sign(self, time: int) -> int:
        """Return -1 if a generation's cells are the dead ones, against a live background."""
        statement = self.statement
        is_live = not statement.background and background_of(statement.rule, statement.start + time)
        return -1 if is_live else 1

    def _ruled(self, time: int) -> list[Cell]:
        """List the cells that must follow the rule into a generation, and might not."""
        statement = self.statement
        if statement.background:
            near = chain.from_iterable(map(around, self._stated))
        else:
            possible = (at for at, each in self.variables.cells[time - 1].items() if each != FALSE)
            near = chain(statement.cells[time], *map(around, possible))
        cells = (on_grid(cell, self.variables.grid) for cell in dict.fromkeys(near))
        return [cell for cell in cells if cell and not self._is_ignored(cell, time)]

    def _is_ignored(self, cell: Cell, time: int) -> bool:
        statement = self.statement
        if (layout := statement.background) and cell not in statement.cells[time]:
            rows = layout[time % len(layout)]
            if rows[cell[1] % len(rows)][cell[0] % len(rows[0])].is_ignored:
                return True
        return cell in statement.ignored[time]

    def _every_step(self) -> Iterator[Step]:
        at = self.variables.at
        for time in self.times[1:]:
            before, now = self._sign(time - 1), self._sign(time)
            for cell in self._ruled(time):
                yield *[before * at(each, time - 1) for each in around(cell)], now * at(cell, time)
        at = self.variables.in_background
        for time, rows in enumerate(self.statement.background or []):
            for y, row in enumerate(rows):
                for x in (x for x, entry in enumerate(row) if not entry.is_ignored):
                    yield *[at(each, time - 1) for each in around((x, y))], at((x, y), time)

    # The limits

    def _add_limits(self) -> None:
        formula, statement = self.formula, self.statement
        for move, times in statement.asymmetries:
            pairs = {pair: None for time in times for pair in self.variables.pairs(move, time)}
            formula.add(*[formula.differ(*pair) for pair in pairs])
        for counted, least, most in statement.populations:
            if most is not None:
                formula.add(-self.population_exceeds(most, counted))
            if least == 1:
                formula.add(*self._literals_of(counted))
            elif least:
                formula.add(self.population_exceeds(least - 1, counted))
        for limit in statement.changes:
            for time in self.times[1:]:
                self._limit_change(limit, time)

    def _literals_of(self, times: Iterable[int]) -> list[int]:
        cells = self.variables.cells
        return [cells[time][at] for time in times for at in _in_z_order(cells[time])]

    def check_countable(self, times: tuple[int, ...] = (0,)) -> None:
        _check_countable(self._literals_of(times))

    def population_exceeds(self, value: int, times: tuple[int, ...] = (0,)) -> int:
        """Return the literal for there being more than so many cells in some generations."""
        cap, number = self._counts.get(times, (0, ()))
        if value >= cap:
            self.check_countable(times)
            literals = self._literals_of(times)
            if value >= len(literals):
                return FALSE
            cap = max(value + 1, 2 * cap)
            number = self.formula.count(literals, cap)
            self._counts[times] = cap, number
        return exceeds(number, value)

    def _limit_change(self, limit: ChangeLimit, time: int) -> None:
        formula, at = self.formula, self.variables.at
        pairs = [(at(cell, 0), at(cell, time)) for cell in _in_z_order(self._stated)]
        pairs = [(first, now) for first, now in pairs if first != now]
        for most, changed in (
            (limit.changed, formula.differ),
            (limit.died, lambda first, now: formula.both(first, -now)),
            (limit.born, lambda first, now: formula.both(-first, now)),
        ):
            if most is not None and most < len(pairs):
                _check_countable(literals := [changed(*pair) for pair in pairs])
                formula.add(-exceeds(formula.count(literals, most + 1), most))

    # Solutions

    def _deciding_variables(self) -> list[int]:
        """List variables that decide every cell, starting from the middle of the problem."""
        cells, is_rule_known = self.variables.cells, self._is_rule_known()
        places = [
            (time, cell)
            for time in self.times
            for cell, literal in cells[time].items()
            if abs(literal) != TRUE
            and (not time or not is_rule_known or self._is_ignored(cell, time))
        ]
        literals = [cells[time][cell] for time, cell in _middle_first(places)]
        literals += [each for rows in self.variables.background for row in rows for each in row]
        return [each for each in dict.fromkeys(map(abs, literals)) if each != TRUE]

    def _is_rule_known(self) -> bool:
        return all(abs(each) == TRUE for each in self.variables.transitions)

    def exclude(self, model: Model) -> None:
        """Rule out a solution's cells, under any rule."""
        self.formula.add(*(-each if each in model else each for each in self.deciding))

    def population(self, model: Model) -> int:
        return sum(is_true(each, model) for each in self.variables.cells[0].values())

    def solution(self, model: Model) -> Solution:
        """Return what a model of the formula stands for, once the engine has run it."""
        statement, rule = self.statement, self._rule(model)
        phases = [self._phase(model, rule, time, statement.cells[time]) for time in self.times]
        for time in self.times[1:]:
            if statement.background:  # Run enough of it to decide the cells that matter.
                ruled = self._ruled(time)
                before = self._phase(model, rule, time - 1, chain(*map(around, ruled)))
                wrong = before.advance(1) ^ self._phase(model, rule, time, ruled)
                is_wrong = not set(wrong.cells()).isdisjoint(ruled)
            else:
                wrong = phases[time - 1].advance(1) ^ phases[time]
                is_wrong = not set(wrong.cells()) <= statement.ignored[time]
            if is_wrong:
                raise HashlifeError(f"the solver's answer breaks the rule at generation {time}")
        tiles = (
            [(x, y) for y, row in enumerate(rows) for x, on in enumerate(row) if is_true(on, model)]
            for rows in self.variables.background
        )
        return Solution(tuple(phases), tuple(Pattern.from_cells(each, rule) for each in tiles))

    def _phase(self, model: Model, rule: Rule, time: int, cells: Iterable[Cell]) -> Pattern:
        """Return those of some cells that differ from the rule's own background."""
        generation = self.statement.start + time
        # The first factor gives the live cells, and the second turns those into a pattern's.
        sign = self._sign(time) * (-1 if background_of(rule, generation) else 1)
        shown = [cell for cell in cells if is_true(sign * self.variables.at(cell, time), model)]
        return at_generation(Pattern.from_cells(shown, rule), generation)

    def _rule(self, model: Model) -> Rule:
        """Return a model's rule, with the unknown transitions that it does not use left out."""
        table, rule = self.variables.transitions, self.statement.rule
        if not self._is_rule_known():
            needed = {TRUE, *self.deciding}
            for *cells, _ in self._steps:
                number = sum(is_true(each, model) << 8 - n for n, each in enumerate(cells))
                needed.add(abs(table[number]))
            model &= needed  # This makes every other variable false.
        transitions = tabulate(lambda cells: is_true(table[cells], model))
        if transitions == transitions_of(rule):
            return rule
        return Rule(f"{isotropic.spell(transitions)}{self.variables.grid or ''}")


def _check_background(statement: Statement) -> None:
    """Refuse unknown transitions that would decide what the background is."""
    own = transitions_of(statement.rule)
    deciding = (0, EVERY_CELL) if own & 1 else (0,)
    if not statement.background and any(statement.transitions[n] != own >> n & 1 for n in deciding):
        raise InputError(
            "B0 decides the background, and so does S8 with it, so they cannot be left open: "
            "search with and without them"
        )


def _check_countable(literals: list[int]) -> None:
    if sum(abs(each) != TRUE for each in literals) > MOST_COUNTED:
        raise LimitError(f"a population can be counted over at most {MOST_COUNTED:,} unknown cells")


def _in_z_order(cells: Iterable[Cell]) -> list[Cell]:
    """Sort cells along a Z-order curve, which keeps those that are near each other together."""
    cells = list(cells)
    left, top = map(min, zip(*cells or [(0, 0)], strict=True))
    return sorted(
        cells, key=lambda at: int(f"{at[0] - left:b}", 4) + 2 * int(f"{at[1] - top:b}", 4)
    )


def _middle_first(places: list[tuple[int, Cell]]) -> list[tuple[int, Cell]]:
    """Sort cells by their generation, and then by their distance from the middle of them all."""
    count, x, y = len(places), sum(at[0] for _, at in places), sum(at[1] for _, at in places)
    return sorted(
        places, key=lambda p: (p[0], (count * p[1][0] - x) ** 2 + (count * p[1][1] - y) ** 2)
    )
