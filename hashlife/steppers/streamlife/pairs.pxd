# A pair is a node with MARK for one quadrant. Which one gives its axis, and the two layers follow.
# No ordinary node has it, since the empty leaf is 0. A pair has the level of its layers.

from libc.stdint cimport uint32_t, uint64_t

from hashlife.core.store.layout cimport (
    LEAF_FLAG, LEAF_SIDE, Arena, Id, Quad, leaf_at, node_at, quadrant
)

cdef extern from *:
    """
    #define MARK 0x80000000u
    """
    const Id MARK

cdef enum:
    AXES = 4              # two diagonal at c/4, then two orthogonal at c/2
    DIRECTIONS = 8        # twice the axis, plus the layer
    NO_AXIS = -1

cdef struct Layers:
    int axis
    Id forth, back

cdef struct Velocity:     # in cells for each four generations
    int x, y

cdef inline Velocity velocity(int direction) noexcept nogil:
    cdef int axis = direction >> 1, sign = 1 - 2 * (direction & 1)
    if axis < 2:
        return Velocity(sign * (1 - 2 * axis), sign)
    return Velocity(2 * sign, 0) if axis == 2 else Velocity(0, 2 * sign)

cdef inline Layers layers_of(Arena* nodes, Id square) noexcept nogil:
    # With NO_AXIS if it is not a pair.
    cdef Id* ids
    cdef int axis
    if not square & LEAF_FLAG:
        ids = &node_at(nodes, square).quad.nw
        for axis in range(AXES):
            if ids[axis] == MARK:
                return Layers(axis, ids[(axis + 1) & 3], ids[(axis + 2) & 3])
    return Layers(NO_AXIS, square, 0)

cdef inline Quad pair(int axis, Id forth, Id back) noexcept nogil:
    cdef Quad quad = Quad(0, 0, 0, 0)
    cdef Id* ids = &quad.nw
    if forth | back:
        ids[axis], ids[(axis + 1) & 3], ids[(axis + 2) & 3] = MARK, forth, back
    return quad

cdef inline int part_layers(Arena* nodes, Quad quad, Quad* layers) noexcept nogil:
    # If all the quadrants with cells are pairs on one axis, return it, and write two layers.
    cdef int axis = NO_AXIS, corner
    cdef Layers each
    for corner in range(4):
        each = layers_of(nodes, quadrant(quad, corner))
        if each.axis != NO_AXIS and (axis == NO_AXIS or axis == each.axis):
            axis = each.axis
        elif quadrant(quad, corner):
            return NO_AXIS
        (<Id*>layers)[corner], (<Id*>layers)[4 + corner] = each.forth, each.back
    return axis

cdef inline void gather(const uint32_t** quadrants, uint64_t* rows) noexcept nogil:
    # The 64 rows of four leaves.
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

cdef inline uint64_t moved_row(const uint64_t* rows, int y, Velocity way, int times) noexcept nogil:
    # Row y, after the cells have moved so many times. What comes in from a side is empty.
    cdef uint64_t row = rows[y - times * way.y]
    return row << times * way.x if times * way.x >= 0 else row >> -times * way.x
