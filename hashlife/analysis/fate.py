"""What becomes of a pattern: when it settles, and into what."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from math import lcm

from hashlife.analysis import enclosed, linear
from hashlife.analysis.ash import LARGEST_REMEMBERED, Ash, Object, as_ash, quick_ash
from hashlife.analysis.checks import (
    DEFAULT_LIMIT,
    as_count,
    check_patterns,
    not_found,
    population_bound,
)
from hashlife.analysis.figures import Figure, drawn
from hashlife.analysis.identify import speed
from hashlife.analysis.names import NAMES
from hashlife.errors import InputError, LimitError
from hashlife.pattern import Pattern, period_of, with_only_walls
from hashlife.results import Result, in_full
from hashlife.rules import Rule, grid_of, is_ranged, is_triangular
from hashlife.rules.grid import Grid

MAX_POPULATION = 5_000_000

_FIRST_AGE = 256
_SHORT_WINDOW = 16  # It holds the period of all the common objects.
_COMMON_PERIOD = 240  # Those periods divide it.
_ROOM_TO_BE_QUICK = 100_000  # The compiled proof does not watch the population.
_PATIENT_AGE = 4096  # Most soups have settled by then, so long windows are seldom needed.


@dataclass(frozen=True, repr=False)
class Ship(Result):
    """An escaping ship, as it is at the end of the lifespan.

    `direction` is a point of the compass, with north up. `position` is the top-left corner of its
    bounding box. `phase` is the generations since it had the shape of its apgcode.
    """

    apgcode: str
    name: str | None
    direction: str
    speed: str
    position: tuple[int, int]
    phase: int
    pattern: Pattern = field(repr=False)

    def __str__(self) -> str:
        where = f"{self.direction} at {in_full(self.position)}, phase {self.phase}"
        return f"{self.name or self.apgcode} going {where}"


@dataclass(frozen=True, repr=False)
class Fate(Result):
    """After `lifespan` generations, everything is periodic or escaping for good.

    `census` counts the objects then by apgcode, commonest first, and `ash` is all but the `ships`.
    If `lifespan` is None, the pattern was not proved to settle within `searched` generations.
    If it was `outgrown`, `max_population` ended the search, and not `limit`. If it grows linearly,
    `growing` counts the parts that do by their yl codes, and `untouched` the objects that they
    neither made nor will reach.
    """

    lifespan: int | None = None
    population: int | None = None
    census: dict[str, int] | None = field(default=None, hash=False)
    ships: tuple[Ship, ...] = ()
    ash: Pattern | None = field(default=None, repr=False)
    searched: int | None = None
    outgrown: bool = False
    growing: dict[str, int] | None = field(default=None, hash=False)
    untouched: dict[str, int] | None = field(default=None, hash=False)

    @property
    def names(self) -> dict[str, str]:
        """The common name of each object that has one."""
        codes = [*(self.census or ()), *(self.growing or ()), *(self.untouched or ())]
        return {code: NAMES[code] for code in codes if code in NAMES}

    def __str__(self) -> str:
        if self.growing:
            beside = f"; beside {_listed(self.untouched)}" if self.untouched else ""
            return f"grows linearly: {_listed(self.growing)}{beside}"
        if self.searched is not None:
            return f"not proved to settle: {not_found('lifespan', self.searched, self.outgrown)}"
        text = f"lifespan {in_full(self.lifespan)}, population {self.population}"
        if self.census:
            text += f": {_listed(self.census)}"
        if self.ships:
            ways = Counter(ship.direction for ship in self.ships).most_common()
            text += f"; escaping {', '.join(f'{count} {way}' for way, count in ways)}"
        return text


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {NAMES.get(code, code)}" for code, count in counts.items())


def ranked(counts: Counter[str]) -> dict[str, int]:
    """The commonest first."""
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def fate(
    pattern: Pattern, limit: int = DEFAULT_LIMIT, *, max_population: int | None = None
) -> Fate:
    """Run a pattern until it has provably settled, and find the first generation at which it had.

    The search ends after `limit` generations, or early if the pattern grows past `max_population`,
    by default ten times its population plus 100,000.
    """
    check_patterns(pattern)
    pattern, limit = with_only_walls(pattern), as_count(limit, "a limit")
    if (grid := grid_of(pattern.rule)) and not grid.is_finite:
        raise InputError("a fate needs the unbounded plane or a finite grid, not an infinite strip")
    if is_triangular(pattern.rule) and not grid:
        raise InputError("a fate names objects, and those on a triangular grid have no apgcodes")
    if pattern.population > MAX_POPULATION:
        raise LimitError(f"a fate lists every object, so it takes at most {MAX_POPULATION:,} cells")
    most = population_bound(pattern, max_population)

    history = [pattern]
    last_age = limit + max(limit // 4, _FIRST_AGE)  # It takes a while for the ships to get clear.
    if not grid and most >= _ROOM_TO_BE_QUICK and (quick := quick_ash(pattern, last_age)):
        return _within(limit, _from_ash(pattern, *quick))
    for age in _ages(last_age):
        history.append(pattern := pattern.advance(history[0].generation + age - pattern.generation))
        if pattern.population > most:
            searched = min(limit, history[-2].generation - history[0].generation)
            return _unsettled(history, searched, outgrown=searched < limit)
        is_last = age == last_age
        found = (
            _on_a_grid(history, grid, age)
            if grid
            else _on_the_plane(history, age, is_last, 10 * most)
        )
        if found:
            return _within(limit, found)
    return _unsettled(history, limit, outgrown=False)


def _within(limit: int, found: Fate) -> Fate:
    return found if (found.lifespan or 0) <= limit else Fate(searched=limit)


def _unsettled(history: list[Pattern], searched: int, outgrown: bool) -> Fate:
    rule = history[0].rule
    if grid_of(rule) or is_ranged(rule) or not (found := linear.explain(history)):
        return Fate(searched=searched, outgrown=outgrown)
    growing, untouched = ranked(found.codes), fate(found.untouched).census
    return Fate(searched=searched, outgrown=outgrown, growing=growing, untouched=untouched)


def _ages(last: int) -> Iterator[int]:
    age = _FIRST_AGE
    while age < last:
        yield age
        age *= 2
    yield last


def _on_the_plane(history: list[Pattern], age: int, is_last: bool, max_area: int) -> Fate | None:
    """Populations only say when a proof is worth trying. A long window finds long periods."""
    now, ash = history[-1], None
    if now.population == now.advance(_COMMON_PERIOD).population:
        ash = as_ash(now, _SHORT_WINDOW, max_area)
    is_growing = 4 * now.population > 5 * min(before.population for before in history[-3:-1])
    if not ash and (is_last or (age >= _PATIENT_AGE and not is_growing)):
        ash = as_ash(now, age // 4, max_area)
    if not ash:
        return None
    return _from_ash(history[0], ash, _first([*history, ash.now], ash.may_explain))


def _from_ash(start: Pattern, ash: Ash, first: Pattern, is_sure: bool = False) -> Fate:
    """`first` begins to look like the ash. Nearly always it is the ash, and stays so."""
    now = ash.now
    if not is_sure:
        if first.generation < now.generation and not ash.explains(first):
            first = _first([first, now], ash.explains)
        if (clash := ash.last_clash(first.generation - now.generation)) is not None:
            after_clash = first.advance(now.generation + clash + 1 - first.generation)
            first = _first([after_clash, now], ash.explains)
    first = ash.at(0) if first is now else first
    return _describe(ash, first, first.generation - start.generation)


def _on_a_grid(history: list[Pattern], grid: Grid, age: int) -> Fate | None:
    """The whole grid repeats. Nothing escapes, so its ships are part of its ash."""
    now = history[-1]
    if not (period := period_of(now, age).period):
        return None
    even = lcm(period.generations, 2)  # Equal cells on opposite backgrounds are not one state.
    first = _first(history, lambda pattern: pattern.advance(even) == pattern)
    census = enclosed.census(first, grid, period.generations)
    lifespan = first.generation - history[0].generation
    return Fate(lifespan, first.population, None if census is None else ranked(census), ash=first)


def _first(history: list[Pattern], is_settled: Callable[[Pattern], bool]) -> Pattern:
    """By bisection, a settled generation whose predecessor is not. The last in the history is."""
    *earlier, settled = history
    while earlier and is_settled(earlier[-1]):
        settled = earlier.pop()
    unsettled = earlier[-1] if earlier else settled
    while (gap := settled.generation - unsettled.generation) > 1:
        middle = unsettled.advance(2 ** ((gap - 1).bit_length() - 1))
        settled, unsettled = (middle, unsettled) if is_settled(middle) else (settled, middle)
    return settled


def _describe(ash: Ash, first: Pattern, lifespan: int) -> Fate:
    objects = ash.objects()
    census = Counter([part.code.text for _, _, part in objects])
    time = first.generation - ash.now.generation
    ships = [_ship(part, x, y, time, first) for x, y, part in objects if part.period[1:] != (0, 0)]
    staying = first
    for ship in ships:
        staying -= ship.pattern
    ships.sort(key=lambda ship: ship.position[::-1])
    return Fate(lifespan, first.population, ranked(census), tuple(ships), staying)


def _ship(part: Object, x: int, y: int, time: int, then: Pattern) -> Ship:
    period, dx, dy = part.period
    laps, rest = divmod(time, period)
    x, y = x + laps * dx, y + laps * dy
    remembered = _later if len(part.figure.cells) <= LARGEST_REMEMBERED else _later.__wrapped__
    figure, left, top = remembered(part.figure, then.rule, (then.generation - time) % 2, rest)
    pattern = drawn(then, [(x, y, figure)])
    code, phase = part.code.text, (part.code.phase + rest) % period
    way, how_fast = direction(dx, dy), speed(part.period) or ""
    return Ship(code, NAMES.get(code), way, how_fast, (x + left, y + top), phase, pattern)


@lru_cache(maxsize=1024)
def _later(figure: Figure, rule: Rule, parity: int, time: int) -> tuple[Figure, int, int]:
    """The cells so much later, and the corner of their box."""
    later = figure.pattern(rule, parity).advance(time)
    left, top, _, _ = later.bounding_box or (0, 0, 0, 0)
    return Figure.of(later, later.cells()), left, top


def direction(dx: int, dy: int) -> str:
    """N, NE and so on. Between those, NNE or ENE by whichever way is faster."""
    north_south, east_west = "N" * (dy < 0) + "S" * (dy > 0), "W" * (dx < 0) + "E" * (dx > 0)
    if not dx or not dy or abs(dx) == abs(dy):
        return north_south + east_west
    return (east_west if abs(dx) > abs(dy) else north_south) + north_south + east_west
