"""A few cells as a plain value, and cutting a pattern into connected parts.

Caches keep figures and not patterns, since a pattern keeps its nodes from being collected.
"""

from collections.abc import Iterable
from typing import NamedTuple

from hashlife.cells import planes
from hashlife.clusters.compiled.patches import patches
from hashlife.core.store.store import Tree
from hashlife.core.walks import algebra
from hashlife.geometry import Cell
from hashlife.pattern import Pattern, at_generation, envelope_of, tree_of, with_cells, with_tree
from hashlife.rules import Rule
from hashlife.runtime.progress import Callback


class Figure(NamedTuple):
    cells: tuple[Cell, ...]
    states: tuple[int, ...]  # one for each cell, or none under a two-state rule

    @staticmethod
    def of(pattern: Pattern, cells: Iterable[Cell], x: int = 0, y: int = 0) -> "Figure":
        """Return these cells of a pattern, counted from (x, y)."""
        listed = sorted(cells)
        states = [pattern.state_at(*cell) for cell in listed] if pattern.rule.states > 2 else ()
        return Figure(tuple([(a - x, b - y) for a, b in listed]), tuple(states))

    def pattern(self, rule: Rule, generation: int) -> Pattern:
        return drawn(empty_pattern(rule, generation), [(0, 0, self)])


Placed = tuple[int, int, Figure]  # A figure, and the offset of its cells.


def empty_pattern(rule: Rule, generation: int) -> Pattern:
    return at_generation(Pattern(None, rule), generation)


def near(pattern: Pattern, distance: int) -> Tree:
    """Return a region that connects those of a pattern's cells which are within this distance."""
    return algebra.thicken(tree_of(pattern), distance)


def trails(pattern: Pattern, window: int, progress: Callback = None) -> Tree:
    """Return a region that connects the cells which may interact within `window` generations."""
    return near(envelope_of(pattern, window, progress), reach_of(pattern.rule))


def reach_of(rule: Rule) -> int:
    """Return the greatest distance at which two cells have a neighbour in common."""
    return 2 * rule.range


def parts_of(pattern: Pattern, distance: int) -> list[Pattern]:
    """Return the parts of a pattern whose cells are connected by steps of up to this distance."""
    return [drawn(pattern, [each]) for each in figures_in(pattern, near(pattern, distance))]


def figures_in(whole: Pattern, region: Tree, seeds: Tree | None = None) -> list[Placed]:
    """Return a pattern's cells, grouped by the connected parts of a region.

    Given `seeds`, only the parts that hold one are listed. Each figure is counted from its first
    cell, and equal figures are the same Python object.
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


def drawn(like: Pattern, placed: list[Placed]) -> Pattern:
    """Return each figure at its offset, with a pattern's rule and generation."""
    cells = [(x + a, y + b) for x, y, figure in placed for a, b in figure.cells]
    if like.rule.states == 2:
        return with_cells(like, cells)
    states = (state for _, _, figure in placed for state in figure.states)
    return with_tree(
        like, planes.from_states(dict(zip(cells, states, strict=True)), like.rule.states)
    )
