"""What every family says about a rule."""

from typing import NamedTuple

from hashlife.rules.transitions import MOORE


class States(NamedTuple):
    """What a rule with more than two states adds to the two-state rule at its `base`."""

    family: str  # generations, history, super or investigator
    number: int  # counting state 0
    base: str

    @property
    def are_marks(self) -> bool:
        """Whether the odd states are live cells, which only a wall can disturb."""
        return self.family in ("history", "super")


class Model(NamedTuple):
    text: str  # The canonical spelling, without a grid.
    transitions: int  # See transitions.py. With more states they are the base's, and have no B0.
    neighbours: int = MOORE
    states: States | None = None

    @property
    def felt(self) -> int:
        """The neighbours whose marks a cell feels, whatever its transitions."""
        return self.neighbours if self.states and self.states.family != "generations" else 0
