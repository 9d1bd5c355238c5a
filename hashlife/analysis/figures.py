"""A few cells as a plain value. Caches keep these, since a pattern pins the engine's memory."""

from collections.abc import Iterable
from typing import NamedTuple

from hashlife.analysis.components import Cell
from hashlife.engine import planes
from hashlife.pattern import Pattern, at_generation, with_cells, with_tree
from hashlife.rules import Rule


class Figure(NamedTuple):
    cells: tuple[Cell, ...]
    states: tuple[int, ...]  # one for each cell, or none under a two-state rule

    @staticmethod
    def of(pattern: Pattern, cells: Iterable[Cell], x: int = 0, y: int = 0) -> "Figure":
        """These cells of a pattern, counted from (x, y)."""
        listed = sorted(cells)
        states = [pattern.state_at(*cell) for cell in listed] if pattern.rule.states > 2 else ()
        return Figure(tuple([(a - x, b - y) for a, b in listed]), tuple(states))

    def pattern(self, rule: Rule, generation: int) -> Pattern:
        return drawn(at_generation(Pattern(None, rule), generation), [(0, 0, self)])


def drawn(like: Pattern, placed: list[tuple[int, int, Figure]]) -> Pattern:
    """Each figure at its offset, with a pattern's rule and generation."""
    cells = [(x + a, y + b) for x, y, figure in placed for a, b in figure.cells]
    if like.rule.states == 2:
        return with_cells(like, cells)
    states = (state for _, _, figure in placed for state in figure.states)
    return with_tree(
        like, planes.from_states(dict(zip(cells, states, strict=True)), like.rule.states)
    )
