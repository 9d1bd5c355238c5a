from libc.stdint cimport uint32_t, uint64_t

from hashlife.core.kernels.circuit cimport hl_rule

cdef extern from "states_kernel.h" nogil:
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

    hl_states hl_states_for(int instruction_set)
