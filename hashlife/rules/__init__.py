"""Rules and their spellings. Private, but for `Rule`.

Each family has a module whose `parse` gives a `Model`, or None for a text that is not its own.
A table has only a name, and its file is looked for on a `Shelf`.
"""

from hashlife.rules.rule import (
    LIFE,
    renamed,
    key_of,
    is_triangular,
    is_plain,
    is_from_a_file,
    find_rule,
    Rule,
    background_of,
    base_of,
    beat_of,
    grid_of,
    has_marks,
    is_rule,
    model_of,
    orientations_of,
    states_of,
    transitions_of,
    with_marks,
    without_grid,
)

__all__ = [
    "LIFE",
    "renamed",
    "key_of",
    "is_triangular",
    "is_plain",
    "is_from_a_file",
    "find_rule",
    "Rule",
    "background_of",
    "base_of",
    "beat_of",
    "grid_of",
    "has_marks",
    "is_rule",
    "model_of",
    "orientations_of",
    "states_of",
    "transitions_of",
    "with_marks",
    "without_grid",
]
