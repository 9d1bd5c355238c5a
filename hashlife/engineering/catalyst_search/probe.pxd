cimport cython
from libc.stdint cimport int64_t, uint64_t

from hashlife.engineering.catalyst_search.forms cimport Forms, Orbit
from hashlife.engineering.catalyst_search.judge cimport Watch
from hashlife.steppers.tiles.board cimport Board, Bounds

@cython.final
cdef class Probe:
    cdef Forms forms
    cdef int hold
    cdef Board board
    cdef Watch watch
    cdef int time, last   # of the board, and the latest to look at
    cdef Bounds cells     # It holds those of the board.
    cdef int64_t left, top  # of the window
    cdef uint64_t rows[128]
    cdef int first, end   # of the rows that have been read

    cdef void aim(self, Board board, Watch watch, int time, int last) noexcept
    cdef bint rules_out(self, Orbit* child, int earliest_end) noexcept
