from libc.stdint cimport uint8_t, uint32_t, uint64_t

from hashlife.core.store.layout cimport (
    BUCKET_SLOTS, Arena, Bucket, Id, Leaf, Quad, load_acquire, lowest_bit, match_bytes, mix, prefetch
)

cdef enum:
    ITEMS_PER_BUCKET = 8  # of 12 slots, so that few buckets overflow
    LEAF_BATCH = 32       # the most leaves that `intern_all` takes
    SHARE_BLOCK = 256     # places that a thread takes at a time; see steppers/parallel/shares.py
    CAPACITY_STEP = 512   # keeps every block a whole number of pages

cdef struct Key:          # a quad that is being looked up. A half is two ids, the west one lower
    uint64_t north, south
    Bucket* bucket        # its home
    uint32_t hint
    uint32_t position     # where the caller wants the answer

cdef struct Wanted:       # which memo of a node is wanted: one whose label matches in these bits
    uint32_t slot, label, bits

cdef Id join(Arena* nodes, Quad quad) noexcept nogil
cdef void join_all(Arena* nodes, Quad* quads, size_t count, Id* out) noexcept nogil
cdef size_t recall_all(
    Arena* nodes, Key* keys, size_t count, Wanted wanted, Id* out, uint32_t* missed
) noexcept nogil
cdef void intern_all(Arena* leaves, Leaf* cells, size_t count, Id** destinations) noexcept nogil
cdef void index_items(Arena* arena, size_t start, size_t end) noexcept nogil
cdef void index_more(Arena* arena, size_t count) noexcept nogil
cdef bint resize_items(Arena* arena, size_t capacity) noexcept nogil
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

cdef inline uint32_t likely_place(Bucket* bucket, uint8_t hint) noexcept nogil:
    return load_acquire(bucket.places + first_slot(bucket, hint))

cdef inline size_t make_key(Arena* nodes, Quad quad, size_t position, Key* key) noexcept nogil:
    # Fill in a key and prefetch its bucket. Return 1, or 0 if the quad is empty and so needs no key.
    cdef uint64_t north = quad.nw | <uint64_t>quad.ne << 32, south = quad.sw | <uint64_t>quad.se << 32
    cdef uint64_t hashed = mix(north, south)
    key.north, key.south, key.position = north, south, position
    key.bucket, key.hint = home_bucket(nodes, hashed), hint_of(hashed)
    prefetch(key.bucket)
    return north | south != 0
