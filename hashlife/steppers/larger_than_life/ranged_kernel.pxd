from hashlife.steppers.larger_than_life.ranged cimport hl_step_ranged

cdef extern from "ranged_kernel.h" nogil:
    hl_step_ranged hl_step_ranged_for(int instruction_set, bint is_long)
