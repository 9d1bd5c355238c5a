"""What every family says about a rule."""

from typing import TYPE_CHECKING, NamedTuple

from hashlife.rules.colours import Recolouring
from hashlife.rules.shapes import Shape
from hashlife.rules.transitions import HEXAGON_SYMMETRIES, MOORE, SYMMETRIES, Matrix, keeps

if TYPE_CHECKING:
    from hashlife.rules.tables.rule_file import Table

Counts = tuple[tuple[int, int], ...]  # Spans of them, each with its least and its most.


class States(NamedTuple):
    """What a rule with more than two states adds to the two-state rule at its `base`."""

    family: str  # generations, history, super, investigator or table
    number: int  # counting state 0
    base: str

    @property
    def are_marks(self) -> bool:
        """Whether the odd states are live cells, which only a wall can disturb."""
        return self.family in ("history", "super")


class Ranged(NamedTuple):
    """A cell sums, over a shape that may hold itself, each place's weight times its state's."""

    shape: Shape
    weights: bytes
    birth: Counts
    survival: Counts


class Model(NamedTuple):
    """The `transitions` are as in transitions.py. With more states they are the base's, and have
    no B0. Of a ranged rule they tell only what becomes of an empty plane and of a full one.
    """

    text: str  # The canonical spelling, or a table's name. It has no grid.
    transitions: int
    neighbours: int = MOORE
    states: States | None = None
    table: "Table | None" = None
    ranged: Ranged | None = None
    alias: str | None = None  # The spelling that it shares with the rules that it equals.
    fills_space: bool = False  # Whether it is a table in which empty space gives birth.
    recolouring: Recolouring | None = None

    @property
    def key(self) -> str:
        """What it is compared by."""
        return self.alias or (f"table {self.table.lookup.digest}" if self.table else self.text)

    @property
    def felt(self) -> int:
        """The neighbours whose marks a cell feels, whatever its transitions."""
        return self.neighbours if self.states and self.states.family != "generations" else 0

    def keeps(self, matrix: Matrix) -> bool:
        """Return whether the rule looks the same when turned or reflected."""
        if self.ranged:
            return self.ranged.shape.keeps(matrix)
        if self.table and (self.states or self.fills_space):
            return self.table.lookup.keeps(matrix)
        return keeps(self.transitions, self.felt, matrix)

    def orientations(self) -> dict[str, Matrix]:
        """Return the symmetries of the square that it has, or of the hexagon if those are more."""
        square, hexagon = (
            {name: matrix for name, matrix in group.items() if self.keeps(matrix)}
            for group in (SYMMETRIES, HEXAGON_SYMMETRIES)
        )
        return hexagon if len(hexagon) > len(square) else square
