"""Measuring a conduit: catalysts that take a signal in, pass something on, and recover.

An active output would run wild, since the next conduit is missing. So it is taken away, but only
once it has lived for a while, as it must in any circuit. A Herschel has by then thrown off its
first glider, which the next conduit would eat. That goes with it, unless this conduit needs it, or
it is heading across the input.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from itertools import chain, combinations
from operator import or_
from typing import NamedTuple

from hashlife.analysis.fate import fate
from hashlife.analysis.history import envelope, series
from hashlife.analysis.objects import objects
from hashlife.clusters.decompose import LONGEST_SHIP_PERIOD
from hashlife.engineering.interaction import first_interaction
from hashlife.engineering.salvos import period_in_place
from hashlife.engineering.ships import ships
from hashlife.engineering.signals import (
    HERSCHEL_LEAD,
    LATEST_SIGHT,
    Signal,
    ancestor_of,
    in_standard_phase,
    input_of,
    sightings,
    signal_of,
)
from hashlife.errors import InputError, LimitError
from hashlife.pattern import Pattern, at_generation, period_of
from hashlife.pickles import public
from hashlife.questions import as_count, on_the_plane, span
from hashlife.results import Result
from hashlife.rules import is_plain, transitions_of
from hashlife.rules.transitions import SYMMETRIES, turned
from hashlife.runtime.progress import Callback, Reporter

LIMIT, LONGEST_LIMIT, LARGEST_SIDE = 1000, 100_000, 2000

_TURNS = {(1, 0): "F", (0, 1): "R", (0, -1): "L", (-1, 0): "B"}  # by where east is turned to
_LIFETIME = 38  # of an output. With this, Herschels can follow by 57, as in the fastest circuits.
_MOST_SIGHTINGS = 16  # among which two outputs are looked for


@public
@dataclass(frozen=True, repr=False)
class Conduit(Result):
    """The result of `conduit`. Its `outputs` are the active ones, and then the ships.

    The first of them appears after `delay` generations. Signals may follow each other by
    `repeat_time` generations or more, or by one of the shorter `overclocks`. So many of its
    `catalysts` are `unused`, and if any are, it may be only the first part of what was meant.
    """

    name: str | None
    input: Signal
    outputs: tuple[Signal, ...]
    delay: int | None
    repeat_time: int
    overclocks: tuple[int, ...]
    unused: int
    catalysts: Pattern = field(repr=False)

    def __str__(self) -> str:
        outputs = ", ".join(map(str, self.outputs)) or "nothing"
        text = f"{self.input} -> {outputs}"
        if self.delay is not None:
            text += f"; delay {self.delay}"
        text += f"; repeat time {self.repeat_time}"
        if self.overclocks:
            text += f", or {' '.join(map(str, self.overclocks))}"
        if self.unused:
            text += f"; {self.unused} of its catalysts unused"
        return f"{self.name}: {text}" if self.name else text


class _Removal(NamedTuple):
    time: int
    cells: Pattern
    signal: Signal
    thrown: Pattern  # the ships that the output has thrown off by then, if they stay


class _Passage(NamedTuple):
    """One signal's way through."""

    removals: tuple[_Removal, ...]
    end: int  # From then on there are only the catalysts and the ships.
    flights: tuple[Pattern, ...]  # each of those, as if it had flown from generation 0


def conduit(pattern: Pattern, limit: int = LIMIT, *, progress: Callback = None) -> Conduit:
    """Measure some catalysts with their input in place: a conduit, a reflector or an eater.

    An active output must appear within `limit` generations. It raises `InputError` if there is no
    output whose removal lets the catalysts recover.
    """
    pattern = at_generation(on_the_plane(pattern, "a conduit"), 0)
    if not is_plain(pattern.rule) or transitions_of(pattern.rule) & 1:
        raise InputError("a conduit needs a rule with two states, range 1 and no B0")
    if span(pattern) > LARGEST_SIDE or as_count(limit, "a limit") > LONGEST_LIMIT:
        raise LimitError(
            f"a conduit is at most {LARGEST_SIDE} across, and its limit {LONGEST_LIMIT:,}"
        )
    pattern = in_standard_phase(pattern)
    signal = input_of(pattern)
    catalysts = pattern - signal.pattern
    period = period_in_place(catalysts)
    if not (catalysts and signal.pattern and period):
        raise InputError("a conduit is one input, and catalysts that are stable without it")
    passage = next(filter(None, _passages(pattern, catalysts, signal, limit)), None)
    if not passage:
        raise InputError(
            f"that is no conduit: in {limit:,} generations it makes no known shape that leaves "
            "the catalysts as they were, with nothing else but spaceships"
        )
    if passage.removals and period_in_place(pattern.advance(passage.removals[0].time)):
        raise InputError("that is an oscillator, and no conduit: its signal never leaves")
    if first_interaction(signal.pattern, catalysts, passage.end) is None:
        raise InputError("that is no conduit: its input hits no catalyst")
    history = _history(pattern, passage)
    outputs = [each.signal for each in passage.removals] + _ship_outputs(history, passage)
    start, lead = _earliest(signal, catalysts, period)
    spacings = range(period, passage.end + lead + _crossing_time(pattern) + period, period)
    reporter, working = Reporter(progress, 0, spacings[-1]), []
    for spacing in spacings:
        if _works(catalysts, start, lead, passage, spacing) and _is_clear(
            signal, passage, outputs, spacing
        ):
            working.append(spacing)
        reporter.reach(spacing)
    repeat_time = max(set(spacings) - set(working), default=0) + period
    return Conduit(
        _name(signal, outputs),
        signal,
        tuple(outputs),
        outputs[0].time if outputs else None,
        repeat_time,
        tuple(each for each in working if each < repeat_time),
        _unused(history, catalysts),
        catalysts,
    )


