"""Where a ship is going: its direction, lane and timing.

Turn the plane about (0, 0) until the ship goes east, or between east and south. Its *mark* is the
top-left corner of its box, in the phase that has the fewest cells and, of those, whose cells come
first when read from the bottom row up. The lane is how far the mark's path lies to the left of the
parallel through (0, 0), and the timing is the generation at which the mark reaches x = 0.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from math import gcd
from operator import index
from typing import NamedTuple

from hashlife.analysis.ash import LARGEST_REMEMBERED, Part
from hashlife.analysis.components import Cell
from hashlife.analysis.figures import Figure, drawn
from hashlife.analysis.identify import speed
from hashlife.analysis.names import NAMES
from hashlife.engine import apgcodes
from hashlife.engine.periods import Period
from hashlife.errors import InputError
from hashlife.pattern import Pattern, at_generation, period_of, with_only_walls
from hashlife.results import Result, in_full
from hashlife.rules import Rule, beat_of, grid_of, without_grid
from hashlife.rules.transitions import SYMMETRIES, Matrix

GLIDER_CODE = "xq4_153"
GLIDER_CELLS = (1, 0), (2, 1), (0, 2), (1, 2), (2, 2)  # going south-east, in the phase of its mark

_TURNS = {"SE": "identity", "SW": "rcw", "NW": "rot180", "NE": "rccw"}  # from south-east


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


def glider(
    direction: str = "SE", lane: int = 0, timing: int = 0, *, rule: Rule | str = "B3/S23"
) -> Pattern:
    """The glider that goes NE, NW, SE or SW with this lane and timing, at generation 0."""
    if not isinstance(direction, str) or (turn := _TURNS.get(direction.upper())) is None:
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


def turned(matrix: Matrix, cell: Cell) -> Cell:
    (a, b, c, d), (x, y) = matrix, cell
    return a * x + b * y, c * x + d * y


def direction(dx: int, dy: int) -> str:
    """N, NE and so on. Between those, NNE or ENE by whichever way is faster."""
    north_south, east_west = "N" * (dy < 0) + "S" * (dy > 0), "W" * (dx < 0) + "E" * (dx > 0)
    if not dx or not dy or abs(dx) == abs(dy):
        return north_south + east_west
    return (east_west if abs(dx) > abs(dy) else north_south) + north_south + east_west


class _Flight(NamedTuple):
    """What is the same for every copy of a ship in one phase."""

    figure: Figure
    corner: Cell
    direction: str
    speed: str
    turn: Matrix
    velocity: Period  # once it is turned
    mark: tuple[int, int, int] | None  # x and y once it is turned, and the generations until then


def as_ship(part: Part, x: int, y: int, time: int, then: Pattern) -> Ship:
    """A part at (x, y), as it is `time` later, in the pattern `then`."""
    period, dx, dy = part.period
    laps, rest = divmod(time, period)
    x, y = x + laps * dx, y + laps * dy
    remembered = _flight if len(part.figure.cells) <= LARGEST_REMEMBERED else _flight.__wrapped__
    flight = remembered(part, then.rule, (then.generation - time) % 2, rest)
    lane = timing = None
    if flight.mark:
        (a, b), (_, dx, dy) = turned(flight.turn, (x, y)), flight.velocity
        a, b = a + flight.mark[0], b + flight.mark[1]
        lane = (a * dy - b * dx) // gcd(dx, dy)
        timing = then.generation + flight.mark[2] - a * period // dx
    code, position = part.code.text, (x + flight.corner[0], y + flight.corner[1])
    phase, pattern = (part.code.phase + rest) % period, drawn(then, [(x, y, flight.figure)])
    return Ship(
        code,
        NAMES.get(code),
        flight.direction,
        flight.speed,
        position,
        phase,
        pattern,
        lane,
        timing,
    )


@lru_cache(maxsize=1024)
def _flight(part: Part, rule: Rule, parity: int, time: int) -> _Flight:
    later = part.figure.pattern(rule, parity).advance(time)
    left, top, _, _ = later.bounding_box or (0, 0, 0, 0)
    period, dx, dy = part.period
    turns = (SYMMETRIES[name] for name in _TURNS.values())
    turn = next(each for each in turns if (to := turned(each, (dx, dy)))[0] > 0 <= to[1])
    is_small = later.population * period <= apgcodes.MAX_CELLS and period <= apgcodes.MAX_PERIOD
    return _Flight(
        Figure.of(later, later.cells()),
        (left, top),
        direction(dx, dy),
        speed(part.period) or "",
        turn,
        Period(period, *turned(turn, (dx, dy))),
        _mark(later, turn, period) if is_small else None,
    )


def _mark(ship: Pattern, turn: Matrix, period: int) -> tuple[int, int, int]:
    ranked = []
    for ahead in range(period):
        if ship.generation % beat_of(ship.rule) == 0:
            cells = {turned(turn, cell): ship.state_at(*cell) for cell in ship.cells()}
            xs, ys = zip(*cells, strict=True)
            left, bottom = min(xs), max(ys)
            reading = sorted((bottom - y, x - left, state) for (x, y), state in cells.items())
            ranked.append((len(cells), reading, left, min(ys), ahead))
        ship = ship.advance(1)
    return min(ranked)[2:]
