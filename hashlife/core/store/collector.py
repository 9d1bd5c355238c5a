"""One garbage collection: trace what is to be kept, then slide it down and renumber it.

Sliding keeps the arenas in order of age, so a node comes after its quadrants, unless another thread
made them. One sweep from the newest node to the oldest therefore finds nearly everything reachable,
with no random reads of nodes. A square's new id is the number of survivors before it. Their list
borrows the memory of the index, which has to be rebuilt anyway, so a collection allocates nothing.

Work is done in slices, for the sake of Ctrl-C. Tracing can be abandoned; compacting is resumed.
"""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hashlife.core.store.arena import cost
from cython.cimports.hashlife.core.store.collector import Survivors
from cython.cimports.hashlife.core.store.layout import (
    LEAF_FLAG,
    STAMP_BITS,
    STAMP_MASK,
    Arena,
    Id,
    Leaf,
    Node,
    Roots,
    count_bits,
    highest_bit,
    lowest_bit,
    node_at,
    quadrant,
)
from cython.cimports.libc.stdint import int32_t, uint32_t, uint64_t
from cython.cimports.libc.string import memset

SLICE = cython.declare(cython.const[cython.size_t], 1 << 20)
ONE = cython.declare(cython.const[uint64_t], 1)


def begin_collection(arenas: cython.pointer[Arena], ring: cython.pointer[Roots]) -> "Collection":
    collection: Collection = Collection.__new__(Collection)
    collection.arenas = arenas
    collection.ring = ring
    for kind in range(2):
        collection.survivors[kind] = cython.cast(cython.pointer[Survivors], arenas[kind].buckets)
    return collection


@cython.final
@cython.cclass
class Collection:
    def trace(self, clock: uint32_t, ages: uint32_t) -> cython.size_t:
        """Keep the roots, and the results last used under `ages` ticks ago. Return their bytes."""
        for kind in range(2):
            words = (self.arenas[kind].count + 63) // 64
            self.arenas[kind].indexed = 0
            memset(self.survivors[kind], 0, words * cython.sizeof(Survivors))
            self.survivors[kind].bits = 1

        roots = self.ring.next
        while roots != self.ring:
            for i in range(roots.count):
                self.keep(roots.ids[i])
            roots = roots.next

        count = self.arenas.count
        slices = (count + SLICE - 1) // SLICE
        for i in range(slices if ages else 0):
            with cython.nogil:
                self.keep_recent(i * SLICE, min(count, (i + 1) * SLICE), clock, ages)
            PyErr_CheckSignals()
        for i in range(slices, 0, -1):
            with cython.nogil:
                self.keep_quadrants((i - 1) * SLICE, min(count, i * SLICE))
            PyErr_CheckSignals()

        for kind in range(2):
            self.kept[kind] = 0
            for i in range((self.arenas[kind].count + 63) // 64):
                self.survivors[kind][i].before = self.kept[kind]
                self.kept[kind] += count_bits(cython.address(self.survivors[kind][i].bits), 1)
        return cost(self.arenas, self.kept[0]) + cost(self.arenas + 1, self.kept[1])

    def keep(self, square: Id) -> cython.void:
        self.survivors[square >> 31][(square & ~LEAF_FLAG) >> 6].bits |= ONE << (square & 63)

    def is_kept(self, square: Id) -> cython.bint:
        return self.survivors[square >> 31][(square & ~LEAF_FLAG) >> 6].bits >> (square & 63) & 1

    def renumbered(self, square: Id) -> Id:
        survivors = self.survivors[square >> 31][(square & ~LEAF_FLAG) >> 6]
        earlier: uint64_t = survivors.bits & (ONE << (square & 63)) - 1
        place = survivors.before + count_bits(cython.address(earlier), 1)
        return square & LEAF_FLAG | place

    def keep_recent(
        self, start: cython.size_t, end: cython.size_t, clock: uint32_t, ages: uint32_t
    ) -> cython.void:
        for place in range(start, end):
            for pace in range(2):
                memo = node_at(self.arenas, place).memos[pace]
                if memo.label >> STAMP_BITS and (clock - memo.label) & STAMP_MASK < ages:
                    self.keep(place)
                    self.keep(memo.result)

    def keep_quadrants(self, start: cython.size_t, end: cython.size_t) -> cython.void:
        for word in range((end + 63) // 64, start // 64, -1):
            survivors = self.survivors[0] + word - 1
            unseen = survivors.bits
            while unseen:
                bit = highest_bit(unseen)
                place: Id = (word - 1) * 64 + bit
                self.keep_below(place, place)
                unseen = survivors.bits & (ONE << bit) - 1

    def keep_below(self, node: Id, swept: Id) -> cython.void:
        """Keep a node's quadrants, and go down into any that the sweep has passed."""
        quad = node_at(self.arenas, node).quad
        for corner in range(4):
            square = quadrant(quad, corner)
            if cython.cast(int32_t, square) > cython.cast(int32_t, swept) and not self.is_kept(
                square
            ):
                self.keep_below(square, swept)
            self.keep(square)

    def renumber_roots(self) -> cython.void:
        """The point of no return: from here the store is unusable until it has been compacted."""
        roots = self.ring.next
        while roots != self.ring:
            for i in range(roots.count):
                roots.ids[i] = self.renumbered(roots.ids[i])
            roots = roots.next

    def compact_more(self) -> cython.bint:
        """Compact a slice. True when all is done."""
        for kind in range(2):
            start = self.passed[kind]
            if start < self.arenas[kind].count:
                self.passed[kind] = min(self.arenas[kind].count, start + SLICE)
                for word in range(start // 64, (self.passed[kind] + 63) // 64):
                    survivors = self.survivors[kind][word]
                    while survivors.bits:
                        self.move(kind, word * 64 + lowest_bit(survivors.bits), survivors.before)
                        survivors.before += 1
                        survivors.bits &= survivors.bits - 1
                return False
        for kind in range(2):
            self.arenas[kind].count = self.kept[kind]
        return True

    def move(self, kind: cython.int, place: cython.size_t, new_place: cython.size_t) -> cython.void:
        if kind:
            leaves = cython.cast(cython.pointer[Leaf], self.arenas[1].items)
            leaves[new_place] = leaves[place]
            return
        node: Node = node_at(self.arenas, place)[0]
        node.quad.nw = self.renumbered(node.quad.nw)
        node.quad.ne = self.renumbered(node.quad.ne)
        node.quad.sw = self.renumbered(node.quad.sw)
        node.quad.se = self.renumbered(node.quad.se)
        for pace in range(2):
            memo = node.memos + pace
            if memo.label >> STAMP_BITS and self.is_kept(memo.result):
                memo.result = self.renumbered(memo.result)
            else:
                memo.label = 0
        node_at(self.arenas, new_place)[0] = node
