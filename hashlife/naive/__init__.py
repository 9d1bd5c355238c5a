"""The slow, obviously right stepper that the engine is tested against.

It shares no code with the engine. `Rule` gives it only the canonical text, or a table's
definition, which it reads itself.
"""

import re
from collections.abc import Iterable, Mapping

from hashlife.naive.edges import Cell, Edges
from hashlife.naive.laws import law
from hashlife.naive.ranged import ranged_step
from hashlife.naive.states import state_law
from hashlife.naive.tables import table_law
from hashlife.rules import Rule

__all__ = ["step", "step_states"]

_AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]


def step(cells: Iterable[Cell], rule: Rule | str = "B3/S23", generation: int = 0) -> set[Cell]:
    """The cells one generation after these.

    Under a B0 rule they are the cells that differ from the background, which depends on
    `generation`. On a bounded grid the time grows with the length of its finite edges.
    """
    if Rule(rule).states > 2:
        raise TypeError(f"{rule} has more than two states: use step_states")
    if Rule(rule).definition or _is_ranged(Rule(rule)):
        return set(step_states(dict.fromkeys(cells, 1), rule, generation))
    text, _, suffix = str(Rule(rule)).partition(":")
    lives, edges = law(text), Edges.read(suffix) if suffix else None
    seen = set(cells)
    if edges:
        seen |= {cell for cell in edges.border(seen) if edges.joined_to(cell) in seen}

    births_from_nothing, survives_crowd = lives((False,) * 9), lives((True,) * 9)
    now, then = (
        births_from_nothing and (survives_crowd or g % 2 == 1) for g in (generation, generation + 1)
    )
    return {
        (x, y)
        for x, y in {(x + dx, y + dy) for x, y in seen for dx, dy in _AROUND}
        if lives(tuple([((x + dx, y + dy) in seen) != now for dx, dy in _AROUND])) != then
        and (not edges or edges.holds((x, y)))
    }


def step_states(
    cells: Mapping[Cell, int], rule: Rule | str, generation: int = 0
) -> dict[Cell, int]:
    """As `step`, for any rule. It takes and gives the state of each cell that is not in state 0."""
    if not set(cells.values()) <= set(range(Rule(rule).states)):
        raise ValueError(f"some cells have a state that {rule} does not")
    if _is_ranged(rule := Rule(rule)):
        return ranged_step(cells, str(rule), generation)
    if rule.states == 2 and not rule.definition:
        return dict.fromkeys(step(filter(cells.get, cells), rule, generation), 1)
    text, _, suffix = str(rule).partition(":")
    next_state = table_law(rule.definition) if rule.definition else state_law(text)
    edges = Edges.read(suffix) if suffix else None
    seen = dict(cells)
    if edges:
        joins = ((cell, edges.joined_to(cell)) for cell in edges.border(set(cells)))
        seen |= {cell: cells[inside] for cell, inside in joins if inside and inside in cells}
    due = {(x + dx, y + dy) for x, y in seen for dx, dy in _AROUND}
    if next_state((0,) * 9):  # Empty space gives birth, so every cell of the grid may change.
        if not (edges and edges.width and edges.height):
            raise ValueError(f"{rule} would fill the plane")
        xs, ys = range(edges.width), range(edges.height)
        due = {(edges.left + x, edges.top + y) for x in xs for y in ys}
    later = {
        (x, y): next_state(tuple([seen.get((x + dx, y + dy), 0) for dx, dy in _AROUND]))
        for x, y in due
    }
    return {
        cell: state for cell, state in later.items() if state and (not edges or edges.holds(cell))
    }


def _is_ranged(rule: Rule) -> bool:
    return not rule.definition and bool(re.match("R[0-9]", str(rule)))
