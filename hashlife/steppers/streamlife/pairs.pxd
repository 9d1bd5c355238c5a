# A pair is a node with PAIR_FLAG for one quadrant. Which quadrant gives its axis, and the next two
# are its streams. No ordinary node has that value, since the empty leaf is 0. A pair has the level
# of its streams.

from libc.stdint cimport uint32_t, uint64_t

from hashlife.core.store.layout cimport (
    LEAF_FLAG, LEAF_SIDE, Arena, Id, Quad, leaf_at, node_at, quadrant
)

cdef extern from *:
    """
    #define PAIR_FLAG 0x80000000u
    """
    const Id PAIR_FLAG

cdef enum:
    AXES = 4              # two diagonal at c/4, then two orthogonal at c/2
    DIRECTIONS = 8        # twice the axis, plus the stream
    NO_AXIS = -1

cdef struct Streams:
    int axis
    Id forth, back

cdef struct ShipVelocity: # in cells for each four generations
    int x, y

cdef inline ShipVelocity velocity(int direction) noexcept nogil:
    cdef int axis = direction >> 1, sign = 1 - 2 * (direction & 1)
    if axis < 2:
        return ShipVelocity(sign * (1 - 2 * axis), sign)
    return ShipVelocity(2 * sign, 0) if axis == 2 else ShipVelocity(0, 2 * sign)

cdef inline Streams streams_of(Arena* nodes, Id square) noexcept nogil:
    # Return a pair's streams. Any other square comes back as `forth`, with NO_AXIS.
    cdef Id* ids
    cdef int axis
    if not square & LEAF_FLAG:
        ids = &node_at(nodes, square).quad.nw
        for axis in range(AXES):
            if ids[axis] == PAIR_FLAG:
                return Streams(axis, ids[(axis + 1) & 3], ids[(axis + 2) & 3])
    return Streams(NO_AXIS, square, 0)

cdef inline Quad pair(int axis, Id forth, Id back) noexcept nogil:
    cdef Quad quad = Quad(0, 0, 0, 0)
    cdef Id* ids = &quad.nw
    if forth | back:
        ids[axis], ids[(axis + 1) & 3], ids[(axis + 2) & 3] = PAIR_FLAG, forth, back
    return quad

cdef inline int split_streams(Arena* nodes, Quad quad, Quad* streams) noexcept nogil:
    # If all the quadrants with cells are pairs on one axis, return it, and write two streams.
    cdef int axis = NO_AXIS, corner
    cdef Streams each
    for corner in range(4):
        each = streams_of(nodes, quadrant(quad, corner))
        if each.axis != NO_AXIS and (axis == NO_AXIS or axis == each.axis):
            axis = each.axis
        elif quadrant(quad, corner):
            return NO_AXIS
        (<Id*>streams)[corner], (<Id*>streams)[4 + corner] = each.forth, each.back
    return axis

cdef inline void gather(const uint32_t** quadrants, uint64_t* rows) noexcept nogil:
    # Write four leaves as 64 rows.
    cdef int y
    for y in range(LEAF_SIDE):
        rows[y] = quadrants[0][y] | <uint64_t>quadrants[1][y] << 32
        rows[LEAF_SIDE + y] = quadrants[2][y] | <uint64_t>quadrants[3][y] << 32

cdef inline void gather_leaves(Arena* leaves, Quad quad, uint64_t* rows) noexcept nogil:
    cdef const uint32_t* quadrants[4]
    cdef int corner
    for corner in range(4):
        quadrants[corner] = leaf_at(leaves, quadrant(quad, corner)).rows
    gather(quadrants, rows)

cdef inline uint64_t moved_row(
    const uint64_t* rows, int y, ShipVelocity speed, int times
) noexcept nogil:
    # Return row y after the cells have moved so many times. What comes in from a side is empty.
    cdef uint64_t row = rows[y - times * speed.y]
    return row << times * speed.x if times * speed.x >= 0 else row >> -times * speed.x
