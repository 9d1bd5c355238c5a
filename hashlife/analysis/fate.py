"""What becomes of a pattern: when it settles, and into what."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import chain, count, takewhile
from math import lcm

from hashlife.analysis.ships import Ship as Ship, as_ship
from hashlife.clusters import linear_growth, on_grids
from hashlife.clusters.flight import Flight
from hashlife.clusters.names import listed, names_of, ranked
from hashlife.clusters.settling import prove_settled, settle_quickly
from hashlife.clusters.shapes import SHORT_WINDOW
from hashlife.errors import InputError, LimitError
from hashlife.numbers import format_brief
from hashlife.pattern import Pattern, period_of, with_only_walls
from hashlife.pickles import public
from hashlife.questions import (
    DEFAULT_LIMIT,
    MAX_POPULATION,
    as_count,
    check_patterns,
    not_found,
    population_bound,
)
from hashlife.results import Result, in_full
from hashlife.rules import grid_of, is_ranged, is_triangular
from hashlife.rules.grid import Grid
from hashlife.runtime.progress import Callback, Reporter

_FIRST_AGE = 256
_COMMON_PERIOD = 240  # The periods of the common objects divide it.
_QUICK_MAX_POPULATION = 100_000  # The compiled proof cannot enforce a lower `max_population`.
_LONG_WINDOW_AGE = 4096  # Most soups have settled by then, so long windows are seldom needed.


@public
@dataclass(frozen=True, repr=False)
class Fate(Result):
    """The result of `fate`. After `lifespan` generations, all is periodic or escaping for good.

    `census` counts the objects then by apgcode, commonest first, and `ash` is all but the `ships`.
    If `lifespan` is None, the pattern was not proved to settle within `searched` generations, and
    it is `outgrown` if `max_population` ended the search before `limit`. If it grows linearly,
    `growing` counts the parts that do by their yl codes, and `untouched` the objects that they
    neither made nor will reach. That is `checked` for so many generations, and is not proved.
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
    checked: int | None = None

    _also_recorded = "proved", "names"

    @property
    def proved(self) -> bool:
        """Whether the pattern is proved to settle."""
        return self.lifespan is not None

    @property
    def names(self) -> dict[str, str]:
        """The common name of each object that has one."""
        return names_of(self.census, self.growing, self.untouched)

    def __str__(self) -> str:
        if self.growing:
            beside = f"; beside {listed(self.untouched)}" if self.untouched else ""
            checked = f"checked to {format_brief(self.checked)}, " if self.checked else ""
            return f"grows linearly: {listed(self.growing)}{beside}; {checked}not proved"
        if self.searched is not None:
            return f"not proved to settle: {not_found('lifespan', self.searched, self.outgrown)}"
        text = f"lifespan {in_full(self.lifespan)}, population {self.population}"
        if self.census:
            text += f": {listed(self.census)}"
        if self.ships:
            ways = Counter(ship.direction for ship in self.ships).most_common()
            text += f"; escaping {', '.join(f'{ships} {way}' for way, ships in ways)}"
        return text


