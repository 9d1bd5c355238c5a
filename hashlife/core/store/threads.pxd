from libc.stdint cimport uint32_t

cdef enum:
    MOST_THREADS = 256

cdef extern from "threads.h" nogil:
    ctypedef struct Bell "hl_bell":
        size_t rings

    ctypedef struct Thread "hl_thread":
        pass

    size_t get "hl_get" (size_t* word)
    void put "hl_set" (size_t* word, size_t value)
    size_t add "hl_add" (size_t* word, size_t value)
    bint change "hl_change" (size_t* word, size_t old, size_t new)

    void hang_bell "hl_hang_bell" (Bell* bell)
    void ring "hl_ring" (Bell* bell)
    void wait "hl_wait" (Bell* bell, size_t rings, double seconds)

    bint start "hl_start" (Thread* thread, void (*job)(void*) noexcept nogil, void* argument)
    void quit "hl_quit" (Thread* thread)
    void await_end "hl_await_end" (Thread* thread)

cdef extern from * nogil:
    """
    #define hl_set_bits_of(word, bits) __atomic_fetch_or(word, bits, __ATOMIC_RELAXED)
    """
    void set_bits "hl_set_bits_of" (uint32_t* word, uint32_t bits)
