"""Compiling a table's cases into a decision diagram. The first case that matches decides.

A node stands for the list of what is still `Pending` of each case that has matched so far. Under
`permute` a neighbour may match any of a case's sets, so the case goes on in a few ways at once, and
its 8! orders are never listed.
"""

from collections.abc import Iterable
from functools import cache
from math import prod
from typing import NamedTuple

from hashlife.errors import LimitError
from hashlife.rules.tables.diagram import Diagram, Nodes
from hashlife.rules.tables.lines import Case, StateSet, Symmetry, members
from hashlife.rules.tables.scan import Scan

# Which tables are scanned must not change, since their digests depend on it.
_MOST_SCANNED = 50_000  # cases
_WORK_TO_TRY, _WORK_A_CASE = 1_000_000, 100
_MOST_WORK = 50_000_000
_MOST_PENDING, _MOST_WAYS = 300_000, 1_000_000  # under `permute`, which cannot be scanned
_TOO_INTRICATE = (
    "the table's cases overlap in too many ways to make a tree of them: repeat fewer variables in "
    "a line, or give them fewer states"
)


class Pending(NamedTuple):
    """What remains to be matched of one case."""

    sets: tuple[StateSet, ...]  # that the neighbours still to be tested must be in
    output: int
    rank: int  # Under `permute`, the number of its case.


def compiled(listed: Iterable[Case], states: int, symmetry: Symmetry) -> Diagram | Scan:
    """Return the diagram of these cases, or a `Scan` of them if the diagram would be vast."""
    cases = _without_repeats(listed) if symmetry.permutes else list(listed)
    can_scan = len(cases) <= _MOST_SCANNED and not symmetry.permutes
    most_work = _WORK_TO_TRY + _WORK_A_CASE * len(cases) if can_scan else _MOST_WORK
    try:
        return _Compiler(states, symmetry, most_work).diagram(cases)
    except LimitError:
        if not can_scan:
            raise
    return Scan(cases, states, symmetry)


def _without_repeats(cases: Iterable[Case]) -> list[Case]:
    """Drop the repeats that `permute` makes of a case, and refuse a vast table early.

    The measure of a table's size is the number of ways in which its cases can be partly matched.
    """
    firsts: dict[tuple[StateSet, tuple[StateSet, ...]], Case] = {}
    ways = 0
    for case in cases:
        if firsts.setdefault((case.centre, case.sets), case) is case:
            ways += prod(case.sets.count(each) + 1 for each in set(case.sets))
            if ways > _MOST_WAYS:
                raise LimitError(_TOO_INTRICATE)
    return list(firsts.values())


class _Compiler:
    """Builds a diagram. Each `Pending` has a number; one that is sure to match is `~output`."""

    def __init__(self, states: int, symmetry: Symmetry, most_work: int) -> None:
        self.nodes, self.places, self.permutes = (
            Nodes(states),
            [0, *symmetry.places],
            symmetry.permutes,
        )
        self.everything = (1 << states) - 1
        self.pending: list[Pending] = []
        self.numbers: dict[Pending, int] = {}
        self.known: dict[tuple[int, ...], int] = {}
        self.work_left = most_work
        self.moves, self.partition = cache(self._moves), cache(self._partition)

    def diagram(self, cases: list[Case]) -> Diagram:
        """Return the diagram of these cases. A cell that none of them matches keeps its state."""
        moves = [
            (centre, self.number(Pending(sets, output, rank if self.permutes else 0)))
            for rank, (centre, sets, output) in enumerate(cases)
        ]
        moves += [(1 << state, ~state) for state in range(self.nodes.states)]
        return Diagram(self.nodes, self.branch(0, moves))

    def number(self, pending: Pending) -> int:
        if pending.sets.count(self.everything) == len(pending.sets):
            return ~pending.output
        number = self.numbers.setdefault(pending, len(self.pending))
        if number == len(self.pending):
            self.pending.append(pending)
            if self.permutes and number > _MOST_PENDING:
                raise LimitError(_TOO_INTRICATE)
        return number

    def _moves(self, number: int) -> list[tuple[StateSet, int]]:
        """Return each set that the next neighbour may be in, with what is then left to match."""
        if number < 0:
            return [(self.everything, number)]
        sets, output, rank = self.pending[number]
        choices = map(sets.index, set(sets)) if self.permutes else [0]
        return [
            (sets[at], self.number(Pending(sets[:at] + sets[at + 1 :], output, rank)))
            for at in choices
        ]

    def _partition(self, sets: frozenset[StateSet]) -> tuple[list[int], dict[StateSet, list[int]]]:
        """Group the states that no set tells apart.

        Return each state's part and each set's parts.
        """
        holders: list[list[StateSet]] = [[] for _ in range(self.nodes.states)]
        for each in sets:
            for state in members(each):
                holders[state].append(each)
        parts: dict[tuple[StateSet, ...], int] = {}
        part_of = [parts.setdefault(tuple(held), len(parts)) for held in holders]
        self.work_left -= sum(map(len, holders))
        return part_of, {each: [*{part_of[n] for n in members(each)}] for each in sets}

    def branch(self, depth: int, moves: list[tuple[StateSet, int]]) -> int:
        """Return the node that tests one cell, given the moves of the cases that are still open."""
        part_of, parts_in = self.partition(frozenset([each for each, _ in moves]))
        lists: list[list[int]] = [[] for _ in range(max(part_of) + 1)]
        still_open = lists.copy()
        for each, left in moves:
            for part in parts_in[each]:
                still_open[part].append(left)
                if left < 0:
                    still_open[part] = []
        self.work_left -= len(moves) + sum(map(len, lists)) + 8 * len(lists) + len(part_of) // 4
        if self.work_left < 0:
            raise LimitError(_TOO_INTRICATE)
        branches = [self.decide(depth + 1, each) for each in lists]
        return self.nodes.make(self.places[depth], tuple(map(branches.__getitem__, part_of)))

    def decide(self, depth: int, numbers: list[int]) -> int:
        """Return the node or leaf for a list of open cases, of which the last is sure to match."""
        last, pending = numbers.pop(), self.pending
        while numbers and pending[numbers[-1]].output == ~last:
            numbers.pop()
        if not numbers:
            return ~last
        if self.permutes:
            numbers.sort(key=lambda number: (pending[number].rank, number))
        key = *dict.fromkeys(numbers), last
        if key not in self.known:
            self.known[key] = self.branch(
                depth, [move for each in key for move in self.moves(each)]
            )
        return self.known[key]
