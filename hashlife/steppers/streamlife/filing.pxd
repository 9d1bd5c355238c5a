cimport cython
from libc.stdint cimport uint32_t, uint64_t

from hashlife.core.kernels.base cimport BaseCase
from hashlife.core.kernels.circuit cimport Circuit

@cython.final
cdef class StreamCase(BaseCase):
    cdef Circuit circuit
    cdef readonly size_t shortcuts  # how many results have been had without stepping

cdef void step_square(Circuit circuit, uint64_t* rows, int first, int generations) noexcept nogil
