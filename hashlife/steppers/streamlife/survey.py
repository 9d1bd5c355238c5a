"""Sampling the newest nodes, which are the misses of a plain step, for opposed ships."""

import cython
from cython.cimports.hashlife.core.kernels.circuit import Circuit
from cython.cimports.hashlife.core.store.layout import LEAF_FLAG, Id, mix, node_at, quadrant
from cython.cimports.hashlife.core.store.store import Store
from cython.cimports.hashlife.steppers.streamlife.filing import step_square
from cython.cimports.hashlife.steppers.streamlife.pairs import (
    AXES,
    gather_leaves,
    moved_row,
    velocity,
)
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memcpy

SAMPLES = cython.declare(cython.const[cython.int], 48)
MOST_VISITS = cython.declare(cython.const[cython.int], 96)  # within one sample
RIM = cython.declare(cython.const[cython.int], 8)  # and the generations that are looked ahead


def traffic_share(store: Store, circuit: Circuit, newest: cython.size_t) -> float:
    """Estimate the share of the `newest` nodes that hold only ships, going both ways."""
    return store.run(_traffic_share, circuit, newest)


def _traffic_share(store: Store, circuit: Circuit, newest: cython.size_t) -> float:
    walk: Sample = Sample()
    walk.store, walk.circuit = store, circuit
    count = store.nodes.count
    found: cython.int = 0
    seen: cython.int = 0
    for sample in range(SAMPLES):
        walk.axes, walk.visits_left, walk.has_seen_cells = (1 << AXES) - 1, MOST_VISITS, False
        walk.forth = walk.back = 0
        walk.enter(count - 1 - mix(sample, count) % min(max(newest, 1), count))
        seen += walk.has_seen_cells
        found += walk.axes & walk.forth & walk.back != 0
    return found / cython.cast(cython.double, max(seen, 1))


@cython.final
@cython.cclass
class Sample:
    """A walk under one node. It is safe on any node, but means nothing in other kinds of tree."""

    store: Store
    circuit: Circuit
    axes: cython.int  # a bit for each that is still possible
    forth: cython.int  # and for each on which something has gone that way
    back: cython.int
    visits_left: cython.int
    has_seen_cells: cython.bint

    @cython.cfunc
    @cython.exceptval(check=False)
    def enter(self, node: Id) -> cython.void:
        quad = node_at(self.store.nodes, node).quad
        self.visits_left -= 1
        is_of_leaves: cython.bint = True
        for corner in range(4):
            square = quadrant(quad, corner)
            if square and not square & LEAF_FLAG:
                is_of_leaves = False
                if self.axes and self.visits_left:
                    self.enter(square)
        if is_of_leaves:
            self.check_cells(node)

    @cython.cfunc
    @cython.exceptval(check=False)
    def check_cells(self, node: Id) -> cython.void:
        """Step a node of four leaves, and rule out each axis along which they do not just move."""
        before = cython.declare(uint64_t[64])
        after = cython.declare(uint64_t[64])
        gather_leaves(self.store.leaves, node_at(self.store.nodes, node).quad, before)
        memcpy(after, before, cython.sizeof(after))
        step_square(self.circuit, after, 0, RIM)
        for y in range(RIM, 64 - RIM):
            cells: uint64_t = after[y] << RIM >> 2 * RIM << RIM
            for axis in range(AXES if cells else 0):
                self.has_seen_cells = True
                speed = velocity(2 * axis)
                forth, back = moved_row(before, y, speed, 2), moved_row(before, y, speed, -2)
                self.axes &= ~((cells & ~(forth | back) != 0) << axis)
                self.forth |= (cells & ~back != 0) << axis
                self.back |= (cells & ~forth != 0) << axis
