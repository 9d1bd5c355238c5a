from libc.stdint cimport uint64_t

from hashlife.core.kernels.circuit cimport hl_rule

cdef extern from "window.h" nogil:
    ctypedef struct hl_window:
        uint64_t rows[2][128]
        int front, first, end

    ctypedef void (*hl_window_step)(const hl_rule* rule, hl_window* window, int top, int bottom) noexcept

    hl_window_step hl_window_step_for(int instruction_set)
