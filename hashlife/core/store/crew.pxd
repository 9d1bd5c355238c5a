cimport cython

from hashlife.core.store.threads cimport Bell, Thread

ctypedef void (*Chore)(void* context, size_t part, int seat) noexcept nogil

cdef struct Hand:
    Bell bell
    Thread thread
    void* crew
    int seat

@cython.final
cdef class Crew:
    cdef Hand* hands      # the first is the caller's
    cdef int size
    cdef int process
    cdef Chore chore
    cdef void* context
    cdef size_t unclaimed, unfinished, is_dismissed

    cdef void each(self, Chore chore, void* context, size_t parts) noexcept nogil
    cdef void work(self, int seat) noexcept nogil
