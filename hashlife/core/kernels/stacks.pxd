from hashlife.core.store.layout cimport Id, Leaf
from hashlife.core.store.store cimport Store

cdef enum:
    MOST_LAYERS = 10      # eight bit planes, a wall and a log

cdef void list_leaves(Store store, Id stacked, int count, Id* leaves) noexcept nogil
cdef Id interned(Store store, Leaf* layers, int count) noexcept nogil
