"""Listing the ways in which ships, and perhaps a target, can meet.

A *piece* is one ship, or the target. It flies freely until it is *hit*: until the whole would
differ from the piece beside the rest, or the two would share a cell. Time 0 is the generation
before the first hit. An *approach* is a set of pieces, placed so that they all join one reaction.

Approaches form a search tree. A child adds to its parent a group of pieces that share a
neighbouring cell with what is there, and are all hit in the same generation, later than any before.
Taking the last group away gives back the parent, so duplicates can only be siblings, and only
siblings are compared.

A cell is the number x + y * PITCH. Its neighbourhood is nine bits, as in a rule's transitions.

A checkpoint counts the jobs that are done, so a change in their order needs a new version of it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from math import ceil, lcm
from typing import NamedTuple

from hashlife.engineering.passes import PITCH, Field, free_places
from hashlife.geometry import Cell
from hashlife.rules.transitions import CENTRE, Matrix, turned
from hashlife.steppers.periods import Period

Neighbourhoods = dict[int, int]  # of each cell that is alive or has a live neighbour

_AROUND = [(bit % 3 - 1 + (bit // 3 - 1) * PITCH, 1 << bit) for bit in range(9)]


class Projectile(NamedTuple):
    """A ship or a target. One with no period is a reaction, which starts at time 0."""

    cells: tuple[Cell, ...]
    period: Period | None


class CollisionSetup(NamedTuple):
    transitions: int
    symmetries: tuple[Matrix, ...]
    ship: Projectile
    ships: int
    target: Projectile | None
    within: int  # the generations from the first hit to the last


class PlacedPiece(NamedTuple):
    form: int  # an index into the planner's forms
    place: int  # the cell by which that is shifted


Approach = tuple[PlacedPiece, ...]


class ApproachJob(NamedTuple):
    """A unit of work: to complete an approach with pieces that are all hit just after `time`."""

    approach: Approach
    time: int


class PieceForm(NamedTuple):
    """A projectile in one orientation and phase, with its first cell at 0."""

    is_target: bool
    phases: list[Neighbourhoods]
    period: Period | None


def _neighbourhoods(cells: Iterable[int]) -> Neighbourhoods:
    found: Neighbourhoods = defaultdict(int)
    for cell in cells:
        for offset, bit in _AROUND:
            found[cell + offset] |= bit
    return dict(found)


def _live(neighbourhoods: Neighbourhoods) -> list[int]:
    return [cell for cell, bits in neighbourhoods.items() if bits & CENTRE]


def _as_pair(cell: int) -> Cell:
    y, x = divmod(cell + PITCH // 2, PITCH)
    return x - PITCH // 2, y


@lru_cache(maxsize=2)
def planner(setup: CollisionSetup) -> "Planner":
    return Planner(setup)


class Planner:
    """The search tree of the approaches for one setup."""

    def __init__(self, setup: CollisionSetup) -> None:
        self.setup, self.size = setup, setup.ships + bool(setup.target)
        self.alive = bytes(setup.transitions >> bits & 1 for bits in range(512))  # a generation on
        self.forms = self._forms(setup.ship, False)
        self.root: Approach = ()
        if setup.target and setup.target.period:
            self.forms += self._forms(setup.target, True)
        elif setup.target:
            cells = _neighbourhoods(x + y * PITCH for x, y in setup.target.cells)
            self.root = (PlacedPiece(len(self.forms), 0),)
            self.forms.append(PieceForm(True, [cells], None))
        periods = {form.period or Period(1, 0, 0) for form in self.forms}
        speeds = {(Fraction(dx, time), Fraction(dy, time)) for time, dx, dy in periods}
        closing = (max(abs(a - c), abs(b - d)) for (a, b), (c, d) in combinations(speeds, 2))
        self.least_closing_speed = min(closing, default=Fraction(1))
        self.fastest = max(max(abs(a), abs(b)) for a, b in speeds)
        self.common_period = lcm(*(period.generations for period in periods))
        self.side = max(_span(phase) for form in self.forms for phase in form.phases)
        self.fields = [[Field(phase) for phase in form.phases] for form in self.forms]
        self.history = lru_cache(maxsize=16)(lambda approach: _History(self, approach))

    def step(self, now: Neighbourhoods) -> Neighbourhoods:
        return _neighbourhoods(cell for cell, bits in now.items() if self.alive[bits])

    def _forms(self, projectile: Projectile, is_target: bool) -> list[PieceForm]:
        assert projectile.period
        count, dx, dy = projectile.period
        forms: dict[tuple[int, ...], PieceForm] = {}
        for matrix in self.setup.symmetries:
            cells = (turned(matrix, cell) for cell in projectile.cells)
            phases = [_neighbourhoods(x + y * PITCH for x, y in cells)]
            while len(phases) < 2 * count - 1:
                phases.append(self.step(phases[-1]))
            for first in range(count):
                least = min(live := _live(phases[first]))
                if (key := tuple(sorted(cell - least for cell in live))) not in forms:
                    cycle = phases[first : first + count]
                    moved = [{cell - least: bits for cell, bits in each.items()} for each in cycle]
                    forms[key] = PieceForm(
                        is_target, moved, Period(count, *turned(matrix, (dx, dy)))
                    )
        return list(forms.values())

    def at(self, piece: PlacedPiece, time: int) -> tuple[Neighbourhoods, int]:
        """Return a free piece's neighbourhoods at a time, and the shift to add to their cells."""
        _, phases, period = self.forms[piece.form]
        if not period:
            return {} if time else phases[0], piece.place
        laps, phase = divmod(time, period.generations)
        return phases[phase], piece.place + laps * (period.dx + period.dy * PITCH)

    def cells(self, pieces: Iterable[PlacedPiece], time: int) -> list[Cell]:
        """Return the cells that some pieces would have at a time, if nothing hit them."""
        placed = (self.at(piece, time) for piece in pieces)
        return [_as_pair(cell + shift) for phase, shift in placed for cell in _live(phase)]

    def first_hit(self, approach: Approach) -> int:
        """Return when the whole first differs from its free pieces, and any reaction among them."""
        whole, reaction = self.history(approach), self.history(self.root)
        for time in range(1, self.setup.within + 2):
            free = self.cells(approach[len(self.root) :], time)
            apart = {*map(_as_pair, _live(reaction.at(time))), *free}
            if set(map(_as_pair, _live(whole.at(time)))) != apart:
                return time
        return self.setup.within + 2

    def jobs(self) -> Iterator[ApproachJob]:
        if self.root:
            yield from self._jobs(self.root, 0)
            return
        for size in range(2, self.size):
            for opening in self.children((), 0, size):
                yield from self._jobs(opening, 1)
        yield ApproachJob((), 0)

    def _jobs(self, approach: Approach, first: int) -> Iterator[ApproachJob]:
        for time in range(first, self.setup.within + 1):
            yield ApproachJob(approach, time)
            for size in range(len(approach) + 1, self.size):
                for child in self.children(approach, time, size):
                    yield from self._jobs(child, time + 1)

    def children(self, parent: Approach, time: int, size: int) -> Iterator[Approach]:
        """Yield each way to bring an approach to this size, with pieces hit just after `time`."""
        seen: set[object] = set()
        has_target = self.setup.target and size == self.size
        images = self._images(parent) if parent and size == len(parent) + 1 else []
        are_distinct = len(set(images)) == len(images) > 0  # since the parent has no symmetry

        def grow(approach: Approach) -> Iterator[Approach]:
            is_last = len(approach) + 1 == size
            for piece in self._near(approach, time, is_last):
                if has_target and not approach and not self.forms[piece.form].is_target:
                    continue  # Every piece is near another, so any may come first.
                child = (*approach, piece)
                if is_last and not self._are_hit(approach, piece, len(parent), time):
                    continue
                if (key := child if are_distinct else self._key(child)) not in seen:
                    seen.add(key)
                    yield from [child] if is_last else grow(child)

        return grow(parent)

    def _near(self, approach: Approach, time: int, must_be_hit: bool) -> Iterator[PlacedPiece]:
        """Yield the pieces that are within reach of an approach at a time, and not yet hit."""
        targets = sum(self.forms[piece.form].is_target for piece in approach)
        history, has_room = self.history(approach), len(approach) - targets < self.setup.ships
        times = range(time, -self._longest_past(history, time) - 1, -1)
        fields = [history.field(then) for then in times]
        for number, form in enumerate(self.forms):
            if (targets if form.is_target else not has_room) or not form.period:
                continue
            count, dx, dy = form.period
            phases = [self.fields[number][then % count] for then in times]
            shifts = [then // count * (dx + dy * PITCH) for then in times]
            if approach:
                places = free_places(self.alive, fields, phases, shifts, must_be_hit)
            else:
                places = [] if must_be_hit else [0]
            yield from (PlacedPiece(number, place) for place in places)

    def _longest_past(self, history: "_History", time: int) -> int:
        """Return how long ago pieces of different velocities can have been within reach."""
        spread = max(_span(history.at(0)), _span(history.at(time))) + 2 * self.side
        return (
            ceil((2 * spread + 2 * time * self.fastest) / self.least_closing_speed)
            + self.common_period
        )

    def _are_hit(self, approach: Approach, last: PlacedPiece, first: int, time: int) -> bool:
        """Return whether the pieces from index `first` on are all hit, once `last` is added."""
        if first == len(approach):
            return True
        whole = dict(self.history(approach).at(time))
        phase, shift = self.at(last, time)
        for cell, bits in phase.items():
            whole[cell + shift] = whole.get(cell + shift, 0) | bits
        alive = self.alive
        for piece in approach[first:]:
            phase, shift = self.at(piece, time)
            around = ((whole[cell + shift], bits) for cell, bits in phase.items())
            if all(alive[every] == alive[every ^ own] + alive[own] for every, own in around):
                return False
        return True

    def _key(self, approach: Approach) -> object:
        """Return a key that is equal for approaches that differ only by a symmetry."""
        return min(self._images(approach))

    def _images(self, approach: Approach) -> list[tuple[int, ...]]:
        cells = [
            (x, y, self.forms[piece.form].is_target)
            for piece in approach
            for x, y in self.cells([piece], 0)
        ]
        keys = []
        for a, b, c, d in self.setup.symmetries:
            image = sorted([(a * x + b * y + (c * x + d * y) * PITCH) * 2 + t for x, y, t in cells])
            keys.append(tuple([cell - (image[0] & -2) for cell in image]))
        return keys


def can_share_a_birth(transitions: int) -> bool:
    """Return whether two pieces can each bring one cell to life, and also do so together."""
    alive = [bits for bits in range(512) if transitions >> bits & 1]
    return any(not a & b and transitions >> (a | b) & 1 for a, b in combinations(alive, 2))


def _span(neighbourhoods: Neighbourhoods) -> int:
    pairs = [_as_pair(cell) for cell in neighbourhoods] or [(0, 0)]
    return int(max(max(axis) - min(axis) + 1 for axis in zip(*pairs, strict=True)))


class _History:
    """The cells of an approach at any time. Up to time 0 its pieces are in free flight."""

    def __init__(self, planner: Planner, approach: Approach) -> None:
        self.planner, self.approach = planner, approach
        self.known: dict[int, Neighbourhoods] = {}
        self.fields: dict[int, Field] = {}

    def at(self, time: int) -> Neighbourhoods:
        if time not in self.known and time > 0:
            for then in range(max([0, *self.known]), time):
                self.known[then + 1] = self.planner.step(self.at(then))
        elif time not in self.known:
            cells = self.planner.cells(self.approach, time)
            self.known[time] = _neighbourhoods(x + y * PITCH for x, y in cells)
        return self.known[time]

    def field(self, time: int) -> Field:
        if time not in self.fields:
            self.fields[time] = Field(self.at(time))
        return self.fields[time]
