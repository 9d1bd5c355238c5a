"""Rules and their spellings. Private, but for `Rule`.

Each family has a module whose `parse` gives a `Model`, or None for a text that is not its own.
A table has only a name, and its file is looked for on a `Shelf`.
"""

from hashlife.rules.rule import (
    LIFE,
    Rule,
    background_of,
    base_of,
    beat_of,
    find_rule,
    grid_of,
    has_marks,
    is_from_a_file,
    is_plain,
    is_ranged,
    is_rule,
    is_triangular,
    key_of,
    model_of,
    orientations_of,
    renamed,
    states_of,
    transitions_of,
    with_definition,
    with_marks,
    without_grid,
)

__all__ = [
    "LIFE",
    "Rule",
    "background_of",
    "base_of",
    "beat_of",
    "find_rule",
    "grid_of",
    "has_marks",
    "is_from_a_file",
    "is_plain",
    "is_ranged",
    "is_rule",
    "is_triangular",
    "key_of",
    "model_of",
    "orientations_of",
    "renamed",
    "states_of",
    "transitions_of",
    "with_definition",
    "with_marks",
    "without_grid",
]
