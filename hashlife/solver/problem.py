"""The public way to state a question for the solver."""

import os
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from operator import index
from typing import NoReturn

from hashlife import files
from hashlife.errors import FormatError, InputError, LimitError
from hashlife.files import StrPath
from hashlife.geometry import Box, Cell, as_box
from hashlife.pattern import Pattern
from hashlife.pickles import public
from hashlife.questions import as_count
from hashlife.rules import grid_of
from hashlife.rules.transitions import SYMMETRIES
from hashlife.solver import lls, rules
from hashlife.solver.encoding import Encoding, Solution
from hashlife.solver.grids import box_for, keeps_laps, on_grid
from hashlife.solver.rules import Rules
from hashlife.solver.search import Callback, Running, Search
from hashlife.solver.statement import (
    FREE,
    Asymmetry,
    ChangeLimit,
    Layout,
    Move,
    PopulationLimit,
    Statement,
    Value,
    cells_in,
)

MOST_CELLS, MOST_GENERATIONS = 500_000, 2_000

Region = Box | Pattern | Iterable[Cell]


@public
class Problem:
    """Cells over time that must follow a rule, and are each on, off, free or tied to others.

    At first the cells of the `box` are free from generation 0 to `generations`, and all others are
    off. `rule` may be a least and a greatest rule, as a pair. The patterns of a solution start at
    generation `start`, which matters only where the background strobes. A `background` is the text
    of an LLS file, which then repeats outside the cells that are set, from `background_offset`.
    """

    def __init__(
        self,
        box: Box,
        generations: int,
        rule: Rules = "B3/S23",
        *,
        start: int = 0,
        background: str | None = None,
        background_offset: tuple[int, int, int] = (0, 0, 0),
    ) -> None:
        if as_count(generations, "generations") > MOST_GENERATIONS:
            raise LimitError(f"a problem lasts at most {MOST_GENERATIONS:,} generations")
        least, greatest = rules.range_of(rule, background is not None)
        layout = None if background is None else lls.parse(background, "the background", MOST_CELLS)
        if layout and grid_of(least):
            raise InputError("a background needs the unbounded plane")
        self._statement = Statement(
            as_box(box),
            least,
            rules.transitions_between(least, greatest),
            as_count(start, "start"),
            layout and _offset(layout, *map(index, background_offset)),
            [{} for _ in range(generations + 1)],
            [set() for _ in range(generations + 1)],
        )
        self.set(self._statement.box, FREE)

    @staticmethod
    def read(
        path: StrPath,
        rule: Rules = "B3/S23",
        *,
        background: str | None = None,
        background_offset: tuple[int, int, int] = (0, 0, 0),
    ) -> "Problem":
        """Return the problem in a search file of Logic Life Search."""
        with open(path, "rb") as file:
            text = files.read_text(file, os.fspath(path))
        return Problem.from_lls(
            text,
            rule,
            background=background,
            background_offset=background_offset,
            name=os.fspath(path),
        )

    @staticmethod
    def from_lls(
        text: str,
        rule: Rules = "B3/S23",
        *,
        background: str | None = None,
        background_offset: tuple[int, int, int] = (0, 0, 0),
        name: str | None = None,
    ) -> "Problem":
        """Return the problem in the text of a search file. Errors call that by its `name`."""
        layout = lls.parse(text, name, MOST_CELLS)
        box = box_for(len(layout[0][0]), len(layout[0]), rules.range_of(rule)[0])
        problem = Problem(
            box, len(layout) - 1, rule, background=background, background_offset=background_offset
        )
        for time, rows in enumerate(layout):
            entries = (entry for row in rows for entry in row)
            for cell, entry in zip(cells_in(box), entries, strict=True):
                problem._statement.cells[time][cell] = entry.value
                if entry.is_ignored:
                    problem.ignore([cell], time)
        return problem

    # Cells

    def set(self, cells: Region, value: Value, generation: int | None = None) -> None:
        """Make some cells 0, 1 or "*" for free, in one generation or by default in all.

        Any other text is a name. Cells of one name are equal, and "-a" is the opposite of "a".
        """
        value, times = _as_value(value), self._times(generation)
        places = self._places(cells, len(times))
        if value == 1 and None in places:
            raise InputError("a cell beyond the wall of a grid cannot be on")
        for time in times:
            self._statement.cells[time].update((each, value) for each in places if each)
        _check_size(sum(map(len, self._statement.cells)))

    def ignore(self, cells: Region, generation: int | None = None) -> None:
        """Let some cells differ from what the rule makes of the generation before."""
        times = self._times(generation)
        places = self._places(cells, len(times))
        for time in times:
            self._statement.ignored[time].update(filter(None, places))

    def set_transitions(self, transitions: str, value: Value) -> None:
        """Give a value to some of an isotropic rule's transitions, such as "B2a" or "S34"."""
        rules.check_isotropic(self._statement.rule)
        chosen = rules.neighbourhoods_of(transitions)
        rules.set_classes(self._statement.transitions, chosen, _as_value(value))

    def _times(self, generation: int | None) -> range:
        times = range(len(self._statement.cells))
        if generation is None:
            return times
        if index(generation) not in times:
            raise InputError(f"the problem has generations 0 to {times[-1]}, and no {generation}")
        return times[generation : generation + 1]

    def _places(self, region: Region, generations: int) -> list[Cell | None]:
        """Return where the cells of a region lie on the grid."""
        grid = grid_of(self._statement.rule)
        return [on_grid(cell, grid) for cell in cells_of_region(region, generations)]

    # Conditions on the whole

    def require_symmetry(
        self, orientation: str = "identity", period: int = 0, displacement: Cell = (0, 0)
    ) -> None:
        """Require that `period` generations later, the cells have been turned and then displaced.

        The box is turned in place, so that its top-left corner stays where it was.
        """
        self._statement.symmetries.append(self._move(orientation, period, displacement))

    def forbid_symmetry(
        self,
        orientation: str = "identity",
        period: int = 0,
        displacement: Cell = (0, 0),
        generation: int | None = None,
    ) -> None:
        """Require that such a symmetry fails from a generation, or by default from any one."""
        move = self._move(orientation, period, displacement)
        if generation is None:
            times = range(len(self._statement.cells) - period)
        else:
            times = self._times(generation)
            self._times(generation + period)
        self._statement.asymmetries.append(Asymmetry(move, times))

    def require_change(self, first: int = 0, second: int = 1) -> None:
        """Require that two generations differ."""
        self.forbid_symmetry(period=abs(second - first), generation=min(first, second))

    def _move(self, orientation: str, period: int, displacement: Cell) -> Move:
        if orientation not in SYMMETRIES:
            raise InputError(f"{orientation!r} is not an orientation: {', '.join(SYMMETRIES)}")
        if not keeps_laps(SYMMETRIES[orientation], grid := grid_of(self._statement.rule)):
            raise InputError(f"the torus {grid} does not have the symmetry {orientation}")
        self._times(as_count(period, "a period"))
        box = self._statement.box
        return Move.of_box(box, SYMMETRIES[orientation], as_displacement(displacement), period)

    def limit_population(
        self, least: int = 0, most: int | None = None, generations: int | Iterable[int] = 0
    ) -> None:
        """Bound the population of one generation, or the sum of those of several."""
        listed = generations if isinstance(generations, Iterable) else [generations]
        times = tuple(self._times(index(each))[0] for each in listed)
        most = None if most is None else as_count(most, "a population")
        limit = PopulationLimit(times, as_count(least, "a population"), most)
        self._statement.populations.append(limit)

    def limit_change(
        self, changed: int | None = None, died: int | None = None, born: int | None = None
    ) -> None:
        """Bound how many cells may differ from generation 0, in each later generation."""
        bounds = (
            each if each is None else as_count(each, "a bound") for each in (changed, died, born)
        )
        self._statement.changes.append(ChangeLimit(*bounds))

    # Solving

    def encoding(self) -> Encoding:
        """Return the problem as it now stands, as a formula. This is for hashlife's own use."""
        return Encoding(self._statement.copy())

    def solutions(
        self,
        *,
        smallest: bool = False,
        timeout: float | None = None,
        jobs: int | None = None,
        executor: Executor | None = None,
        progress: Callback = None,
    ) -> Iterator[Solution]:
        """Find each solution lazily, and end when it is proved that there are no more.

        With `smallest` they come in order of the population of generation 0.
        """
        running = Running.of(timeout, jobs, executor, progress)
        return Search([self.encoding()], running).solutions(smallest)

    def to_dimacs(self) -> str:
        """Return the problem as clauses, in the format that SAT solvers read."""
        return self.encoding().formula.to_dimacs()

    def solution_from_dimacs(self, answer: str) -> Solution | None:
        """Return the solution that a solver printed for `to_dimacs`, or None if it found none."""
        if re.search(r"(?m)^(s )?UNSAT", answer):
            return None
        values = re.findall(r"(?m)^v?((?:[ \t]*-?[0-9]{1,9}\b)+)[ \t\r]*$", answer)
        if not re.search(r"(?m)^(s )?SAT", answer) or not values:
            raise FormatError("this is not a solver's answer, with `s SATISFIABLE` and its values")
        model = frozenset(each for each in map(int, " ".join(values).split()) if each > 0)
        if not (encoding := self.encoding()).formula.is_satisfied_by(model):
            raise InputError("those values do not solve this problem: are they another's?")
        return encoding.solution(model)

    def copy(self) -> "Problem":
        """Return a problem that says the same, and can be changed on its own."""
        other = object.__new__(Problem)
        other._statement = self._statement.copy()
        return other

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a Problem cannot be pickled: use its `copy`, or keep the code that states it"
        )

    def __repr__(self) -> str:
        box, last = self._statement.box, len(self._statement.cells) - 1
        return f"<Problem {box.width} x {box.height}, generations 0 to {last}>"


