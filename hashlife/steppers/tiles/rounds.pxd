cimport cython
from libc.stdint cimport int64_t, uint32_t

from hashlife.steppers.tiles.strip cimport hl_changes
from hashlife.runtime.thread_pool cimport ThreadPool
from hashlife.steppers.tiles.board cimport Board, Tile

cdef struct DeferredWake: # a tile whose change reaches where there is no tile yet
    Tile* tile
    hl_changes changes
    uint32_t bands

@cython.final
@cython.no_gc_clear
cdef class Rounds:
    cdef Board board
    cdef ThreadPool pool
    cdef Tile** tiles
    cdef DeferredWake* deferred
    cdef size_t count, capacity, part_size
    cdef size_t deferred_count, work

    cdef int make_room(self) except -1
    cdef int64_t run(self, int64_t rounds, double deadline) except -1 nogil
    cdef void list_tiles(self, Tile* end) noexcept nogil
    cdef void list_awake(self) noexcept nogil
    cdef int step(self) except -1 nogil
    cdef void step_part(self, size_t part) noexcept nogil

cdef inline bint is_worth_sharing(Board board, size_t bands) noexcept nogil:
    # A shared round looks at every tile, awake or not.
    return bands >= 2048 and bands >= board.count
