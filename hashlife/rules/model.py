"""A rule without its grid. Each family of rules has a class, which answers questions about it."""

import re
from typing import TYPE_CHECKING, NamedTuple

from hashlife.lazy import Record
from hashlife.rules import grid
from hashlife.rules.colours import Recolouring
from hashlife.rules.neighbourhood import Neighbourhood
from hashlife.rules.transitions import HEXAGONAL, MOORE, Matrix, keeps

if TYPE_CHECKING:
    from hashlife.rules.tables.rule_file import Table

Counts = tuple[tuple[int, int], ...]  # Intervals of neighbour counts, each with both its ends.


class ExtraStates(NamedTuple):
    """What a rule with more than two states adds to the two-state rule at its `base`."""

    family: str  # generations, history, super, investigator or table
    number: int  # counting state 0
    base: str


class Model(Record):
    """A two-state rule on the nearest cells. The other families override what differs."""

    text: str  # The canonical spelling, or a table's name.
    transitions: int  # See transitions.py.
    neighbours: int = MOORE
    states: ExtraStates | None = None
    table: "Table | None" = None
    recolouring: Recolouring | None = None

    ranged = False  # Whether it is Larger than Life or HROT.
    fills_space = False  # Whether it is a table in which empty space gives birth.

    @property
    def key(self) -> str:
        """The text by which rules are compared. Stored digests depend on it."""
        return self.text

    @property
    def is_plain(self) -> bool:
        """Whether the `transitions` are the whole of the rule."""
        return not self.states

    @property
    def range(self) -> int:
        return 1

    @property
    def is_triangular(self) -> bool:
        return False

    @property
    def has_hexagons(self) -> bool:
        """Whether its neighbourhood is meant for hexagonal cells."""
        return self.neighbours == HEXAGONAL

    def keeps(self, matrix: Matrix) -> bool:
        """Return whether the rule looks the same when turned or reflected."""
        return keeps(self.transitions, 0, matrix)

    def parse_grid(self, text: str) -> grid.Grid | None:
        return grid.parse(text)


class MultistateModel(Model, kw_only=True):
    """Generations, History, Super or Investigator. The `transitions` are the base's, with no B0."""

    states: ExtraStates

    @property
    def felt(self) -> int:
        """The neighbours whose extra states affect a cell, even if the base ignores them."""
        return 0 if self.states.family == "generations" else self.neighbours

    def keeps(self, matrix: Matrix) -> bool:
        return keeps(self.transitions, self.felt, matrix)


class TableModel(Model, kw_only=True):
    """A rule from a `.rule` file. Its `transitions` are 0, unless it is plain."""

    table: "Table"
    fills_space: bool = False
    spelling: str | None = None  # Of a plain table: the two-state rule that it equals.

    @property
    def key(self) -> str:
        return self.spelling or f"table {self.table.lookup.digest}"

    @property
    def is_plain(self) -> bool:
        return bool(self.spelling)

    @property
    def has_hexagons(self) -> bool:
        return bool(re.search(r"(?im)^\s*neighbou?rhood\s*:\s*hexagonal", self.table.text))

    def keeps(self, matrix: Matrix) -> bool:
        return super().keeps(matrix) if self.is_plain else self.table.lookup.keeps(matrix)


class RangedModel(Model, kw_only=True):
    """Larger than Life or HROT.

    A cell's count is the sum, over its neighbourhood, of each place's weight times the weight of
    the state there. The `transitions` say only what becomes of an empty plane and of a full one.
    """

    neighbourhood: Neighbourhood
    state_weights: bytes
    birth: Counts
    survival: Counts
    hrot_text: str  # The spelling that all equal rules share.

    ranged = True

    @property
    def key(self) -> str:
        return self.hrot_text

    @property
    def is_plain(self) -> bool:
        return False

    @property
    def range(self) -> int:
        return self.neighbourhood.range

    @property
    def is_triangular(self) -> bool:
        return self.neighbourhood.is_triangular

    @property
    def has_hexagons(self) -> bool:
        return self.neighbourhood.code in ("A", "3") or self.neighbourhood.code.endswith("H")

    def keeps(self, matrix: Matrix) -> bool:
        return self.neighbourhood.keeps(matrix)

    def parse_grid(self, text: str) -> grid.Grid | None:
        return grid.parse_ranged(text, self.range)
