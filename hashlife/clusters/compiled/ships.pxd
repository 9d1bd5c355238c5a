cimport cython
from libc.stdint cimport int64_t, uint64_t

from hashlife.core.store.store cimport Tree
from hashlife.steppers.tiles.board cimport Board, Bounds, Tile
from hashlife.clusters.compiled.shapes cimport PlacedCluster, Shapes

cdef enum:
    CHECK_INTERVAL = 16   # Ships are lifted, checked and put back at multiples of this age.

cdef struct Cropped:      # the cells in a window, cropped
    uint64_t rows[28]
    int left, top, height

@cython.final
cdef class Ships:
    cdef Board board
    cdef Shapes shapes
    cdef list lifted      # each where it is at `age`
    cdef int64_t age
    cdef int64_t due      # the least of theirs

    cdef int move_to_age(self, int64_t age) except -1
    cdef int check(self) except -1
    cdef int put_all_back(self) except -1
    cdef Tree whole_pattern(self)
    cdef int find_ships(self) except -1
    cdef int try_to_lift(self, Tile* tile, int top, int bottom) except -1
    cdef int flip(self, PlacedCluster ship) except -1
