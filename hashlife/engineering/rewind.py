"""Going back in time, for a pattern of objects that have not yet met."""

from hashlife.clusters.decompose import LONGEST_PERIOD, decompose
from hashlife.clusters.flight import Flight
from hashlife.errors import InputError
from hashlife.numbers import format_brief
from hashlife.pattern import Pattern, at_generation
from hashlife.questions import as_count, on_the_plane
from hashlife.rules import beat_of, has_marks
from hashlife.runtime.progress import Callback, Reporter

_LEFT_BEHIND = {4: (3, 5), 8: (7,)}  # The mark that stays when a cell in these states has gone.
_FIRST_COLOUR = 9  # In Super, the live states from here on go along with a ship.


def rewind(pattern: Pattern, generations: int, *, progress: Callback = None) -> Pattern:
    """Return the pattern so many generations ago, with its ships further back.

    It refuses if some part is not periodic, or if the parts would have met on the way. The
    generation goes back too, but no further than 0. Marks stay where they are.
    """
    given = pattern
    pattern, count = on_the_plane(pattern, "rewinding"), as_count(generations, "generations")
    if not count:
        return given
    try:
        flight = free_flight(pattern, Reporter(progress, pattern.generation, LONGEST_PERIOD))
        check_past(flight, count)
    except InputError as error:
        raise InputError(f"the pattern cannot be rewound: {error}") from None
    then = pattern.generation - count
    earlier = _marked(given, flight, count) if has_marks(given.rule) else flight.at(-count)
    return at_generation(earlier, max(then, then % beat_of(pattern.rule)))


def _marked(now: Pattern, flight: Flight, count: int) -> Pattern:
    """Return the live cells of `count` generations ago, among the marks that there are now.

    A cell that is alive at both times keeps its state. An object of one colour keeps that.
    """
    then = flight.at(-count).live
    gone = now.live - then
    earlier = now - gone
    for off, states in _LEFT_BEHIND.items():
        if off < now.rule.states:
            earlier = earlier.paint(now.select(*states) & gone, off)
    earlier |= then - now.live
    for colour in (state for state in now.populations if state % 2 and state >= _FIRST_COLOUR):
        cells = set(now.select(colour).cells())
        own = [each for each in flight.clusters if cells.issuperset(each.cells())]
        moved = Flight(flight.now, own).at(-count).live
        earlier = earlier.paint(moved & earlier.select(1), colour)
    return earlier


def free_flight(pattern: Pattern, reporter: Reporter) -> Flight:
    """Return a pattern's objects, each running as if alone. Those of one velocity must not meet."""
    parts = decompose(pattern, 0, reporter)
    if parts.rest:  # Only then can a long period make a difference.
        parts = decompose(pattern, reporter.limit, reporter)
    if parts.rest:
        where = _place(*next(parts.rest.cells()))
        raise InputError(f"the part at {where} is no still life, oscillator or spaceship")
    clusters, fleets = [], Flight(pattern, parts.clusters + parts.disturbed).fleets
    for fleet in fleets:
        members, is_steady, (beat, dx, dy) = fleet.clusters, True, fleet.velocity
        if dx or dy:
            laps, first = fleet.period // beat, fleet.phase(0)
            is_steady = first.advance(fleet.period) == first.shift(laps * dx, laps * dy)
        elif fleets[1:] or parts.is_crowded:
            alone = decompose(fleet.phase(0), reporter.limit, reporter)
            members, is_steady = alone.clusters, not alone.is_crowded
        if not is_steady:
            raise InputError("some of its objects that keep together disturb each other")
        clusters += members
    return Flight(pattern, clusters)


def check_past(flight: Flight, count: int) -> None:
    """Refuse if the objects would have disturbed each other in so many generations before now."""
    if (time := flight.last_clash(-count)) is not None:
        wrong = flight.at(time).advance(1) ^ flight.at(time + 1)
        where = _place(*next(wrong.cells()))
        ago = f"{format_brief(-time)} {'generation' if time == -1 else 'generations'} ago"
        raise InputError(f"its objects would have met at {where}, {ago}")


def _place(x: int, y: int) -> str:
    return f"({format_brief(x)}, {format_brief(y)})"
