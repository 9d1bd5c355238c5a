"""The rule of a problem, which may be known only to lie between two others."""

import re

from hashlife.errors import InputError, RuleError
from hashlife.pattern import Pattern, cells_of, with_only_walls
from hashlife.questions import check_patterns
from hashlife.rules import (
    Rule,
    base_of,
    grid_of,
    has_marks,
    hensel,
    is_plain,
    isotropic,
    model_of,
    orientations_of,
    transitions_of,
)
from hashlife.rules.transitions import CENTRE, MOORE, SYMMETRIES, Matrix
from hashlife.solver import lls
from hashlife.solver.grids import keeps_laps
from hashlife.solver.statement import FREE, Value
from hashlife.steppers.grids import check_inside

# A rule, a partial rule of LLS, or a least and a greatest rule.
Rules = Rule | str | tuple[Rule | str, Rule | str]


def checked(rule: Rule | str) -> Rule:
    """Return a rule that can be searched. History and Super stand for their base."""
    rule = Rule(rule)
    rule = base_of(rule) if has_marks(rule) else rule
    if not is_plain(rule):
        raise InputError(f"a backward search needs two states and range 1, and {rule} has more")
    if (grid := grid_of(rule)) and grid.kind not in "PT":
        raise InputError(f"a backward search runs on a plane or a torus, and {grid} is neither")
    return rule


def live_cells(pattern: Pattern) -> Pattern:
    """Return a pattern without its marks, if it can be searched from."""
    check_patterns(pattern)
    rule = checked(pattern.rule)
    if (live := with_only_walls(pattern)).rule != rule:
        raise InputError("a backward search cannot have walls: erase the cells in state 6")
    if grid := grid_of(rule):
        check_inside(cells_of(live), grid)
    return live


def range_of(rules: Rules, may_have_b0: bool = False) -> tuple[Rule, Rule]:
    """Return the least and the greatest of some rules. For one rule, both are that."""
    if isinstance(rules, str) and lls.is_partial(rules):
        rules = lls.rule_range(rules, may_have_b0)
    if not isinstance(rules, tuple | list):
        rules = rules, rules
    if len(rules) != 2:
        raise TypeError("give one rule, or the least and the greatest as a pair")
    least, greatest = map(checked, rules)
    if least != greatest:
        check_isotropic(least)
        check_isotropic(greatest)
        if grid_of(least) != grid_of(greatest):
            raise InputError(f"{least} and {greatest} must have the same grid")
        if transitions_of(least) & ~transitions_of(greatest):
            raise InputError(f"the greatest rule, {greatest}, lacks some of the least, {least}")
    return least, greatest


def is_isotropic(rule: Rule) -> bool:
    return all(map(model_of(rule).keeps, SYMMETRIES.values()))


def matrices_of(rule: Rule) -> list[Matrix]:
    """List the turns and reflections that leave a rule as it is, and its torus if it has one."""
    turns = SYMMETRIES if is_isotropic(rule) else orientations_of(rule)
    return [each for each in turns.values() if keeps_laps(each, grid_of(rule))]


def check_isotropic(rule: Rule) -> None:
    if not is_isotropic(rule):
        raise InputError(f"a rule with unknown transitions must be isotropic, and {rule} is not")


def transitions_between(least: Rule, greatest: Rule) -> list[Value]:
    """Return the value of each neighbourhood's next state. Where the rules differ, it is free."""
    low, high = transitions_of(least), transitions_of(greatest)
    values: list[Value] = [low >> cells & 1 for cells in range(512)]
    if low != high:
        set_classes(values, {cells for cells in range(512) if (low ^ high) >> cells & 1}, FREE)
    return values


def neighbourhoods_of(text: str) -> set[int]:
    """Return the neighbourhoods of a text such as `B2a` or `S34`."""
    if not re.fullmatch(r"(?i)[bs](?:[0-8]-?[a-z]*)+", text):
        raise RuleError(f"transitions are written like B2a or S34, and {text[:40]!r} is not")
    centre = CENTRE if text[0] in "Ss" else 0
    return {cells | centre for cells in hensel.parse(text[1:].lower(), MOORE)}


def set_classes(values: list[Value], neighbourhoods: set[int], value: Value) -> None:
    """Give neighbourhoods a value. If it is free, each isotropic class gets a variable."""
    for alike in isotropic.classes():
        for cells in alike & neighbourhoods:
            values[cells] = (
                f"class {min(alike)}" if value == FREE else value
            )  # No name has a space.
