from libc.stdint cimport uint32_t, uint64_t

from hashlife.core.kernels.circuit cimport hl_rule

cdef extern from "strip.h" nogil:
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

    ctypedef hl_changes (*hl_fading_strip)(
        const hl_rule* rule,
        int states,
        const uint64_t** strips,
        const uint64_t* open,
        uint32_t bands,
        int generations,
        uint64_t* out,
    ) noexcept
