from libc.stdint cimport uint64_t

from hashlife.core.kernels.circuit cimport hl_rule

cdef extern from "slices.h" nogil:
    ctypedef void (*hl_slices_step)(
        const hl_rule* rule, const uint64_t* source, uint64_t* to, int pitch, int width, int height
    ) noexcept

    hl_slices_step hl_slices_step_for(int instruction_set)
