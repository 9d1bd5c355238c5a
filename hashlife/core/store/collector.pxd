cimport cython
from libc.stdint cimport uint32_t, uint64_t

from hashlife.core.store.layout cimport Id, Roots, Arena

cdef struct MarkWord:     # the marks of 64 items in a row
    uint64_t bits
    uint64_t before       # how many earlier items are marked

@cython.final
cdef class Collection:
    cdef Arena* arenas    # nodes, then leaves
    cdef Roots* root_list
    cdef MarkWord* marks[2]
    cdef size_t kept[2]   # how many items of each arena are marked
    cdef size_t compacted[2]

    cdef size_t trace(self, uint32_t clock, uint32_t max_age) except 0
    cdef void renumber_roots(self) noexcept
    cdef bint compact_more(self) noexcept nogil

    cdef inline void mark(self, Id square) noexcept nogil
    cdef inline bint is_marked(self, Id square) noexcept nogil
    cdef inline Id renumbered(self, Id square) noexcept nogil
    cdef void mark_recent(
        self, size_t start, size_t end, uint32_t clock, uint32_t max_age
    ) noexcept nogil
    cdef void mark_reachable(self, size_t start, size_t end) noexcept nogil
    cdef void mark_quadrants(self, Id node, Id swept) noexcept nogil
    cdef inline void move(self, int kind, size_t place, size_t new_place) noexcept nogil

cdef Collection begin_collection(Arena* arenas, Roots* root_list)
