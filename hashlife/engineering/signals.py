"""The signals that go through conduits, and how they are recognised."""

from dataclasses import dataclass, field
from functools import lru_cache, reduce
from operator import or_

from hashlife.analysis.find import find
from hashlife.analysis.history import series
from hashlife.analysis.objects import objects
from hashlife.analysis.ships import Ship
from hashlife.engineering.lookout import Lookout
from hashlife.engineering.outcomes import Shape, as_shape
from hashlife.engineering.salvos import period_in_place
from hashlife.engineering.ships import ships
from hashlife.errors import InputError
from hashlife.pattern import Pattern, at_generation, period_of, tree_of, with_name
from hashlife.pickles import public
from hashlife.questions import span
from hashlife.results import Result, in_full
from hashlife.rules import LIFE, Rule, orientations_of
from hashlife.rules.transitions import SYMMETRIES
from hashlife.steppers.circuits import circuit_of

# Each is in its standard orientation, in which a Herschel goes east.
_ACTIVE = {
    "Herschel": "o$obo$3o$2bo!",
    "B-heptomino": "ob2o$3o$bo!",
    "pi-heptomino": "3o$obo$obo!",
    "R-pentomino": "b2o$2o$bo!",
    "century": "2b2o$3o$bo!",
    "queen bee": "2o$2bo$3bo$3bo$3bo$2bo$2o!",
}
LATEST_SIGHT = 12  # An output may be known only by a later generation, up to this.
# A Herschel nearly always comes from a B-heptomino, and so looks like this a little earlier.
HERSCHEL_LEAD, _HERSCHEL_ANCESTOR = 10, "2b2o3bo$3o4b2o$8b2o$bo2b5o$o3b3o!"

_Variant = tuple[str | None, str, int, Pattern]


@public
@dataclass(frozen=True, repr=False)
class Signal(Result):
    """What goes into a conduit, or comes out, as it is after `time` generations.

    An active shape has an `orientation`, from its standard one, and a spaceship has a `ship`.
    """

    name: str | None
    time: int
    position: tuple[int, int]
    orientation: str | None
    ship: Ship | None
    pattern: Pattern = field(repr=False)

    def __str__(self) -> str:
        if self.ship:
            what, lane = self.name or self.ship.apgcode, in_full(self.ship.lane)
            return f"{what} going {self.ship.direction} on lane {lane}"
        return f"{self.name or f'{self.pattern.population} cells'} at {in_full(self.position)}"


def signal_of(
    name: str | None, time: int, cells: Pattern, turn: str | None, ship: Ship | None = None
) -> Signal:
    x, y, _, _ = cells.bounding_box or (0, 0, 0, 0)
    return Signal(name, time, (x, y), turn, ship, with_name(at_generation(cells, time), name))


def in_standard_phase(pattern: Pattern) -> Pattern:
    """Return the pattern a few generations earlier, if its input was a known shape then."""
    if input_of(pattern).name:
        return pattern
    known = tuple((name, Pattern(text, pattern.rule)) for name, text in _ACTIVE.items())
    variants = _variants(known, pattern.rule)
    entries = list(variants.values())
    seen = Lookout(list(variants)).watch(tree_of(pattern), circuit_of(pattern.rule, 0), 0, 0)
    for _, number, x, y in seen:
        _, _, age, first = entries[number]
        catalysts = pattern - first.shift(x, y).advance(age)
        if period := period_in_place(catalysts):
            earlier = catalysts.advance(-age % period) | first.shift(x, y)
            if earlier.advance(age) == pattern:
                return at_generation(earlier, 0)
    return pattern


def input_of(pattern: Pattern) -> Signal:
    """Return the part of a pattern that is not its catalysts."""
    for name, text in _ACTIVE.items():
        shape = Pattern(text, pattern.rule)
        for match in find(pattern, shape, halo=0, orientations=True):
            if match.pattern and period_in_place(pattern - match.pattern):
                return signal_of(name, 0, match.pattern, match.orientation)
    for ship in ships(pattern):
        if period_in_place(pattern - ship.pattern):
            return signal_of(ship.name, 0, ship.pattern, None, ship)
    parts = objects(pattern)
    if any(each.kind == "spaceship" for each in parts):
        raise InputError(
            "a conduit has one input, but this has a spaceship and something else active"
        )
    active = (each.pattern for each in parts if each.kind == "unknown")
    return signal_of(None, 0, reduce(or_, active, pattern - pattern), "identity")


def sightings(pattern: Pattern, signal: Signal, limit: int) -> list[Signal]:
    """List the known shapes that appear, or whose next generations do, in order of time."""
    known = {name: Pattern(text, pattern.rule) for name, text in _ACTIVE.items()}
    own = {} if signal.name or span(signal.pattern) > 30 else {None: signal.pattern.normalized()}
    variants = _variants((*known.items(), *own.items()), pattern.rule)
    lookout, seen = Lookout(list(variants)), {}
    entries = list(variants.values())
    for time, number, x, y in lookout.watch(
        tree_of(pattern), circuit_of(pattern.rule, 0), 1, limit
    ):
        name, turn, age, first = entries[number]
        if time > age:
            seen[time - age, first.shift(x, y)] = name, turn
    return [
        signal_of(name, time, cells, turn)
        for (time, cells), (name, turn) in sorted(seen.items(), key=lambda item: item[0][0])
    ]


@lru_cache(maxsize=8)
def _variants(known: tuple[tuple[str | None, Pattern], ...], rule: Rule) -> dict[Shape, _Variant]:
    """Map each shape to watch for to its name, orientation, age, and where it was at age 0."""
    variants: dict[Shape, _Variant] = {}
    for name, shape in known:
        for turn in (each for each in orientations_of(rule) if each in SYMMETRIES):
            first = shape.transform(turn)
            for age, later in enumerate(series(first, range(LATEST_SIGHT + 1))):
                if (box := later.bounding_box) and not period_of(later, 4).period:
                    entry = name, turn, age, first.shift(1 - box.x, 1 - box.y)
                    variants.setdefault(as_shape(list(later.cells())), entry)
    return variants


def ancestor_of(signal: Signal) -> Pattern | None:
    if signal.name != "Herschel" or signal.pattern.rule != LIFE:
        return None
    earlier = Pattern(_HERSCHEL_ANCESTOR).transform(signal.orientation or "")
    x, y, _, _ = earlier.advance(HERSCHEL_LEAD).bounding_box or (0, 0, 0, 0)
    return earlier.shift(signal.position[0] - x, signal.position[1] - y)