def cells_of_region(region: Region, generations: int = 1) -> list[Cell]:
    """List the cells of a region, unless a problem has no room for them in so many generations."""
    if isinstance(region, Pattern):
        _check_size(region.population * generations)
        return list(region.cells())
    if isinstance(region, tuple) and len(region) == 4 and not isinstance(region[0], Iterable):
        box = as_box(region)
        _check_size(box.width * box.height * generations)
        return list(cells_in(box))
    try:
        cells = [(index(x), index(y)) for x, y in region]
    except (TypeError, ValueError):
        raise TypeError("give cells as a Box, a Pattern, or a list of (x, y)") from None
    _check_size(len(cells) * generations)
    return cells


def as_displacement(displacement: Cell) -> Cell:
    try:
        dx, dy = map(index, displacement)
    except (TypeError, ValueError):
        raise TypeError("a displacement is two whole numbers, as in (2, 0)") from None
    return dx, dy


def _as_value(value: Value) -> Value:
    if isinstance(value, str):
        return lls.parse_value(value)
    if index(value) not in (0, 1):
        raise InputError('a value is 0, 1, "*" or a name')
    return int(value)


def _check_size(cells: int) -> None:
    if cells > MOST_CELLS:
        raise LimitError(f"a problem has at most {MOST_CELLS:,} cells, counting every generation")


def _offset(layout: Layout, dx: int, dy: int, dt: int) -> Layout:
    """Return a background as seen from another of its cells."""
    width, height, duration = len(layout[0][0]), len(layout[0]), len(layout)
    return [
        [
            [layout[(t + dt) % duration][(y + dy) % height][(x + dx) % width] for x in range(width)]
            for y in range(height)
        ]
        for t in range(duration)
    ]
