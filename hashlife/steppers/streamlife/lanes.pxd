from libc.stdint cimport int32_t, uint32_t

from hashlife.core.kernels.circuit cimport Circuit
from hashlife.core.store.layout cimport (
    STAMP_MASK, Arena, Id, Memo, node_at, read_memo, write_memo
)

cdef extern from *:
    """
    #define UNKNOWN 0xFFFFFFFFu
    #define NOT_STEADY 0x80000000u
    """
    const Id UNKNOWN, NOT_STEADY  # Neither is the id of any square.

cdef enum:
    MOST_RUNS = 15
    HIGHEST_LEVEL = 29    # at which lanes fit in 32 bits
    RESULT_SLOT = 0
    LANES_SLOT = 1

cdef struct Run:          # of lanes, both ends included
    int32_t first, last

cdef struct Lanes:        # in increasing order. It is stored as a leaf
    int32_t count, unused
    Run runs[15]

cdef struct OneWay:       # the context of work on streams that go in one direction
    Arena* nodes
    Arena* leaves
    int direction
    uint32_t label        # of its memos
    int budget            # how many more squares' lanes there is room to find

cdef bint find_lanes(
    OneWay* way, Circuit circuit, Id* squares, int count, int level, Id* out
) noexcept nogil
cdef bint are_apart(Arena* leaves, Id first, Id second, int axis) noexcept nogil

cdef inline Id recalled(OneWay* way, Id square, int slot) noexcept nogil:
    # Return what a memo holds for this direction, or UNKNOWN, and refresh its stamp.
    cdef Memo* place = node_at(way.nodes, square).memos + slot
    cdef Memo memo = read_memo(place)
    if not square or memo.label ^ way.label > STAMP_MASK:
        return UNKNOWN if square else 0
    if memo.label != way.label:
        write_memo(place, memo.result, way.label)
    return memo.result
