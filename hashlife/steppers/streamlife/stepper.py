"""The recursion, over trees with pairs in them.

A job is always an ordinary node, but its quadrants may be pairs. They are opened to be split, and
four results that are pairs on one axis are closed into one.
"""

import cython
from cython.cimports.hashlife.core.stepping.recursion import CHUNK, WHOLE, Pace, Stepper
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
from cython.cimports.hashlife.steppers.parallel.stepper import ParallelStepper
from cython.cimports.hashlife.steppers.streamlife.filing import StreamCase
from cython.cimports.hashlife.steppers.streamlife.lanes import (
    HIGHEST_LEVEL,
    Way,
    are_apart,
    find_lanes,
)
from cython.cimports.hashlife.steppers.streamlife.moving import (
    LEAVES_A_MOVE,
    MOST_MOVES,
    NODES_A_MOVE,
    move_all,
)
from cython.cimports.hashlife.steppers.streamlife.pairs import (
    AXES,
    DIRECTIONS,
    NO_AXIS,
    layers_of,
    pair,
    part_layers,
)
from cython.cimports.libc.stdint import uint16_t, uint32_t

from hashlife.steppers.parallel import stepper as parallel
from hashlife.steppers.streamlife.pairs import merged

LOWEST_LEVEL = cython.declare(cython.const[cython.int], 7)  # The base case is quicker than a proof.
MOST_TRIES = cython.declare(cython.const[cython.int], 64)  # at one proof, between looks up
BUDGET = cython.declare(cython.const[cython.int], 240)  # for one try
NODES_A_JOIN = cython.declare(cython.const[cython.size_t], 5)  # with those of opening or closing


def advance(
    tree: Tree,
    base_case: StreamCase,
    generations: int,
    report: object = None,
    window: object = None,
) -> Tree:
    """As `jumps.advance`."""
    if not generations:
        return tree
    return merged(parallel.advance(tree, base_case, generations, report, window, StreamStepper))


@cython.final
@cython.no_gc_clear
@cython.cclass
class StreamStepper(ParallelStepper):
    case: StreamCase
    more_tags: uint32_t[9]  # for each direction, and then for opened pairs
    shortcuts: cython.size_t  # not yet added to the case's

    # Working space
    places: uint16_t[2304]
    traffic: cython.pointer[Id][64]  # for each axis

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
    def follow(self, leader: ParallelStepper) -> cython.void:
        ParallelStepper.follow(self, leader)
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
        return ParallelStepper.reserve(self, NODES_A_JOIN * nodes, leaves)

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
                unknown += (
                    read_memo(node_at(self.nodes, squares[i]).memos).label ^ label > STAMP_MASK
                )
            for i in range(unknown):
                quad = node_at(self.nodes, squares[self.places[i]]).quad
                for corner in range(4):
                    prefetch(node_at(self.nodes, quadrant(quad, corner) & ~LEAF_FLAG))
        layers = cython.declare(Quad[2])
        waiting: cython.int[4] = [0, 0, 0, 0]
        for i in range(unknown):
            place = self.places[i]
            axis = part_layers(self.nodes, node_at(self.nodes, squares[place]).quad, layers)
            if axis != NO_AXIS:
                self.traffic[MOST_MOVES * axis + waiting[axis]] = squares + place
                waiting[axis] += 1
                if waiting[axis] == MOST_MOVES:
                    self.foresee(axis, MOST_MOVES, level)
                    waiting[axis] = 0
        for axis in range(AXES):
            if waiting[axis]:
                self.foresee(axis, waiting[axis], level)
        return Stepper.advance(self, squares, count, level, pace)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def foresee(self, axis: cython.int, count: cython.int, level: cython.int) -> cython.int:
        """Do that for the squares that wait in `self.traffic`. Each array has two layers."""
        traffic = self.traffic + MOST_MOVES * axis
        quads = cython.declare(Quad[32])
        layers = cython.declare(Id[32])
        lanes = cython.declare(Id[32])
        ways = cython.declare(Way[2])
        is_proved: cython.bint = False
        for _ in range(MOST_TRIES):
            ParallelStepper.reserve(
                self,
                2 * (5 * BUDGET + count * (NODES_A_MOVE + 2)),
                2 * (BUDGET + count * LEAVES_A_MOVE),
            )
            for i in range(count):
                part_layers(self.nodes, node_at(self.nodes, traffic[i][0]).quad, self.quads)
                quads[i], quads[count + i] = self.quads[0], self.quads[1]
            join_all(self.nodes, quads, 2 * count, layers)
            is_proved = True
            for layer in range(2):
                direction, at = 2 * axis + layer, layer * count
                label = self.label(self.more_tags[direction])
                ways[layer] = Way(self.nodes, self.leaves, direction, label, BUDGET)
                is_proved &= find_lanes(
                    ways + layer, self.case.circuit, layers + at, count, level, lanes + at
                )
                self.work += BUDGET - ways[layer].budget
            if is_proved:
                break
        passing: cython.int = 0
        for i in range(count if is_proved else 0):
            if are_apart(self.leaves, lanes[i], lanes[count + i], axis):
                traffic[passing] = traffic[i]
                layers[passing], layers[count + passing] = layers[i], layers[count + i]
                passing += 1
        move_all(ways, layers, passing, level)
        move_all(ways + 1, layers + count, passing, level)
        for i in range(passing):
            quads[i] = pair(axis, layers[i], layers[count + i])
        join_all(self.nodes, quads, passing, layers)
        label = self.label(self.tags[0])
        for i in range(passing):
            write_memo(node_at(self.nodes, traffic[i][0]).memos, layers[i], label)
        self.work += passing
        self.shortcuts += passing
        if self.shortcuts >= CHUNK or not self.number:
            count_up(cython.address(self.case.shortcuts), self.shortcuts)
            self.shortcuts = 0
        return 0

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
