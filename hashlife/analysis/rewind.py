"""Going back in time, for a pattern of objects that have not yet met."""

from hashlife.analysis.ash import Ash
from hashlife.analysis.checks import Callback, Reporter, as_count, on_the_plane
from hashlife.analysis.stock import LONGEST_PERIOD, take_stock
from hashlife.errors import InputError
from hashlife.numbers import format_brief
from hashlife.pattern import Pattern, at_generation
from hashlife.rules import beat_of


def rewind(pattern: Pattern, generations: int, *, progress: Callback = None) -> Pattern:
    """The pattern so many generations ago: its ships further back, its oscillators in that phase.

    It refuses if some part is not periodic, or if the parts would have met on the way. The
    generation goes back too, but no further than 0.
    """
    pattern, count = on_the_plane(pattern, "rewinding"), as_count(generations, "generations")
    if not count:
        return pattern
    try:
        flight = free_flight(pattern, Reporter(progress, pattern, LONGEST_PERIOD))
        check_past(flight, count)
    except InputError as fault:
        raise InputError(f"the pattern cannot be rewound: {fault}") from None
    then = pattern.generation - count
    return at_generation(flight.at(-count), max(then, then % beat_of(pattern.rule)))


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
