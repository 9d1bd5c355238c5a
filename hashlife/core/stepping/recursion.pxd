from libc.stdint cimport uint32_t

from hashlife.core.kernels.base cimport BaseCase
from hashlife.core.store.arena cimport Key, Wanted
from hashlife.core.store.layout cimport Arena, Id, Quad, Roots, node_at, prefetch, quad_at
from hashlife.core.store.store cimport Store, Tree

cdef enum Pace:           # how far a square of level k goes when n generations were asked for
    WHOLE                 # 2^(k-2), as far as it can
    PART                  # n mod 2^(k-2)
    NONE                  # nowhere: its result is just its middle

cdef enum:
    CHUNK = 256           # the most jobs that are computed together
    USUAL_LEVELS = 72     # A recursion with frames for this many levels is kept for the next step.

cdef struct Frame:        # the locals of `solve` at one level, where one call is active at a time
    Roots roots           # the jobs, then the smaller squares of the current chunk
    uint32_t* missed      # the positions of the caller's squares whose results were not known
    uint32_t* givers      # for each of those, which of the jobs will give its result
    size_t capacity       # in squares asked for
    size_t jobs           # how many there are
    size_t start, size    # of the current chunk
    size_t end            # of the jobs that are this thread's to do
    size_t stolen         # ranges of jobs that other threads are doing
    Pace pace
    bint second_half      # of the chunk's generations; for the progress estimate

cdef struct StepSize:        # the generations that were asked for
    unsigned char* bits   # their binary digits, little-endian
    int lowest_set_bit
    int base_part         # their remainder, modulo the base case's jump

cdef class Recursion:
    cdef Store store
    cdef Arena* nodes
    cdef Arena* leaves
    cdef int levels
    cdef size_t nodes_per_join  # at most; a subclass may need more than one
    cdef Frame* frames
    cdef Id root
    cdef Roots roots

    cdef BaseCase base_case
    cdef int base_level, top_level
    cdef object generations
    cdef StepSize step_size
    cdef uint32_t tags[2] # of this step's memos, by pace
    cdef uint32_t pending_label  # of the memos of its jobs. It has no tag; threads differ in its stamp

    cdef object report
    cdef double reported  # as a fraction of the step
    cdef size_t work, next_poll       # in jobs since the last pause
    cdef double resumed, pause_after  # in seconds

    # Working space. Nothing is kept in it across a call that might collect.
    cdef Key* keys
    cdef Quad* quads
    cdef Quad* corners
    cdef Id* results

    cdef size_t own_bytes(self) noexcept
    cdef Tree run(self, Tree tree, int level, BaseCase base_case, object generations, object report)
    cdef int descend(self, Pace pace) except -1
    cdef Tree finish(self)

    cdef int advance(self, Id* squares, size_t count, int level, Pace pace) except -1 nogil
    cdef int solve(
        self, Id* squares, uint32_t* missed, size_t misses, int level, Pace pace
    ) except -1 nogil
    cdef int take_chunk(self, Frame* frame, int level) except -1 nogil
    cdef int compute(self, Frame* frame, int level) except -1 nogil
    cdef inline Pace first_pace(self, int level, Pace pace) noexcept nogil
    cdef inline Pace second_pace(self, int level, Pace pace) noexcept nogil

    cdef size_t list_jobs(
        self, Id* squares, uint32_t* missed, size_t count, Frame* frame, int slot
    ) noexcept nogil
    cdef void remember(self, Id* jobs, size_t count, int slot) noexcept nogil
    cdef uint32_t label(self, uint32_t tag) noexcept nogil
    cdef inline Wanted wanted(self, Pace pace) noexcept nogil
    cdef void fetch_corners(self, Id* jobs, size_t count) noexcept nogil
    cdef size_t recall_nine(
        self, Id* jobs, size_t count, Pace pace, Id* out, uint32_t* missed
    ) noexcept nogil
    cdef size_t recall_four(self, Id* nines, size_t count, Pace pace, uint32_t* missed) noexcept nogil
    cdef void take_middles(self, size_t count, int level, Id* out) noexcept nogil
    cdef void join_results(self, Quad* fours, size_t count) noexcept nogil

    cdef inline int reserve(self, size_t joins, size_t leaves) except -1 nogil
    cdef int make_room(self, size_t nodes, size_t leaves) except -1 nogil
    cdef inline int reserve_for_base_case(self, size_t count) except -1 nogil
    cdef inline Frame* frame_for(self, int level, size_t count) except NULL nogil
    cdef int grow_frame(self, Frame* frame, size_t count) except -1
    cdef void drop_frame(self, Frame* frame) noexcept

    cdef int poll(self) except -1 nogil
    cdef int pause(self) except -1
    cdef int resume(self) except -1
    cdef object generations_done(self)

cdef size_t frame_bytes(size_t capacity) noexcept

cdef inline void prefetch_quadrants(Arena* nodes, Quad* quads, size_t count) noexcept nogil:
    cdef size_t i
    for i in range(4 * count):
        prefetch(node_at(nodes, (<Id*>quads)[i]))

cdef inline void list_between(Arena* nodes, Quad corners, Quad* five) noexcept nogil:
    # List the squares that lie across a node's quadrants: north, west, middle, east and south.
    cdef Quad nw = node_at(nodes, corners.nw).quad, ne = node_at(nodes, corners.ne).quad
    cdef Quad sw = node_at(nodes, corners.sw).quad, se = node_at(nodes, corners.se).quad
    five[0] = Quad(nw.ne, ne.nw, nw.se, ne.sw)
    five[1] = Quad(nw.sw, nw.se, sw.nw, sw.ne)
    five[2] = Quad(nw.se, ne.sw, sw.ne, se.nw)
    five[3] = Quad(ne.sw, ne.se, se.nw, se.ne)
    five[4] = Quad(sw.ne, se.nw, sw.se, se.sw)

cdef inline int position_between(int between) noexcept nogil:
    # Return where one of those five is among all nine, in reading order: 1, 3, 4, 5 or 7.
    return between + 1 + (between > 0) + (between > 3)

cdef inline int position_of(int corner) noexcept nogil:
    # The same for a quadrant: 0, 2, 6 or 8.
    return 2 * corner + (corner & 2)

cdef inline Quad corner_of(Id* nine, int corner) noexcept nogil:
    # Return one of the four overlapping squares in a 3x3 grid of results.
    return quad_at(nine + corner + corner // 2, 3)

cdef inline uint32_t choose(uint32_t mask, uint32_t where_set, uint32_t where_clear) noexcept nogil:
    return where_clear ^ (where_set ^ where_clear) & mask
