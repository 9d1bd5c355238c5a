"""Measuring a gun, or a rake or a puffer, which is a gun that moves.

Once it has started, what lies in a window around a gun repeats. Take its *mechanism* M to be that,
with any ships that hang together with it. A period later, M must be itself and some ships D. If M
and D never interact, the same then happens in every period, for ever.
"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise, permutations
from math import ceil, lcm

from hashlife.analysis.fate import fate
from hashlife.analysis.growth import growth
from hashlife.analysis.history import envelope
from hashlife.analysis.identify import speed
from hashlife.analysis.ships import Ship
from hashlife.clusters.decompose import LOOSE_GAPS, LOOSE_PERIOD, decompose
from hashlife.clusters.engines import find_engine, horizon_for, shift_within
from hashlife.clusters.figures import drawn, figures_in, near, parts_of
from hashlife.clusters.flight import Flight
from hashlife.clusters.shapes import Cluster, together
from hashlife.engineering.interaction import first_interaction
from hashlife.engineering.ships import ships_among
from hashlife.geometry import Box, grown
from hashlife.pattern import Pattern, at_generation, cells_of, period_of, tree_of
from hashlife.pickles import public
from hashlife.questions import (
    DEFAULT_LIMIT,
    as_count,
    not_found,
    on_the_plane,
    population_bound,
    span,
)
from hashlife.results import Result, in_full
from hashlife.rules import beat_of
from hashlife.runtime.progress import Callback, OverworkedError, Reporter, limit_work
from hashlife.steppers.periods import Period, find_period

_BYSTANDER_GAP, _MOST_PARTS = 8, 16  # A pattern is cut at this gap, or a wider one, into so many.
_BYSTANDER_GENERATIONS = 20_000  # for one to settle, or to touch the rest
_MOST_WORK = 2_000_000  # results, for the second of those
_LAPS = 24  # An engine's period is taken to divide so many periods of its population.


@public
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


@public
@dataclass(frozen=True, repr=False)
class Gun(Result):
    """The period, size and outputs of a gun, a rake or a puffer.

    The mechanism repeats every `period`, and `bounding_box` holds it in all its phases.
    A ship stops being part of it once it can be taken away with no other effect. `pattern` is the
    gun without its streams. It is `proved` to fire for ever, unless ships of different speeds
    share a direction, or something else in the pattern has yet to settle. If `period` is None, no
    gun was found within `searched` generations, and if it was `outgrown`, `max_population` ended
    the search. If nothing escapes, as when an eater stops the stream, it `oscillates` with that
    period. A rake or a puffer has a `speed`, and goes by `displacement` in a period; it is checked
    and not proved, and its box is that of one phase.
    """

    period: int | None = None
    bounding_box: Box | None = None
    outputs: tuple[Output, ...] = ()
    proved: bool = False
    pattern: Pattern | None = field(default=None, repr=False)
    searched: int | None = None
    outgrown: bool = False
    oscillates: int | None = None
    speed: str | None = None
    displacement: tuple[int, int] | None = None

    def __str__(self) -> str:
        if self.oscillates:
            text = f"no gun: nothing escapes, and it ends up with period {self.oscillates}"
            advice = "if an eater stops its stream, take that away"
            return f"{text}; {advice}" if self.oscillates > 3 else text
        if not self.bounding_box:
            return not_found("gun", self.searched or 0, self.outgrown)
        x, y, width, height = map(in_full, self.bounding_box)
        moving = f"moving at {self.speed}, " if self.speed else ""
        outputs = "; ".join(map(str, self.outputs)) or "it fires no ships"
        text = f"period {in_full(self.period)}, {moving}{width} x {height} at ({x}, {y}): {outputs}"
        return text if self.proved else f"{text}; not proved"


def gun(
    pattern: Pattern,
    limit: int = DEFAULT_LIMIT,
    *,
    max_population: int | None = None,
    progress: Callback = None,
) -> Gun:
    """Find the period, size and outputs of the gun, rake or puffer that a pattern is, or becomes.

    `limit` bounds the period, and the time that it takes to start. The search ends early if the
    pattern grows past `max_population`, by default ten times its population plus 100,000.
    """
    pattern, limit = on_the_plane(pattern, "a gun"), as_count(limit, "a limit")
    most, reporter = (
        population_bound(pattern, max_population),
        Reporter(progress, pattern.generation, limit),
    )
    if not pattern:
        return Gun(searched=limit)
    core, wait = _without_bystanders(pattern)
    if (
        core != pattern
        and (found := _stationary(core, pattern - core, wait, limit, most, reporter)).period
    ):
        return found
    found = _stationary(pattern, pattern - pattern, 0, limit, most, reporter)
    return (found.outgrown and _moving(core, limit, progress)) or found


def _without_bystanders(pattern: Pattern) -> tuple[Pattern, int]:
    """Return a pattern without the parts that settle and leave it alone, and their lifespan.

    This is only a guess at where the gun is. Its proof takes the bystanders into account.
    """
    gap, wait = _BYSTANDER_GAP * pattern.rule.range, 0
    while len(parts := parts_of(pattern, gap)) > _MOST_PARTS:
        gap *= 2
    for part in sorted(parts, key=lambda part: part.population):
        with suppress(OverworkedError):
            rest, watch = pattern - part, limit_work(_MOST_WORK)
            if (
                rest
                and first_interaction(part, rest, _BYSTANDER_GENERATIONS, progress=watch) is None
            ):
                lifespan = fate(part, _BYSTANDER_GENERATIONS, progress=watch).lifespan
                if lifespan is not None:
                    pattern, wait = rest, max(wait, lifespan)
    return pattern, wait


def _stationary(
    core: Pattern, bystanders: Pattern, wait: int, limit: int, most: int, reporter: Reporter
) -> Gun:
    """Look for a gun that stays where the core is, once `wait` generations have passed."""
    box = core.bounding_box or Box(0, 0, 0, 0)
    now, age = core, 0
    enough = max(8 * span(core) + 256, wait)  # for ships to leave the window
    while age < max(limit, enough):
        now, before = now.advance(age or 64, progress=reporter.of_steps), age
        age = now.generation - core.generation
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
        whole = (core | bystanders).advance(age) if bystanders else now
        if found := _measure(now, whole, window, period, reporter):
            return found
        if bystanders and age > 8 * enough:  # They are not so harmless.
            break
    return Gun(searched=limit)


def _measure(
    now: Pattern, whole: Pattern, window: Box, period: int, reporter: Reporter
) -> Gun | None:
    """Return the gun that repeats in a window of a pattern. `whole` has the bystanders too."""
    for gap in LOOSE_GAPS:
        region = near(now, gap * now.rule.range)
        mechanism = drawn(now, figures_in(now, region, tree_of(now.crop(window))))
        later = mechanism.advance(period, progress=reporter.of_steps)
        if mechanism == later:
            return None
        if not (mechanism < later and mechanism <= whole):
            continue
        shots = decompose(fired := later - mechanism, 0)
        if not shots.is_clean or not all(each.shape.moves for each in shots.clusters):
            continue
        others = decompose(whole - mechanism, 0)
        strays, stream = Flight(now, others.clusters), Flight(fired, shots.clusters)
        fleets = stream.fleets + strays.fleets
        horizon, is_sure = _horizon(span(whole | fired), {each.velocity for each in fleets})
        horizon += 2 * lcm(period, *(fleet.period for fleet in fleets if any(fleet.velocity[1:])))
        pairs = (at_generation(mechanism, later.generation), fired), (mechanism, whole - mechanism)
        if any(first_interaction(*pair, horizon, progress=reporter.of_steps) for pair in pairs):
            continue
        is_sure &= others.is_clean and not (any(strays.encounters(0)) or any(stream.encounters(0)))
        ships = ships_among(shots.clusters, fired)
        bare, box = _bare(mechanism, [ship.pattern for ship in ships], period)
        return Gun(period, box, _outputs(ships, period), is_sure, bare)
    return None


def _moving(pattern: Pattern, limit: int, progress: Callback) -> Gun | None:
    """Return the rake or puffer that a pattern becomes: the engine of its linear growth."""
    law = growth(pattern, limit, progress=progress)
    if law.kind not in ("rake", "puffer") or not law.period:
        return None
    horizon, longest = horizon_for(pattern, law.period), _LAPS * lcm(law.period, 2)
    now = pattern.advance((law.start or 0) + horizon)
    free, engine = find_engine(now, horizon)
    for period in (n for n in range(1, min(longest, limit) + 1) if longest % n == 0):
        if period % beat_of(now.rule) or not (shift := shift_within(engine, now.advance(period))):
            continue
        again = engine.shift(_LAPS * shift[0], _LAPS * shift[1])
        if any(shift) and again <= now.advance(_LAPS * period):
            later = now.advance(period)
            fired = later - engine.shift(*shift) - Flight(now, free).at(period)
            ships = ships_among(decompose(fired, LOOSE_PERIOD).clusters, fired)
            engine |= _escorts(now, free, Period(period, *shift))
            outputs = tuple(Output(ship, ship.direction, None, period) for ship in ships)
            motion = speed(Period(period, *shift))
            return Gun(
                period,
                engine.bounding_box,
                outputs,
                False,
                engine,
                speed=motion,
                displacement=shift,
            )
    return None


def _escorts(now: Pattern, free: list[Cluster], motion: Period) -> Pattern:
    """Return the ships that fly along with an engine, and whose sparks it needs."""
    period, dx, dy = motion
    escorts = []
    for each in free:
        time, a, b = each.shape.velocity
        if (a * period, b * period) == (dx * time, dy * time):
            ship = together(now, [each])
            if first_interaction(ship, now - ship, 2 * lcm(period, time)) is not None:
                escorts.append(each)
    return together(now, escorts)


def _horizon(side: int, velocities: set[Period]) -> tuple[int, bool]:
    """Return when ships from one square are clear of it and of each other, and whether all are."""
    moving = [(Fraction(dx, time), Fraction(dy, time)) for time, dx, dy in velocities if dx or dy]
    rates = [max(abs(dx), abs(dy)) for dx, dy in moving]
    for (a, b), (c, d) in permutations(moving, 2):
        if a * c + b * d > 0:
            rates.append(abs(a * d - b * c) / (abs(c) + abs(d)))
    return ceil(4 * (side + 8) / min(filter(None, rates))), all(rates)


def _earlier(ship: Pattern, count: int) -> Pattern:
    period, dx, dy = period_of(ship, LOOSE_PERIOD).period or Period(1, 0, 0)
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
    """Return the streams. Ships that are evenly spaced on one lane are one stream."""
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
