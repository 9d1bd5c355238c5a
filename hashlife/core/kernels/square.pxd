from hashlife.core.kernels.circuit cimport hl_generation, hl_square

cdef extern from "square.h" nogil:
    bint hl_can_run(int instruction_set)
    hl_square hl_square_for(int instruction_set)
    hl_generation hl_generation_for(int instruction_set)
