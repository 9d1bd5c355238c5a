"""What every family says about a rule."""

from typing import NamedTuple


class Model(NamedTuple):
    text: str  # The canonical spelling, without a grid.
    transitions: int  # See transitions.py.
