"""Rules and their spellings. Private, but for `Rule`.

Each family has a module whose `parse` gives a `Model`, or None for a text that is not its own.
"""

from hashlife.rules.rule import (
    LIFE,
    Rule,
    background_of,
    grid_of,
    is_rule,
    orientations_of,
    transitions_of,
    without_grid,
)

__all__ = [
    "LIFE",
    "Rule",
    "background_of",
    "grid_of",
    "is_rule",
    "orientations_of",
    "transitions_of",
    "without_grid",
]
