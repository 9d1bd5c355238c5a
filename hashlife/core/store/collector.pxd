cimport cython
from libc.stdint cimport uint32_t, uint64_t

from hashlife.core.store.layout cimport Id, Roots, Arena

cdef struct Survivors:        # of 64 items in a row
    uint64_t bits
    uint64_t before       # how many earlier items survive

@cython.final
cdef class Collection:
    cdef Arena* arenas    # nodes, then leaves
    cdef Roots* ring
    cdef Survivors* survivors[2]
    cdef size_t kept[2]
    cdef size_t passed[2] # how far each arena has been compacted

    cdef size_t trace(self, uint32_t clock, uint32_t ages) except 0
    cdef void renumber_roots(self) noexcept
    cdef bint compact_more(self) noexcept nogil

    cdef inline void keep(self, Id square) noexcept nogil
    cdef inline bint is_kept(self, Id square) noexcept nogil
    cdef inline Id renumbered(self, Id square) noexcept nogil
    cdef void keep_recent(self, size_t start, size_t end, uint32_t clock, uint32_t ages) noexcept nogil
    cdef void keep_quadrants(self, size_t start, size_t end) noexcept nogil
    cdef void keep_below(self, Id node, Id swept) noexcept nogil
    cdef inline void move(self, int kind, size_t place, size_t new_place) noexcept nogil

cdef Collection begin_collection(Arena* arenas, Roots* ring)
