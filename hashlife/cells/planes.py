"""Cells with more than two states, as a tree for each bit of the state."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, reduce
from operator import index
from typing import TypeVar, cast

from hashlife.cells import state_runs
from hashlife.core.codecs.canvas import Canvas
from hashlife.core.store.store import Tree
from hashlife.core.walks import algebra, queries
from hashlife.errors import InputError
from hashlife.geometry import Box
from hashlife.numbers import format_brief
from hashlife.runtime.memory import EMPTY, STORE


class Planes:
    """A tree for each bit of the state, lowest first, as many as the rule's last state needs."""

    def __init__(self, trees: Iterable[Tree]) -> None:
        self.trees = tuple(trees)

    @cached_property
    def occupied(self) -> Tree:
        """The cells that are not in state 0."""
        return reduce(algebra.union, self.trees)

    def __bool__(self) -> bool:
        return any(self.trees)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Planes) and self.trees == other.trees

    def __iter__(self) -> Iterator[tuple[int, int, int]]:
        """Yield x, y and the state of each occupied cell, row by row."""
        return state_runs.cells(self.occupied, self.trees)


Cells = Tree | Planes
C = TypeVar("C", bound=Cells)


def depth(number: int) -> int:
    """Return how many bit planes this number of states needs."""
    return (number - 1).bit_length()


def trees_of(cells: Cells) -> tuple[Tree, ...]:
    return cells.trees if isinstance(cells, Planes) else (cells,)


def from_trees(trees: Iterable[Tree]) -> Cells:
    first, *more = trees
    return Planes([first, *more]) if more else first


def occupied(cells: Cells) -> Tree:
    return cells.occupied if isinstance(cells, Planes) else cells


def each(cells: C, change: Callable[[Tree], Tree]) -> C:
    """Return the cells with the same change, such as a move or a mask, made to every plane."""
    if isinstance(cells, Planes):
        return cast(C, Planes(map(change, cells.trees)))
    return change(cells)  # type: ignore[return-value]


def shifted(cells: C, dx: int, dy: int) -> C:
    return each(cells, lambda tree: algebra.shift(tree, dx, dy)) if dx or dy else cells


def cropped(cells: C, box: Box) -> C:
    return each(cells, lambda tree: algebra.crop(tree, *box))


def box_of(cells: Cells) -> Box:
    """Return the bounding box. That of no cells is empty, and at (0, 0)."""
    return Box(*queries.bounding_box(occupied(cells)) or (0, 0, 0, 0))


def check_state(state: int, number: int) -> int:
    if not 0 <= (state := index(state)) < number:
        raise InputError(f"the rule's states are 0 to {number - 1}, not {format_brief(state)}")
    return state


def in_state(tree: Tree, state: int, number: int) -> Cells:
    """Return a tree's cells all in one state, under a rule with this number of states."""
    return from_trees(tree if state >> bit & 1 else EMPTY for bit in range(depth(number)))


def from_states(states: Mapping[tuple[int, int], int], number: int) -> Cells:
    canvases = [Canvas(STORE) for _ in range(depth(number))]
    for state in set(states.values()):
        check_state(state, number)
    for bit, canvas in enumerate(canvases):
        canvas.add_cells([cell for cell, state in states.items() if state >> bit & 1])
    return from_trees(canvas.finish() for canvas in canvases)


def state_at(cells: Cells, x: int, y: int) -> int:
    return sum(queries.is_alive(tree, x, y) << bit for bit, tree in enumerate(trees_of(cells)))


def by_state(cells: Cells) -> dict[int, Tree]:
    """Return the cells of each state that occurs, in order, leaving out state 0."""
    parts = {0: occupied(cells)} if cells else {}
    for bit, plane in enumerate(trees_of(cells)):
        halves = {state: algebra.difference(tree, plane) for state, tree in parts.items()}
        halves |= {s | 1 << bit: algebra.intersection(tree, plane) for s, tree in parts.items()}
        parts = {state: tree for state, tree in halves.items() if tree}
    return dict(sorted(parts.items()))


def select(cells: Cells, *states: int) -> Tree:
    """Return the cells that are in any of these states, of which none may be 0."""
    found = EMPTY
    for state in set(states):
        planes = sorted(enumerate(trees_of(cells)), key=lambda plane: ~state >> plane[0] & 1)
        tree = planes[0][1]
        for bit, plane in planes[1:]:
            tree = (algebra.intersection if state >> bit & 1 else algebra.difference)(tree, plane)
        found = algebra.union(found, tree)
    return found


def within(cells: C, mask: Tree) -> C:
    return each(cells, lambda plane: algebra.intersection(plane, mask))


def without(cells: C, mask: Tree) -> C:
    return each(cells, lambda plane: algebra.difference(plane, mask))


def laid_over(under: C, over: C) -> C:
    if isinstance(under, Planes):
        under = without(under, occupied(over))
    return cast(C, from_trees(map(algebra.union, trees_of(under), trees_of(over))))


def differing(a: C, b: C) -> Tree:
    """Return the cells whose states differ."""
    return reduce(algebra.union, map(algebra.symmetric_difference, trees_of(a), trees_of(b)))
