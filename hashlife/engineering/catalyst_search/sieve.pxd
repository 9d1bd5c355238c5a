cimport cython
from libc.stdint cimport int64_t, uint64_t

from hashlife.engineering.catalyst_search.forms cimport Forms, Orbit
from hashlife.engineering.catalyst_search.judge cimport Watch
from hashlife.steppers.tiles.board cimport Board, Bounds

cdef enum:
    WORLDS = 64
    WIDEST = 112          # light cone
    PITCH = 136           # It leaves room for a margin, and for the last vector of a row.

@cython.final
cdef class Sieve:
    cdef Forms forms
    cdef int hold
    cdef Orbit children[64]
    cdef int count
    cdef uint64_t cells[2][114 * 136]  # They are empty between runs.
    cdef int64_t left, top  # of those, on the board

    cdef bint suits(self, Board board, Watch* watch, int time) noexcept
    cdef uint64_t survivors(self, Board board, Watch* watch, int time) noexcept
    cdef Bounds fill(self, Board board, Bounds cone, int time) noexcept
    cdef inline uint64_t* at(self, int buffer, int64_t x, int64_t y) noexcept
