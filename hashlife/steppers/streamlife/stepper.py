"""The recursion, over trees with pairs in them.

A job is always an ordinary node, but its quadrants may be pairs. To be split, a pair is *opened*
into an ordinary node of four pairs. Four results that are pairs on one axis are *closed* into one.
"""

import cython
from cython.cimports.hashlife.core.stepping.recursion import (
    CHUNK,
    WHOLE,
    Pace,
    Recursion,
    prefetch_quadrants,
)
from cython.cimports.hashlife.core.store.arena import join, join_all
from cython.cimports.hashlife.core.store.layout import (
    LEAF_FLAG,
    STAMP_MASK,
    Id,
    Memo,
    Quad,
    fetch_add,
    node_at,
    prefetch,
    quadrant,
    read_memo,
    write_memo,
)
from cython.cimports.hashlife.core.store.store import Tree
from cython.cimports.hashlife.steppers.parallel.stepper import ParallelRecursion
from cython.cimports.hashlife.steppers.streamlife.filing import StreamCase
from cython.cimports.hashlife.steppers.streamlife.lanes import (
    HIGHEST_LEVEL,
    OneWay,
    are_apart,
    find_lanes,
)
from cython.cimports.hashlife.steppers.streamlife.moving import (
    LEAVES_PER_MOVE,
    MOST_MOVES,
    NODES_PER_MOVE,
    move_all,
)
from cython.cimports.hashlife.steppers.streamlife.pairs import (
    AXES,
    DIRECTIONS,
    NO_AXIS,
    pair,
    split_streams,
    streams_of,
)
from cython.cimports.libc.stdint import uint32_t

from hashlife.steppers.parallel import stepper as parallel
from hashlife.steppers.streamlife.pairs import merged

LOWEST_LEVEL = cython.declare(cython.const[cython.int], 7)  # The base case is quicker than a proof.
MOST_TRIES = cython.declare(cython.const[cython.int], 64)  # at one proof, between polls
BUDGET = cython.declare(cython.const[cython.int], 240)  # for one try
NODES_PER_JOIN = cython.declare(cython.const[cython.size_t], 5)  # with those of opening or closing


def advance(
    tree: Tree,
    base_case: StreamCase,
    generations: int,
    report: object = None,
    window: object = None,
) -> Tree:
    """Do as `jumps.advance` does, by StreamLife."""
    if not generations:
        return tree
    return merged(parallel.advance(tree, base_case, generations, report, window, StreamRecursion))


