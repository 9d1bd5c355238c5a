"""Measuring a gun.

Once it has started, what lies in a window around a gun repeats. Take its *mechanism* M to be that,
with any ships that hang together with it. A period later, M must be itself and some ships D. If M
and D never interact, the same then happens in every period, for ever.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise, permutations
from math import ceil, lcm

from hashlife.analysis.ash import Ash
from hashlife.analysis.checks import (
    DEFAULT_LIMIT,
    Callback,
    Reporter,
    as_count,
    not_found,
    on_the_plane,
    population_bound,
    span,
)
from hashlife.analysis.figures import drawn, figures_in
from hashlife.analysis.flights import Ship
from hashlife.analysis.history import envelope
from hashlife.analysis.interaction import first_interaction
from hashlife.analysis.objects import ships_among
from hashlife.analysis.stock import SHIP_GAPS, SHIP_PERIOD, take_stock
from hashlife.core.walks import algebra
from hashlife.engine.periods import Period, find_period
from hashlife.geometry import Box, grown
from hashlife.pattern import Pattern, at_generation, cells_of, period_of, tree_of
from hashlife.results import Result, in_full


@dataclass(frozen=True, repr=False)
class Output(Result):
    """A stream of ships, `spacing` generations apart. `ship` is one of them."""

    ship: Ship
    direction: str
    lane: int | None
    spacing: int

    def __str__(self) -> str:
        lane = "" if self.lane is None else f" on lane {in_full(self.lane)}"
        what = self.ship.name or self.ship.apgcode
        return f"{what} going {self.direction}{lane}, every {in_full(self.spacing)}"


@dataclass(frozen=True, repr=False)
class Gun(Result):
    """The mechanism repeats every `period`, and `bounding_box` holds it in all its phases.

    A ship stops being part of it once it can be taken away with no other effect. `pattern` is the
    gun without its streams. It is `proved` to fire for ever, unless ships of different speeds
    share a direction, or something else in the pattern has yet to settle. If `period` is None, no
    gun was found within `searched` generations, and if it was `outgrown`, `max_population` ended
    the search. If nothing escapes, as when an eater stops the stream, it `oscillates` with that
    period.
    """

    period: int | None = None
    bounding_box: Box | None = None
    outputs: tuple[Output, ...] = ()
    proved: bool = False
    pattern: Pattern | None = field(default=None, repr=False)
    searched: int | None = None
    outgrown: bool = False
    oscillates: int | None = None

    def __str__(self) -> str:
        if self.oscillates:
            advice = "; if an eater stops its stream, take that away" * (self.oscillates > 3)
            return f"no gun: nothing escapes, and it ends up with period {self.oscillates}{advice}"
        if not self.bounding_box:
            return not_found("gun", self.searched or 0, self.outgrown)
        x, y, width, height = map(in_full, self.bounding_box)
        text = f"period {in_full(self.period)}, {width} x {height} at ({x}, {y}): "
        return text + "; ".join(map(str, self.outputs)) + "; not proved" * (not self.proved)


def gun(
    pattern: Pattern,
    limit: int = DEFAULT_LIMIT,
    *,
    max_population: int | None = None,
    progress: Callback = None,
) -> Gun:
    """Find the period, size and outputs of the gun that a pattern is, or becomes.

    `limit` bounds the period, and the time that it takes to start. The search ends early if the
    pattern grows past `max_population`, by default ten times its population plus 100,000.
    """
    pattern, limit = on_the_plane(pattern, "a gun"), as_count(limit, "a limit")
    most, reporter = population_bound(pattern, max_population), Reporter(progress, pattern, limit)
    if not (box := pattern.bounding_box):
        return Gun(searched=limit)
    now, age, enough = pattern, 0, 8 * span(pattern) + 256  # for ships to leave the window
    while age < max(limit, enough):
        now, before = now.advance(age or 64, progress=reporter.of_steps), age
        age = now.generation - pattern.generation
        if now.population > most:
            return Gun(searched=min(before, limit), outgrown=before < limit)
        if age < enough:
            continue
        window, longest = grown(box, age // 64), min(4 * age, limit)
        search = find_period(
            cells_of(now), now.rule, now.generation, longest, most, reporter.reach, window
        )
        if not search.period:
            continue
        if now == now.advance(period := search.period.generations):
            return Gun(searched=limit, oscillates=period)
        if found := _measure(now, window, period, reporter):
            return found
    return Gun(searched=limit)


def _measure(now: Pattern, window: Box, period: int, reporter: Reporter) -> Gun | None:
    for gap in SHIP_GAPS:
        near = algebra.thicken(tree_of(now), gap * now.rule.range)
        mechanism = drawn(now, figures_in(now, near, tree_of(now.crop(window))))
        later = mechanism.advance(period, progress=reporter.of_steps)
        if mechanism == later:
            return None
        if not mechanism < later:
            continue
        stock = take_stock(fired := later - mechanism)
        if stock.unknown or not all(any(shape.period[1:]) for _, _, shape in stock.clusters):
            continue
        others = take_stock(now - mechanism)
        strays = Ash(now, others.clusters)
        fleets = Ash(fired, stock.clusters).fleets + strays.fleets
        horizon, is_sure = _horizon(span(now | fired), {each.velocity for each in fleets})
        horizon += 2 * lcm(period, *(fleet.period for fleet in fleets if any(fleet.velocity[1:])))
        pairs = (at_generation(mechanism, later.generation), fired), (mechanism, now - mechanism)
        if any(first_interaction(*pair, horizon, progress=reporter.of_steps) for pair in pairs):
            continue
        is_sure = is_sure and not others.unknown and not any(strays.encounters(0))
        is_sure = is_sure and not any(Ash(fired, stock.clusters).encounters(0))
        ships = ships_among(stock.clusters, fired)
        bare, box = _bare(mechanism, [ship.pattern for ship in ships], period)
        return Gun(period, box, _outputs(ships, period), is_sure, bare)
    return None


def _horizon(side: int, velocities: set[Period]) -> tuple[int, bool]:
    """When ships from one square are clear of it and of each other's paths, and whether all are."""
    moving = [(Fraction(dx, time), Fraction(dy, time)) for time, dx, dy in velocities if dx or dy]
    rates = [max(abs(dx), abs(dy)) for dx, dy in moving]
    for (a, b), (c, d) in permutations(moving, 2):
        if a * c + b * d > 0:
            rates.append(abs(a * d - b * c) / (abs(c) + abs(d)))
    return ceil(4 * (side + 8) / min(filter(None, rates))), all(rates)


