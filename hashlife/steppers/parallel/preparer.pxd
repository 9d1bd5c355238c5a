cimport cython

from hashlife.core.store.layout cimport Arena
from hashlife.core.store.store cimport Store
from hashlife.runtime.thread_pool cimport ThreadPool

@cython.final
@cython.no_gc_clear
cdef class Preparer:
    cdef Store store
    cdef ThreadPool pool    # or None, while it is stopped
    cdef Arena larger[2]    # each arena as it will be when it has doubled; only the index is its own
    cdef size_t collections # of the store, when those were begun
    cdef size_t touched[2]  # in bytes of each arena's items

    cdef int start(self) except -1
    cdef void stop(self) noexcept
    cdef bint may_grow(self, Arena* arena) noexcept
    cdef void review(self, int kind) noexcept
    cdef void drop(self, int kind) noexcept
    cdef int grow(self, int kind) except -1
    cdef void run(self) noexcept nogil
    cdef bint touch_ahead(self, int kind) noexcept nogil
    cdef bint index_ahead(self, int kind) noexcept nogil
