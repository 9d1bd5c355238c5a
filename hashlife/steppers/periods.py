"""Finding when a pattern first comes back, in about twice the square root of that many steps."""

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
from hashlife.steppers.choice import circuit_of, stepper_of
from hashlife.steppers.step import Report, Step

_SHORT_PERIOD = 32  # A small pattern is first tried a generation at a time, as far as this.
_ROOM_FOR_SHORT = 100_000  # It cannot grow to so many cells in that time.
_LARGEST_TRIAL_FACTOR = 1_000_000


class Period(NamedTuple):
    generations: int
    dx: int
    dy: int


class Search(NamedTuple):
    period: Period | None
    cleared: int  # If there is none: no period is this or less.
    last: Cells | None = None  # the cells by about then, if it was still growing


class _Phase:
    """A generation of a pattern. Phases with different `outline`s cannot be the same shape.

    Given a window, only what is in it is compared, and only in place.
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
        self.outline = (self.population, *size, background_of(rule, generation), points_up, *place)

    def after(self, count: int, report: Report = None) -> "_Phase":
        cells = stepper_of(self.rule).advance(self.cells, Step(self.generation, count, report))
        return _Phase(cells, self.rule, self.generation + count, self.window)

    def repeats(self, earlier: "_Phase") -> bool:
        dx, dy = self.x - earlier.x, self.y - earlier.y
        return self.outline == earlier.outline and self.seen == planes.each(
            earlier.seen, lambda tree: algebra.shift(tree, dx, dy)
        )


def find_period(
    cells: Cells,
    rule: Rule,
    generation: int,
    limit: int,
    max_population: int | None = None,
    report: Report = None,
    window: Box | None = None,
) -> Search:
    """The least period up to `limit` with which the pattern itself recurs, perhaps displaced.

    This is baby-step giant-step. The first phases are kept, and one far ahead that repeats any of
    them shows a multiple of the period. The stride is as long as the run of kept phases.
    """
    if not cells and not model_of(rule).fills_space:
        return Search(Period(1, 0, 0), 0)
    has_room = max_population is None or max_population >= _ROOM_FOR_SHORT
    if has_room and isinstance(cells, Tree) and is_plain(rule) and not (grid_of(rule) or window):
        from hashlife.steppers.tiles import orbits

        circuit = circuit_of(rule, generation)
        if found := orbits.short_period(cells, circuit, min(limit, _SHORT_PERIOD), beat_of(rule)):
            return Search(Period(*found), limit)
    start = baby = giant = _Phase(cells, rule, generation, window)
    if max_population is None:
        max_population = default_max_population(start.population, rule)
    kept = {start.outline: [start]}
    stride, cleared, populations = 1, 0, [start.population]
    while cleared < limit and giant.population <= max_population:
        while cleared >= stride * stride:
            for _ in range(stride):
                baby = baby.after(1)
                kept.setdefault(baby.outline, []).append(baby)
            stride *= 2
        giant = giant.after(stride)
        cleared += stride
        populations.append(giant.population)
        if report:
            report(cleared)
        for phase in reversed(kept.get(giant.outline, [])):
            if phase.generation < giant.generation and giant.repeats(phase):
                return Search(
                    _period_from(start, giant.generation - phase.generation, limit), limit
                )
    is_growing = 3 * giant.population > 4 * max(populations[: len(populations) // 2 + 1]) + 100
    return Search(None, min(cleared, limit), giant.cells if is_growing else None)


def check_period(
    cells: Cells, rule: Rule, generation: int, count: int, report: Report
) -> Period | None:
    """The least period, if the pattern is back after `count`.

    Only a common factor of the count and the displacement can lead to a shorter one.
    """
    start = _Phase(cells, rule, generation)
    if not cells and not model_of(rule).fills_space:
        return Period(1, 0, 0)
    if not (end := start.after(count, report)).repeats(start):
        return None
    period = Period(count, end.x - start.x, end.y - start.y)
    for factor in prime_factors(gcd(*period)):
        while gcd(*period) % factor == 0 and start.after(period[0] // factor, report).repeats(
            start
        ):
            period = Period(*(each // factor for each in period))
    return period


def prime_factors(number: int) -> list[int]:
    """Those above a million come as their product."""
    factors, trial = [], 2
    while trial * trial <= number and trial <= _LARGEST_TRIAL_FACTOR:
        if number % trial == 0:
            factors.append(trial)
            while number % trial == 0:
                number //= trial
        trial += 1
    return factors + [number] * (number > 1)


def default_max_population(start: int, rule: Rule) -> int:
    """Where a search gives up on a pattern that keeps growing, which might take for ever.

    Larger than Life has no memo, so there each cell costs more.
    """
    return 10 * start + (10_000 if is_ranged(rule) else 100_000)


def _period_from(start: _Phase, count: int, limit: int) -> Period | None:
    """Some phase recurs after `count`. If the start does not, it never will."""
    end = start.after(count)
    if count <= limit and end.repeats(start):
        return Period(count, end.x - start.x, end.y - start.y)
    return None
