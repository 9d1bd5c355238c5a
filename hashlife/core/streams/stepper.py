"""The recursion, over trees with pairs in them.

A job is always an ordinary node, but its quadrants may be pairs. They are opened to be split, and
four results that are pairs on one axis are closed into one.
"""

import cython
from cython.cimports.hashlife.core.stepping.recursion import CHUNK, WHOLE, Pace, Stepper
from cython.cimports.hashlife.core.stepping.team import Member
from cython.cimports.hashlife.core.store.arena import join, join_all
from cython.cimports.hashlife.core.store.layout import (
    LEAF_FLAG,
    STAMP_MASK,
    Id,
    Memo,
    Quad,
    count_up,
    node_at,
    prefetch,
    quadrant,
    read_memo,
    write_memo,
)
from cython.cimports.hashlife.core.store.store import Tree
from cython.cimports.hashlife.core.streams.filing import StreamCase
from cython.cimports.hashlife.core.streams.lanes import (
    HIGHEST_LEVEL,
    PROOF_LEAVES,
    PROOF_NODES,
    UNSURE,
    Prover,
    passing,
)
from cython.cimports.hashlife.core.streams.pairs import (
    DIRECTIONS,
    MARK,
    NO_AXIS,
    layers_of,
    pair,
    part_layers,
)
from cython.cimports.libc.stdint import uint16_t, uint32_t

from hashlife.core.stepping import jumps
from hashlife.core.streams.pairs import merged

import os
LOWEST_LEVEL = cython.declare(cython.int, int(os.environ.get("LO", 7)))
MOST_TRIES = cython.declare(cython.const[cython.int], 64)  # at one proof, between looks up
NODES_A_JOIN = cython.declare(cython.const[cython.size_t], 5)  # with those of opening or closing


def advance(
    tree: Tree, base_case: StreamCase, generations: int, report: object = None, window: object = None
) -> Tree:
    """As `jumps.advance`."""
    if not generations:
        return tree
    return merged(jumps.advance(tree, base_case, generations, report, window, StreamStepper))


