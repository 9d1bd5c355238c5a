"""Finishing a still life or an oscillator, and shrinking the still part of one."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import closing

from hashlife.analysis.history import envelope, series, stator
from hashlife.errors import InputError
from hashlife.pattern import Pattern, period_of, with_cells
from hashlife.questions import as_count
from hashlife.rules import grid_of, has_marks
from hashlife.solver.grids import on_grid
from hashlife.solver.parents import MARGIN, NOWHERE
from hashlife.solver.periodic import require_period
from hashlife.solver.problem import MOST_GENERATIONS, Problem, Region, cells_of_region
from hashlife.solver.rules import live_cells
from hashlife.solver.search import Callback, Running, Search, patterns_of
from hashlife.solver.statement import FREE

_UNKNOWN, _MARKED_ON, MARKED_OFF = 2, 3, 4  # states of History and Super


def completions(
    pattern: Pattern,
    unknown: Region | None = None,
    *,
    period: int = 1,
    smallest: bool = False,
    timeout: float | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callback = None,
) -> Iterator[Pattern]:
    """Find each way to choose the `unknown` cells so that the whole has exactly this period.

    Every other cell stays as it is. In a History pattern, those in state 2 are the default. They
    come lazily, and with `smallest` in order of population.
    """
    live, running = live_cells(pattern), Running.of(timeout, jobs, executor, progress)
    if unknown is None and has_marks(pattern.rule):
        unknown = pattern.select(_UNKNOWN) or None
    if unknown is None:
        raise InputError("no cell is unknown: give some, or mark them with LifeHistory's state 2")
    problem = Problem(NOWHERE, as_count(period, "a period"), live.rule, start=live.generation)
    require_period(problem, live.rule, period)
    places = (on_grid(cell, grid_of(live.rule)) for cell in cells_of_region(unknown))
    free = with_cells(live, filter(None, places))
    for time in range(period + 1):
        problem.set((live | free).dilate(time % period), FREE, time)
    problem.set(live - free, 1, 0)
    return patterns_of(Search([problem.encoding()], running).solutions(smallest))


def smallest_stator(
    pattern: Pattern,
    generations: int | None = None,
    *,
    margin: int = MARGIN,
    timeout: float | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callback = None,
) -> Pattern:
    """Return the pattern with the fewest still cells under which its other cells run just the same.

    That is for an oscillator's period, or for so many `generations`. The new cells lie within
    `margin` of the old. In a History pattern, the marked cells, in states 3 and 4, stay as they
    are.
    """
    live, running = live_cells(pattern), Running.of(timeout, jobs, executor, progress)
    if generations is None:
        period = period_of(live, MOST_GENERATIONS).period
        if not period or period.moves:
            raise InputError(
                f"this is no oscillator of period {MOST_GENERATIONS:,} or less: "
                "say for how many generations it must run the same"
            )
        generations = period.generations
    if not as_count(generations, "generations"):
        raise InputError("a stator must last for 1 or more generations")
    problem = Problem(NOWHERE, generations, live.rule, start=live.generation)
    for time, phase in enumerate(series(live, range(generations + 1))):
        problem.set(phase, 1, time)
    rotor = envelope(live, generations) - stator(live, generations)
    free = live.dilate(as_count(margin, "a margin")) - rotor
    if has_marks(pattern.rule):
        free -= pattern.select(_MARKED_ON, MARKED_OFF)
    problem.set(free, FREE)  # This refuses too many, before they are taken one by one.
    for number, cell in enumerate(free.cells()):
        problem.set([cell], f"s{number}")
    search = Search([problem.encoding()], running, best=live)
    with closing(search.solutions(smallest=True)) as solutions:
        return next((each.pattern for each in solutions), live)