def fate(
    pattern: Pattern,
    limit: int = DEFAULT_LIMIT,
    *,
    max_population: int | None = None,
    progress: Callback = None,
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

    history, reporter = [pattern], Reporter(progress, pattern.generation, limit)
    reporter.reach(0)
    last_age = limit + max(limit // 4, _FIRST_AGE)  # It takes a while for the ships to get clear.
    if not grid and most >= _QUICK_MAX_POPULATION and (quick := settle_quickly(pattern, last_age)):
        return _within(limit, _from_ash(pattern, *quick))
    doubling = (_FIRST_AGE << n for n in count())
    for age in chain(takewhile(lambda age: age < last_age, doubling), [last_age]):
        more = history[0].generation + age - pattern.generation
        history.append(pattern := pattern.advance(more, progress=reporter.of_steps))
        if pattern.population > most:
            searched = min(limit, history[-2].generation - history[0].generation)
            return _with_growth(Fate(searched=searched, outgrown=searched < limit), history)
        if grid:
            found = _on_a_grid(history, grid, age)
        else:
            found = _on_the_plane(history, age, age == last_age, 10 * most, reporter.of_steps)
        if found:
            return _within(limit, found)
    return _with_growth(Fate(searched=limit), history)


def _within(limit: int, found: Fate) -> Fate:
    return found if (found.lifespan or 0) <= limit else Fate(searched=limit)


def _with_growth(unsettled: Fate, history: list[Pattern]) -> Fate:
    """Add the parts that grow linearly, if there are any, to a fate that has no lifespan."""
    rule = history[0].rule
    if grid_of(rule) or is_ranged(rule) or not (found := linear_growth.explain(history)):
        return unsettled
    growing, untouched = ranked(found.codes), fate(found.untouched).census
    return replace(unsettled, growing=growing, untouched=untouched, checked=found.checked)


def _on_the_plane(
    history: list[Pattern], age: int, is_last: bool, max_area: int, progress: Callback
) -> Fate | None:
    """Return the fate, if the last pattern of the history can be proved to have settled."""
    # Populations only say when a proof is worth trying. A long window finds long periods.
    now, ash = history[-1], None
    if now.population == now.advance(_COMMON_PERIOD).population:
        ash = prove_settled(now, SHORT_WINDOW, max_area, progress)
    is_growing = 4 * now.population > 5 * min(before.population for before in history[-3:-1])
    if not ash and (is_last or (age >= _LONG_WINDOW_AGE and not is_growing)):
        ash = prove_settled(now, age // 4, max_area, progress)
    if not ash:
        return None
    return _from_ash(history[0], ash, _first_settled([*history, ash.now], ash.may_explain))


def _from_ash(start: Pattern, ash: Flight, first: Pattern, is_sure: bool = False) -> Fate:
    """Return the fate of a pattern that settles into `ash`.

    `first` is a guess at the first settled generation. It is nearly always right, but is checked
    unless it `is_sure`.
    """
    now = ash.now
    if not is_sure:
        if first.generation < now.generation and not ash.explains(first):
            first = _first_settled([first, now], ash.explains)
        if (clash := ash.last_clash(first.generation - now.generation)) is not None:
            after_clash = first.advance(now.generation + clash + 1 - first.generation)
            first = _first_settled([after_clash, now], ash.explains)
    first = ash.at(0) if first is now else first
    objects, time = ash.objects(), first.generation - now.generation
    census = Counter([part.code.text for _, _, part in objects])
    ships = [as_ship(part, x, y, time, first) for x, y, part in objects if part.period.moves]
    ships.sort(key=lambda ship: ship.position[::-1])
    staying = first
    for ship in ships:
        staying -= ship.pattern
    lifespan = first.generation - start.generation
    return Fate(lifespan, first.population, ranked(census), tuple(ships), staying)


def _on_a_grid(history: list[Pattern], grid: Grid, age: int) -> Fate | None:
    """Return the fate, if the whole grid now repeats. Nothing escapes, so ships count as ash."""
    now = history[-1]
    if not (period := period_of(now, age).period):
        return None
    even = lcm(period.generations, 2)  # Equal cells on opposite backgrounds are not one state.
    first = _first_settled(history, lambda pattern: pattern.advance(even) == pattern)
    census = on_grids.census(first, grid, period.generations)
    lifespan = first.generation - history[0].generation
    return Fate(lifespan, first.population, None if census is None else ranked(census), ash=first)


def _first_settled(history: list[Pattern], is_settled: Callable[[Pattern], bool]) -> Pattern:
    """Bisect for the generation at which a history settles. Its last pattern must be settled."""
    *earlier, settled = history
    while earlier and is_settled(earlier[-1]):
        settled = earlier.pop()
    unsettled = earlier[-1] if earlier else settled
    while (gap := settled.generation - unsettled.generation) > 1:
        middle = unsettled.advance(2 ** ((gap - 1).bit_length() - 1))
        settled, unsettled = (middle, unsettled) if is_settled(middle) else (settled, middle)
    return settled
