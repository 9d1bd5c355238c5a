cimport cython
from libc.stdint cimport int64_t, uint64_t

from hashlife.steppers.tiles.board cimport Bounds

cdef enum:
    TALLEST = 256         # The largest cluster that is looked up is so tall, and 64 wide.

cdef struct Patch:        # a cluster, cut out of a board at (x, y)
    int64_t x, y
    int height, planes
    bint has_trail
    uint64_t trail[256]
    uint64_t cells[9][256] # by plane

@cython.final
@cython.no_gc
cdef class KnownCluster:
    cdef readonly object cluster
    cdef bytes rows       # its key
    cdef dict cells       # with their states, from the corner of its rows
    cdef list phases      # if they were needed
    cdef int64_t period, dx, dy
    cdef Bounds edges      # from the corner of its rows. It holds every phase, if it moves steadily

@cython.final
cdef class Shapes:
    cdef dict known       # by the rows of their cells
    cdef dict islands     # by the rows of their cells and trails. None is for what is not free
    cdef Py_ssize_t cell_count
    cdef object describe

    cdef KnownCluster look_up(self, const uint64_t* rows, int height, int planes, int window)
    cdef bint identify(self, Patch* patch, int window, list found) except -1
    cdef bint identify_islands(self, Patch* patch, int window, list found) except -1
    cdef KnownCluster learn(self, dict cache, bytes key, dict cells, dict trail, int window)

@cython.final
@cython.no_gc
@cython.freelist(64)
cdef class PlacedCluster:
    cdef KnownCluster known
    cdef int64_t x, y     # of the corner of its rows
    cdef int64_t due      # for a ship: the age up to which nothing on the board can touch it

    cdef Bounds edges(self) noexcept
    cdef bint meets(self, PlacedCluster other, int64_t since) noexcept

cdef PlacedCluster place(KnownCluster known, int64_t x, int64_t y)
