"""Building the decision diagram of a table's cases. The first case that matches decides.

A node stands for the list of what is still *pending* of each case that has matched so far: the sets
that its other neighbours must be in. A *move* is a set that the next cell may be in, with what is
then pending. Under `permute` a neighbour may match any of a case's sets, so the case has a few
moves at once, and its 8! orders are never listed.
"""

from __future__ import annotations

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.stdint import int64_t

from hashlife.errors import LimitError
from hashlife.rules.tables.diagram import Diagram, Nodes
from hashlife.rules.tables.lines import members

MOST_PENDING = 300_000  # under `permute`, which cannot be scanned
TOO_INTRICATE = (
    "the table's cases overlap in too many ways to make a tree of them: repeat fewer variables in "
    "a line, or give them fewer states"
)


def build(cases: list, states: int, symmetry: object, most_work: int) -> Diagram:
    """Return the diagram of these cases. A cell that none of them matches keeps its state."""
    builder: Builder = Builder(states, symmetry, most_work)
    moves: list = []
    for rank, (centre, sets, output) in enumerate(cases):
        moves.append((centre, builder.number(sets, output, rank if builder.permutes else 0)))
    for state in list(range(states)):
        moves.append((1 << state, ~state))
    return Diagram(builder.nodes, builder.branch(0, moves))


@cython.final
@cython.cclass
class Builder:
    """Numbers what is pending. What is sure to match has the number `~output`."""

    nodes: object
    states: cython.int
    places: list
    permutes: cython.bint
    everything: object
    work_left: int64_t
    pending: list  # by number: the sets, the output, and under `permute` the case's rank
    numbers: dict  # its inverse
    orders: list  # by number: its sort key, under `permute`
    known_moves: dict  # by number
    known_partitions: dict  # by the sets
    known_nodes: dict  # by the numbers

    def __cinit__(self, states: object, symmetry: object, most_work: int) -> None:
        self.nodes, self.states, self.everything = Nodes(states), states, (1 << states) - 1
        self.places, self.permutes = [0, *symmetry.places], symmetry.permutes
        self.work_left, self.pending, self.numbers, self.orders = most_work, [], {}, []
        self.known_moves, self.known_partitions, self.known_nodes = {}, {}, {}

    @cython.cfunc
    def number(self, sets: tuple, output: object, rank: object) -> object:
        if sets.count(self.everything) == len(sets):
            return ~output
        pending = sets, output, rank
        number = self.numbers.setdefault(pending, len(self.pending))
        if number == len(self.pending):
            self.pending.append(pending)
            if self.permutes:
                self.orders.append((rank, number))
                if number > MOST_PENDING:
                    raise LimitError(TOO_INTRICATE)
        return number

    @cython.cfunc
    def moves(self, number: object) -> list:
        moves: list = self.known_moves.get(number)
        if moves is not None:
            return moves
        moves = self.known_moves[number] = []
        if number < 0:
            moves.append((self.everything, number))
            return moves
        sets: tuple
        sets, output, rank = self.pending[number]
        for at in map(sets.index, set(sets)) if self.permutes else [0]:
            moves.append((sets[at], self.number(sets[:at] + sets[at + 1 :], output, rank)))
        return moves

    @cython.cfunc
    def partition(self, sets: frozenset) -> tuple:
        """Group the states that no set tells apart.

        Return each state's part and each set's parts, as bytes, and the number of parts.
        """
        known: tuple = self.known_partitions.get(sets)
        if known is not None:
            return known
        labels, renamed = cython.declare(cython.int[256]), cython.declare(cython.int[512])
        state: cython.int
        for state in range(self.states):
            labels[state] = 0
        count: cython.int = 1
        for each in sets:  # It splits every part in two. They stay in order of their first states.
            held: list = members(each)
            self.work_left -= len(held)
            for state in held:
                labels[state] += count
            for label in range(2 * count):
                renamed[label] = -1
            count = 0
            for state in range(self.states):
                if renamed[labels[state]] < 0:
                    renamed[labels[state]], count = count, count + 1
                labels[state] = renamed[labels[state]]
        parts_in: dict = {}
        for each in sets:
            parts_in[each] = bytes({labels[state] for state in members(each)})
        part_of = bytes([labels[state] for state in range(self.states)])
        known = self.known_partitions[sets] = part_of, parts_in, count
        return known

    @cython.cfunc
    def branch(self, depth: cython.int, moves: list) -> object:
        """Return the node that tests one cell, given the moves of the cases that are still open."""
        PyErr_CheckSignals()
        move: tuple
        part_of: bytes
        parts_in: dict
        count: cython.int
        part_of, parts_in, count = self.partition(frozenset({move[0] for move in moves}))
        lists: list = [[] for _ in range(count)]
        is_decided = cython.declare(cython.bint[256])
        for part in range(count):
            is_decided[part] = False
        work: int64_t = len(moves) + 8 * count + self.states // 4
        for move in moves:
            is_sure: cython.bint = cython.cast(int64_t, move[1]) < 0
            for each in cython.cast(bytes, parts_in[move[0]]):
                part = cython.cast(cython.uchar, each)
                if not is_decided[part]:
                    cython.cast(list, lists[part]).append(move[1])
                    is_decided[part], work = is_sure, work + 1
        self.work_left -= work
        if self.work_left < 0:
            raise LimitError(TOO_INTRICATE)
        found: list = [self.decide(depth + 1, numbers) for numbers in lists]
        branches: list = [found[cython.cast(cython.uchar, each)] for each in part_of]
        return self.nodes.make(self.places[depth], tuple(branches))

    @cython.cfunc
    def decide(self, depth: cython.int, numbers: list) -> object:
        """Return the node or leaf for a list of open cases, of which the last is sure to match."""
        last = numbers.pop()
        while numbers and self.pending[numbers[len(numbers) - 1]][1] == ~last:
            numbers.pop()
        if not numbers:
            return ~last
        if self.permutes:
            numbers.sort(key=self.orders.__getitem__)
        key: tuple = (*dict.fromkeys(numbers), last)
        node = self.known_nodes.get(key)
        if node is None:
            moves: list = []
            for each in key:
                moves.extend(self.moves(each))
            node = self.known_nodes[key] = self.branch(depth, moves)
        return node
