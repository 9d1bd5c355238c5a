# How squares lie in memory, and the C helpers. The core's docstring explains the terms.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

# A square. 0 is the empty one of every level; otherwise a node's place in its arena, or a leaf's
# place with LEAF_FLAG set. The collector renumbers squares, so an id lasts only while the store is
# held, unless it is listed in a Roots.
ctypedef uint32_t Id

cdef extern from *:
    """
    #define LEAF_FLAG 0x80000000u
    """
    const Id LEAF_FLAG

cdef enum:
    LEAF_LEVEL = 5
    LEAF_SIDE = 32
    BASE_LEVEL = 6        # four leaves: what the kernel takes, and the smallest root
    CENTRE_Y = 1          # the south half of a root starts at this row, as in a Macrocell file
    BUCKET_SLOTS = 12
    STAMP_BITS = 8
    STAMP_MASK = 255

cdef struct Leaf:
    uint32_t rows[32]     # top row first; bit x is column x

cdef struct Quad:
    Id nw, ne, sw, se

cdef struct Memo:
    Id result
    uint32_t label        # tag << STAMP_BITS | stamp. A tag of 0 means that there is no result

cdef struct Node:         # half a cache line
    Quad quad
    Memo memos[2]         # the whole result, and a partial one; indexed by `Pace`

cdef struct Bucket:       # one cache line of an arena's index
    uint8_t hints[12]     # a byte of each entry's hash; 0 for a free slot
    uint32_t places[13]   # indexes into `items`. The last stays 0, and is read when no hint matches

cdef struct Arena:        # nodes or leaves, each held once, oldest first
    char* items
    size_t item_bytes
    size_t count
    size_t capacity
    Bucket* buckets
    size_t bucket_count
    size_t indexed        # how many items the index holds; short of count only while it is rebuilt
    Arena* whole          # these three are for threads, and otherwise 0; see shares.py
    size_t credit
    size_t promised

cdef struct Roots:        # ids that the collector keeps and renumbers; a link in a circular list
    Id* ids
    size_t count
    Roots* previous
    Roots* next


cdef extern from "processor.h" nogil:
    void prefetch "hl_prefetch" (const void* address)
    int lowest_bit "hl_lowest_bit" (uint64_t bits)
    int highest_bit "hl_highest_bit" (uint64_t bits)
    uint64_t count_bits "hl_count_bits" (const void* words, int count)
    uint64_t mix "hl_mix" (uint64_t a, uint64_t b)
    uint32_t match_bytes "hl_match_bytes" (const uint8_t* bytes, uint8_t wanted)
    uint32_t load_acquire "hl_observe" (const uint32_t* word)
    uint32_t load_apart "hl_load_apart" (const uint32_t* word)
    size_t load_count "hl_observe" (const size_t* word)
    void store_count "hl_publish" (size_t* word, size_t value)
    void store_release "hl_publish" (uint32_t* word, uint32_t value)
    void store_hint "hl_publish" (uint8_t* hint, uint8_t value)
    uint32_t swap_if_zero "hl_take_if_zero" (uint32_t* word, uint32_t value)
    size_t fetch_add "hl_count_up" (size_t* word, size_t value)
    ctypedef uint64_t AnyWord "hl_any_word"
    uint64_t load_word "hl_observe" (const AnyWord* word)
    void store_word "hl_publish" (AnyWord* word, uint64_t value)
    void order_loads "hl_order_loads" ()


cdef inline Node* node_at(Arena* nodes, Id node) noexcept nogil:
    return <Node*>nodes.items + node

cdef inline Leaf* leaf_at(Arena* leaves, Id leaf) noexcept nogil:
    return <Leaf*>leaves.items + (leaf & ~LEAF_FLAG)

cdef inline Memo read_memo(Memo* memo) noexcept nogil:
    # Read atomically, since another thread may be writing it.
    cdef uint64_t word = load_word(<AnyWord*>memo)
    cdef Memo value
    memcpy(&value, &word, sizeof(Memo))
    return value

cdef inline void write_memo(Memo* memo, Id result, uint32_t label) noexcept nogil:
    cdef Memo value = Memo(result, label)
    cdef uint64_t word
    memcpy(&word, &value, sizeof(Memo))
    store_word(<AnyWord*>memo, word)

cdef inline bint has_room_for(Arena* arena, size_t count) noexcept nogil:
    return arena.count + count <= arena.capacity + arena.credit

cdef inline Id quadrant(Quad quad, int index) noexcept nogil:
    # The index is 0 to 3 in reading order: 2 * south + east.
    return (<Id*>&quad)[index]

cdef inline Quad quad_at(const Id* nw, int width) noexcept nogil:
    # Read two by two ids from a grid that is so wide, and has perhaps only just been written.
    return Quad(load_apart(nw), load_apart(nw + 1), load_apart(nw + width), load_apart(nw + width + 1))

cdef inline uint64_t hash_quad(const Quad* quad) noexcept nogil:
    cdef uint64_t words[2]
    memcpy(words, quad, sizeof(Quad))
    return mix(words[0], words[1])

cdef inline uint64_t hash_leaf(const Leaf* leaf) noexcept nogil:
    cdef uint64_t words[16]
    cdef uint64_t hashed = 0
    cdef int i
    memcpy(words, leaf, sizeof(Leaf))
    for i in range(0, 16, 2):
        hashed = mix(words[i] ^ hashed, words[i + 1])
    return hashed

cdef inline bint same_quad(const void* a, const void* b) noexcept nogil:
    # Compare two things that start with a quad. It takes no branch, which memcmp does not promise.
    cdef uint64_t left[2]
    cdef uint64_t right[2]
    memcpy(left, a, sizeof(Quad))
    memcpy(right, b, sizeof(Quad))
    return not (left[0] ^ right[0]) | (left[1] ^ right[1])

cdef inline object side(int level):
    # Return the side of a square, as a Python int of any size.
    cdef object one = 1
    return one << level
