cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t

from hashlife.steppers.larger_than_life.ranged cimport hl_ranged, hl_rectangle
from hashlife.runtime.thread_pool cimport ThreadPool
from hashlife.core.store.store cimport Store

cdef enum:
    BATCH = 256           # plots that are stepped side by side

cdef struct Plot:         # a square of cells, a byte each
    int64_t column, row
    uint8_t* cells[2]     # of even and odd generations. Outside what is due, they are the same
    uint8_t* log          # not 0 where a cell has changed; or NULL
    hl_rectangle due[2]   # what to step in each, counted from its corner. If nothing, bottom is 0
    hl_rectangle active   # what changed in the last step, counted from the corner of what was due
    Plot* next_due[2]
    Plot* next_in_bucket

cdef struct Stretch:      # a part of a row or column that lies in one plot, or outside the grid
    int64_t length
    bint is_inside
    int64_t plot
    int offset

@cython.final
cdef class Field:
    cdef Store store
    cdef int instruction_set
    cdef hl_ranged rules[2]
    cdef list tables      # what the rules point to
    cdef int turn         # which of the two rules, and of each plot's two buffers, is the present
    cdef bint logs
    cdef bint holds_store # within `Store.run`, where no collection may happen

    cdef int level        # of a plot
    cdef int64_t corner[2]
    cdef int64_t sides[2] # of the grid, or 0
    cdef bint wraps
    cdef int parity

    cdef Plot** buckets
    cdef size_t bucket_count
    cdef size_t count
    cdef Plot* first_due[2]
    cdef Plot* batch[256]
    cdef ThreadPool pool
    cdef uint8_t* scratch
    cdef size_t scratch_bytes
    cdef size_t scratch_each  # of the threads, in this batch
    cdef size_t total_work
    cdef size_t work      # cells, since the last pause

    cdef void* claim(self, size_t size) except NULL
    cdef size_t plot_bytes(self) noexcept
    cdef Plot** link_to(self, int64_t column, int64_t row) noexcept nogil
    cdef Plot* plot_at(self, int64_t column, int64_t row) except NULL
    cdef int grow_index(self) except -1
    cdef void drop_if_empty(self, Plot* plot) noexcept
    cdef Stretch stretch(self, int axis, int64_t start, int64_t end) noexcept nogil
    cdef int wake(self, int turn, int64_t x, int64_t y, hl_rectangle active) except -1
    cdef void copy(self, int64_t x, int64_t y, int width, int height, uint8_t* out) noexcept nogil
    cdef size_t scratch_for(self, hl_rectangle due) noexcept
    cdef void step_plot(self, Plot* plot, int worker) noexcept nogil
    cdef int step_batch(self, int count, size_t cost) except -1
    cdef int step(self) except -1
