cimport cython
from libc.stdint cimport uint16_t, uint32_t

from hashlife.core.store.layout cimport Id, Quad
from hashlife.steppers.parallel.stepper cimport ParallelRecursion
from hashlife.steppers.streamlife.filing cimport StreamCase

@cython.final
cdef class StreamRecursion(ParallelRecursion):
    cdef StreamCase case
    cdef uint32_t more_tags[9]  # for each direction, and then for opened pairs
    cdef size_t shortcuts       # not yet added to the case's
    cdef uint16_t places[2304]  # working space
    cdef Id* traffic[64]        # for each axis, the squares that await `take_shortcuts`

    cdef int take_shortcuts(self, int axis, int count, int level) except -1 nogil
    cdef inline Quad quadrant_of_pair(self, Id square, int corner) noexcept nogil
