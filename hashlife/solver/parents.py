"""Searching for what came before a pattern."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import closing

from hashlife.errors import InputError
from hashlife.geometry import Box, as_box, grown
from hashlife.pattern import Pattern
from hashlife.questions import as_count
from hashlife.rules import beat_of, grid_of
from hashlife.solver.grids import on_grid
from hashlife.solver.problem import Problem, cells_of_region
from hashlife.solver.rules import live_cells
from hashlife.solver.search import Callback, Running, Search, patterns_of
from hashlife.solver.statement import FREE

MARGIN = 2
ORPHAN_MARGIN = 4  # of dead cells around a pattern, when it is asked whether it has any parent
NOWHERE = Box(0, 0, 0, 0)


def parents(
    pattern: Pattern,
    generations: int = 1,
    *,
    margin: int = MARGIN,
    smallest: bool = False,
    timeout: float | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callback = None,
) -> Iterator[Pattern]:
    """Find each pattern that becomes exactly this one, and lies within a margin of its box.

    They come lazily, and with `smallest` in order of population. If there are none, a larger margin
    may still have some: `is_orphan` can prove that none has.
    """
    pattern, running = live_cells(pattern), Running.of(timeout, jobs, executor, progress)
    box = grown(pattern.bounding_box or NOWHERE, as_count(margin, "a margin"))
    problem = _ending_in(pattern, generations)
    problem.set(pattern, 1, generations)
    for time in range(generations):
        problem.set(grown(box, time), FREE, time)
    return patterns_of(Search([problem.encoding()], running).solutions(smallest))


def is_orphan(
    pattern: Pattern,
    box: Box | None = None,
    *,
    generations: int = 1,
    timeout: float | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callback = None,
) -> bool:
    """Return whether nothing at all gives a box the pattern's cells, whatever lies outside it.

    Any pattern that has such a box is a Garden of Eden. By default it is the bounding box. With
    more `generations`, the question is whether nothing gives those cells so many generations later.
    """
    return ancestor_of_box(pattern, box, generations, timeout, jobs, executor, progress) is None


def ancestor_of_box(
    pattern: Pattern,
    box: Box | None,
    generations: int,
    timeout: float | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callback = None,
) -> Pattern | None:
    """Return any pattern that gives a box the pattern's cells, so many generations later."""
    pattern, running = live_cells(pattern), Running.of(timeout, jobs, executor, progress)
    box = as_box(box or pattern.bounding_box or NOWHERE)
    problem, grid = _ending_in(pattern, generations), grid_of(pattern.rule)
    for time in range(generations + 1):
        # Only the cells that can affect the box must follow the rule, and not those just outside.
        cone = {on_grid(at, grid) for at in cells_of_region(grown(box, generations - time))}
        near = {on_grid(at, grid) for at in cells_of_region(grown(box, generations - time + 2))}
        problem.ignore(filter(None, near - cone), time)
        cells = sorted(filter(None, cone))
        if time < generations:
            problem.set(cells, FREE, time)
        else:
            problem.set([cell for cell in cells if cell in pattern], 1, time)
    with closing(Search([problem.encoding()], running).solutions()) as solutions:
        return next((each.pattern for each in solutions), None)


def _ending_in(pattern: Pattern, generations: int) -> Problem:
    """Return a problem with no cells yet, which ends at a pattern's generation."""
    if not as_count(generations, "generations"):
        raise InputError("a parent is 1 or more generations back")
    start = pattern.generation - generations
    start = max(start, start % beat_of(pattern.rule))  # It keeps the background's phase.
    return Problem(NOWHERE, generations, pattern.rule, start=start)