@cython.final
@cython.no_gc_clear
@cython.cclass
class StreamStepper(Member):
    case: StreamCase
    more_tags: uint32_t[9]  # for each direction, and then for opened pairs
    places: uint16_t[2304]  # working space

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def resume(self) -> cython.int:
        self.case = self.base_case
        for _ in range(2):  # Tags start again when they run out, which may be partway through.
            for i in range(DIRECTIONS + 1):
                self.more_tags[i] = self.store.tags_of((self.case, i), 0)[0]
            Stepper.resume(self)
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def follow(self, leader: Member) -> cython.void:
        Member.follow(self, leader)
        self.case = cython.cast(StreamStepper, leader).case
        self.more_tags = cython.cast(StreamStepper, leader).more_tags

    @cython.cfunc
    def finish(self) -> Tree:
        """It is good only to be `merged`."""
        tree: Tree = Tree(self.store)
        tree.root, tree.level = self.root, self.top_level - 1
        return tree

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def reserve(self, nodes: cython.size_t, leaves: cython.size_t) -> cython.int:
        return Member.reserve(self, NODES_A_JOIN * nodes, leaves)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def advance(
        self, squares: cython.pointer[Id], count: cython.size_t, level: cython.int, pace: Pace
    ) -> cython.int:
        """First remember the results of any squares whose layers only pass."""
        unknown: cython.size_t = 0
        if pace == WHOLE and LOWEST_LEVEL <= level <= HIGHEST_LEVEL:
            label = self.label(self.tags[0])
            for i in range(count):
                self.places[unknown] = i
                unknown += read_memo(node_at(self.nodes, squares[i]).memos).label ^ label > STAMP_MASK
            for i in range(unknown):
                quad = node_at(self.nodes, squares[self.places[i]]).quad
                for corner in range(4):
                    prefetch(node_at(self.nodes, quadrant(quad, corner) & ~LEAF_FLAG))
        passes: cython.size_t = 0
        for i in range(unknown):
            passes += self.foresee(squares + self.places[i], level)
        if passes:
            count_up(cython.address(self.case.passes), passes)
        return Stepper.advance(self, squares, count, level, pace)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def foresee(self, square: cython.pointer[Id], level: cython.int) -> cython.int:
        """Says whether it found a result with traffic both ways."""
        layers = cython.declare(Quad[2])
        prover = cython.declare(Prover)
        if part_layers(self.nodes, node_at(self.nodes, square[0]).quad, layers) == NO_AXIS:
            return False
        for _ in range(MOST_TRIES):  # Each goes on from the memos of the last.
            Member.reserve(self, PROOF_NODES, PROOF_LEAVES)
            node, label = node_at(self.nodes, square[0]), self.label(self.tags[0])
            if read_memo(node.memos).label ^ label <= STAMP_MASK:
                break
            axis = part_layers(self.nodes, node.quad, layers)
            prover.nodes, prover.leaves = self.nodes, self.leaves
            prover.nodes_left, prover.leaves_left = PROOF_NODES, PROOF_LEAVES
            for direction in range(2 * axis, 2 * axis + 2):
                prover.labels[direction] = self.label(self.more_tags[direction])
            result = passing(cython.address(prover), self.case.circuit, layers, level, axis)
            self.work += 1 + PROOF_LEAVES - prover.leaves_left
            if result == MARK:
                break
            if result != UNSURE:
                write_memo(node.memos, result, label)
                found = layers_of(self.nodes, result)
                return found.forth != 0 and found.back != 0
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def fetch(self, squares: cython.pointer[Id], count: cython.size_t) -> cython.void:
        """Replace each pair by the ordinary node whose quadrants are the pairs of its own."""
        Stepper.fetch(self, squares, count)
        nodes, label = self.nodes, self.label(self.more_tags[DIRECTIONS])
        closed: cython.size_t = 0
        for i in range(count):
            layers = layers_of(nodes, squares[i])
            if layers.axis != NO_AXIS:
                memo: Memo = read_memo(node_at(nodes, squares[i]).memos)
                if memo.label ^ label <= STAMP_MASK:
                    squares[i] = memo.result
                    prefetch(node_at(nodes, memo.result))
                else:
                    prefetch(node_at(nodes, layers.forth))
                    prefetch(node_at(nodes, layers.back))
                    self.places[closed] = i
                    closed += 1
        done: cython.size_t = 0
        while done < closed:
            size: cython.size_t = min(closed - done, CHUNK)
            for i in range(size):
                for corner in range(4):
                    self.quads[4 * i + corner] = self.within(squares[self.places[done + i]], corner)
            opened = self.results + 4 * size
            join_all(nodes, self.quads, 4 * size, self.results)
            join_all(nodes, cython.cast(cython.pointer[Quad], self.results), size, opened)
            for i in range(size):
                write_memo(node_at(nodes, squares[self.places[done + i]]).memos, opened[i], label)
                squares[self.places[done + i]] = opened[i]
            done += size

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def within(self, square: Id, corner: cython.int) -> Quad:
        """The pair that is a quadrant of this pair."""
        layers = layers_of(self.nodes, square)
        forth, back = node_at(self.nodes, layers.forth).quad, node_at(self.nodes, layers.back).quad
        return pair(layers.axis, quadrant(forth, corner), quadrant(back, corner))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def take_middles(
        self, count: cython.size_t, level: cython.int, out: cython.pointer[Id]
    ) -> cython.void:
        if level == self.base_level:
            Stepper.take_middles(self, count, level, out)
            return
        squares = cython.cast(cython.pointer[Id], self.quads)
        Stepper.fetch(self, squares, 4 * count)
        for i in range(4 * count):
            if layers_of(self.nodes, squares[i]).axis == NO_AXIS:
                squares[i] = quadrant(node_at(self.nodes, squares[i]).quad, 3 - i % 4)
            else:
                squares[i] = join(self.nodes, self.within(squares[i], 3 - i % 4))
        join_all(self.nodes, self.quads, count, out)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def join_results(self, fours: cython.pointer[Quad], count: cython.size_t) -> cython.void:
        Stepper.fetch(self, cython.cast(cython.pointer[Id], fours), 4 * count)
        closing: cython.size_t = 0
        for i in range(count):
            axis = part_layers(self.nodes, fours[i], self.quads + 2 * closing)
            self.places[closing] = 4 * i + axis
            closing += axis != NO_AXIS
        join_all(self.nodes, self.quads, 2 * closing, self.results)
        for i in range(closing):
            forth, back = self.results[2 * i], self.results[2 * i + 1]
            fours[self.places[i] // 4] = pair(self.places[i] % 4, forth, back)
        Stepper.join_results(self, fours, count)
