"""The base case of StreamLife. It steps the union of the streams, and splits the result anew."""

import cython
from cython.cimports.hashlife.core.kernels.base import BaseCase
from cython.cimports.hashlife.core.kernels.circuit import Circuit
from cython.cimports.hashlife.core.store.arena import LEAF_BATCH, intern_all, join_all
from cython.cimports.hashlife.core.store.layout import (
    LEAF_LEVEL,
    LEAF_SIDE,
    Arena,
    Id,
    Leaf,
    Quad,
    leaf_at,
    prefetch,
    quadrant,
)
from cython.cimports.hashlife.steppers.streamlife.pairs import (
    AXES,
    NO_AXIS,
    Streams,
    gather,
    moved_row,
    pair,
    streams_of,
    velocity,
)
from cython.cimports.libc.stdint import uint32_t, uint64_t

MARGIN = cython.declare(cython.const[cython.int], 16)  # around the middle


@cython.final
@cython.cclass
class StreamCase(BaseCase):
    def __init__(self, circuit: Circuit) -> None:
        super().__init__(LEAF_LEVEL, nodes_each=1, leaves_each=2)
        self.circuit = circuit

    def results(
        self,
        nodes: cython.pointer[Arena],
        leaves: cython.pointer[Arena],
        squares: cython.pointer[Quad],
        count: cython.size_t,
        generations: cython.int,
        out: cython.pointer[Id],
    ) -> cython.void:
        quadrants = cython.declare(Streams[64])
        middles = cython.declare(Leaf[32])
        destinations = cython.declare(cython.pointer[Id][32])
        found = cython.declare(Streams[16])
        while count:
            size: cython.size_t = min(count, LEAF_BATCH // 2)
            for i in range(4 * size):
                quadrants[i] = streams_of(nodes, quadrant(squares[i // 4], i % 4))
                prefetch(leaf_at(leaves, quadrants[i].forth).rows)
                prefetch(leaf_at(leaves, quadrants[i].forth).rows + LEAF_SIDE // 2)
            made: cython.size_t = 0
            for i in range(size):
                found[i] = Streams(NO_AXIS, 0, 0)
                if step(
                    self.circuit, leaves, quadrants + 4 * i, generations, middles + made, found + i
                ):
                    destinations[made] = cython.address(found[i].forth)
                    destinations[made + 1] = cython.address(found[i].back)
                    made += 1 + (found[i].axis != NO_AXIS)
            intern_all(leaves, middles, made, destinations)

            made = 0
            for i in range(size):
                if found[i].axis != NO_AXIS:
                    squares[made] = pair(found[i].axis, found[i].forth, found[i].back)
                    made += 1
            join_all(nodes, squares, made, out)
            for i in range(size, 0, -1):
                made -= found[i - 1].axis != NO_AXIS
                out[i - 1] = found[i - 1].forth if found[i - 1].axis == NO_AXIS else out[made]
            squares, out, count = squares + size, out + size, count - size


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def step(
    circuit: Circuit,
    leaves: cython.pointer[Arena],
    square: cython.pointer[Streams],
    generations: cython.int,
    out: cython.pointer[Leaf],
    found: cython.pointer[Streams],
) -> cython.bint:
    """Write the middle to `out`, or else its two streams and their axis. Return False if empty."""
    quadrants = cython.declare(cython.pointer[cython.const[uint32_t]][4])
    unions = cython.declare(Leaf[4])
    likeliest: cython.int = 0
    for i in range(4):
        quadrants[i] = leaf_at(leaves, square[i].forth or square[i].back).rows
        likeliest = max(likeliest, square[i].axis)
        if square[i].forth and square[i].back:
            for y in range(LEAF_SIDE):
                unions[i].rows[y] = quadrants[i][y] | leaf_at(leaves, square[i].back).rows[y]
            quadrants[i] = unions[i].rows
    middle = cython.declare(Leaf)
    if not circuit.square(
        circuit.rules, quadrants, cython.NULL, generations, middle.rows, cython.NULL
    ):
        return False
    if generations == MARGIN:  # A shorter jump is the last of its step, so it needs no streams.
        before = cython.declare(uint64_t[64])
        gather(quadrants, before)
        top: cython.int = 0
        while not middle.rows[top]:
            top += 1
        for turn in range(AXES):
            axis: cython.int = (likeliest + turn) % AXES
            might: uint64_t = moved_row(before, MARGIN + top, velocity(2 * axis), 4)
            might |= moved_row(before, MARGIN + top, velocity(2 * axis), -4)
            if not middle.rows[top] & ~(might >> MARGIN) and separate(
                circuit, before, middle.rows, axis, out
            ):
                found.axis = axis
                return True
    out[0] = middle
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def separate(
    circuit: Circuit,
    before: cython.pointer[uint64_t],
    middle: cython.pointer[uint32_t],
    axis: cython.int,
    streams: cython.pointer[Leaf],
) -> cython.bint:
    """Split the middle by the way that its cells seem to have come. Return whether all came so."""
    speed = velocity(2 * axis)
    forth, back = streams[0].rows, streams[1].rows
    unexplained: uint32_t = 0
    ambiguous: uint32_t = 0
    for y in range(LEAF_SIDE):
        forth[y] = middle[y] & moved_row(before, MARGIN + y, speed, 4) >> MARGIN
        back[y] = middle[y] & moved_row(before, MARGIN + y, speed, -4) >> MARGIN
        unexplained |= middle[y] & ~(forth[y] | back[y])
        ambiguous |= forth[y] & back[y]
    if unexplained or not ambiguous:
        return not unexplained
    halfway = cython.declare(uint64_t[64])  # In a close stream, one ship may pass for the next.
    for y in range(2 * LEAF_SIDE):
        halfway[y] = before[y]
    step_square(circuit, halfway, 0, MARGIN // 2)
    for y in range(LEAF_SIDE):
        forth[y] &= moved_row(halfway, MARGIN + y, speed, 2) >> MARGIN
        back[y] &= moved_row(halfway, MARGIN + y, speed, -2) >> MARGIN & ~forth[y]
        unexplained |= middle[y] & ~(forth[y] | back[y])
    return not unexplained


def step_square(
    circuit: Circuit, rows: cython.pointer[uint64_t], first: cython.int, generations: cython.int
) -> cython.void:
    """Step 64x64 cells from generation `first`. Each generation spoils one more cell at the rim."""
    for generation in range(first, first + generations):
        circuit.generation(circuit.rules + generation % 2, rows)
