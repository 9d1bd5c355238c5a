from hashlife.core.store.layout cimport Id, Leaf, Quad, Arena

cdef enum:
    ITEMS_PER_BUCKET = 8  # of 12 slots, so that few buckets overflow
    LEAF_BATCH = 32
    SHARE_BLOCK = 256
    CAPACITY_STEP = 512   # keeps every block a whole number of pages

cdef Id join(Arena* nodes, Quad quad) noexcept nogil
cdef void join_all(Arena* nodes, Quad* quads, size_t count, Id* out) noexcept nogil
cdef void intern_all(Arena* leaves, Leaf* cells, size_t count, Id** destinations) noexcept nogil
cdef void index_items(Arena* arena, size_t start, size_t end) noexcept nogil
cdef void index_more(Arena* arena, size_t count) noexcept nogil
cdef bint resize(Arena* arena, size_t capacity) noexcept nogil
cdef size_t cost(Arena* arena, size_t count) noexcept nogil
