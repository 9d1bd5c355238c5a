"""The slow, obviously right stepper that the engine is tested against.

It shares no code with the engine. `Rule` gives it only the canonical text, or a table's
definition, which it reads itself.
"""

import re
from collections.abc import Iterable, Mapping

from hashlife.naive.edges import Boundary, Cell
from hashlife.naive.laws import two_state_function
from hashlife.naive.ranged import ranged_step
from hashlife.naive.states import state_function
from hashlife.naive.tables import table_function
from hashlife.rules import Rule

__all__ = ["step", "step_states"]

_AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]


def step(cells: Iterable[Cell], rule: Rule | str = "B3/S23", generation: int = 0) -> set[Cell]:
    """Return the cells one generation after these.

    Under a B0 rule they are the cells that differ from the background, which depends on
    `generation`. On a bounded grid the time grows with the length of its finite edges.
    """
    if (rule := Rule(rule)).states > 2:
        raise TypeError(f"{rule} has more than two states: use step_states")
    if rule.definition or _is_ranged(rule):
        return set(step_states(dict.fromkeys(cells, 1), rule, generation))
    text, _, suffix = str(rule).partition(":")
    lives, edges = two_state_function(text), Boundary.read(suffix) if suffix else None
    seen = set(cells)
    if edges:
        seen |= {cell for cell in edges.border(seen) if edges.joined_to(cell) in seen}

    births_from_nothing, survives_when_full = lives((False,) * 9), lives((True,) * 9)
    now, then = (
        births_from_nothing and (survives_when_full or g % 2 == 1)
        for g in (generation, generation + 1)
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
    """Do as `step` does, for any rule, on a mapping from each cell to its state other than 0."""
    rule = Rule(rule)
    if not set(cells.values()) <= set(range(rule.states)):
        raise ValueError(f"some cells have a state that {rule} does not")
    if _is_ranged(rule):
        return ranged_step(cells, str(rule), generation)
    if rule.states == 2 and not rule.definition:
        return dict.fromkeys(step(filter(cells.get, cells), rule, generation), 1)
    text, _, suffix = str(rule).partition(":")
    next_state = table_function(rule.definition) if rule.definition else state_function(text)
    edges = Boundary.read(suffix) if suffix else None
    seen = dict(cells)
    if edges:
        joins = ((cell, edges.joined_to(cell)) for cell in edges.border(set(cells)))
        seen |= {cell: cells[inside] for cell, inside in joins if inside and inside in cells}
    candidates = {(x + dx, y + dy) for x, y in seen for dx, dy in _AROUND}
    if next_state((0,) * 9):  # Empty space gives birth, so every cell of the grid may change.
        if not (edges and edges.width and edges.height):
            raise ValueError(f"{rule} would fill the plane")
        xs, ys = range(edges.width), range(edges.height)
        candidates = {(edges.left + x, edges.top + y) for x in xs for y in ys}
    later = {
        (x, y): next_state(tuple([seen.get((x + dx, y + dy), 0) for dx, dy in _AROUND]))
        for x, y in candidates
    }
    return {
        cell: state for cell, state in later.items() if state and (not edges or edges.holds(cell))
    }


def _is_ranged(rule: Rule) -> bool:
    return not rule.definition and bool(re.match("R[0-9]", str(rule)))
