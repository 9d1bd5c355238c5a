cimport cython

from hashlife.core.stepping.recursion cimport USUAL_LEVELS, Frame, Pace, Stepper
from hashlife.core.store.layout cimport Arena
from hashlife.core.store.threads cimport Bell, Thread

cdef enum:                # A thread's offer is one of these; or its ceiling; or the lender's frame.
    BUSY = 0
    CLAIMED = 1
    HIGHEST_OFFER = USUAL_LEVELS + 1

cdef struct Loan:
    Frame* frame
    size_t start, count
    int level
    size_t ceiling        # the offer that it took up
    Bell* lender

cdef struct Seat:         # what other threads know of a member
    Bell bell
    Loan loan
    size_t is_working     # on the store, that is
    Thread thread

@cython.final
cdef class Team:
    cdef list members     # the leader first
    cdef int process
    cdef int size
    cdef Seat* seats[256]
    cdef size_t is_stopping, is_dismissed
    cdef size_t offers[256]

cdef class Member(Stepper):
    cdef Team team
    cdef int number       # 0 for the leader
    cdef bint had_help, is_alone
    cdef double stopped_at
    cdef Arena shares[2]
    cdef size_t wanted[2]
    cdef Seat seat

    cdef void lend(self, int level) noexcept nogil
    cdef bint take_back(self, Frame* frame) noexcept nogil
    cdef int help_others(self, Frame* frame, size_t ceiling) except -1 nogil
    cdef int wait_at_bell(self, size_t rings) except -1 nogil
    cdef void clock_out(self) noexcept nogil
    cdef int clock_in(self) except -1 nogil
    cdef int stand_by(self) except -1 nogil
    cdef int stop_all(self) except -1
    cdef int go_on(self) except -1
    cdef int hire(self) except -1
    cdef void follow(self, Member leader) noexcept
    cdef void dismiss(self) noexcept
    cdef size_t width(self) noexcept
