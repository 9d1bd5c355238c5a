"""Listing the ways in which ships, and perhaps a target, can meet.

Each *piece* is in free flight until it is *hit*: until the whole would differ from the piece beside
the rest, or the two would share a cell. Time 0 is the generation before the first hit. An
*approach* is built in order of time, by adding a group of pieces that share a neighbouring cell
with what is there, and are all hit in the next generation. Taking its last group away gives back
its parent, so only the children of one parent can be the same, and only they are compared.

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

from hashlife.geometry import Cell
from hashlife.rules.transitions import Matrix, turned
from hashlife.steppers.periods import Period

PITCH = 1 << 24

Cells = tuple[Cell, ...]
Neighbourhoods = dict[int, int]

_AROUND = [(bit % 3 - 1 + (bit // 3 - 1) * PITCH, 1 << bit) for bit in range(9)]


class Projectile(NamedTuple):
    """A ship or a target. One with no period is a reaction, which starts at time 0."""

    cells: Cells
    period: Period | None


class Setup(NamedTuple):
    transitions: int
    symmetries: tuple[Matrix, ...]
    ship: Projectile
    ships: int
    target: Projectile | None
    within: int  # the generations from the first hit to the last


class Piece(NamedTuple):
    form: int
    place: int


Approach = tuple[Piece, ...]


class Job(NamedTuple):
    """Add all the pieces that an approach lacks, at one time."""

    approach: Approach
    time: int


class Form(NamedTuple):
    """A projectile in one orientation and phase, with its first cell at 0."""

    is_target: bool
    phases: list[Neighbourhoods]
    period: Period | None

    def at(self, time: int) -> tuple[Neighbourhoods, int]:
        """Its neighbourhoods, and how far they are to be moved."""
        if not self.period:
            return {} if time else self.phases[0], 0
        laps, phase = divmod(time, self.period.generations)
        return self.phases[phase], laps * (self.period.dx + self.period.dy * PITCH)


def _neighbourhoods(cells: Iterable[int]) -> Neighbourhoods:
    found: Neighbourhoods = defaultdict(int)
    for cell in cells:
        for offset, bit in _AROUND:
            found[cell + offset] |= bit
    return dict(found)


def _live(neighbourhoods: Neighbourhoods) -> list[int]:
    return [cell for cell, bits in neighbourhoods.items() if bits & 16]


def _as_pair(cell: int) -> Cell:
    y, x = divmod(cell + PITCH // 2, PITCH)
    return x - PITCH // 2, y


@lru_cache(maxsize=2)
def planner(setup: Setup) -> "Planner":
    return Planner(setup)


class Planner:
    def __init__(self, setup: Setup) -> None:
        self.setup, self.size = setup, setup.ships + bool(setup.target)
        self.fates = [setup.transitions >> bits & 1 for bits in range(512)]
        self.forms = self._forms(setup.ship, False)
        self.root: Approach = ()
        if setup.target and setup.target.period:
            self.forms += self._forms(setup.target, True)
        elif setup.target:
            cells = _neighbourhoods(x + y * PITCH for x, y in setup.target.cells)
            self.root = (Piece(len(self.forms), 0),)
            self.forms.append(Form(True, [cells], None))
        periods = {form.period or Period(1, 0, 0) for form in self.forms}
        speeds = {(Fraction(dx, time), Fraction(dy, time)) for time, dx, dy in periods}
        closing = (max(abs(a - c), abs(b - d)) for (a, b), (c, d) in combinations(speeds, 2))
        self.least_closing = min(closing, default=Fraction(1))
        self.fastest = max(max(abs(a), abs(b)) for a, b in speeds)
        self.beat = lcm(*(period.generations for period in periods))
        self.side = max(_span(phase) for form in self.forms for phase in form.phases)
        self.history = lru_cache(maxsize=16)(lambda approach: _History(self, approach))

    def step(self, now: Neighbourhoods) -> Neighbourhoods:
        return _neighbourhoods(cell for cell, bits in now.items() if self.fates[bits])

    def _forms(self, projectile: Projectile, is_target: bool) -> list[Form]:
        assert projectile.period
        count, dx, dy = projectile.period
        forms: dict[tuple[int, ...], Form] = {}
        for matrix in self.setup.symmetries:
            cells = (turned(matrix, cell) for cell in projectile.cells)
            phases = [_neighbourhoods(x + y * PITCH for x, y in cells)]
            while len(phases) < 2 * count - 1:
                phases.append(self.step(phases[-1]))
            for first in range(count):
                least = min(live := _live(phases[first]))
                if (key := tuple(sorted(cell - least for cell in live))) not in forms:
                    moved = [
                        {c - least: b for c, b in each.items()}
                        for each in phases[first : first + count]
                    ]
                    forms[key] = Form(is_target, moved, Period(count, *turned(matrix, (dx, dy))))
        return list(forms.values())

    def cells(self, piece: Piece, time: int) -> list[Cell]:
        """In free flight."""
        phase, moved = self.forms[piece.form].at(time)
        return [_as_pair(cell + moved + piece.place) for cell in _live(phase)]

    def first_hit(self, approach: Approach) -> int:
        """Return when the whole first differs from its free pieces, and any reaction among them."""
        whole, alone = self.history(approach), self.history(self.root)
        for time in range(1, self.setup.within + 2):
            free = [
                cell for piece in approach[len(self.root) :] for cell in self.cells(piece, time)
            ]
            if {*map(_as_pair, _live(whole.at(time)))} != {
                *map(_as_pair, _live(alone.at(time))),
                *free,
            }:
                return time
        return self.setup.within + 2

    def jobs(self) -> Iterator[Job]:
        if self.root:
            yield from self._jobs(self.root, 0)
            return
        for size in range(2, self.size):
            for opening in self.children((), 0, size):
                yield from self._jobs(opening, 1)
        yield Job((), 0)

    def _jobs(self, approach: Approach, first: int) -> Iterator[Job]:
        for time in range(first, self.setup.within + 1):
            yield Job(approach, time)
            for size in range(len(approach) + 1, self.size):
                for child in self.children(approach, time, size):
                    yield from self._jobs(child, time + 1)

    def children(self, parent: Approach, time: int, size: int) -> Iterator[Approach]:
        """Each way to bring an approach to this size, with pieces hit just after `time`."""
        seen: set[object] = set()
        has_target = self.setup.target and size == self.size

        def grow(approach: Approach) -> Iterator[Approach]:
            is_last = len(approach) + 1 == size
            for piece in self._near(approach, time, is_last):
                if has_target and not approach and not self.forms[piece.form].is_target:
                    continue  # Every piece is near another, so any may come first.
                child = (*approach, piece)
                if is_last and not self._are_hit(approach, piece, len(parent), time):
                    continue
                if (key := self._key(child)) not in seen:
                    seen.add(key)
                    yield from [child] if is_last else grow(child)

        return grow(parent)

    def _near(self, approach: Approach, time: int, must_be_hit: bool) -> Iterator[Piece]:
        """The pieces that come within reach of an approach at this time, and are still free."""
        targets = sum(self.forms[piece.form].is_target for piece in approach)
        history, has_room = self.history(approach), len(approach) - targets < self.setup.ships
        reach = {cell + offset for cell in history.at(time) for offset, _ in _AROUND}
        past = range(time - 1, -self._longest_past(history, time) - 1, -1)
        for number, form in enumerate(self.forms):
            if targets if form.is_target else not has_room:
                continue
            phase, moved = form.at(time)
            places = {cell - own - moved for own in _live(phase) for cell in reach}
            for piece in (Piece(number, place) for place in sorted(places if approach else [0])):
                if must_be_hit and not history.disturbs(piece, time):
                    continue
                if not history.overlaps(piece, time) and not history.has_met(piece, past):
                    yield piece

    def _longest_past(self, history: "_History", time: int) -> int:
        """Before then, pieces of different velocities were out of each other's reach."""
        spread = max(_span(history.at(0)), _span(history.at(time))) + 2 * self.side
        return ceil((2 * spread + 2 * time * self.fastest) / self.least_closing) + self.beat

    def _are_hit(self, approach: Approach, last: Piece, first: int, time: int) -> bool:
        """Whether those from the `first` on are, once the last is added."""
        if first == len(approach):
            return True
        whole, (phase, moved) = (
            dict(self.history(approach).at(time)),
            self.forms[last.form].at(time),
        )
        for cell, bits in phase.items():
            whole[cell + moved + last.place] = whole.get(cell + moved + last.place, 0) | bits
        fates = self.fates
        for piece in approach[first:]:
            phase, moved = self.forms[piece.form].at(time)
            around = ((whole[cell + moved + piece.place], bits) for cell, bits in phase.items())
            if all(fates[every] == fates[every ^ own] + fates[own] for every, own in around):
                return False
        return True

    def _key(self, approach: Approach) -> object:
        """The same for approaches that differ only by a symmetry."""
        cells = [
            (x, y, self.forms[piece.form].is_target)
            for piece in approach
            for x, y in self.cells(piece, 0)
        ]
        keys = []
        for a, b, c, d in self.setup.symmetries:
            image = sorted(
                [(a * x + b * y + (c * x + d * y) * PITCH) * 2 + tag for x, y, tag in cells]
            )
            keys.append(tuple([cell - (image[0] & -2) for cell in image]))
        return min(keys)


