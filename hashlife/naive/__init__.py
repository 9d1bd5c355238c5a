"""The slow, obviously right stepper that the engine is tested against.

It shares no code with the engine. `Rule` only gives it the canonical text, which it reads itself.
"""

from collections.abc import Iterable

from hashlife.naive.edges import Cell, Edges
from hashlife.naive.laws import law
from hashlife.rules import Rule

__all__ = ["step"]

_AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]


def step(cells: Iterable[Cell], rule: Rule | str = "B3/S23", generation: int = 0) -> set[Cell]:
    """The cells one generation after these.

    Under a B0 rule they are the cells that differ from the background, which depends on
    `generation`. On a bounded grid the time grows with the length of its finite edges.
    """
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
