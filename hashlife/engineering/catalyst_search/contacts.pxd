cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t

from hashlife.engineering.catalyst_search.forms cimport Forms, Orbit, Place
from hashlife.steppers.tiles.board cimport Board, Bounds

cdef enum Kind:           # of the touches to find
    WHOLE
    IN_PAIRS              # half touches
    WITH_IMAGES           # half touches, of which the other half is the placement's own image

cdef struct Stack:
    uint64_t* items
    size_t count, capacity

cdef struct Depths:       # of the stacks, to go back to
    size_t found, closed, erased, placed

@cython.final
cdef class Contacts:
    cdef Forms forms
    cdef Bounds area      # It holds every placement. Its left edge is that of a tile's margin.
    cdef int64_t width, row_bytes
    cdef uint8_t* is_closed  # for each place and form
    cdef uint8_t* swept   # a bit for each cell
    cdef int* offsets     # for each touch of a still life, from its cell's index to its placement's
    cdef Place placed[64] # the catalysts, with their images
    cdef uint64_t* clashes[64]  # the table of each, or NULL
    cdef int placed_count
    cdef int neighbours[64]  # the indexes of those that are near the cell in hand
    cdef int neighbour_count
    cdef Stack found      # contacts, as `contact_of` packs them
    cdef Stack closed     # the indexes of those that are closed
    cdef Stack erased     # offsets into `swept`, each followed by the word that was there

    cdef Depths depths(self) noexcept
    cdef void go_back(self, Depths depths) noexcept
    cdef inline uint64_t index_of(self, Place place) noexcept
    cdef inline int close_one(self, uint64_t index) except -1
    cdef int close(self, Orbit* orbit) except -1
    cdef inline uint64_t swept_at(self, int64_t x, int64_t y) noexcept
    cdef int sweep_row(self, int64_t x, int64_t y, uint64_t cells) except -1
    cdef int place(self, Orbit* orbit) except -1
    cdef int sweep(self, Board board, bint is_first) except -1
    cdef int find(self, Board board, int time, Bounds target, Kind kind) except -1
    cdef inline bint is_blocked(self, Place place) noexcept
    cdef inline bint is_swept(self, Place place) noexcept
    cdef int keep_pairs(self, size_t first, Kind kind) except -1
    cdef int drop_repeats(self, size_t first) except -1
    cdef bint is_near_an_image(self, int64_t x, int64_t y) noexcept
    cdef inline int find_at(self, int64_t x, int64_t y, int slot, uint64_t swept, int time) except -1

cdef inline uint64_t contact_of(Contacts contacts, Place place, bint is_fatal) noexcept:
    cdef uint64_t x = place.x - contacts.area.left, y = place.y - contacts.area.top
    return y << 40 | x << 16 | place.form << 1 | (not is_fatal)

cdef inline Place place_of(Contacts contacts, uint64_t contact) noexcept:
    cdef int64_t x = contact >> 16 & 0xFFFFFF, y = contact >> 40
    return Place(contact >> 1 & 0x7FFF, contacts.area.left + x, contacts.area.top + y)
