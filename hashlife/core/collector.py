# cython: infer_types=True, cdivision=True, boundscheck=False, wraparound=False
"""One garbage collection: mark what is to be kept, then slide it down and renumber it.

Sliding keeps the tables in order of age, so a node always comes after its quadrants. One sweep from
the newest node to the oldest therefore marks everything reachable, with no recursion and no random
reads of nodes. A square's new id is the number of marks before it. The marks borrow the memory of
the index, which has to be rebuilt anyway, so a collection allocates nothing.

Work is done in slices, for the sake of Ctrl-C. Marking can be abandoned; compacting is resumed.
"""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hashlife.core.collector import Marks
from cython.cimports.hashlife.core.layout import (
    LEAF_FLAG,
    STAMP_BITS,
    STAMP_MASK,
    Id,
    Leaf,
    Node,
    Roots,
    Table,
    count_bits,
    highest_bit,
    lowest_bit,
    node_at,
)
from cython.cimports.hashlife.core.table import cost
from cython.cimports.libc.stdint import uint32_t, uint64_t
from cython.cimports.libc.string import memset

SLICE = cython.declare(cython.const[cython.size_t], 1 << 20)
ONE = cython.declare(cython.const[uint64_t], 1)


def begin_collection(tables: cython.pointer[Table], ring: cython.pointer[Roots]) -> "Collection":
    collection: Collection = Collection.__new__(Collection)
    collection.tables = tables
    collection.ring = ring
    for kind in range(2):
        collection.marks[kind] = cython.cast(cython.pointer[Marks], tables[kind].buckets)
    return collection


@cython.final
@cython.cclass
class Collection:
    def mark(self, clock: uint32_t, ages: uint32_t) -> cython.size_t:
        """Mark the roots, and the results last used under `ages` ticks ago. Return their bytes."""
        for kind in range(2):
            words = (self.tables[kind].count + 63) // 64
            self.tables[kind].indexed = 0
            memset(self.marks[kind], 0, words * cython.sizeof(Marks))
            self.marks[kind].bits = 1

        roots = self.ring.next
        while roots != self.ring:
            for i in range(roots.count):
                self.keep(roots.ids[i])
            roots = roots.next

        count = self.tables.count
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
            for i in range((self.tables[kind].count + 63) // 64):
                self.marks[kind][i].before = self.kept[kind]
                self.kept[kind] += count_bits(cython.address(self.marks[kind][i].bits), 1)
        return cost(self.tables, self.kept[0]) + cost(self.tables + 1, self.kept[1])

    def keep(self, square: Id) -> cython.void:
        self.marks[square >> 31][(square & ~LEAF_FLAG) >> 6].bits |= ONE << (square & 63)

    def is_kept(self, square: Id) -> cython.bint:
        return self.marks[square >> 31][(square & ~LEAF_FLAG) >> 6].bits >> (square & 63) & 1

    def renumbered(self, square: Id) -> Id:
        marks = self.marks[square >> 31][(square & ~LEAF_FLAG) >> 6]
        earlier: uint64_t = marks.bits & (ONE << (square & 63)) - 1
        place = marks.before + count_bits(cython.address(earlier), 1)
        return square & LEAF_FLAG | place

    def keep_recent(
        self, start: cython.size_t, end: cython.size_t, clock: uint32_t, ages: uint32_t
    ) -> cython.void:
        for place in range(start, end):
            for pace in range(2):
                memo = node_at(self.tables, place).memos[pace]
                if memo.label >> STAMP_BITS and (clock - memo.label) & STAMP_MASK < ages:
                    self.keep(place)
                    self.keep(memo.result)

    def keep_quadrants(self, start: cython.size_t, end: cython.size_t) -> cython.void:
        for word in range((end + 63) // 64, start // 64, -1):
            marks = self.marks[0] + word - 1
            unseen = marks.bits
            while unseen:
                bit = highest_bit(unseen)
                quad = node_at(self.tables, (word - 1) * 64 + bit).quad
                self.keep(quad.nw)
                self.keep(quad.ne)
                self.keep(quad.sw)
                self.keep(quad.se)
                unseen = marks.bits & (ONE << bit) - 1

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
            if start < self.tables[kind].count:
                self.passed[kind] = min(self.tables[kind].count, start + SLICE)
                for word in range(start // 64, (self.passed[kind] + 63) // 64):
                    marks = self.marks[kind][word]
                    while marks.bits:
                        self.move(kind, word * 64 + lowest_bit(marks.bits), marks.before)
                        marks.before += 1
                        marks.bits &= marks.bits - 1
                return False
        for kind in range(2):
            self.tables[kind].count = self.kept[kind]
        return True

    def move(self, kind: cython.int, place: cython.size_t, new_place: cython.size_t) -> cython.void:
        if kind:
            leaves = cython.cast(cython.pointer[Leaf], self.tables[1].items)
            leaves[new_place] = leaves[place]
            return
        node: Node = node_at(self.tables, place)[0]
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
        node_at(self.tables, new_place)[0] = node
