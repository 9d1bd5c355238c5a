"""What a cell's state means under its rule, and under another."""

from functools import reduce

from hashlife.cells import planes
from hashlife.cells.planes import Cells, Planes
from hashlife.core.store.store import Tree
from hashlife.core.walks import algebra
from hashlife.errors import InputError
from hashlife.rules import Rule, base_of, has_marks, model_of, states_of, with_marks
from hashlife.rules.marks import KILLER, MARKED_OFF, WALL
from hashlife.runtime.memory import EMPTY


def live(cells: Cells, rule: Rule) -> Tree:
    """Under a table, as in Golly, any state but 0 is alive."""
    if model_of(rule).table:
        return planes.occupied(cells)
    return planes.trees_of(cells)[0] if has_marks(rule) else planes.select(cells, 1)


def walls(cells: Cells, rule: Rule) -> Tree:
    return planes.select(cells, WALL) if has_marks(rule) and isinstance(cells, Planes) else EMPTY


def with_only_walls(cells: Cells, rule: Rule) -> tuple[Cells, Rule]:
    """The live cells of History or Super under their base, or with walls, under Investigator."""
    if not (wall := walls(cells, rule)):
        return live(cells, rule), base_of(rule)
    new = with_marks(rule, "investigator")
    alive = planes.in_state(live(cells, rule), 1, new.states)
    return planes.laid_over(alive, planes.in_state(wall, KILLER, new.states)), new


def recast(cells: Cells, old: Rule, new: Rule) -> Cells:
    """The same states under a new rule. If that has only two, the live cells."""
    if new.states == 2:
        return cells if old.states == 2 else live(cells, old)
    if new.states < old.states and (last := max(planes.by_state(cells), default=0)) >= new.states:
        raise InputError(f"the pattern has cells in state {last}, which {new} does not have")
    return Planes((*planes.trees_of(cells), *[EMPTY] * 8)[: planes.depth(new.states)])


def common_rule(first: Rule, second: Rule) -> Rule:
    """Patterns combine if they have one rule, or if one's rule is the base of the other's."""
    if second is first or second in (first, base_of(first)):
        return first
    if first != base_of(second):
        raise InputError(f"the patterns have different rules, {first} and {second}")
    return second


def union(a: Cells, a_rule: Rule, b: Cells, b_rule: Rule) -> tuple[Cells, Rule]:
    """b lies over a. But a dead mark hides no live cell, and state 1 takes on the mark it meets."""
    rule = common_rule(a_rule, b_rule)
    a, b = recast(a, a_rule, rule), recast(b, b_rule, rule)
    if not has_marks(rule):
        return planes.laid_over(a, b), rule
    plain_in_b = planes.select(b, 1)
    plain = algebra.union(planes.select(a, 1), plain_in_b)
    winners = algebra.union(algebra.difference(live(b, rule), plain_in_b), walls(b, rule))
    both = planes.laid_over(a, planes.without(b, algebra.difference(live(a, rule), winners)))
    for off in (each for each in MARKED_OFF if each < rule.states):
        marked = algebra.union(planes.select(a, off), planes.select(b, off))
        on = planes.in_state(algebra.intersection(plain, marked), off - 1, rule.states)
        both = planes.laid_over(both, on)
    return both, rule


def lifelib_numbers(rule: Rule) -> list[int]:
    """How apgcodes, and lifelib's Macrocell files, number each state.

    In Generations the bits are: alive, fading, and a count of the steps that are left.
    """
    if (more := states_of(rule)) and more.family == "generations":
        return [0, 1, *(4 * (more.number - state) - 2 for state in range(2, more.number))]
    return list(range(rule.states))


def as_layers(cells: Cells, rule: Rule) -> list[Tree]:
    """The bit planes of those numbers, up to the last that has cells."""
    numbers, parts = lifelib_numbers(rule), planes.by_state(cells)
    return [
        reduce(algebra.union, (parts[n] for n in parts if numbers[n] >> bit & 1), EMPTY)
        for bit in range(max(numbers[state] for state in parts).bit_length())
    ]
