"""Choosing what advances a tree."""

from functools import lru_cache

from hashlife.engine.grids import Joined, Walled
from hashlife.engine.universe import Universe
from hashlife.rules import Rule, grid_of, transitions_of


@lru_cache(maxsize=1024)
def universe(rule: Rule) -> Universe:
    """What advances trees under a rule. Its results are remembered as long as it is reused."""
    if not (grid := grid_of(rule)):
        return Universe(transitions_of(rule))
    return (Walled if grid.kind == "P" else Joined)(transitions_of(rule), grid)
