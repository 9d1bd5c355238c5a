cimport cython
from libc.stdint cimport int64_t, uint64_t

from hashlife.core.tiles.board cimport Edges

cdef enum:
    TALLEST = 256         # The largest cluster that is looked up is so tall, and 64 wide.

@cython.final
@cython.no_gc
cdef class Known:
    cdef readonly object cluster
    cdef bytes rows
    cdef int64_t period, dx, dy
    cdef Edges edges      # from the corner of its rows. It holds every phase, if it moves steadily

@cython.final
cdef class Shapes:
    cdef dict known
    cdef Py_ssize_t cell_count
    cdef object describe

    cdef Known look_up(self, const uint64_t* rows, int count, int window)

@cython.final
@cython.no_gc
@cython.freelist(64)
cdef class Placed:
    cdef Known known
    cdef int64_t x, y     # of the corner of its rows
    cdef int64_t due      # for a ship: the age up to which nothing on the board can touch it

    cdef Edges edges(self) noexcept
    cdef bint ever_meets(self, Placed other) noexcept

cdef Placed place(Known known, int64_t x, int64_t y)
