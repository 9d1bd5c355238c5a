"""Mark-compact garbage collection: mark what is to be kept, then slide it down and renumber it.

Sliding keeps the arenas in order of age, so a node comes after its quadrants, unless another thread
made them. One sweep from the newest node to the oldest therefore marks nearly everything reachable,
with no random reads of nodes. A square's new id is the number of marked squares before it. The mark
bits borrow the memory of the index, which has to be rebuilt anyway, so nothing is allocated.

Work is done in slices, so that Ctrl-C is heard. Marking can be abandoned; compacting is resumed.
"""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hashlife.core.store.arena import bytes_for
from cython.cimports.hashlife.core.store.collector import MarkWord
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


@cython.final
@cython.cclass
class Collection:
    """One collection: call `trace`, `renumber_roots`, and then `compact_more` until it is done."""

    def trace(self, clock: uint32_t, max_age: uint32_t) -> cython.size_t:
        """Mark the roots, the results used in the last `max_age` ticks, and all below them.

        Return the bytes that the marked squares take.
        """
        for kind in range(2):
            words = (self.arenas[kind].count + 63) // 64
            self.arenas[kind].indexed = 0
            memset(self.marks[kind], 0, words * cython.sizeof(MarkWord))
            self.marks[kind].bits = 1  # The empty square stays at place 0.

        roots = self.root_list.next
        while roots != self.root_list:
            for i in range(roots.count):
                self.mark(roots.ids[i])
            roots = roots.next

        count = self.arenas.count
        slices = (count + SLICE - 1) // SLICE
        for i in range(slices if max_age else 0):
            with cython.nogil:
                self.mark_recent(i * SLICE, min(count, (i + 1) * SLICE), clock, max_age)
            PyErr_CheckSignals()
        for i in range(slices, 0, -1):
            with cython.nogil:
                self.mark_reachable((i - 1) * SLICE, min(count, i * SLICE))
            PyErr_CheckSignals()

        for kind in range(2):
            self.kept[kind] = 0
            for i in range((self.arenas[kind].count + 63) // 64):
                self.marks[kind][i].before = self.kept[kind]
                self.kept[kind] += count_bits(cython.address(self.marks[kind][i].bits), 1)
        return bytes_for(self.arenas, self.kept[0]) + bytes_for(self.arenas + 1, self.kept[1])

    def mark(self, square: Id) -> cython.void:
        """Set a square's mark bit. The top bit of its id chooses the arena."""
        self.marks[square >> 31][(square & ~LEAF_FLAG) >> 6].bits |= ONE << (square & 63)

    def is_marked(self, square: Id) -> cython.bint:
        return self.marks[square >> 31][(square & ~LEAF_FLAG) >> 6].bits >> (square & 63) & 1

    def renumbered(self, square: Id) -> Id:
        """Return the id that a marked square will have after compacting."""
        marks = self.marks[square >> 31][(square & ~LEAF_FLAG) >> 6]
        earlier: uint64_t = marks.bits & (ONE << (square & 63)) - 1
        place = marks.before + count_bits(cython.address(earlier), 1)
        return square & LEAF_FLAG | place

    def mark_recent(
        self, start: cython.size_t, end: cython.size_t, clock: uint32_t, max_age: uint32_t
    ) -> cython.void:
        """Mark the nodes in a range that have a recently used memo, and its result.

        A base case's result may be four times as old, since it costs more to find again.
        """
        for place in range(start, end):
            node = node_at(self.arenas, place)
            is_base: uint32_t = (node.quad.nw | node.quad.ne | node.quad.sw | node.quad.se) >> 31
            oldest: uint32_t = max_age << 2 * is_base
            for pace in range(2):
                memo = node.memos[pace]
                if memo.label >> STAMP_BITS and (clock - memo.label) & STAMP_MASK < oldest:
                    self.mark(place)
                    self.mark(memo.result)

    def mark_reachable(self, start: cython.size_t, end: cython.size_t) -> cython.void:
        """Mark the quadrants of each marked node in a range, newest node first."""
        for word in range((end + 63) // 64, start // 64, -1):
            marks = self.marks[0] + word - 1
            unseen = marks.bits
            while unseen:
                bit = highest_bit(unseen)
                place: Id = (word - 1) * 64 + bit
                self.mark_quadrants(place, place)
                unseen = marks.bits & (ONE << bit) - 1

    def mark_quadrants(self, node: Id, swept: Id) -> cython.void:
        """Mark a node's quadrants, and recurse into any that the sweep has already passed."""
        quad = node_at(self.arenas, node).quad
        has_newer: cython.bint = False
        for corner in range(4):
            has_newer |= cython.cast(int32_t, quadrant(quad, corner)) > cython.cast(int32_t, swept)
        for corner in range(4):
            square = quadrant(quad, corner)
            if has_newer and swept < square < LEAF_FLAG and not self.is_marked(square):
                self.mark_quadrants(square, swept)
            self.mark(square)

    def renumber_roots(self) -> cython.void:
        """Give the roots their new ids. The store is then unusable until it has been compacted."""
        roots = self.root_list.next
        while roots != self.root_list:
            for i in range(roots.count):
                roots.ids[i] = self.renumbered(roots.ids[i])
            roots = roots.next

    def compact_more(self) -> cython.bint:
        """Compact one more slice, and return whether all is done."""
        for kind in range(2):
            start = self.compacted[kind]
            if start < self.arenas[kind].count:
                self.compacted[kind] = min(self.arenas[kind].count, start + SLICE)
                for word in range(start // 64, (self.compacted[kind] + 63) // 64):
                    marks = self.marks[kind][word]
                    while marks.bits:
                        self.move(kind, word * 64 + lowest_bit(marks.bits), marks.before)
                        marks.before += 1
                        marks.bits &= marks.bits - 1
                return False
        for kind in range(2):
            self.arenas[kind].count = self.kept[kind]
        return True

    def move(self, kind: cython.int, place: cython.size_t, new_place: cython.size_t) -> cython.void:
        """Move a node (kind 0) or a leaf (1). A node loses any memo whose result is not kept."""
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
            if memo.label >> STAMP_BITS and self.is_marked(memo.result):
                memo.result = self.renumbered(memo.result)
            else:
                memo.label = 0
        node_at(self.arenas, new_place)[0] = node


def begin_collection(arenas: cython.pointer[Arena], root_list: cython.pointer[Roots]) -> Collection:
    collection: Collection = Collection.__new__(Collection)
    collection.arenas, collection.root_list = arenas, root_list
    for kind in range(2):
        collection.marks[kind] = cython.cast(cython.pointer[MarkWord], arenas[kind].buckets)
    return collection
