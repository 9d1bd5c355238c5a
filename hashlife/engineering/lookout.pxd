cimport cython
from libc.stdint cimport int64_t, uint64_t

from hashlife.steppers.tiles.board cimport Board

cdef struct Picture:      # some cells, from (1, 1) on, in a frame that has a dead cell all round
    uint64_t cells[56]
    uint64_t halo[56]     # those cells and their neighbours
    int height, population
    int64_t x, y          # where on a board a lookout wants its frame, or 0 for anywhere

cdef int paint(Picture* picture, object cells) except -1

@cython.final
cdef class Lookout:
    cdef bytearray block  # It owns the pictures.
    cdef Picture* pictures
    cdef int count
    cdef int matches, matched_cells  # in the last look

    cdef int look(self, Board board, list found) except -1
    cdef int look_at(self, Board board, int number, int64_t x, int64_t y, list found) except -1
