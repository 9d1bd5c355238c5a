cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t

from hashlife.core.kernels.circuit cimport Circuit, hl_rule
from hashlife.core.store.store cimport Store
from hashlife.steppers.tiles.strip cimport hl_changes, hl_fading_strip, hl_strip

cdef enum:                # as in strip.h
    STRIDE = 4            # the generations of a round, the rows of a band, and the width of a margin
    WIDTH = 56
    HEIGHT = 128
    BUFFER_ROWS = 136     # The first and last four copy the tiles above and below.
    MOST_PLANES = 9
    LARGEST_LEVEL = 56    # of a tree that a board can take. No run is long enough to overflow then

cdef extern from *:
    """
    #define INSIDE 0x0FFFFFFFFFFFFFF0ull
    #define LAST_BAND 0x80000000u
    /* Board coordinates are positive. These put (0, 0) near the middle of a tile, and leaves
       within one row of tiles. */
    #define ORIGIN_X ((56ll << 54) + 20)
    #define ORIGIN_Y ((128ll << 53) + 63)
    """
    const uint64_t INSIDE # the bits of a row that hold cells
    const uint32_t LAST_BAND
    const int64_t ORIGIN_X, ORIGIN_Y

cdef struct Bounds:       # a box that includes its four edges. It is empty if left > right
    int64_t left, top, right, bottom

cdef struct Tile:         # It is followed by two buffers for each plane; see `rows_of`.
    Tile* west            # these four are the board's blank tile where there is none
    Tile* east
    Tile* north
    Tile* south
    Tile* next            # in the list of all tiles, or of free ones
    Tile* next_in_bucket
    Tile* next_awake[2]   # by buffer
    int64_t column, row
    uint32_t awake[2]     # by buffer: a bit for each band to step. Any other is the same in both
    uint32_t changed      # in the last round
    uint32_t used         # the bands that may have cells
    bint is_walled
    bint is_measured      # whether the next two are up to date
    uint64_t columns      # that have cells
    uint32_t bands        # that have cells
    char padding[12]      # to whole cache lines

@cython.final
@cython.no_gc_clear
cdef class Board:
    cdef Store store
    cdef Circuit circuit
    cdef hl_strip step_strip
    cdef hl_fading_strip step_fading_strip
    cdef int planes       # the occupied cells, and under Generations each bit of their states
    cdef size_t tile_bytes
    cdef int parity       # which of the circuit's rules is next
    cdef int front        # which of each tile's two buffers is the present
    cdef bint all_awake   # whether every band with cells is awake
    cdef Bounds walls     # no cell is born outside it
    cdef size_t work      # bands stepped
    cdef size_t last_work # in the last round

    cdef Tile* blank
    cdef Tile* first
    cdef Tile* first_free
    cdef Tile* first_awake[2]
    cdef Tile** buckets
    cdef size_t bucket_count, count, capacity, count_to_prune
    cdef list blocks

    cdef void clear(self) noexcept
    cdef void put_away(self)
    cdef int grow(self) except -1
    cdef Tile** bucket(self, int64_t column, int64_t row) noexcept nogil
    cdef Tile* find(self, int64_t column, int64_t row) noexcept nogil
    cdef Tile* tile_at(self, int64_t column, int64_t row) except NULL nogil
    cdef void prune(self) noexcept nogil

    cdef void list_awake(self, Tile* tile, uint32_t bands) noexcept nogil
    cdef int wake(self, Tile* tile, uint32_t bands) except -1 nogil
    cdef int spread(self, Tile* tile, uint32_t bands, uint32_t west, uint32_t east) except -1 nogil
    cdef int step(self, int generations) except -1 nogil
    cdef hl_changes step_tile(self, Tile* tile, hl_rule* rule, int generations) noexcept nogil
    cdef void share_ends(self, Tile* tile, uint32_t bands) noexcept nogil
    cdef int wake_all(self) except -1 nogil
    cdef int spread_over(self, Tile* tile, uint32_t bands, uint64_t columns) except -1 nogil
    cdef void open_cells(self, Tile* tile, uint64_t* rows) noexcept nogil

    cdef int copy(self, Board other, bint with_past) except -1
    cdef int flip(self, int plane, int64_t x, int64_t y, const uint64_t* rows, int count) except -1
    cdef void read(
        self, int buffer, int64_t x, int64_t y, uint64_t* rows, int count
    ) noexcept
    cdef void measure(self, Tile* tile) noexcept nogil
    cdef Bounds edges(self) noexcept

cdef Board take_board(Store store, Circuit circuit)

cdef inline uint64_t* rows_of(Tile* tile, int buffer) noexcept nogil:
    return <uint64_t*>(tile + 1) + <int>BUFFER_ROWS * buffer + <int>STRIDE

cdef inline int buffer_of(int plane, int buffer) noexcept nogil:
    # Return the number of a plane's buffer, given that of plane 0, which is 0 or 1.
    return 2 * plane + buffer

cdef inline uint64_t wide_row(Tile* tile, int buffer, int y) noexcept nogil:
    # Return a row with its margins, which hold the nearest cells of the tiles on either side.
    cdef uint64_t west = rows_of(tile.west, buffer)[y], east = rows_of(tile.east, buffer)[y]
    return west >> <int>WIDTH | rows_of(tile, buffer)[y] | east << <int>WIDTH
