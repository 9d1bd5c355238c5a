"""The result of a steady square, which is a window on it. Only its top three levels are new."""

import cython
from cython.cimports.hashlife.core.store.arena import intern_all, join_all
from cython.cimports.hashlife.core.store.layout import (
    LEAF_LEVEL,
    LEAF_SIDE,
    Id,
    Leaf,
    Quad,
    node_at,
    prefetch,
    quadrant,
    write_memo,
)
from cython.cimports.hashlife.steppers.streamlife.lanes import (
    RESULT_SLOT,
    UNKNOWN,
    OneWay,
    recalled,
)
from cython.cimports.hashlife.steppers.streamlife.pairs import gather_leaves, velocity
from cython.cimports.libc.stdint import uint32_t, uint64_t

BATCH = cython.declare(cython.const[cython.int], 32)


def move_all(
    way: cython.pointer[OneWay], squares: cython.pointer[Id], count: cython.int, level: cython.int
) -> cython.void:
    """Replace each steady square by its whole result."""
    blocks = cython.declare(Quad[16])
    places = cython.declare(cython.int[16])
    results = cython.declare(Id[16])
    size: cython.int = 0
    for i in range(count):
        known = recalled(way, squares[i], RESULT_SLOT)
        if known == UNKNOWN:
            blocks[size], places[size] = node_at(way.nodes, squares[i]).quad, i
            size += 1
        else:
            squares[i] = known
    speed = velocity(way.direction)
    windows(
        way, blocks, size, level - 1, 4 - speed.x << level - 4, 4 - speed.y << level - 4, results
    )
    for i in range(size):
        write_memo(
            node_at(way.nodes, squares[places[i]]).memos + RESULT_SLOT, results[i], way.label
        )
        squares[places[i]] = results[i]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def windows(
    way: cython.pointer[OneWay],
    blocks: cython.pointer[Quad],
    count: cython.int,
    level: cython.int,
    x: cython.int,
    y: cython.int,
    out: cython.pointer[Id],
) -> cython.void:
    """Put in `out` the square at (x, y) in each block of four squares of that level."""
    places = cython.declare(cython.int[32])
    smaller = cython.declare(Quad[128])
    fours = cython.declare(Quad[32])
    squares = cython.declare(Id[32])
    half: cython.int = 1 << level - 1
    done: cython.int = 0
    while done < count:
        size: cython.int = 0
        while done < count and size < BATCH:
            block = blocks[done]
            out[done], places[size] = block.nw, done
            size += x | y != 0 and block.nw | block.ne | block.sw | block.se != 0
            done += 1
        if level == LEAF_LEVEL:
            leaf_windows(way, blocks, places, size, x, y, out)
            continue
        for i in range(4 * size):
            prefetch(node_at(way.nodes, quadrant(blocks[places[i // 4]], i % 4)))
        for i in range(size):
            overlap(way, blocks[places[i]], x // half, y // half, smaller + 4 * i)
        quadrants = cython.cast(cython.pointer[Id], fours)
        windows(way, smaller, 4 * size, level - 1, x % half, y % half, quadrants)
        join_all(way.nodes, fours, size, squares)
        for i in range(size):
            out[places[i]] = squares[i]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def overlap(
    way: cython.pointer[OneWay],
    block: Quad,
    left: cython.int,
    top: cython.int,
    out: cython.pointer[Quad],
) -> cython.void:
    """See a block as a 4x4 grid. Write the four blocks in the 3x3 from (left, top)."""
    grid = cython.declare(Id[16])
    for i in range(4):
        quad, at = node_at(way.nodes, quadrant(block, i)).quad, 4 * (i & 2) + 2 * (i & 1)
        grid[at], grid[at + 1], grid[at + 4], grid[at + 5] = quad.nw, quad.ne, quad.sw, quad.se
    for i in range(4):
        at = 4 * (top + i // 2) + left + i % 2
        out[i] = Quad(grid[at], grid[at + 1], grid[at + 4], grid[at + 5])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def leaf_windows(
    way: cython.pointer[OneWay],
    blocks: cython.pointer[Quad],
    places: cython.pointer[cython.int],
    count: cython.int,
    x: cython.int,
    y: cython.int,
    out: cython.pointer[Id],
) -> cython.void:
    rows = cython.declare(uint64_t[64])
    cells = cython.declare(Leaf[32])
    destinations = cython.declare(cython.pointer[Id][32])
    for i in range(count):
        gather_leaves(way.leaves, blocks[places[i]], rows)
        for row in range(LEAF_SIDE):
            cells[i].rows[row] = cython.cast(uint32_t, rows[y + row] >> x)
        destinations[i] = out + places[i]
    intern_all(way.leaves, cells, count, destinations)
