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
        int terms[9]
        uint8_t next_states[64]

    ctypedef bint (*hl_square)(
        const hl_rule* rule,
        const uint32_t** quadrants,
        const uint32_t** walls,
        int generations,
        uint32_t* middle,
        uint32_t* changes,
    ) noexcept

    ctypedef void (*hl_generation)(const hl_rule* rule, uint64_t* rows) noexcept

cdef int chosen_instruction_set() except -1

@cython.final
cdef class Circuit:
    cdef hl_rule rules[2]
    cdef int instruction_set, states
    cdef hl_square square
    cdef hl_generation generation
