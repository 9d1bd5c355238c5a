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
    """Return the live cells. Under a table, as in Golly, any state but 0 is alive."""
    if model_of(rule).table:
        return planes.occupied(cells)
    return planes.trees_of(cells)[0] if has_marks(rule) else planes.select(cells, 1)


def walls(cells: Cells, rule: Rule) -> Tree:
    return planes.select(cells, WALL) if has_marks(rule) and isinstance(cells, Planes) else EMPTY


def with_only_walls(cells: Cells, rule: Rule) -> tuple[Cells, Rule]:
    """Drop the marks of History or Super. Any walls stay, and the rule is then Investigator."""
    if not (wall := walls(cells, rule)):
        return live(cells, rule), base_of(rule)
    new = with_marks(rule, "investigator")
    alive = planes.in_state(live(cells, rule), 1, new.states)
    return planes.laid_over(alive, planes.in_state(wall, KILLER, new.states)), new


def recast(cells: Cells, old: Rule, new: Rule) -> Cells:
    """Return the same states under a new rule, or the live cells if that has only two."""
    if new.states == 2:
        return cells if old.states == 2 else live(cells, old)
    if new.states < old.states and (last := max(planes.by_state(cells), default=0)) >= new.states:
        raise InputError(f"the pattern has cells in state {last}, which {new} does not have")
    return Planes((*planes.trees_of(cells), *[EMPTY] * 8)[: planes.depth(new.states)])


def common_rule(first: Rule, second: Rule) -> Rule:
    """Return the rule under which two patterns combine: they share it, or one has its base."""
    if second is first or second in (first, base_of(first)):
        return first
    if first != base_of(second):
        raise InputError(f"the patterns have different rules, {first} and {second}")
    return second


def union(a: Cells, a_rule: Rule, b: Cells, b_rule: Rule) -> tuple[Cells, Rule]:
    """Return b laid over a, and their common rule.

    Under History and Super, a marked dead cell never hides a live one, though a wall does. A plain
    live cell (state 1) that meets a marked dead cell (4 or 8) becomes marked and alive (3 or 7).
    """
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
    """Return the number that apgcodes, and lifelib's Macrocell files, give to each state.

    In Generations the bits are: alive, fading, and a count of the steps that are left.
    """
    if (extra := states_of(rule)) and extra.family == "generations":
        return [0, 1, *(4 * (rule.states - state) - 2 for state in range(2, rule.states))]
    return list(range(rule.states))


def as_layers(cells: Cells, rule: Rule) -> list[Tree]:
    """Return the bit planes of the `lifelib_numbers`, up to the last that has cells."""
    numbers, parts = lifelib_numbers(rule), planes.by_state(cells)
    return [
        reduce(algebra.union, (parts[n] for n in parts if numbers[n] >> bit & 1), EMPTY)
        for bit in range(max(numbers[state] for state in parts).bit_length())
    ]
