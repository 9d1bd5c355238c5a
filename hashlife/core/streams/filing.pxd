cimport cython
from libc.stdint cimport uint32_t, uint64_t

from hashlife.core.kernels.base cimport BaseCase
from hashlife.core.kernels.circuit cimport Circuit

@cython.final
cdef class StreamCase(BaseCase):
    cdef Circuit circuit
    cdef readonly size_t passes   # results in which two layers have passed each other unstepped

cdef void run_on(Circuit circuit, uint64_t* rows, int first, int generations) noexcept nogil
