"""A few cells as a plain value. Caches keep these, since a pattern pins the engine's memory."""

from collections.abc import Iterable
from typing import NamedTuple

from hashlife.analysis.components import Cell
from hashlife.core.store.store import Tree
from hashlife.core.walks.patches import patches
from hashlife.engine import planes
from hashlife.pattern import Pattern, at_generation, tree_of, with_cells, with_tree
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


def figures_in(
    whole: Pattern, region: Tree, seeds: Tree | None = None
) -> list[tuple[int, int, Figure]]:
    """A pattern's cells by the connected parts of a region, or by those that have a seed.

    Each is counted from its first cell, and equal figures are one object.
    """
    known: dict[object, Figure] = {}
    found = []
    for x, y, packed in patches(tree_of(whole), region, region if seeds is None else seeds):
        if not (figure := known.get(packed)):
            halves = (divmod(cell + 2**31, 2**32) for cell in memoryview(packed).cast("q"))
            figure = known[packed] = Figure(tuple([(a, b - 2**31) for a, b in halves]), ())
        if whole.rule.states > 2:
            figure = Figure.of(whole, [(x + a, y + b) for a, b in figure.cells], x, y)
            figure = known.setdefault(figure, figure)
        found.append((x, y, figure))
    return found


def drawn(like: Pattern, placed: list[tuple[int, int, Figure]]) -> Pattern:
    """Each figure at its offset, with a pattern's rule and generation."""
    cells = [(x + a, y + b) for x, y, figure in placed for a, b in figure.cells]
    if like.rule.states == 2:
        return with_cells(like, cells)
    states = (state for _, _, figure in placed for state in figure.states)
    return with_tree(
        like, planes.from_states(dict(zip(cells, states, strict=True)), like.rule.states)
    )