@cython.final
@cython.no_gc_clear
@cython.cclass
class StreamRecursion(ParallelRecursion):
    """Adds shortcuts to `solve`, and teaches the passes that read or join squares about pairs."""

    def __cinit__(self, store: object, levels: int) -> None:
        self.nodes_per_join = NODES_PER_JOIN

    def resume(self) -> cython.int:
        self.case = self.base_case
        for _ in range(2):  # Tags start again when they run out, which may be partway through.
            for i in range(DIRECTIONS + 1):
                self.more_tags[i] = self.store.tags_of((self.case, i), 0)[0]
            Recursion.resume(self)
        return 0

    def rejoin(self, leader: ParallelRecursion) -> cython.void:
        ParallelRecursion.rejoin(self, leader)
        self.case = cython.cast(StreamRecursion, leader).case
        self.more_tags = cython.cast(StreamRecursion, leader).more_tags

    def finish(self) -> Tree:
        """Return a tree that still has pairs in it, and so is good only to be `merged`."""
        tree: Tree = Tree(self.store)
        tree.root, tree.level = self.root, self.top_level - 1
        return tree

    def solve(
        self,
        squares: cython.pointer[Id],
        missed: cython.pointer[uint32_t],
        misses: cython.size_t,
        level: cython.int,
        pace: Pace,
    ) -> cython.int:
        """Memoise the results of the squares whose streams only pass, and then do as usual."""
        unknown: cython.size_t = 0
        if pace == WHOLE and LOWEST_LEVEL <= level <= HIGHEST_LEVEL:
            label = self.label(self.tags[0])
            for i in range(misses):
                self.places[unknown] = missed[i]
                memo: Memo = read_memo(node_at(self.nodes, squares[missed[i]]).memos)
                unknown += memo.label ^ label > STAMP_MASK
            for i in range(unknown):
                quad = node_at(self.nodes, squares[self.places[i]]).quad
                for corner in range(4):
                    prefetch(node_at(self.nodes, quadrant(quad, corner) & ~LEAF_FLAG))
        streams = cython.declare(Quad[2])
        waiting: cython.int[4] = [0, 0, 0, 0]
        for i in range(unknown):
            place = self.places[i]
            axis = split_streams(self.nodes, node_at(self.nodes, squares[place]).quad, streams)
            if axis != NO_AXIS:
                self.traffic[MOST_MOVES * axis + waiting[axis]] = squares + place
                waiting[axis] += 1
                if waiting[axis] == MOST_MOVES:
                    self.take_shortcuts(axis, MOST_MOVES, level)
                    waiting[axis] = 0
        for axis in range(AXES):
            if waiting[axis]:
                self.take_shortcuts(axis, waiting[axis], level)
        return ParallelRecursion.solve(self, squares, missed, misses, level, pace)

    def take_shortcuts(self, axis: cython.int, count: cython.int, level: cython.int) -> cython.int:
        """Memoise the result of each square in `self.traffic` whose streams never meet.

        Each array holds the forward streams of all the squares, and then their backward ones.
        """
        traffic = self.traffic + MOST_MOVES * axis
        quads = cython.declare(Quad[32])
        streams = cython.declare(Id[32])
        lanes = cython.declare(Id[32])
        ways = cython.declare(OneWay[2])
        is_proved: cython.bint = False
        for _ in range(MOST_TRIES):
            nodes = 2 * (5 * BUDGET + count * (NODES_PER_MOVE + 2))
            self.reserve(nodes // NODES_PER_JOIN + 1, 2 * (BUDGET + count * LEAVES_PER_MOVE))
            for i in range(count):
                split_streams(self.nodes, node_at(self.nodes, traffic[i][0]).quad, self.quads)
                quads[i], quads[count + i] = self.quads[0], self.quads[1]
            join_all(self.nodes, quads, 2 * count, streams)
            is_proved = True
            for stream in range(2):
                direction, at = 2 * axis + stream, stream * count
                label = self.label(self.more_tags[direction])
                ways[stream] = OneWay(self.nodes, self.leaves, direction, label, BUDGET)
                is_proved &= find_lanes(
                    ways + stream, self.case.circuit, streams + at, count, level, lanes + at
                )
                self.work += BUDGET - ways[stream].budget
            if is_proved:
                break
        passing: cython.int = 0
        for i in range(count if is_proved else 0):
            if are_apart(self.leaves, lanes[i], lanes[count + i], axis):
                traffic[passing] = traffic[i]
                streams[passing], streams[count + passing] = streams[i], streams[count + i]
                passing += 1
        move_all(ways, streams, passing, level)
        move_all(ways + 1, streams + count, passing, level)
        for i in range(passing):
            quads[i] = pair(axis, streams[i], streams[count + i])
        join_all(self.nodes, quads, passing, streams)
        label = self.label(self.tags[0])
        for i in range(passing):
            write_memo(node_at(self.nodes, traffic[i][0]).memos, streams[i], label)
        self.work += passing
        self.shortcuts += passing
        if self.shortcuts >= CHUNK or not self.number:
            fetch_add(cython.address(self.case.shortcuts), self.shortcuts)
            self.shortcuts = 0
        return 0

    def fetch_corners(self, jobs: cython.pointer[Id], job_count: cython.size_t) -> cython.void:
        """Open each pair too: replace it by the ordinary node whose quadrants are its own."""
        Recursion.fetch_corners(self, jobs, job_count)
        squares, count = cython.cast(cython.pointer[Id], self.corners), 4 * job_count
        nodes, label = self.nodes, self.label(self.more_tags[DIRECTIONS])
        closed: cython.size_t = 0
        for i in range(count):
            streams = streams_of(nodes, squares[i])
            if streams.axis != NO_AXIS:
                memo: Memo = read_memo(node_at(nodes, squares[i]).memos)
                if memo.label ^ label <= STAMP_MASK:
                    squares[i] = memo.result
                    prefetch(node_at(nodes, memo.result))
                else:
                    prefetch(node_at(nodes, streams.forth))
                    prefetch(node_at(nodes, streams.back))
                    self.places[closed] = i
                    closed += 1
        done: cython.size_t = 0
        while done < closed:
            size: cython.size_t = min(closed - done, CHUNK)
            for i in range(size):
                for corner in range(4):
                    self.quads[4 * i + corner] = self.quadrant_of_pair(
                        squares[self.places[done + i]], corner
                    )
            opened = self.results + 4 * size
            join_all(nodes, self.quads, 4 * size, self.results)
            join_all(nodes, cython.cast(cython.pointer[Quad], self.results), size, opened)
            for i in range(size):
                write_memo(node_at(nodes, squares[self.places[done + i]]).memos, opened[i], label)
                squares[self.places[done + i]] = opened[i]
            done += size

    def quadrant_of_pair(self, square: Id, corner: cython.int) -> Quad:
        streams = streams_of(self.nodes, square)
        forth, back = (
            node_at(self.nodes, streams.forth).quad,
            node_at(self.nodes, streams.back).quad,
        )
        return pair(streams.axis, quadrant(forth, corner), quadrant(back, corner))

    def take_middles(
        self, count: cython.size_t, level: cython.int, out: cython.pointer[Id]
    ) -> cython.void:
        if level == self.base_level:
            Recursion.take_middles(self, count, level, out)
            return
        squares = cython.cast(cython.pointer[Id], self.quads)
        prefetch_quadrants(self.nodes, self.quads, count)
        for i in range(4 * count):
            if streams_of(self.nodes, squares[i]).axis == NO_AXIS:
                squares[i] = quadrant(node_at(self.nodes, squares[i]).quad, 3 - i % 4)
            else:
                squares[i] = join(self.nodes, self.quadrant_of_pair(squares[i], 3 - i % 4))
        join_all(self.nodes, self.quads, count, out)

    def join_results(self, fours: cython.pointer[Quad], count: cython.size_t) -> cython.void:
        """Join each four results, and close them into a pair if they are pairs on one axis."""
        prefetch_quadrants(self.nodes, fours, count)
        closing: cython.size_t = 0
        for i in range(count):
            axis = split_streams(self.nodes, fours[i], self.quads + 2 * closing)
            self.places[closing] = 4 * i + axis
            closing += axis != NO_AXIS
        join_all(self.nodes, self.quads, 2 * closing, self.results)
        for i in range(closing):
            forth, back = self.results[2 * i], self.results[2 * i + 1]
            fours[self.places[i] // 4] = pair(self.places[i] % 4, forth, back)
        Recursion.join_results(self, fours, count)
