cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from hashlife.core.store.cache cimport Cache
from hashlife.core.store.layout cimport Id, Quad
from hashlife.core.store.store cimport Store, Tree

cdef struct NodeLine:
    int level
    bint is_used          # by a later line
    Id square             # if it is a leaf or larger
    uint16_t rows[16]     # if it is smaller

@cython.final
@cython.no_gc
cdef class Decoder:
    cdef Store store
    cdef bytes states, text
    cdef unsigned char* start
    cdef unsigned char* at  # The text ends with a NUL, which stops every loop.
    cdef NodeLine* lines
    cdef size_t size, count # the bytes of `lines`, and how many have been read

    cdef object error(self, str cause, unsigned char* at)
    cdef void skip_line(self) noexcept
    cdef bint skip_to_line(self) noexcept
    cdef int read_line(self) except -1
    cdef int read_picture(self, NodeLine* line) except -1
    cdef uint64_t read_number(self) except? 0xFFFFFFFF
    cdef int read_quadrants(self, NodeLine* line) except -1
    cdef Tree tree_of(self, size_t number)

@cython.final
cdef class Encoder:
    cdef Store store
    cdef bytearray text
    cdef uint32_t count       # of lines
    cdef Cache squares        # line numbers, by id
    cdef Cache pictures       # by bits, or by four states
    cdef Cache groups         # by the numbers of their quadrants
    cdef uint8_t states[1024] # of one leaf. On the stack, each level would have a copy
    cdef char line[80]
    cdef size_t length

    cdef uint32_t add_square(self, Id square, int level) except 0xFFFFFFFF
    cdef uint32_t add_group(self, Id leaf, int left, int top) except 0xFFFFFFFF
    cdef uint32_t add_picture(self, uint64_t bits) except 0xFFFFFFFF
    cdef uint32_t add_planes(self, Id* squares, int level) except 0xFFFFFFFF
    cdef uint32_t add_states(self, uint8_t* states, int level) except 0xFFFFFFFF
    cdef uint32_t add_node(self, int level, uint32_t* numbers) except 0xFFFFFFFF
    cdef uint32_t write_node(
        self, Cache cache, Quad key, int level, uint32_t* numbers
    ) except 0xFFFFFFFF
    cdef void write_number(self, uint32_t number) noexcept
    cdef inline void write(self, char letter) noexcept
    cdef uint32_t end_line(self, Cache cache, Quad key) except 0xFFFFFFFF
