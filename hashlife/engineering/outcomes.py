"""What a search is asked to make: its `makes`, `by` and `cleanly`.

Objects are *left*: they are in the reaction's fate. An active shape is *seen*: at some generation
it is there, in any orientation, with no other cell touching it. Objects that have a `by` must be
both.
"""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from hashlife import catalogue
from hashlife.analysis.fate import Fate, fate
from hashlife.analysis.find import find
from hashlife.analysis.history import series
from hashlife.analysis.identify import identify
from hashlife.analysis.objects import objects
from hashlife.clusters.names import NAMES
from hashlife.clusters.settling import final_objects
from hashlife.engineering.lookout import LARGEST_SIDE, Lookout
from hashlife.errors import InputError, LimitError
from hashlife.geometry import Cell
from hashlife.pattern import Pattern, period_of, tree_of, with_cells
from hashlife.questions import as_count, on_the_plane, span
from hashlife.rules import Rule, orientations_of
from hashlife.rules.transitions import turned
from hashlife.steppers.circuits import circuit_of

NOTHING = "nothing"
BY, LATEST_BY = 200, 10_000

_LONGEST_PERIOD = 120  # of what is watched for
_GROWING = {each: code for code, name in NAMES.items() if code[0] == "y" for each in (code, name)}

Shape = tuple[Cell, ...]  # Its box starts at (1, 1).


class Outcome(NamedTuple):
    objects: dict[str, int] | None  # by apgcode; None for an active shape
    arrangement: Shape  # of a constellation, whose objects must lie just so; or empty
    shapes: tuple[Shape, ...]  # to watch for, if there is a `by`
    by: int | None
    cleanly: bool
    shifts: tuple[Cell, ...] = ()  # that put each shape in its place, unless they may be anywhere

    def is_seen_in(self, pattern: Pattern, first: int = 1) -> bool:
        """Return whether it is seen from generation `first` on, or need not be."""
        if self.by is None:
            return True
        tree, circuit = tree_of(pattern), circuit_of(pattern.rule, pattern.generation % 2)
        lookout = _lookout(self.shapes, self.shifts)
        return lookout.first_sight(tree, circuit, first, self.by, self.cleanly) is not None

    def at(self, copies: Iterable[Pattern], usual_by: int) -> "Outcome":
        """Return the outcome of seeing one of some copies of the pattern, just where it is."""
        phases = dict.fromkeys(phase for each in copies for phase in _phases(each, moves=False))
        placed = sighting([list(each.cells()) for each in phases if each], self.by or usual_by)
        return placed._replace(objects=self.objects, cleanly=self.cleanly)

    def is_made_by(self, pattern: Pattern, end: Fate, first: int = 1) -> bool:
        return (self.objects is None or self.is_left_by(end)) and self.is_seen_in(pattern, first)

    def is_left_by(self, end: Fate, beside: Pattern | None = None, copies: int = 1) -> bool:
        """Return whether a fate has the objects, not counting those that were there `beside` it.

        Under a symmetry, some more `copies` of them are still clean.
        """
        if end.census is None and not end.growing:
            return False
        left = Counter(end.census or end.growing) + Counter(end.untouched)
        if not self.has_objects(left - Counter(fate(beside).census if beside else ()), copies):
            return False
        if not self.arrangement or end.ash is None:
            return not self.arrangement
        return bool(
            find(end.ash, with_cells(end.ash, self.arrangement), orientations=True, phases=True)
        )

    def may_be_made_by(self, pattern: Pattern) -> bool:
        """Rule out most small reactions, in much less time than their fates take."""
        if self.objects is None or (codes := final_objects(pattern)) is None:
            return True
        return self.objects.keys() <= set(codes) and self.has_objects(Counter(codes))

    def has_objects(self, left: Counter[str], copies: int = 1) -> bool:
        wanted = Counter(self.objects)
        if not self.cleanly:
            return left >= wanted
        return any(
            left == {code: n * times for code, n in wanted.items()}
            for times in range(1, copies + 1)
        )