def _passages(
    pattern: Pattern, catalysts: Pattern, signal: Signal, limit: int
) -> Iterator[_Passage | None]:
    """Try no active output, then one, and then two. The latest comes first, as in a chain."""
    yield _passage(pattern, catalysts, (), limit)
    removals = [
        *filter(None, (_removal(pattern, each) for each in sightings(pattern, signal, limit)))
    ]
    entry = envelope(ancestor_of(signal) or signal.pattern, 2 * HERSCHEL_LEAD)
    lasting = [each for each in removals if each.time - each.signal.time >= LATEST_SIGHT]
    pairs = combinations(lasting[:_MOST_SIGHTINGS][::-1], 2)
    for chosen in chain(combinations(removals[::-1], 1), pairs):
        # The ships that an output throws off may stay, or go with it. Try the likelier first.
        ships_stay = tuple(sorted(chosen, key=lambda each: each.time))
        ships_go = tuple(
            each._replace(cells=each.cells | each.thrown, thrown=pattern - pattern)
            for each in ships_stay
        )
        crosses = any(envelope(each.thrown, _crossing_time(pattern)) & entry for each in chosen)
        for choice in dict.fromkeys((ships_stay, ships_go) if crosses else (ships_go, ships_stay)):
            yield _passage(pattern, catalysts, choice, limit)


def _crossing_time(pattern: Pattern) -> int:
    """Return how long a glider takes to cross a pattern."""
    return 4 * span(pattern)


def _removal(pattern: Pattern, output: Signal) -> _Removal | None:
    """Return how to take an output away, as late as it is undisturbed."""
    ages = range(_LIFETIME + 1)
    later = zip(
        series(output.pattern, ages), series(pattern.advance(output.time), ages), strict=True
    )
    if not (whole := [grown for grown, now in later if grown and now & grown.dilate() == grown]):
        return None
    x, y, _, _ = (last := whole[-1]).bounding_box or (0, 0, 0, 0)
    thrown = _thrown_off(last.normalized()).shift(x, y)
    return _Removal(last.generation, last - thrown, output, thrown)


def _passage(
    pattern: Pattern, catalysts: Pattern, removals: tuple[_Removal, ...], limit: int
) -> _Passage | None:
    """Take the outputs away, and see whether the catalysts recover."""
    for each in removals:
        pattern = pattern.advance(each.time - pattern.generation) - each.cells
    end = fate(pattern, limit)
    if end.ash is None or end.ash != catalysts.advance(end.ash.generation):
        return None
    flights = tuple(_rewound(ship.pattern) for ship in end.ships)
    return _Passage(removals, end.ash.generation, flights)


def _rewound(ship: Pattern) -> Pattern:
    count, dx, dy = period_of(ship, LONGEST_SHIP_PERIOD).period or (1, 0, 0)
    laps, phase = divmod(-ship.generation, count)
    return at_generation(ship.advance(phase).shift(laps * dx, laps * dy), 0)


@lru_cache(maxsize=256)
def _thrown_off(shape: Pattern) -> Pattern:
    return reduce(or_, (ship.pattern for ship in ships(shape)), shape - shape)


def _history(pattern: Pattern, passage: _Passage) -> list[Pattern]:
    history = [pattern]
    for time in range(1, passage.end + 1):
        taken = (each.cells for each in passage.removals if each.time == time)
        history.append(reduce(Pattern.__sub__, taken, history[-1].advance(1)))
    return history


