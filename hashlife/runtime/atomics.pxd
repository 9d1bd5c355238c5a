from libc.stdint cimport uint32_t

cdef enum:
    MOST_THREADS = 256

cdef extern from "atomics.h" nogil:
    ctypedef struct Event "hl_event":
        size_t count

    size_t get "hl_get" (size_t* word)
    void put "hl_set" (size_t* word, size_t value)
    size_t add "hl_add" (size_t* word, size_t value)
    bint compare_and_swap "hl_compare_and_swap" (size_t* word, size_t old, size_t new)

    void init_event "hl_init_event" (Event* event)
    void notify "hl_notify" (Event* event)
    void wait "hl_wait" (Event* event, size_t count, double seconds)

cdef extern from * nogil:
    """
    #define hl_set_bits_of(word, bits) __atomic_fetch_or(word, bits, __ATOMIC_RELAXED)
    """
    void set_bits "hl_set_bits_of" (uint32_t* word, uint32_t bits)
