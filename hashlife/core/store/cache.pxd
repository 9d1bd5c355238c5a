cimport cython
from libc.stdint cimport uint64_t

from hashlife.core.store.layout cimport Id, Quad
from hashlife.core.store.store cimport Store

cdef struct Entry:
    Quad key              # all zeros in a free entry
    uint64_t value

@cython.final
@cython.no_gc
cdef class Cache:
    cdef Store store
    cdef Entry* entries
    cdef size_t capacity  # a power of two
    cdef size_t count

    cdef Entry* find(self, Quad key) noexcept
    cdef uint64_t* get(self, Quad key) noexcept
    cdef int put(self, Quad key, uint64_t value) except -1
    cdef Id put_node(self, Quad key, Id* quadrants) except 0xFFFFFFFF
    cdef int grow(self, size_t capacity) except -1

cdef inline bint is_free(Entry* entry) noexcept:
    return not entry.key.nw | entry.key.ne | entry.key.sw | entry.key.se
