cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t

from hashlife.engineering.lookout cimport Picture

cdef struct Cycle:        # a catalyst in one orientation. All its phases share one frame
    int first_picture, first_form
    int period
    int width, height     # of the frame
    int recovery
    bint is_transparent
    int choices           # of the cells that must never change. It is enough that one choice holds
    uint64_t required[12][56]
    uint64_t all_required[56]
    bint has_required
    uint64_t halo[56]     # of all its phases

cdef struct Form:         # a cycle, and its phase at time 0
    Cycle* cycle
    int phase
    int twin              # the first form that has the same cells, whatever its limits

cdef struct Touch:        # a cell of a picture's halo, at which some neighbourhood would hit it
    int cycle
    uint8_t phase, x, y
    uint8_t is_whole      # whether its `nearby` has all the cells
    uint8_t is_fatal      # whether the hit changes a required cell, whatever else is placed

cdef struct Mapping:      # a symmetry. It takes (x, y) to (ax + by + dx, cx + dy + dy)
    int a, b, c, d
    int64_t dx, dy

cdef struct Place:        # a form, and the corner of its frame on a board
    int form
    int64_t x, y

cdef struct Orbit:        # a placement, and then its images under the symmetries
    int count
    Place images[8]

@cython.final
cdef class Forms:
    cdef list blocks      # They own the arrays.
    cdef Picture* pictures
    cdef Cycle* cycles
    cdef Form* forms
    cdef int count        # of the forms that may be placed. The rest are in the reaction already
    cdef int beat         # 2 under a rule that strobes, and otherwise 1
    cdef int side         # of the largest frame that may be placed
    cdef bint are_still   # whether all that may be placed are still lifes
    cdef bint births_hit  # whether a birth beside one of those always hits it
    cdef uint8_t next_states[2][512]  # by parity, and by neighbourhood, with the north-west lowest
    cdef Touch* touches
    cdef uint64_t* nearby # for each, the cells from 3 before it to 4 after, with a byte for each row
    cdef int starts[1025] # of the touches for each neighbourhood, and then of its half touches
    cdef Mapping mappings[8]
    cdef int mapping_count
    cdef uint64_t** clashes  # for each form, NULL until `clashes_of` has worked them out
    cdef int* images      # for each form, its image under each mapping

    cdef char* block(self, size_t size) except NULL
    cdef bint is_half(self, uint8_t* next_states, int own, int other) noexcept
    cdef void list_touches(self, int cycle, bint writes) noexcept
    cdef void add_images(self, Orbit* orbit) noexcept
    cdef bint clash(self, Place a, Place b) noexcept
    cdef uint64_t* clashes_of(self, int form) except? NULL
    cdef void drop_repeats(self, Orbit* orbit) noexcept

cdef inline Picture* picture_at(Forms forms, int form, int time) noexcept:
    cdef Cycle* cycle = forms.forms[form].cycle
    cdef int phase = (forms.forms[form].phase + time) % cycle.period if cycle.period > 1 else 0
    return forms.pictures + cycle.first_picture + phase

cdef inline int neighbourhood(uint64_t above, uint64_t row, uint64_t below, int west) noexcept:
    return above >> west & 7 | (row >> west & 7) << 3 | (below >> west & 7) << 6

cdef inline int cells_around(Picture* picture, int x, int y) noexcept:
    cdef uint64_t above = picture.cells[y - 1] if y else 0
    cdef uint64_t below = picture.cells[y + 1] if y + 1 < picture.height else 0
    return neighbourhood(above << 1, picture.cells[y] << 1, below << 1, x)

cdef inline bint interact(uint8_t* next_states, int first, int second) noexcept:
    # Return whether two parts of a neighbourhood, together, do not do what each does alone.
    return next_states[first | second] != next_states[first] + next_states[second]

cdef inline void find_orbit(Forms forms, Place place, Orbit* orbit) noexcept:
    orbit.count, orbit.images[0] = 1, place
    if forms.mapping_count > 1:
        forms.add_images(orbit)
