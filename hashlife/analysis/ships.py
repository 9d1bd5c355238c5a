"""Where a ship is going: its direction, lane and timing.

Lane and timing are measured from a ship's *anchor*, a point that travels with it. To find that:

1. Turn the plane about (0, 0) until the ship goes east, or between east and south.
2. Take the phase with the fewest cells. Break a tie by reading the cells from the bottom row up.
3. The anchor is the top-left corner of that phase's bounding box.

The lane is how far the anchor's path lies to the left of the parallel path through (0, 0). The
timing is the generation at which the anchor reaches x = 0.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from math import gcd
from typing import NamedTuple

from hashlife.analysis.identify import speed
from hashlife.clusters import apgcodes
from hashlife.clusters.figures import Figure, drawn
from hashlife.clusters.names import NAMES
from hashlife.clusters.shapes import LARGEST_REMEMBERED, Part
from hashlife.geometry import Cell
from hashlife.pattern import Pattern
from hashlife.pickles import public
from hashlife.results import Result, in_full
from hashlife.rules import Rule, beat_of
from hashlife.rules.transitions import SYMMETRIES, Matrix, turned
from hashlife.steppers.periods import Period

TURNS = {"SE": "identity", "SW": "rcw", "NW": "rot180", "NE": "rccw"}  # from south-east


@public
@dataclass(frozen=True, repr=False)
class Ship(Result):
    """A spaceship in flight.

    `direction` is a point of the compass, with north up. `position` is the top-left corner of its
    bounding box. `phase` is the generations since it had the shape of its apgcode. `lane` and
    `timing` do not change as it flies. They are None if it is too large for an apgcode.
    """

    apgcode: str
    name: str | None
    direction: str
    speed: str
    position: tuple[int, int]
    phase: int
    pattern: Pattern = field(repr=False)
    lane: int | None = None
    timing: int | None = None

    def __str__(self) -> str:
        where = f"{self.direction} at {in_full(self.position)}, phase {self.phase}"
        if self.lane is not None:
            where += f", lane {in_full(self.lane)}, timing {in_full(self.timing)}"
        return f"{self.name or self.apgcode} going {where}"


def direction(dx: int, dy: int) -> str:
    """Return a point of the compass, such as N or NE. An oblique ship gets one such as NNE."""
    north_south = "N" if dy < 0 else "S" if dy else ""
    east_west = "W" if dx < 0 else "E" if dx else ""
    if not dx or not dy or abs(dx) == abs(dy):
        return north_south + east_west
    return (east_west if abs(dx) > abs(dy) else north_south) + north_south + east_west


def turn_of(dx: int, dy: int) -> Matrix:
    """Return the turn after which a velocity goes east, or between east and south."""
    turns = (SYMMETRIES[name] for name in TURNS.values())
    return next(each for each in turns if (to := turned(each, (dx, dy)))[0] > 0 <= to[1])


class _Course(NamedTuple):
    """The properties that all copies of a ship in one phase share, wherever they are."""

    figure: Figure
    corner: Cell
    direction: str
    speed: str
    turn: Matrix
    velocity: Period  # once it is turned
    anchor: tuple[int, int, int] | None  # x and y once it is turned, and the generations until then


def as_ship(part: Part, x: int, y: int, time: int, then: Pattern) -> Ship:
    """Return the ship that is now at (x, y), as it is `time` later, in the pattern `then`."""
    period, dx, dy = part.period
    laps, rest = divmod(time, period)
    x, y = x + laps * dx, y + laps * dy
    course_of = _course if len(part.figure.cells) <= LARGEST_REMEMBERED else _course.__wrapped__
    course = course_of(part, then.rule, (then.generation - time) % 2, rest)
    lane = timing = None
    if course.anchor:
        (a, b), (_, dx, dy) = turned(course.turn, (x, y)), course.velocity
        anchor_x, anchor_y, wait = course.anchor
        lane = ((a + anchor_x) * dy - (b + anchor_y) * dx) // gcd(dx, dy)
        timing = then.generation + wait - (a + anchor_x) * period // dx
    code, position = part.code.text, (x + course.corner[0], y + course.corner[1])
    phase, pattern = (part.code.phase + rest) % period, drawn(then, [(x, y, course.figure)])
    name = NAMES.get(code)
    return Ship(code, name, course.direction, course.speed, position, phase, pattern, lane, timing)


@lru_cache(maxsize=1024)
def _course(part: Part, rule: Rule, parity: int, time: int) -> _Course:
    later = part.figure.pattern(rule, parity).advance(time)
    left, top, _, _ = later.bounding_box or (0, 0, 0, 0)
    period, dx, dy = part.period
    turn = turn_of(dx, dy)
    is_small = later.population * period <= apgcodes.MAX_CELLS and period <= apgcodes.MAX_PERIOD
    return _Course(
        Figure.of(later, later.cells()),
        (left, top),
        direction(dx, dy),
        speed(part.period) or "",
        turn,
        Period(period, *turned(turn, (dx, dy))),
        _anchor(later, turn, period) if is_small else None,
    )


def _anchor(ship: Pattern, turn: Matrix, period: int) -> tuple[int, int, int]:
    """Return the anchor's x and y once it is turned, and the generations until its phase."""
    ranked = []
    for ahead in range(period):
        if ship.generation % beat_of(ship.rule) == 0:
            cells = {turned(turn, cell): ship.state_at(*cell) for cell in ship.cells()}
            xs, ys = zip(*cells, strict=True)
            left, bottom = min(xs), max(ys)
            reading = sorted((bottom - y, x - left, state) for (x, y), state in cells.items())
            ranked.append((len(cells), reading, (left, min(ys), ahead)))
        ship = ship.advance(1)
    _, _, anchor = min(ranked)
    return anchor
