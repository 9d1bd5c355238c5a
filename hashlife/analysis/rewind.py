"""Going back in time, for a pattern of objects that have not yet met."""

from hashlife.analysis.ash import Ash
from hashlife.analysis.checks import Callback, Reporter, as_count, on_the_plane
from hashlife.analysis.stock import LONGEST_PERIOD, take_stock
from hashlife.errors import InputError
from hashlife.numbers import format_brief
from hashlife.pattern import Pattern, at_generation
from hashlife.rules import beat_of, has_marks

_LEFT_BEHIND = {4: (3, 5), 8: (7,)}  # The mark that stays when a cell in these states has gone.
_FIRST_COLOUR = 9  # In Super, the live states from here on go along with a ship.


def rewind(pattern: Pattern, generations: int, *, progress: Callback = None) -> Pattern:
    """The pattern so many generations ago: its ships further back, its oscillators in that phase.

    It refuses if some part is not periodic, or if the parts would have met on the way. The
    generation goes back too, but no further than 0. Marks stay where they are.
    """
    given = pattern
    pattern, count = on_the_plane(pattern, "rewinding"), as_count(generations, "generations")
    if not count:
        return given
    try:
        flight = free_flight(pattern, Reporter(progress, pattern, LONGEST_PERIOD))
        check_past(flight, count)
    except InputError as fault:
        raise InputError(f"the pattern cannot be rewound: {fault}") from None
    then = pattern.generation - count
    earlier = _marked(given, flight, count) if has_marks(given.rule) else flight.at(-count)
    return at_generation(earlier, max(then, then % beat_of(pattern.rule)))


def _marked(now: Pattern, flight: Ash, count: int) -> Pattern:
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
        own = [
            each
            for each in flight.clusters
            if all((each.x + x, each.y + y) in cells for x, y in each.shape.figure.cells)
        ]
        moved = Ash(flight.now, own).at(-count).live
        earlier = earlier.paint(moved & earlier.select(1), colour)
    return earlier


def free_flight(pattern: Pattern, reporter: Reporter) -> Ash:
    """Its objects, each running as if alone. Those of one velocity are seen never to meet."""
    stock = take_stock(pattern, 0, reporter)
    if stock.unknown:
        stock = take_stock(pattern, reporter.limit, reporter)
    if stock.unknown:
        x, y, _ = stock.unknown[0]
        raise InputError(f"the part at {_place(x, y)} is no still life, oscillator or spaceship")
    clusters = []
    for fleet in Ash(pattern, stock.clusters).fleets:
        beat, dx, dy = fleet.velocity
        if dx or dy:
            laps = fleet.period // beat
            first, members = fleet.phase(0), fleet.clusters
            is_steady = first.advance(fleet.period) == first.shift(laps * dx, laps * dy)
        elif len(fleet.clusters) < len(stock.clusters) or stock.is_loose:
            alone = take_stock(fleet.phase(0), reporter.limit, reporter)
            members, is_steady = alone.clusters, not alone.is_loose
        else:
            members, is_steady = fleet.clusters, True
        if not is_steady:
            raise InputError("some of its objects that keep together disturb each other")
        clusters += members
    return Ash(pattern, clusters)


def check_past(flight: Ash, count: int) -> None:
    """Refuse if the objects would have disturbed each other in so many generations before now."""
    if (time := flight.last_clash(-count)) is not None:
        wrong = flight.at(time).advance(1) ^ flight.at(time + 1)
        where = _place(*next(wrong.cells()))
        ago = f"{format_brief(-time)} generation{'s' * (time != -1)} ago"
        raise InputError(f"its objects would have met at {where}, {ago}")


def _place(x: int, y: int) -> str:
    return f"({format_brief(x)}, {format_brief(y)})"
