from libc.stdint cimport uint8_t, uint64_t

from hashlife.core.store.layout cimport (
    BUCKET_SLOTS, Arena, Bucket, Id, Leaf, Quad, lowest_bit, match_bytes
)

cdef enum:
    ITEMS_PER_BUCKET = 8  # of 12 slots, so that few buckets overflow
    LEAF_BATCH = 32       # the most leaves that `intern_all` takes
    SHARE_BLOCK = 256     # places that a thread takes at a time; see steppers/parallel/shares.py
    CAPACITY_STEP = 512   # keeps every block a whole number of pages

cdef Id join(Arena* nodes, Quad quad) noexcept nogil
cdef void join_all(Arena* nodes, Quad* quads, size_t count, Id* out) noexcept nogil
cdef void intern_all(Arena* leaves, Leaf* cells, size_t count, Id** destinations) noexcept nogil
cdef void index_items(Arena* arena, size_t start, size_t end) noexcept nogil
cdef void index_more(Arena* arena, size_t count) noexcept nogil
cdef bint resize(Arena* arena, size_t capacity) noexcept nogil
cdef size_t bytes_for(Arena* arena, size_t count) noexcept nogil

cdef inline Bucket* home_bucket(Arena* arena, uint64_t hashed) noexcept nogil:
    return arena.buckets + ((hashed >> 32) * arena.bucket_count >> 32)

cdef inline Bucket* next_bucket(Arena* arena, Bucket* bucket) noexcept nogil:
    return bucket + 1 if bucket + 1 < arena.buckets + arena.bucket_count else arena.buckets

cdef inline uint8_t hint_of(uint64_t hashed) noexcept nogil:
    cdef uint8_t hint = <uint8_t>hashed
    return hint + (hint == 0)

cdef inline int first_slot(Bucket* bucket, uint8_t hint) noexcept nogil:
    # Return the first slot with this hint, or BUCKET_SLOTS. A hint of 0 finds a free slot.
    return lowest_bit(match_bytes(bucket.hints, hint) | 1 << BUCKET_SLOTS)
