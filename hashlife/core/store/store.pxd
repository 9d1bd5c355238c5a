cimport cython
from libc.stdint cimport uint32_t

from hashlife.core.store.collector cimport Collection
from hashlife.core.store.layout cimport Id, Leaf, Quad, Roots, Arena

@cython.final
cdef class Store:
    cdef Arena arenas[2]
    cdef Arena* nodes                   # the first arena
    cdef Arena* leaves                  # the second
    cdef Roots root_list                # the head of a circular list
    cdef Leaf scratch_leaf

    cdef size_t limit_bytes
    cdef object find_limit
    cdef readonly size_t peak_bytes
    cdef size_t scratch_bytes           # claimed, and not yet released
    cdef readonly size_t collections
    cdef readonly size_t work           # about how many results have been computed
    cdef readonly double step_seconds
    cdef readonly double collection_seconds

    cdef Collection unfinished          # one whose compacting was interrupted
    cdef uint32_t clock                 # stamps memos; ticks as the arenas fill
    cdef uint32_t is_crowded            # near the limit, where stamps are worth keeping fresh
    cdef size_t next_tick_bytes
    cdef uint32_t max_age               # in ticks, of the results that the last collection kept
    cdef public uint32_t last_tag
    cdef object tags_of                 # `_new_tags`, memoised
    cdef object whole_tag_of

    cdef object lock
    cdef unsigned long holder           # a thread, or 0
    cdef int waiting                    # threads that want the store
    cdef public object count_threads, index_in_parallel
    cdef dict spare_recursions          # by class, kept so that a small step allocates nothing
    cdef list spare_boards              # the same, for steppers/tiles

    cdef object run_here(self, object operation, tuple arguments)
    cdef int enter(self) except -1
    cdef void leave(self) noexcept
    cdef bint is_held(self) noexcept
    cdef int finish_rebuilding(self) except -1
    cdef int index(self, int kind) except -1

    cdef Id join(self, Id nw, Id ne, Id sw, Id se) except 0xFFFFFFFF
    cdef Leaf* blank_leaf(self) noexcept
    cdef Id intern(self, Leaf* cells) except 0xFFFFFFFF
    cdef Id pad(self, Id root, int level, int new_level) except 0xFFFFFFFF
    cdef Tree tree(self, Id root, int level)

    cdef void link(self, Roots* roots) noexcept
    cdef void* claim(self, size_t size) except NULL
    cdef void release(self, void* block, size_t size) noexcept
    cdef bint has_room(self, size_t nodes, size_t leaves) noexcept nogil
    cdef int make_room(self, size_t nodes, size_t leaves) except -1
    cdef int reserve(self, size_t nodes, size_t leaves, size_t scratch_bytes) except -1
    cdef bint resize_arenas(
        self, size_t nodes, size_t leaves, size_t scratch_bytes, double slack
    ) except -1
    cdef size_t arena_budget(self, size_t scratch_bytes) noexcept
    cdef size_t held_bytes(self) noexcept nogil
    cdef size_t used_bytes(self) noexcept nogil
    cdef size_t count(self, int kind) noexcept nogil
    cdef void tick(self) noexcept nogil
    cdef int run_collection(self, bint keep_results) except -1

@cython.final
@cython.no_gc
cdef class Tree:
    cdef readonly Store store
    cdef readonly int level
    cdef Id root
    cdef Roots roots

cdef int check_stack(int level) except -1
cdef void unlink(Roots* roots) noexcept
