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

    ctypedef void (*hl_generation)(const hl_rule* rule, uint64_t* rows) noexcept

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

    ctypedef struct hl_tap:
        int kind, x, y, factor

    ctypedef struct hl_span:
        uint32_t least, more

    ctypedef struct hl_ranged:
        int reach, states, strobes, counts_ones, is_long
        const uint8_t* weights
        int kinds, even_taps, tap_count, births, span_count
        hl_tap* taps
        hl_span* spans

    ctypedef struct hl_patch:
        const uint8_t* window
        uint8_t* next
        uint8_t* log
        Py_ssize_t window_stride, stride
        int width, height, parity

    ctypedef struct hl_rectangle:
        int left, top, right, bottom

    enum:
        HL_BLOCK

    size_t hl_scratch_bytes(const hl_ranged* rule, int width)

    ctypedef hl_rectangle (*hl_step_ranged)(
        const hl_ranged* rule, const hl_patch* patch, void* scratch
    ) noexcept

    ctypedef struct hl_kernel:
        hl_square square
        hl_generation generation
        hl_strip strip
        hl_states states
        hl_step_ranged ranged[2]

cdef const hl_kernel* chosen_kernel() except NULL

@cython.final
cdef class Circuit:
    cdef hl_rule rules[2]
    cdef hl_kernel kernel
