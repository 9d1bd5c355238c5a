cimport cython
from libc.stdint cimport uint32_t

from hashlife.core.stepping.recursion cimport USUAL_LEVELS, Frame, Pace, Recursion
from hashlife.core.store.layout cimport Arena, Id
from hashlife.runtime.atomics cimport Event
from hashlife.runtime.thread_pool cimport ThreadPool
from hashlife.steppers.parallel.preparer cimport Preparer

cdef enum:                # A thread's request is one of these; or its ceiling; or, once it has been
    BUSY = 0              # granted, the address of the frame that the jobs come from.
    CLAIMED = 1
    HIGHEST_CEILING = USUAL_LEVELS + 1

cdef struct JobRange:     # jobs of one thread's frame that another thread is to do
    Frame* frame
    size_t start, count
    int level
    size_t ceiling        # of the request that it answers
    Event* owner          # to notify when they are done

cdef struct Mailbox:      # what other threads know of a thread
    char padding[64]      # keeps the rest out of the cache lines that the thread is working in
    JobRange jobs
    size_t is_working     # whether it may be touching the store

@cython.final
cdef class Team:
    cdef list members     # the leader's first
    cdef ThreadPool pool
    cdef Mailbox* mailboxes[256]
    cdef size_t is_stopping
    cdef bint is_ending   # No more jobs are handed over.
    cdef size_t requests[256]

    cdef bint is_idle(self) noexcept

cdef class ParallelRecursion(Recursion):
    cdef Team team
    cdef Preparer preparer  # only while there is no team
    cdef size_t chunks    # since the last pause
    cdef int thefts       # calls of `steal_jobs` that it is inside
    cdef int number       # 0 for the leader
    cdef bint had_help, is_alone
    cdef double stopped_at
    cdef Arena shares[2]
    cdef size_t lacking[2] # the nodes and leaves that it could not borrow room for
    cdef Mailbox mailbox

    cdef Event* event_of(self, int number) noexcept nogil
    cdef size_t put_taken_first(
        self, Id* squares, uint32_t* missed, size_t misses, int slot
    ) noexcept nogil
    cdef void grant_requests(self, int level) noexcept nogil
    cdef bint take_back(self, Frame* frame) noexcept nogil
    cdef int steal_jobs(self, Frame* frame, size_t ceiling) except -1 nogil
    cdef int wait_for_event(self, size_t seen) except -1 nogil
    cdef void leave_store(self) noexcept nogil
    cdef int enter_store(self) except -1 nogil
    cdef int wait_out_stop(self) except -1 nogil
    cdef int make_room_alone(self, size_t nodes, size_t leaves) except -1
    cdef int stop_all(self) except -1
    cdef int resume_all(self) except -1
    cdef int choose_help(self, bint is_wide, bint is_short) except -1
    cdef int add_helpers(self) except -1
    cdef void rejoin(self, ParallelRecursion leader) noexcept
    cdef void end_helpers(self) noexcept
    cdef size_t parallelism(self) noexcept
