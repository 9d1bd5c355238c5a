"""Searching a box for still lifes, oscillators and spaceships."""

from collections.abc import Hashable, Iterator
from concurrent.futures import Executor
from functools import partial
from itertools import islice, product

from hashlife.errors import InputError
from hashlife.geometry import Cell
from hashlife.pattern import Pattern
from hashlife.questions import as_count
from hashlife.rules import Rule, beat_of, grid_of
from hashlife.rules.transitions import Matrix, turned
from hashlife.solver.breaking import break_symmetries, centre
from hashlife.solver.encoding import Encoding, Solution
from hashlife.solver.formula import TRUE
from hashlife.solver.grids import box_for, laps, wrapped
from hashlife.solver.problem import Problem, as_displacement
from hashlife.solver.rules import Rules, matrices_of, range_of
from hashlife.solver.search import Callback, Running, Search, patterns_of
from hashlife.solver.statement import FREE
from hashlife.solver.symmetries import cases_of


def find_periodic(
    width: int,
    height: int,
    period: int,
    displacement: Cell = (0, 0),
    *,
    rule: Rules = "B3/S23",
    symmetry: str | None = None,
    max_population: int | None = None,
    smallest: bool = False,
    timeout: float | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callback = None,
) -> Iterator[Pattern]:
    """Find each pattern of exactly this period and displacement that has all its phases in a box.

    Each comes once, in one phase, position and orientation. They come lazily, and with `smallest`
    in order of population. `symmetry` is a name such as "D2_+1" or "C2", or "glide". If `rule` is a
    least and a greatest rule, each pattern has the least rule between them in which it works.
    """
    running, least = Running.of(timeout, jobs, executor, progress), range_of(rule)[0]
    box = box_for(as_count(width, "a width"), as_count(height, "a height"), least)
    period, (dx, dy) = as_count(period, "a period"), as_displacement(displacement)
    if not (box.width and box.height):
        raise InputError("the box has no cells")
    encodings = []
    for case in cases_of(symmetry, box, period, (dx, dy), least):
        problem = Problem(box, period, rule)
        problem.set(box, 0, period)
        problem.set(box._replace(x=box.x + dx, y=box.y + dy), FREE, period)
        require_period(problem, least, period, (dx, dy))
        for each in case:
            problem.require_symmetry(*each)
        if max_population is not None:
            problem.limit_population(most=max_population)
        encodings.append(encoding := problem.encoding())
        is_any_phase = not (dx or dy or smallest or max_population is not None)
        break_symmetries(encoding, (dx, dy), is_any_phase)
        encoding.guess = not smallest  # Live cells lead to a first find about twice as soon.
        if dx or dy:
            encoding.splits = _front_first(encoding, (dx, dy))
    search = Search(encodings, running, key=partial(_canonical, matrices_of(least)))
    return _centred_after_one(patterns_of(search.solutions(smallest)), encodings, (dx, dy))


def _centred_after_one(
    patterns: Iterator[Pattern], encodings: list[Encoding], displacement: Cell
) -> Iterator[Pattern]:
    yield from islice(patterns, 1)
    for each in encodings:
        centre(each, displacement)
    yield from patterns


def require_period(problem: Problem, rule: Rule, period: int, displacement: Cell = (0, 0)) -> None:
    """Require some cells that come back after a period, so displaced, and no sooner."""
    if not period:
        raise InputError("a period is 1 or more")
    if period % beat_of(rule):
        raise InputError(f"the background of {rule} strobes, so every period is even")
    problem.require_symmetry(period=period, displacement=displacement)
    problem.limit_population(least=1)
    (dx, dy), lap_x, lap_y = displacement, (0, 0), (0, 0)
    if dx or dy:
        lap_x, lap_y = laps(grid_of(rule))
        problem.require_change(0, period)  # On a torus, a shift might leave it as it was.
    # A shorter period divides this one by a prime, and its displacement too, give or take laps.
    for prime in _prime_factors(period // beat_of(rule)):
        shifts = {
            (dx + i * lap_x[0] + j * lap_y[0], dy + i * lap_x[1] + j * lap_y[1])
            for i, j in product(range(prime if any(lap_x + lap_y) else 1), repeat=2)
        }
        for x, y in sorted(shifts):
            if not (x % prime or y % prime):
                problem.forbid_symmetry("identity", period // prime, (x // prime, y // prime), 0)


def _front_first(encoding: Encoding, displacement: Cell) -> list[int]:
    """List a ship's variables from its front, which is where most attempts at one fail."""
    (dx, dy), box = displacement, encoding.statement.box
    ranked = []
    for time, cells in enumerate(encoding.variables.cells[:-1]):
        for (x, y), literal in cells.items():
            across, down = 2 * (x - box.x) + 1 - box.width, 2 * (y - box.y) + 1 - box.height
            ranked.append((-x * dx - y * dy, -time, abs(across * dy - down * dx), abs(literal)))
    return list(dict.fromkeys(variable for *_, variable in sorted(ranked) if variable != TRUE))


def _prime_factors(number: int) -> list[int]:
    factors = [each for each in range(2, number + 1) if not number % each]
    return [each for each in factors if all(each % other for other in factors if other < each)]


def _canonical(matrices: list[Matrix], solution: Solution) -> Hashable:
    """Return what is equal for solutions that differ only by phase, position or orientation."""
    grid, forms = grid_of(solution.rule), []
    for phase, matrix in product(solution.phases[: -1 : beat_of(solution.rule)], matrices):
        cells = [turned(matrix, cell) for cell in phase.cells()]
        for left, top in cells if grid and grid.kind == "T" else [min(cells)]:
            forms.append(sorted(wrapped((x - left, y - top), grid) for x, y in cells))
    return solution.rule, *min(forms)
