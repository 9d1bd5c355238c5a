cdef extern from "system.h" nogil:
    double seconds "hl_seconds" ()
    int process "hl_process" ()
    size_t stack_left "hl_stack_left" ()
    void* resize_block "hl_resize" (void* block, size_t old_bytes, size_t bytes)
    void touch "hl_touch" (void* address)

    ctypedef struct Thread "hl_thread":
        pass

    bint start "hl_start" (Thread* thread, void (*job)(void*) noexcept nogil, void* argument)
    void quit "hl_quit" (Thread* thread)
    void join_thread "hl_join_thread" (Thread* thread)

cdef extern from "system.h":
    bint on_large_stack "hl_on_large_stack" (void (*job)(void*) noexcept, void* argument)
