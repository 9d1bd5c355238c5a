cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

cdef extern from "kernel.h" nogil:
    enum:
        HL_LIFE
        HL_TOTALISTIC
        HL_LOOKUP

    ctypedef struct hl_rule:
        int kind
        const hl_rule* next
        uint64_t born[9]
        uint64_t differs[9]
        uint8_t fates[64]

    ctypedef bint (*hl_square)(
        const hl_rule* rule,
        const uint32_t** quadrants,
        const uint32_t** walls,
        int generations,
        uint32_t* middle,
        uint32_t* changes,
    ) noexcept

    ctypedef struct hl_changes:
        uint32_t any, west, east

    ctypedef hl_changes (*hl_strip)(
        const hl_rule* rule,
        const uint64_t** strips,
        const uint64_t* open,
        uint32_t bands,
        int generations,
        uint64_t* out,
    ) noexcept

    ctypedef struct hl_state_rule:
        const hl_rule* base
        int family, number, depth
        uint64_t felt[9]

    ctypedef void (*hl_states)(
        const hl_state_rule* rule,
        const uint32_t** quadrants,
        const uint32_t** walls,
        int generations,
        uint32_t* middles,
    ) noexcept

    ctypedef struct hl_kernel:
        hl_square square
        hl_strip strip
        hl_states states

@cython.final
cdef class Circuit:
    cdef hl_rule rules[2]
    cdef hl_kernel kernel