def can_share_a_birth(transitions: int) -> bool:
    """Return whether two pieces can each bring one cell to life, and also do so together."""
    alive = [bits for bits in range(512) if transitions >> bits & 1]
    return any(not a & b and transitions >> (a | b) & 1 for a, b in combinations(alive, 2))


def _span(neighbourhoods: Neighbourhoods) -> int:
    pairs = [_as_pair(cell) for cell in neighbourhoods] or [(0, 0)]
    return int(max(max(axis) - min(axis) + 1 for axis in zip(*pairs, strict=True)))


class _History:
    """An approach at any time. Up to time 0 its pieces are in free flight."""

    def __init__(self, planner: Planner, approach: Approach) -> None:
        self.planner, self.approach = planner, approach
        self.known: dict[int, Neighbourhoods] = {}

    def at(self, time: int) -> Neighbourhoods:
        if time not in self.known and time > 0:
            for then in range(max([0, *self.known]), time):
                self.known[then + 1] = self.planner.step(self.at(then))
        elif time not in self.known:
            cells = (cell for piece in self.approach for cell in self.planner.cells(piece, time))
            self.known[time] = _neighbourhoods(x + y * PITCH for x, y in cells)
        return self.known[time]

    def overlaps(self, piece: Piece, time: int) -> bool:
        (phase, moved), others = self.planner.forms[piece.form].at(time), self.at(time)
        return any(others.get(cell + moved + piece.place, 0) & 16 for cell in _live(phase))

    def disturbs(self, piece: Piece, time: int) -> bool:
        """Whether the piece is hit in the next generation."""
        (phase, moved), others = self.planner.forms[piece.form].at(time), self.at(time)
        fates, moved = self.planner.fates, moved + piece.place
        for cell, own in phase.items():
            if (bits := others.get(cell + moved)) and (
                bits & own or fates[bits | own] != fates[bits] + fates[own]
            ):
                return True
        return False

    def has_met(self, piece: Piece, times: range) -> bool:
        return any(self.disturbs(piece, time) for time in times)
