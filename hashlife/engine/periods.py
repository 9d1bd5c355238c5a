"""Finding when a pattern first comes back, in about twice the square root of that many steps."""

from typing import NamedTuple

from hashlife.core.store.store import Tree
from hashlife.core.tiles import orbits
from hashlife.core.walks import algebra, queries
from hashlife.engine import planes
from hashlife.engine.planes import Cells
from hashlife.engine.steppers import circuit_of, universe
from hashlife.rules import Rule, background_of, beat_of, grid_of, is_plain, is_ranged, is_triangular

_SHORT_PERIOD = 32  # A small pattern is first tried a generation at a time, as far as this.
_ROOM_FOR_SHORT = 100_000  # It cannot grow to so many cells in that time.


class Period(NamedTuple):
    generations: int
    dx: int
    dy: int


class Search(NamedTuple):
    period: Period | None
    cleared: int  # If there is none: no period is this or less.


class _Phase:
    """A generation of a pattern. Phases with different `outline`s cannot be the same shape."""

    def __init__(self, cells: Cells, rule: Rule, generation: int) -> None:
        self.cells, self.rule, self.generation = cells, rule, generation
        tree = planes.occupied(cells)
        self.x, self.y, *size = queries.bounding_box(tree) or (0, 0, 0, 0)
        self.population = queries.population(tree)
        grid = grid_of(rule)  # Nothing moves for ever along a finite side.
        place = (grid.width and self.x, grid.height and self.y) if grid else ()
        points_up = is_triangular(rule) and (self.x + self.y) % 2
        self.outline = (self.population, *size, background_of(rule, generation), points_up, *place)

    def after(self, count: int) -> "_Phase":
        cells = universe(self.rule).advance(self.cells, self.generation, count)
        return _Phase(cells, self.rule, self.generation + count)

    def repeats(self, earlier: "_Phase") -> bool:
        dx, dy = self.x - earlier.x, self.y - earlier.y
        return self.outline == earlier.outline and self.cells == planes.each(
            earlier.cells, lambda tree: algebra.shift(tree, dx, dy)
        )


def find_period(
    cells: Cells, rule: Rule, generation: int, limit: int, max_population: int | None = None
) -> Search:
    """The least period up to `limit` with which the pattern itself recurs, perhaps displaced.

    This is baby-step giant-step. The first phases are kept, and one far ahead that repeats any of
    them shows a multiple of the period. The stride is as long as the run of kept phases.
    """
    if not cells:
        return Search(Period(1, 0, 0), 0)
    has_room = max_population is None or max_population >= _ROOM_FOR_SHORT
    if has_room and isinstance(cells, Tree) and is_plain(rule) and not grid_of(rule):
        circuit = circuit_of(rule, generation)
        if found := orbits.short_period(cells, circuit, min(limit, _SHORT_PERIOD), beat_of(rule)):
            return Search(Period(*found), limit)
    start = baby = giant = _Phase(cells, rule, generation)
    if max_population is None:
        max_population = default_max_population(start.population, rule)
    kept = {start.outline: [start]}
    stride, cleared = 1, 0
    while cleared < limit and giant.population <= max_population:
        while cleared >= stride * stride:
            for _ in range(stride):
                baby = baby.after(1)
                kept.setdefault(baby.outline, []).append(baby)
            stride *= 2
        giant = giant.after(stride)
        cleared += stride
        for phase in reversed(kept.get(giant.outline, [])):
            if phase.generation < giant.generation and giant.repeats(phase):
                return Search(
                    _period_from(start, giant.generation - phase.generation, limit), limit
                )
    return Search(None, min(cleared, limit))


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