def _unused(history: list[Pattern], catalysts: Pattern) -> int:
    """Count the catalysts that nothing comes near."""
    changes = map(Pattern.__xor__, history, series(catalysts, range(len(history))))
    reached = reduce(or_, changes).dilate(2)
    return sum(not each.pattern & reached for each in objects(catalysts))


def _ship_outputs(history: list[Pattern], passage: _Passage) -> list[Signal]:
    """Return the ships that are the conduit's own, each from when it first flies free."""
    found = []
    for ship in passage.flights:
        flight = list(series(ship, range(passage.end + 1)))
        time = passage.end
        while time and history[time - 1] & flight[time - 1].dilate() == flight[time - 1]:
            time -= 1
        cells = at_generation(flight[time], time)
        if not any(flight[each.time] <= each.thrown for each in passage.removals):
            found += [signal_of(each.name, time, cells, None, each) for each in ships(cells)]
    return sorted(found, key=lambda each: each.time)


def _earliest(signal: Signal, catalysts: Pattern, period: int) -> tuple[Pattern, int]:
    """Move a ship back until it is clear of the catalysts, and say by how many generations."""
    start, lead = signal.pattern, 0
    if flight := signal.ship and period_of(start, LONGEST_SHIP_PERIOD).period:
        count, dx, dy = (each * period for each in flight)
        while lead * max(abs(dx), abs(dy)) < span(catalysts | signal.pattern) * count:
            earlier = start.shift(-dx, -dy)
            if (earlier | catalysts).advance(count) != start | catalysts:
                raise InputError(
                    "that is no conduit: a catalyst stands in the way by which its ship comes"
                )
            start, lead = earlier, lead + count
    return start, lead


def _works(catalysts: Pattern, start: Pattern, lead: int, passage: _Passage, spacing: int) -> bool:
    """Return whether a stream of signals gets through, each just as one does alone."""
    starts = range(0, lead + passage.end + 2 * spacing, spacing)
    removals = [(at + lead + each.time, each.cells) for at in starts for each in passage.removals]
    events = sorted(
        [(at, None) for at in starts] + removals, key=lambda event: (event[0], not event[1])
    )
    whole = catalysts
    for time, cells in events:
        whole = whole.advance(time - whole.generation)
        if (not cells <= whole) if cells else whole & start:
            return False
        whole = whole - cells if cells else whole | start
    last = starts[-1] + lead + passage.end
    flying = reduce(or_, passage.flights, start - start).advance(passage.end)
    expected = reduce(
        or_, (flying.advance(starts[-1] - at) for at in starts), catalysts.advance(last)
    )
    return whole.advance(last - whole.generation) == expected


def _is_clear(signal: Signal, passage: _Passage, outputs: list[Signal], spacing: int) -> bool:
    """Return whether the ships of one signal keep out of the way by which the next ones come."""
    if signal.ship:
        return (
            first_interaction(signal.pattern, signal.pattern.advance(spacing), LONGEST_SHIP_PERIOD)
            is None
        )
    if not (ancestor := ancestor_of(signal)):
        return True
    last = passage.end + HERSCHEL_LEAD + _crossing_time(signal.pattern)
    first_glider = signal.pattern.advance(_LIFETIME)  # That one is the last conduit's concern.
    for ship in passage.flights:
        if ship.advance(_LIFETIME) <= first_glider:
            continue
        # A ship exists from its time as an output, or else from when the active outputs go.
        as_output = (each.time for each in outputs if each.pattern == ship.advance(each.time))
        born = next(as_output, max((each.time for each in passage.removals), default=0))
        gone = last + _crossing_time(ship | signal.pattern)
        for time in range(spacing - HERSCHEL_LEAD, gone, spacing):  # as each next signal forms
            if time >= born:
                both = (ship.advance(time) | ancestor).advance(HERSCHEL_LEAD)
                if both != ship.advance(time + HERSCHEL_LEAD) | signal.pattern:
                    return False
    return True


def _name(signal: Signal, outputs: list[Signal]) -> str | None:
    """Return the standard name of a conduit from a Herschel to a Herschel."""
    active = [each for each in outputs if not each.ship]
    if [each.name for each in (signal, *active)] != ["Herschel"] * 2:
        return None
    a, b, c, d = SYMMETRIES[signal.orientation or ""]
    out = SYMMETRIES[active[0].orientation or ""]
    forward = turned((a, c, b, d), turned(out, (1, 0)))
    is_mirrored = (a * d - b * c) != (out[0] * out[3] - out[1] * out[2])
    return f"{_TURNS[forward]}{'x' if is_mirrored else ''}{active[0].time}"
