cimport cython

from hashlife.engineering.catalyst_search.forms cimport Forms, Orbit, Place
from hashlife.engineering.catalyst_search.judge cimport Watch
from hashlife.steppers.tiles.board cimport Board

@cython.final
cdef class Moment:
    cdef Forms forms
    cdef Board board
    cdef Watch watches[256]
    cdef int count, time

    cdef int copy(self, Moment other, bint with_past) except -1
    cdef int extend(self, Moment other, Orbit* orbit, bint with_past) except -1
    cdef int draw_in_past(self, Place place) except -1

cdef Moment new_moment(Forms forms, Board board)
