from hashlife.core.layout cimport Id, Leaf, Quad, Table

cdef enum:
    ITEMS_PER_BUCKET = 8  # of 12 slots, so that few buckets overflow
    LEAF_BATCH = 32
    CAPACITY_STEP = 512   # keeps every block a whole number of pages

cdef Id join(Table* nodes, Quad quad) noexcept nogil
cdef void join_all(Table* nodes, Quad* quads, size_t count, Id* out) noexcept nogil
cdef void intern_all(Table* leaves, Leaf* cells, size_t count, Id** destinations) noexcept nogil
cdef void index_more(Table* table, size_t count) noexcept nogil
cdef bint resize(Table* table, size_t capacity) noexcept nogil
cdef size_t cost(Table* table, size_t count) noexcept nogil
