from hashlife.core.store.layout cimport Arena, Id, Quad

cdef class BaseCase:
    cdef int leaf_level   # it takes squares one level higher
    cdef int jump         # the most generations that it takes them on: half the side of a leaf
    cdef size_t nodes_each   # the most that one result may add to the store
    cdef size_t leaves_each

    cdef void results(
        self, Arena* nodes, Arena* leaves, Quad* squares, size_t count, int generations, Id* out
    ) noexcept nogil
