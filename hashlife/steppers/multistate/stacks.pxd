from hashlife.core.store.layout cimport Arena, Id, Leaf

cdef enum:
    MOST_LAYERS = 10      # eight bit planes, a wall and a log

cdef void list_leaves(Arena* nodes, Arena* leaves, Id stacked, int count, Id* out) noexcept nogil
cdef Id interned(Arena* nodes, Arena* leaves, Leaf* layers, int count) noexcept nogil
