cimport cython
from libc.stdint cimport uint32_t, uint64_t

cdef extern from "kernel.h" nogil:
    enum:
        HL_LIFE
        HL_TOTALISTIC

    ctypedef struct hl_rule:
        int kind
        uint64_t born[9]
        uint64_t differs[9]

    ctypedef bint (*hl_kernel)(
        const hl_rule* rule, const uint32_t** quadrants, int generations, uint32_t* middle
    ) noexcept
    hl_kernel hl_find_kernel(const char* name)

@cython.final
cdef class Circuit:
    cdef hl_rule rule
    cdef hl_kernel kernel
