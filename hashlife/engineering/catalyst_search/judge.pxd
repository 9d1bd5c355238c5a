cimport cython
from libc.stdint cimport int64_t

from hashlife.engineering.catalyst_search.forms cimport Forms, Place
from hashlife.engineering.lookout cimport Lookout
from hashlife.steppers.tiles.board cimport Board, Bounds

cdef enum Condition:
    INTACT
    DISTURBED
    BROKEN                # A required cell has changed.

# A past light cone is kept as the box that it has at time 0. It loses a cell a side each generation.

cdef struct Watch:        # a catalyst on a board, and how it has fared
    Place place
    int hit               # It is watched from then on.
    int away              # when the disturbance began that it has yet to recover from, or 0
    int run               # the generations in a row for which it has been intact
    int back              # when it first recovered, or 0
    int broken            # a bit for each choice of required cells that has failed
    Bounds cone           # of those failures

cdef struct Failure:      # the first sign that a set of catalysts is no solution
    int watch             # the index of the one that fails
    int time
    bint is_late          # It is not back in time, and otherwise it is broken.
    int since             # From then until `time`, they were never all back.
    Bounds cone           # of the cells that decided it
    Bounds wide_cone      # of the whole catalyst

@cython.final
cdef class Judge:
    cdef Forms forms
    cdef int within, hold, longest_recovery
    cdef int fixed        # how many of the watches are of catalysts that the reaction came with
    cdef Board start      # the reaction at time 0
    cdef Lookout lookout  # for what must appear, or None
    cdef int by
    cdef bint cleanly
    cdef Failure failure  # as `update` last found it

    cdef int draw(self, Board board, Place place, int time) except -1
    cdef Condition condition(self, Board board, Watch* watch, int time) noexcept
    cdef bint update(self, Board board, Watch* watches, int count, int time) noexcept
    cdef bint are_back(self, Watch* watches, int count) noexcept
    cdef Failure foresee(self, Board board, Watch* watches, int count, int time) except *
    cdef bint may_recover(self, Board board, Watch* watches, int count, int time) except -1
    cdef bint recovers(self, Board board, Watch* watches, int count, int time) except -1
    cdef object verify(self, Board board, Watch* watches, int count)
    cdef bint fixed_recover(self, Board board, Watch* watches, int time) except -1
    cdef bint is_hit(self, Board board, Place place, int time) noexcept
    cdef bint is_made(self, Board board, Watch* watches, int count, int time) except -1

cdef enum:
    NEVER = 1 << 30

cdef inline Bounds frame_of(Forms forms, Place place) noexcept:
    cdef int width = forms.forms[place.form].cycle.width, height = forms.forms[place.form].cycle.height
    return Bounds(place.x, place.y, place.x + width - 1, place.y + height - 1)

cdef inline int64_t gap(Bounds a, Bounds b) noexcept:
    # Return the distance between two boxes, which is 0 or less if they overlap.
    return max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom)

cdef inline Bounds grown(Bounds box, int64_t margin) noexcept:
    return Bounds(box.left - margin, box.top - margin, box.right + margin, box.bottom + margin)

cdef inline Bounds around(Bounds a, Bounds b) noexcept:
    return Bounds(min(a.left, b.left), min(a.top, b.top), max(a.right, b.right), max(a.bottom, b.bottom))

cdef inline Bounds overlap(Bounds a, Bounds b) noexcept:
    return Bounds(max(a.left, b.left), max(a.top, b.top), min(a.right, b.right), min(a.bottom, b.bottom))

cdef inline Watch new_watch(Place place, int hit, int run) noexcept:
    return Watch(place, hit, 0, run, 0, 0, Bounds(0, 0, 0, 0))

cdef inline Failure no_failure() noexcept:
    return Failure(0, NEVER, False, NEVER, Bounds(0, 0, 0, 0), Bounds(0, 0, 0, 0))
