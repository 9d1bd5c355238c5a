from hashlife.core.store.layout cimport Arena, Id, Leaf

cdef void list_leaves(Arena* nodes, Arena* leaves, Id stacked, int count, Id* out) noexcept nogil
cdef Id intern_stack(Arena* nodes, Arena* leaves, Leaf* layers, int count) noexcept nogil
