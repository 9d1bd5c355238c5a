"""Finding a pattern's period p, in about twice the square root of p steps."""

from math import gcd
from typing import NamedTuple

from hashlife.cells import planes
from hashlife.cells.planes import Cells
from hashlife.core.store.store import Tree
from hashlife.core.walks import algebra, queries
from hashlife.geometry import Box
from hashlife.rules import (
    Rule,
    background_of,
    beat_of,
    grid_of,
    is_plain,
    is_ranged,
    is_triangular,
    model_of,
)
from hashlife.steppers.choice import stepper_of
from hashlife.steppers.step import Report, Step

_SHORT_PERIOD = 32  # A small pattern is first tried a generation at a time, as far as this.
_SHORT_MAX_POPULATION = 100_000  # It cannot grow to so many cells in that time.
_LARGEST_TRIAL_FACTOR = 1_000_000


class Period(NamedTuple):
    generations: int
    dx: int
    dy: int

    @property
    def moves(self) -> bool:
        return bool(self.dx or self.dy)


class PeriodSearch(NamedTuple):
    period: Period | None
    cleared: int  # If no period was found, any period is longer than this.
    last: Cells | None = None  # the cells at about that time, if they were still growing


class _KeyedCells:
    """One generation of a pattern, with a cheap `key` that is equal for equal shapes.

    Given a window, only the cells in it are compared, and they must not have moved.
    """

    def __init__(
        self, cells: Cells, rule: Rule, generation: int, window: Box | None = None
    ) -> None:
        self.cells, self.rule, self.generation, self.window = cells, rule, generation, window
        self.seen = (
            planes.each(cells, lambda tree: algebra.crop(tree, *window)) if window else cells
        )
        tree = planes.occupied(self.seen)
        self.x, self.y, *size = queries.bounding_box(tree) or (0, 0, 0, 0)
        self.population = queries.population(tree)
        grid = grid_of(rule)  # Nothing moves for ever along a finite side.
        place = (grid.width and self.x, grid.height and self.y) if grid else ()
        place = (self.x, self.y) if window else place
        points_up = is_triangular(rule) and (self.x + self.y) % 2
        self.key = (self.population, *size, background_of(rule, generation), points_up, *place)

    def after(self, count: int, report: Report = None) -> "_KeyedCells":
        cells = stepper_of(self.rule).advance(self.cells, Step(self.generation, count, report))
        return _KeyedCells(cells, self.rule, self.generation + count, self.window)

    def repeats(self, earlier: "_KeyedCells") -> bool:
        dx, dy = self.x - earlier.x, self.y - earlier.y
        return self.key == earlier.key and self.seen == planes.each(
            earlier.seen, lambda tree: algebra.shift(tree, dx, dy)
        )

    def recurs_after(self, count: int, report: Report = None) -> Period | None:
        end = self.after(count, report)
        return Period(count, end.x - self.x, end.y - self.y) if end.repeats(self) else None


def find_period(
    cells: Cells,
    rule: Rule,
    generation: int,
    limit: int,
    max_population: int | None = None,
    report: Report = None,
    window: Box | None = None,
) -> PeriodSearch:
    """Return the least period up to `limit` with which the pattern recurs, perhaps displaced.

    This is baby-step giant-step. The first phases are kept, and one far ahead that repeats any of
    them shows a multiple of the period. The stride is as long as the run of kept phases.
    """
    if not cells and not model_of(rule).fills_space:
        return PeriodSearch(Period(1, 0, 0), 0)
    has_room = max_population is None or max_population >= _SHORT_MAX_POPULATION
    if has_room and isinstance(cells, Tree) and is_plain(rule) and not (grid_of(rule) or window):
        from hashlife.steppers.circuits import circuit_of
        from hashlife.steppers.tiles import orbits

        circuit = circuit_of(rule, generation)
        if found := orbits.short_period(cells, circuit, min(limit, _SHORT_PERIOD), beat_of(rule)):
            return PeriodSearch(Period(*found), limit)
    start = baby = giant = _KeyedCells(cells, rule, generation, window)
    if max_population is None:
        max_population = default_max_population(start.population, rule)
    kept = {start.key: [start]}
    stride, searched, populations = 1, 0, [start.population]
    while searched < limit and giant.population <= max_population:
        while searched >= stride * stride:
            for _ in range(stride):
                baby = baby.after(1)
                kept.setdefault(baby.key, []).append(baby)
            stride *= 2
        giant = giant.after(stride)
        searched += stride
        populations.append(giant.population)
        if report:
            report(searched)
        for phase in reversed(kept.get(giant.key, [])):
            if phase.generation < giant.generation and giant.repeats(phase):
                # A later phase recurs. If the start does not do the same, it never will.
                count = giant.generation - phase.generation
                return PeriodSearch(start.recurs_after(count) if count <= limit else None, limit)
    is_growing = 3 * giant.population > 4 * max(populations[: len(populations) // 2 + 1]) + 100
    return PeriodSearch(None, min(searched, limit), giant.cells if is_growing else None)


def check_period(
    cells: Cells, rule: Rule, generation: int, count: int, report: Report
) -> Period | None:
    """Return the least period, if the pattern recurs after `count` generations.

    Only a common factor of the count and the displacement can lead to a shorter one.
    """
    start = _KeyedCells(cells, rule, generation)
    if not cells and not model_of(rule).fills_space:
        return Period(1, 0, 0)
    if not (period := start.recurs_after(count, report)):
        return None
    for factor in prime_factors(gcd(*period)):
        while gcd(*period) % factor == 0 and start.recurs_after(
            period.generations // factor, report
        ):
            period = Period(*(each // factor for each in period))
    return period


def prime_factors(number: int) -> list[int]:
    """Return the distinct prime factors. Any above a million are left as one product."""
    factors, trial = [], 2
    while trial * trial <= number and trial <= _LARGEST_TRIAL_FACTOR:
        if number % trial == 0:
            factors.append(trial)
            while number % trial == 0:
                number //= trial
        trial += 1
    return [*factors, number] if number > 1 else factors


def default_max_population(start: int, rule: Rule) -> int:
    """Return the population at which a search gives up on a pattern that keeps growing.

    Larger than Life has no memo, so there each cell costs more.
    """
    return 10 * start + (10_000 if is_ranged(rule) else 100_000)
