"""Listing the ships in a pattern, and making a glider from its lane and timing."""

from operator import index

from hashlife.analysis.ships import TURNS, Ship, as_ship
from hashlife.clusters.decompose import LONGEST_SHIP_PERIOD, decompose
from hashlife.clusters.shapes import Cluster
from hashlife.errors import InputError
from hashlife.pattern import Pattern, at_generation, period_of, with_only_walls
from hashlife.questions import on_the_plane
from hashlife.rules import Rule, grid_of, without_grid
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
