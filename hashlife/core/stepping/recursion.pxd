from libc.stdint cimport uint32_t

from hashlife.core.store.layout cimport Id, Roots

cdef enum Pace:           # how far a square of level k goes when n generations were asked for
    WHOLE                 # 2^(k-2), as far as it can
    PART                  # n mod 2^(k-2)
    NONE                  # nowhere: its result is just its middle

cdef enum:
    CHUNK = 256           # nodes that are worked on side by side

cdef struct Wait:         # a square whose result was not known
    uint32_t position     # where the caller wants it
    uint32_t job          # which of the frame's jobs will give it

cdef struct Frame:        # the recursion's memory at one level, where one call is active at a time
    Roots roots           # the jobs, then the smaller squares of the chunk in hand
    Wait* waits
    size_t capacity       # in squares asked for
    size_t jobs
    size_t start          # of the chunk in hand
    bint second_half
