"""A rule as a decision diagram: each node tests one cell's state, and each leaf is a next state.

The cells are tested in the order of `PLACES`. The diagram is reduced: no node is stored twice, and
none whose branches are all the same. So rules with the same transitions have the same diagram.
"""

import hashlib
from array import array
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from hashlife.errors import LimitError
from hashlife.rules.transitions import Matrix, turned

Place = tuple[int, int]

# The centre is first, since most tables say something different for each of its states. The rest
# are in the order of Golly's trees.
PLACES = [(0, 0), (-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1)]
ORTHOGONAL = [0, 5, 6, 7, 8]

MOST_BRANCHES = 1 << 23


class Decision(NamedTuple):
    place: int  # counted in PLACES
    branches: tuple[int, ...]  # for each state of the cell there


class Nodes:
    """Hash-consed nodes, by number. Those below `states` are leaves; children precede parents."""

    def __init__(self, states: int) -> None:
        self.states = states
        self.listed = [Decision(len(PLACES), ())] * states
        self.numbers: dict[tuple[int, tuple[int, ...]], int] = {}

    def make(self, place: int, branches: tuple[int, ...]) -> int:
        if branches.count(branches[0]) == self.states:
            return branches[0]
        number = self.numbers.setdefault((place, branches), len(self.listed))
        if number == len(self.listed):
            self.listed.append(Decision(place, branches))
            if len(self.numbers) * self.states > MOST_BRANCHES:
                raise LimitError(f"the rule needs more than {MOST_BRANCHES:,} branches in its tree")
        return number

    def branches(self, number: int, place: int) -> tuple[int, ...]:
        """Return where each state at a place leads, from a node at that place or a later one."""
        node = self.listed[number]
        return node.branches if node.place == place else (number,) * self.states

    def given(self, number: int, place: int, state: int, known: dict[int, int]) -> int:
        """Return a node restricted to one state at one place. `known` is the memo for that pair."""
        at, branches = self.listed[number]
        if at >= place:
            return branches[state] if at == place else number
        if number not in known:
            after = {each: self.given(each, place, state, known) for each in set(branches)}
            known[number] = self.make(at, tuple(map(after.__getitem__, branches)))
        return known[number]

    def reached(self, root: int) -> Iterator[int]:
        """Yield the nodes under a root, in an order that depends only on the transitions."""
        found, seen = [root], {root}
        for number in found:
            if number >= self.states:
                yield number
                found += [n for n in dict.fromkeys(self.listed[number].branches) if n not in seen]
                seen.update(self.listed[number].branches)


class Diagram:
    def __init__(self, nodes: Nodes, root: int) -> None:
        self.nodes, self.root, self.states = nodes, root, nodes.states
        self._kept: dict[Matrix, bool] = {}

    def next_state(self, cells: list[int]) -> int:
        """Return the next state of the centre, given the cells in the order of `PLACES`."""
        number = self.root
        while number >= self.states:
            place, branches = self.nodes.listed[number]
            number = branches[cells[place]]
        return number

    @cached_property
    def places(self) -> set[int]:
        """The places that can affect the next state."""
        return {self.nodes.listed[number].place for number in self.nodes.reached(self.root)}

    @cached_property
    def digest(self) -> str:
        """A hash of the transitions. Stored digests depend on it, so it must never change."""
        order = [*range(self.states), *self.nodes.reached(self.root)]
        names = {number: str(rank) for rank, number in enumerate(order)}
        lines = [f"{self.states} {names[self.root]}"]
        for place, branches in map(self.nodes.listed.__getitem__, order[self.states :]):
            lines.append(f"{place}: {' '.join(map(names.__getitem__, branches))}")
        return hashlib.sha256("\n".join(lines).encode()).hexdigest()

    def keeps(self, matrix: Matrix) -> bool:
        """Return whether the rule looks the same when its cells are turned or reflected."""
        if matrix not in self._kept:
            images = [turned(matrix, place) for place in PLACES]
            is_closed = {images[n] for n in self.places} == {PLACES[n] for n in self.places}
            self._kept[matrix] = is_closed and self._is_same_at(
                [(n, PLACES.index(images[n])) for n in sorted(self.places)]
            )
        return self._kept[matrix]

    def _is_same_at(self, pairs: list[tuple[int, int]]) -> bool:
        """Return whether moving each pair's first place to its second changes no outcome."""
        partners: dict[tuple[int, int], int] = {}
        memos: dict[tuple[int, int], dict[int, int]] = {}

        def agree(own: int, other: int, depth: int) -> bool:
            if own < self.states or other < self.states:
                return own == other
            if (own, depth) in partners:
                return partners[own, depth] == other
            partners[own, depth] = other
            place, image = pairs[depth]
            for state, branch in enumerate(self.nodes.branches(own, place)):
                known = memos.setdefault((image, state), {})
                if not agree(branch, self.nodes.given(other, image, state, known), depth + 1):
                    return False
            return True

        return agree(self.root, self.root, 0)

    def with_blank(self) -> "Diagram":
        """Return the rule with a new last state in the place of state 0, which then never changes.

        To its neighbours, state 0 is still what it was.
        """
        blank, nodes = self.states, Nodes(self.states + 1)
        copies = {0: blank} | {state: state for state in range(1, blank)}

        def copied(branches: tuple[int, ...]) -> tuple[int, ...]:
            return tuple([copies[each] for each in (*branches, branches[0])])

        for number in sorted(self.nodes.reached(self.root)):
            place, branches = self.nodes.listed[number]
            copies[number] = nodes.make(place, copied(branches))
        return Diagram(nodes, nodes.make(0, (0, *copied(self.nodes.branches(self.root, 0))[1:])))

    def is_still_with(self, states: list[int]) -> bool:
        """Return whether no cell changes while it and its neighbours are all in these states."""
        for centre in states:
            found = {self.nodes.branches(self.root, 0)[centre]}
            while nodes := [self.nodes.listed[n].branches for n in found if n >= self.states]:
                if not {n for n in found if n < self.states} <= {centre}:
                    return False
                found = {branches[state] for branches in nodes for state in states}
            if found != {centre}:
                return False
        return True

    def flat(self, places: list[int], order: list[int]) -> bytes:
        """Return the diagram as 32-bit rows, root first, with the next row's offset for each state.

        Every path tests all of the `places`. The states are renumbered by their index in `order`.
        """
        rows, level = array("I"), [self.root]
        for place in places:
            listed = [self.nodes.branches(number, place) for number in level]
            level = list(set().union(*listed))
            start = len(rows) + len(listed) * self.states
            offsets = {number: start + rank * self.states for rank, number in enumerate(level)}
            if place == places[-1]:
                offsets = {state: rank for rank, state in enumerate(order)}
            for branches in listed:
                rows.extend([offsets[branches[state]] for state in order])
        return rows.tobytes()
