cimport cython

from hashlife.core.system cimport Thread
from hashlife.runtime.atomics cimport Event

ctypedef void (*Task)(void* context, size_t part, int worker) noexcept nogil
ctypedef void (*Main)(void* argument) noexcept nogil

cdef struct Worker:
    Event event           # what it waits on when it has nothing to do
    Thread thread
    void* pool
    int number

@cython.final
cdef class ThreadPool:
    cdef Worker* workers  # the first stands for the thread that made the pool
    cdef int size, capacity
    cdef int process
    cdef Task task
    cdef void* context
    cdef size_t unclaimed, unfinished, is_closed

    cdef bint add_worker(self, Main main, void* argument) noexcept
    cdef bint is_forked(self) noexcept nogil
    cdef void notify_all(self) noexcept nogil
    cdef void close(self) noexcept
    cdef void each(self, Task task, void* context, size_t parts) noexcept nogil
    cdef void work(self, int worker) noexcept nogil
