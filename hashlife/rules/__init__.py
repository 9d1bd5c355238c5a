"""Rules and their spellings. All of it is private, except `Rule`.

A `Rule` is a `Model` and perhaps a `Grid`. Each way of spelling a rule has a module, whose `parse`
returns a model, or None for a text that is not its own; spelling.py tries them in turn. A table has
only a name, and its file is looked for on a `RulePath`.
"""

from hashlife.rules.rule import (
    LIFE as LIFE,
    Rule as Rule,
    background_colour_of as background_colour_of,
    background_of as background_of,
    base_of as base_of,
    beat_of as beat_of,
    check_runs as check_runs,
    colours_of as colours_of,
    find_rule as find_rule,
    grid_of as grid_of,
    has_marks as has_marks,
    is_from_a_file as is_from_a_file,
    is_hexagonal as is_hexagonal,
    is_plain as is_plain,
    is_ranged as is_ranged,
    is_rule as is_rule,
    is_triangular as is_triangular,
    key_of as key_of,
    model_of as model_of,
    orientations_of as orientations_of,
    position_matters as position_matters,
    renamed as renamed,
    states_of as states_of,
    tiling_of as tiling_of,
    transitions_of as transitions_of,
    turns_of as turns_of,
    with_definition as with_definition,
    with_marks as with_marks,
    without_grid as without_grid,
)
