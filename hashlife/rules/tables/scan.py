"""A table that is run as it stands, since its decision diagram would be vast.

Each cell of a neighbourhood rules out some cases, and the first that is left decides. With a bit
for each case, that is nine lookups for every 64 cases.
"""

import hashlib
from collections import defaultdict
from functools import cached_property

from hashlife.rules.tables.diagram import PLACES
from hashlife.rules.tables.lines import Case, Symmetry, members
from hashlife.rules.transitions import Matrix, turned


class Scan:
    """A list of cases with the methods of a `Diagram`. It knows only its declared symmetries."""

    def __init__(self, cases: list[Case], states: int, symmetry: Symmetry) -> None:
        self.cases, self.states, self.symmetry = cases, states, symmetry
        self.places = {0, *symmetry.places}
        self.allowed = [[(1 << len(cases)) - 1] * states for _ in PLACES]
        columns = zip(*((case.centre, *case.sets) for case in cases), strict=True)
        for place, column in zip([0, *symmetry.places], columns, strict=True):
            having: dict[int, int] = defaultdict(int)
            for number, each in enumerate(column):
                having[each] |= 1 << number
            self.allowed[place] = allowed = [0] * states
            for each, numbers in having.items():
                for state in members(each):
                    allowed[state] |= numbers

    def next_state(self, cells: list[int]) -> int:
        left = -1
        for allowed, state in zip(self.allowed, cells, strict=True):
            left &= allowed[state]
        return self.cases[(left & -left).bit_length() - 1].output if left else cells[0]

    @cached_property
    def digest(self) -> str:
        """A hash of the cases. Stored digests depend on it, so it must never change."""
        lines = [[self.states, *self.symmetry.places], *([c, *s, out] for c, s, out in self.cases)]
        text = "\n".join(" ".join(map(hex, line)) for line in lines)
        return hashlib.sha256(text.encode()).hexdigest()

    def keeps(self, matrix: Matrix) -> bool:
        places, images = self.symmetry.places, self.symmetry.images
        entries = dict(zip(map(PLACES.__getitem__, places), images[0], strict=True))
        return [entries.get(turned(matrix, place)) for place in entries] in images

    def with_blank(self) -> "Scan":
        blank = self.states
        cases = [
            Case(
                centre & ~1 | (centre & 1) << blank,
                tuple([each | (each & 1) << blank for each in sets]),
                output or blank,
            )
            for centre, sets, output in self.cases
        ]
        return Scan(cases, blank + 1, self.symmetry)

    def is_still_with(self, states: list[int]) -> bool:
        return states == [0]

    def flat(self) -> tuple[bytes, bytes]:
        """Return each case's output, and the set of cases that each place and state allows."""
        size = (len(self.cases) + 63) // 64 * 8
        words = b"".join(bits.to_bytes(size, "little") for row in self.allowed for bits in row)
        return bytes(case.output for case in self.cases), words
