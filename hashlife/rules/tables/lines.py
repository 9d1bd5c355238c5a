"""What the lines of a table are made of: neighbourhoods, symmetries and cases."""

from functools import lru_cache
from typing import NamedTuple

from hashlife.rules.tables.diagram import PLACES, Place

StateSet = int  # with a bit for each state

# The neighbours in the order of a table's line, which is a ring.
RINGS: dict[str, list[Place]] = {
    "vonNeumann": [(0, -1), (1, 0), (0, 1), (-1, 0)],
    "Moore": [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)],
    "hexagonal": [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)],
    "oneDimensional": [(-1, 0), (1, 0)],
}
_SQUARE = "rotate4", "rotate4reflect", "reflect_horizontal"
SYMMETRIES = {
    "vonNeumann": ("none", *_SQUARE, "permute"),
    "Moore": ("none", *_SQUARE, "rotate8", "rotate8reflect", "permute"),
    "hexagonal": ("none", "rotate2", "rotate3", "rotate6", "rotate6reflect", "permute"),
    "oneDimensional": ("none", "reflect", "permute"),
}
MOST_CASES = 1_000_000


class Case(NamedTuple):
    """A transition: a `centre` in one set of states, with each neighbour in its own set."""

    centre: StateSet
    sets: tuple[StateSet, ...]
    output: int


class Symmetry(NamedTuple):
    """A table's neighbourhood and its symmetries.

    `places` are the neighbours, as rising indices into `PLACES`. Each of the `images` is one turn
    or reflection of a line, and says which of the line's entries goes to each place.
    """

    places: list[int]
    images: list[list[int]]
    permutes: bool

    @staticmethod
    def of(neighbourhood: str, symmetries: str) -> "Symmetry":
        ring = [PLACES.index(place) for place in RINGS[neighbourhood]]
        size, turns = len(ring), int(symmetries[6]) if symmetries.startswith("rotate") else 1
        images = [[(at + n * size // turns) % size for at in range(size)] for n in range(turns)]
        if symmetries == "reflect":
            images.append([1, 0])
        elif "reflect" in symmetries:
            images += [[each[-at] for at in range(size)] for each in images]
        in_order = [[each[ring.index(place)] for place in sorted(ring)] for each in images]
        return Symmetry(sorted(ring), in_order, symmetries == "permute")

    def cases(self, centre: StateSet, ring: list[StateSet], output: int) -> list[Case]:
        """Return a line's distinct images. Under `permute`, one case stands for every order."""
        if self.permutes:
            return [Case(centre, tuple(sorted(ring)), output)]
        images = dict.fromkeys([tuple(map(ring.__getitem__, image)) for image in self.images])
        return [Case(centre, sets, output) for sets in images]


@lru_cache(maxsize=4096)
def members(states: StateSet) -> list[int]:
    return [state for state in range(states.bit_length()) if states >> state & 1]
