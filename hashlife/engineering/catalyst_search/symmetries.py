"""The symmetries that a whole search may have, by their names on Catagolue.

A name ends with the number of cells around the centre: 1 is a cell, 2 an edge and 4 a corner. The
centre is the cell (0, 0), or its left edge, or its top-left corner.
"""

from collections.abc import Iterator
from typing import NamedTuple

from hashlife.errors import InputError
from hashlife.geometry import Cell
from hashlife.pattern import Pattern
from hashlife.rules import orientations_of
from hashlife.rules.transitions import SYMMETRIES, turned

_HALF_TURN, _QUARTER_TURNS = ["rot180"], ["rot180", "rcw", "rccw"]
_AXES, _DIAGONALS = ["flip_x", "flip_y"], ["swap_xy", "swap_xy_flip"]
_CELL, _EDGE, _CORNER = (0, 0), (-1, 0), (-1, -1)  # each is twice the centre

# The orientations besides the identity, and twice the centre.
GROUPS = {
    "C1": ([], _CELL),
    "C2_1": (_HALF_TURN, _CELL),
    "C2_2": (_HALF_TURN, _EDGE),
    "C2_4": (_HALF_TURN, _CORNER),
    "C4_1": (_QUARTER_TURNS, _CELL),
    "C4_4": (_QUARTER_TURNS, _CORNER),
    "D2_+1": (["flip_x"], _CELL),
    "D2_+2": (["flip_x"], _EDGE),
    "D2_x": (["swap_xy"], _CELL),
    "D4_+1": (_HALF_TURN + _AXES, _CELL),
    "D4_+2": (_HALF_TURN + _AXES, _EDGE),
    "D4_+4": (_HALF_TURN + _AXES, _CORNER),
    "D4_x1": (_HALF_TURN + _DIAGONALS, _CELL),
    "D4_x4": (_HALF_TURN + _DIAGONALS, _CORNER),
    "D8_1": (_QUARTER_TURNS + _AXES + _DIAGONALS, _CELL),
    "D8_4": (_QUARTER_TURNS + _AXES + _DIAGONALS, _CORNER),
}
QUARTER_TURNED = {"flip_x": "flip_y", "swap_xy": "swap_xy_flip"}  # for a lone mirror


class Symmetry(NamedTuple):
    """Some turns and reflections about one point, whose coordinates are half of `centre`'s."""

    orientations: tuple[str, ...]  # The identity is first.
    centre: Cell

    def shift_after(self, orientation: str) -> Cell:
        """Return the shift that makes a turn about (0, 0) into one about the centre."""
        (x, y), (a, b) = self.centre, turned(SYMMETRIES[orientation], self.centre)
        return (x - a) // 2, (y - b) // 2

    def images(self, pattern: Pattern) -> list[Pattern]:
        return [
            pattern.transform(each).shift(*self.shift_after(each)) for each in self.orientations
        ]

    def shift(self, dx: int, dy: int) -> "Symmetry":
        return self._replace(centre=(self.centre[0] + 2 * dx, self.centre[1] + 2 * dy))


def names_for(name: str | None) -> list[str]:
    """List the symmetries whose names start with a text, such as C2. None stands for C1."""
    if not isinstance(name := name or "C1", str):
        raise TypeError("a symmetry is a name, such as C2_1")
    names = [each for each in GROUPS if len(name) > 1 and each.lower().startswith(name.lower())]
    if not names:
        raise InputError(f"no symmetry is called {name!r}; there are {', '.join(GROUPS)}")
    return names


def symmetry_for(reaction: Pattern, name: str | None) -> Symmetry:
    """Return the named symmetry: the reaction's own if it has one, and otherwise about (0, 0).

    The start of a name, such as C2, stands for any that the reaction has, or else for the first.
    """
    names = names_for(name)
    orientations, centre = GROUPS[names[0]]
    owns = (own for each in names for own in _about_the_middle(reaction, *GROUPS[each]))
    usual = Symmetry(("identity", *orientations), centre)
    chosen = next((own for own in owns if set(own.images(reaction)) == {reaction}), usual)
    kept = orientations_of(reaction.rule).values()
    if not all(SYMMETRIES[each] in kept for each in chosen.orientations):
        raise InputError(f"the rule {reaction.rule} does not have the symmetry {name}")
    return chosen


def _about_the_middle(reaction: Pattern, orientations: list[str], kind: Cell) -> Iterator[Symmetry]:
    """Yield the ways to put a group about the middle of a reaction, if that is the right kind."""
    x, y, width, height = reaction.bounding_box or (0, 0, 1, 1)
    centre = 2 * x + width - 1, 2 * y + height - 1
    odd_x, odd_y = centre[0] % 2, centre[1] % 2
    if orientations == ["flip_x"]:
        fits = [odd_x == kind[0] % 2, odd_y == kind[0] % 2]
    elif orientations == ["swap_xy"]:
        fits = [odd_x == odd_y] * 2
    else:
        fits = [odd_x + odd_y == -sum(kind), False]
    other_way = [QUARTER_TURNED.get(each, each) for each in orientations]
    for turns, does_fit in zip((orientations, other_way), fits, strict=True):
        if does_fit:
            yield Symmetry(("identity", *turns), centre)
