from libc.stdint cimport uint8_t, uint32_t

cdef extern from "ranged.h" nogil:
    ctypedef struct hl_tap:
        int kind, x, y, factor

    ctypedef struct hl_span:
        uint32_t least, more

    ctypedef struct hl_ranged:
        int range, states, strobes, counts_ones, is_long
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
