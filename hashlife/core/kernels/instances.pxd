from hashlife.core.kernels.circuit cimport hl_kernel

cdef extern from "instances.h" nogil:
    const hl_kernel* hl_find_kernel(const char* name)
