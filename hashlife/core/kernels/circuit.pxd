cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

cdef extern from "kernel.h" nogil:
    enum:
        HL_LIFE
        HL_TOTALISTIC
        HL_GATES

    ctypedef struct hl_gate:
        uint8_t no, yes, which

    ctypedef struct hl_rule:
        int kind
        const hl_rule* next
        uint64_t born[9]
        uint64_t differs[9]
        int gate_count, output
        hl_gate* gates

    ctypedef bint (*hl_kernel)(
        const hl_rule* rule,
        const uint32_t** quadrants,
        const uint32_t** walls,
        int generations,
        uint32_t* middle,
        uint32_t* changes,
    ) noexcept
    hl_kernel hl_find_kernel(const char* name)

@cython.final
cdef class Circuit:
    cdef hl_rule rules[2]
    cdef hl_kernel kernel