@lru_cache(maxsize=4)
def _lookout(shapes: tuple[Shape, ...], shifts: tuple[Cell, ...]) -> Lookout:
    return Lookout(shapes, shifts)


def sighting(places: list[list[Cell]], by: int) -> Outcome:
    """Return the outcome of seeing any one of some sets of cells, just where it is."""
    shifts = tuple((min(x for x, _ in each) - 1, min(y for _, y in each) - 1) for each in places)
    return Outcome(None, (), tuple(map(as_shape, places)), by, False, shifts)


def outcome_of(
    makes: Pattern | str | None, by: int | None, cleanly: bool, like: Pattern, usual_by: int = BY
) -> Outcome | None:
    """Check a search's arguments. `like` has its rule, and `usual_by` is for an active shape."""
    if makes is None:
        if cleanly or by is not None:
            what = "cleanly" if cleanly else "by"
            raise InputError(f"{what} needs something to make, which may be `nothing`")
        return None
    if by is not None and as_count(by, "by") > LATEST_BY:
        raise LimitError(f"by is at most {LATEST_BY:,} generations")
    if growing := _GROWING.get(makes) if isinstance(makes, str) else None:
        if by is not None:
            raise InputError("`by` needs a shape to watch for, and what grows has none")
        return Outcome({growing: 1}, (), (), None, cleanly)
    pattern = as_pattern(makes, like.rule)
    if not pattern:
        return Outcome({}, (), (), by, True)
    parts = objects(pattern)
    if not all(each.proved for each in parts):
        return Outcome(None, (), shapes_of(pattern), usual_by if by is None else by, cleanly)
    whole = identify(pattern, _LONGEST_PERIOD)
    if by is not None and not whole.period:
        raise InputError(f"with `by`, what is made must have a period of {_LONGEST_PERIOD} or less")
    is_constellation = len(parts) > 1 and whole.name
    return Outcome(
        dict(Counter(each.apgcode or "" for each in parts)),
        as_shape(list(pattern.cells())) if is_constellation else (),
        () if by is None else shapes_of(pattern),
        by,
        cleanly,
    )


def as_pattern(makes: Pattern | str, rule: Rule) -> Pattern:
    """Text is `nothing`, a name, an apgcode or RLE."""
    if isinstance(makes, str):
        if makes == NOTHING:
            return Pattern(None, rule)
        is_name = catalogue.knows(makes) or makes.replace("-", "").replace(" ", "").isalpha()
        makes = catalogue.named(makes) if is_name else Pattern(makes, rule)
    return on_the_plane(makes, "an outcome").with_rule(rule)


def shapes_of(pattern: Pattern) -> tuple[Shape, ...]:
    """Return a pattern's distinct orientations, in each of its phases if it has a period."""
    found: dict[Shape, None] = {}
    for phase in _phases(pattern, moves=True):
        for matrix in orientations_of(pattern.rule).values():
            found[as_shape([turned(matrix, cell) for cell in phase.cells()])] = None
    return tuple(found)


def _phases(pattern: Pattern, moves: bool) -> list[Pattern]:
    """Return the phases of an oscillator, or if it `moves` of a ship too. Else it has but one."""
    if span(pattern) > LARGEST_SIDE:
        raise LimitError(f"a shape to watch for is at most {LARGEST_SIDE} cells wide and high")
    period = period_of(pattern, _LONGEST_PERIOD).period
    return list(
        series(pattern, range(period.generations if period and moves >= period.moves else 1))
    )


def as_shape(cells: list[Cell]) -> Shape:
    left, top = map(min, zip(*cells, strict=True))
    shape = tuple(sorted((x - left + 1, y - top + 1) for x, y in cells))
    if max(map(max, shape)) > LARGEST_SIDE:  # A hexagonal turn may stretch it.
        raise LimitError(f"a shape to watch for is at most {LARGEST_SIDE} cells wide and high")
    return shape
