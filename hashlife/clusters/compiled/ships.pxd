cimport cython
from libc.stdint cimport int64_t, uint64_t

from hashlife.steppers.tiles.board cimport Board, Bounds
from hashlife.clusters.compiled.shapes cimport PlacedCluster, Shapes

cdef enum:
    CHECK_INTERVAL = 16   # Ships are lifted, checked and put back at multiples of this age.
    MOST_CHANGES = 64

cdef struct Cropped:      # the cells in a window, cropped
    uint64_t rows[252]    # of each plane in turn
    int left, top, height

@cython.final
cdef class Ships:
    cdef Board board
    cdef Shapes shapes
    cdef list lifted      # each where it is at `age`
    cdef int64_t age
    cdef int64_t due      # the least of theirs
    cdef Bounds tiles     # a box around the board's tiles, as of this review
    cdef Bounds changes[64]  # boxes around all that the last round changed
    cdef int change_count

    cdef int move_to_age(self, int64_t age) except -1
    cdef bint have_escaped(self) except -1
    cdef int put_all_back(self) except -1
    cdef object whole_pattern(self)
    cdef int review(self, bint searches) except -1
    cdef void survey(self) noexcept
    cdef void add_change(self, Bounds box) noexcept
    cdef int try_to_lift(self, Bounds change) except -1
    cdef int64_t quiet_time(self, PlacedCluster ship, Bounds own) except -1
    cdef int64_t clear_time(self, PlacedCluster ship, int64_t most) noexcept
    cdef int flip(self, PlacedCluster ship) except -1