def _earlier(ship: Pattern, count: int) -> Pattern:
    period, dx, dy = period_of(ship, SHIP_PERIOD).period or Period(1, 0, 0)
    laps, phase = divmod(-count, period)
    return at_generation(ship.advance(phase).shift(laps * dx, laps * dy), ship.generation - count)


def _bare(mechanism: Pattern, fired: list[Pattern], period: int) -> tuple[Pattern, Box | None]:
    """Take away every ship that can be, and then each new one as soon as it can be."""

    def is_born(ship: Pattern, time: int) -> bool:
        then, young = mechanism.advance(time), _earlier(ship, period - time)
        return young <= then and (then - young).advance(period - time) == later - ship

    later, is_done = mechanism.advance(period), False
    while not is_done:
        is_done = True
        for n, ship in enumerate(fired):
            while is_born(ship, 0):
                young = _earlier(ship, period)
                mechanism, later, is_done = mechanism - young, later - ship, False
                ship = fired[n] = at_generation(young, later.generation)
    births = defaultdict(list)
    for ship in fired:
        before, time = 0, period
        while time - before > 1:
            middle = (before + time) // 2
            before, time = (before, middle) if is_born(ship, middle) else (middle, time)
        births[time].append(_earlier(ship, period - time))
    now, covered = mechanism, envelope(mechanism, 0)
    for before, time in pairwise(sorted({0, period, *births})):
        covered |= at_generation(envelope(now, time - before - 1), covered.generation)
        now = now.advance(time - before)
        for ship in births[time]:
            now -= ship
    return mechanism, covered.bounding_box


def _outputs(ships: list[Ship], period: int) -> tuple[Output, ...]:
    """Ships that are evenly spaced on one lane are one stream."""
    lanes = defaultdict(list)
    for ship in sorted(ships, key=lambda ship: (ship.direction, ship.lane or 0, ship.timing or 0)):
        lanes[ship.apgcode, ship.direction, ship.lane].append(ship)
    outputs = []
    for (_, direction, lane), stream in lanes.items():
        spacing = period // len(stream)
        times = sorted((ship.timing or 0) % period for ship in stream)
        if all(b - a == spacing for a, b in pairwise([*times, times[0] + period])):
            outputs.append(Output(stream[0], direction, lane, spacing))
        else:
            outputs += [Output(ship, direction, lane, period) for ship in stream]
    return tuple(outputs)
