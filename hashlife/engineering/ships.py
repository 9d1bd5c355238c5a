"""Listing the ships in a pattern, and placing one by its lane and timing."""

from math import gcd
from operator import index

from hashlife.analysis.ships import TURNS, Ship, as_ship, direction as direction_of, turn_of
from hashlife.clusters.decompose import LONGEST_SHIP_PERIOD, decompose
from hashlife.clusters.shapes import Cluster
from hashlife.errors import InputError
from hashlife.pattern import Pattern, at_generation, period_of, with_only_walls
from hashlife.questions import on_the_plane
from hashlife.rules import Rule, beat_of, grid_of, orientations_of, without_grid
from hashlife.rules.transitions import SYMMETRIES, turned
from hashlife.runtime.progress import Callback, Reporter

GLIDER_CODE = "xq4_153"
GLIDER_CELLS = (1, 0), (2, 1), (0, 2), (1, 2), (2, 2)  # going south-east


def ships(pattern: Pattern, *, progress: Callback = None) -> list[Ship]:
    """Return the spaceships in a pattern, in reading order.

    They are those among its `objects`, and those that fly inside a larger oscillator.
    """
    pattern = on_the_plane(pattern, "a list of ships")
    reporter = Reporter(progress, pattern.generation, LONGEST_SHIP_PERIOD)
    parts = decompose(pattern, LONGEST_SHIP_PERIOD, reporter, for_ships=True)
    return ships_among(parts.clusters + parts.disturbed, pattern, reporter)


def ships_among(
    clusters: list[Cluster], pattern: Pattern, reporter: Reporter | None = None
) -> list[Ship]:
    found = []
    for x, y, shape in clusters:
        if shape.moves:
            found += [as_ship(part, x, y, 0, pattern) for part in shape.objects]
            if reporter:
                reporter.reach(0)
    return sorted(found, key=lambda ship: ship.position[::-1])


def glider(
    direction: str = "SE", lane: int = 0, timing: int = 0, *, rule: Rule | str = "B3/S23"
) -> Pattern:
    """Return the glider that goes NE, NW, SE or SW with this lane and timing, at generation 0."""
    if not isinstance(direction, str) or (turn := TURNS.get(direction.upper())) is None:
        raise InputError(f"a glider goes NE, NW, SE or SW, not {direction!r}")
    rule = Rule(rule)
    first = with_only_walls(Pattern.from_cells(GLIDER_CELLS, without_grid(rule))).transform(turn)
    dx, dy = turned(SYMMETRIES[turn], (1, 1))
    if period_of(first, 4).period != (4, dx, dy):
        raise InputError(f"Life's glider does not fly {direction} in {rule}")
    laps, phase = divmod(-index(timing), 4)
    across = turned(SYMMETRIES[turn], (laps, laps - index(lane)))
    made = at_generation(first.advance(phase).shift(*across), 0)
    if (grid := grid_of(rule)) and not grid.holds(made.bounding_box):
        raise InputError(f"that lane and timing put the glider off the grid {grid}")
    return made.with_rule(rule)


def ship(pattern: Pattern, direction: str | None = None, lane: int = 0, timing: int = 0) -> Pattern:
    """Return a spaceship on this lane and with this timing, at generation 0.

    It is turned to go in the `direction`, a point of the compass, or reflected if no turn will do.
    """
    pattern = on_the_plane(pattern, "placing a ship")
    beat = beat_of(pattern.rule)
    pattern = at_generation(pattern.advance(pattern.generation % beat), 0)
    if not (period := period_of(pattern, LONGEST_SHIP_PERIOD).period) or not period.moves:
        raise InputError(f"that is no spaceship of period {LONGEST_SHIP_PERIOD} or less")
    count = period.generations
    ways: dict[str, str] = {}
    for name, matrix in orientations_of(pattern.rule).items():  # The turns come first.
        ways.setdefault(direction_of(*turned(matrix, (period.dx, period.dy))), name)
    if (turn := ways.get(str(direction or next(iter(ways))).upper())) is None:
        raise InputError(f"that ship goes {', '.join(sorted(ways))}, not {direction!r}")
    pattern = pattern.transform(turn)
    dx, dy = turned(orientations_of(pattern.rule)[turn], (period.dx, period.dy))

    # Find a shift that adds 1 to the lane, in the turned plane in which lanes are measured.
    a, b, c, d = turn_of(dx, dy)
    forward, aside = (each // gcd(dx, dy) for each in turned((a, b, c, d), (dx, dy)))
    along = pow(aside, -1, forward)
    x, y = turned((a, c, b, d), (along, (along * aside - 1) // forward))
    lanes = index(lane) - _course(pattern)[0]
    pattern = pattern.shift(lanes * x, lanes * y)
    laps, phase = divmod(_course(pattern)[1] - index(timing), count)
    if phase % beat:
        raise InputError(f"in {pattern.rule}, which strobes, that lane has only every other timing")
    return at_generation(pattern.advance(phase).shift(laps * dx, laps * dy), 0)


def _course(pattern: Pattern) -> tuple[int, int]:
    """Return the lane and timing of a lone ship."""
    match ships(pattern):
        case [Ship(lane=int(lane), timing=int(timing))]:
            return lane, timing
    raise InputError("a lane and a timing need one ship, small enough for an apgcode")
