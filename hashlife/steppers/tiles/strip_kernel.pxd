from hashlife.steppers.tiles.strip cimport hl_fading_strip, hl_strip

cdef extern from "strip_kernel.h" nogil:
    hl_strip hl_strip_for(int instruction_set)
    hl_fading_strip hl_fading_strip_for(int instruction_set)
