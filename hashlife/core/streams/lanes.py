"""Proving that two layers only move, and never meet.

Write F for one generation. Call a square S *steady* at velocity v if F^4(S) is S moved by v, at
every cell that S decides, which is all but a rim of 4. F commutes with moving, so by induction
F^(4n+r)(S) is F^r(S) moved by nv, at every cell that S decides for so long. The result of a steady
square is therefore a window on it. Its nine overlapping halves decide the same cells for four
generations as it does, so it is steady just when they all are. At 64x64, that is simply checked.

A *lane* is a line of cells along v. Moving by v keeps each cell in its lane. So the lanes used by
S, F(S), F^2(S) and F^3(S), at the cells that S decides, are all that it will ever use.

Let A and B be steady, in opposite directions. Two cells in one 3x3 neighbourhood are at most 4
diagonal lanes apart, or 2 orthogonal ones. If the lanes of A are all further than that from those
of B, no neighbourhood ever has cells of both. Each sees only A or only B, and an empty one stays
empty, so F(A | B) = F(A) | F(B), generation after generation. Nothing here depends on the rule.
Where two rules take turns, four generations bring back the first.

What is known of a layer is kept in its two memos: its result, and its lanes or else MARK.
"""

import cython
from cython.cimports.hashlife.core.kernels.circuit import Circuit
from cython.cimports.hashlife.core.store.arena import intern_all, join, join_all
from cython.cimports.hashlife.core.store.layout import (
    BASE_LEVEL,
    LEAF_LEVEL,
    LEAF_SIDE,
    STAMP_MASK,
    Id,
    Leaf,
    Memo,
    Quad,
    leaf_at,
    lowest_bit,
    node_at,
    prefetch,
    quadrant,
    read_memo,
    write_memo,
)
from cython.cimports.hashlife.core.streams.filing import run_on
from cython.cimports.hashlife.core.streams.lanes import MOST_RUNS, UNSURE, Lanes, Prover, Run
from cython.cimports.hashlife.core.streams.pairs import (
    MARK,
    Velocity,
    gather_leaves,
    moved_row,
    pair,
    velocity,
)
from cython.cimports.libc.stdint import int32_t, uint32_t, uint64_t
from cython.cimports.libc.string import memcpy, memset

RESULT = cython.declare(cython.const[cython.int], 0)
LANES = cython.declare(cython.const[cython.int], 1)
SIDE = cython.declare(cython.const[cython.int], 64)
# A window takes up to 21 nodes and 16 leaves, and a result is two windows.
NODES_TO_FINISH = cython.declare(cython.const[cython.int], 256)
LEAVES_TO_FINISH = cython.declare(cython.const[cython.int], 64)


def passing(
    prover: cython.pointer[Prover],
    circuit: Circuit,
    layers: cython.pointer[Quad],
    level: cython.int,
    axis: cython.int,
) -> Id:
    """The whole result of two layers, if they only pass. Otherwise MARK, or UNSURE."""
    squares = cython.declare(Id[2])
    lanes = cython.declare(Id[2])
    join_all(prover.nodes, layers, 2, squares)
    for layer in range(2):
        lanes[layer] = lanes_of(prover, circuit, squares[layer], level, 2 * axis + layer)
        if lanes[layer] == MARK or lanes[layer] == UNSURE:
            return lanes[layer]
    if not are_apart(lanes_at(prover, lanes[0]), lanes_at(prover, lanes[1]), 4 if axis < 2 else 2):
        return MARK
    for layer in range(2):
        squares[layer] = moved(prover, squares[layer], level, 2 * axis + layer)
    return join(prover.nodes, pair(axis, squares[0], squares[1]))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def recalled(prover: cython.pointer[Prover], square: Id, slot: cython.int, direction: cython.int) -> Id:
    if not square:
        return 0
    place, label = node_at(prover.nodes, square).memos + slot, prover.labels[direction]
    memo: Memo = read_memo(place)
    if memo.label ^ label > STAMP_MASK:
        return UNSURE
    if memo.label != label:
        write_memo(place, memo.result, label)
    return memo.result


# Lanes


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def lanes_of(
    prover: cython.pointer[Prover], circuit: Circuit, square: Id, level: cython.int, direction: cython.int
) -> Id:
    """The lanes that a square uses, counted from its corner; or MARK if it is not steady."""
    found = recalled(prover, square, LANES, direction)
    if found != UNSURE or prover.nodes_left < NODES_TO_FINISH or prover.leaves_left < LEAVES_TO_FINISH:
        return found
    prover.nodes_left -= 5
    prover.leaves_left -= 1
    lanes = cython.declare(Lanes)
    memset(cython.address(lanes), 0, cython.sizeof(Lanes))
    quad = node_at(prover.nodes, square).quad
    if level == BASE_LEVEL:
        found = lanes_of_cells(prover, circuit, quad, direction, cython.address(lanes))
    else:
        found = lanes_of_halves(prover, circuit, quad, level, direction, cython.address(lanes))
    if found == UNSURE:
        return UNSURE
    if found != MARK:
        leaf = cython.declare(Leaf)
        memcpy(cython.address(leaf), cython.address(lanes), cython.sizeof(Leaf))
        destination = cython.address(found)
        intern_all(prover.leaves, cython.address(leaf), 1, cython.address(destination))
    write_memo(node_at(prover.nodes, square).memos + LANES, found, prover.labels[direction])
    return found


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def lanes_of_halves(
    prover: cython.pointer[Prover],
    circuit: Circuit,
    quad: Quad,
    level: cython.int,
    direction: cython.int,
    lanes: cython.pointer[Lanes],
) -> Id:
    quads = cython.declare(Quad[5])
    five = cython.declare(Id[5])
    nw, ne = node_at(prover.nodes, quad.nw).quad, node_at(prover.nodes, quad.ne).quad
    sw, se = node_at(prover.nodes, quad.sw).quad, node_at(prover.nodes, quad.se).quad
    quads[0], quads[1] = Quad(nw.ne, ne.nw, nw.se, ne.sw), Quad(nw.sw, nw.se, sw.nw, sw.ne)
    quads[2], quads[3] = Quad(nw.se, ne.sw, sw.ne, se.nw), Quad(ne.sw, ne.se, se.nw, se.ne)
    quads[4] = Quad(sw.ne, se.nw, sw.se, se.sw)
    join_all(prover.nodes, quads, 5, five)
    nine: Id[9] = [quad.nw, five[0], quad.ne, five[1], five[2], five[3], quad.sw, five[4], quad.se]
    for i in range(9):
        if nine[i]:
            found = lanes_of(prover, circuit, nine[i], level - 1, direction)
            if found == MARK or found == UNSURE:
                return found
            offset: int32_t = lane(direction, i % 3, i // 3) * (1 << level - 2)
            half = lanes_at(prover, found)
            for n in range(half.count):
                add_run(lanes, Run(half.runs[n].first + offset, half.runs[n].last + offset))
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def lanes_of_cells(
    prover: cython.pointer[Prover],
    circuit: Circuit,
    quad: Quad,
    direction: cython.int,
    lanes: cython.pointer[Lanes],
) -> Id:
    first = cython.declare(uint64_t[64])
    rows = cython.declare(uint64_t[64])
    seen = cython.declare(uint64_t[64])
    gather_leaves(prover.leaves, quad, first)
    memcpy(rows, first, cython.sizeof(rows))
    memset(seen, 0, cython.sizeof(seen))
    everything: uint64_t = ~cython.cast(uint64_t, 0)
    rim: cython.int
    for rim in range(4):
        for y in range(rim, SIDE - rim):
            seen[y] |= rows[y] & everything << 2 * rim >> rim
        run_on(circuit, rows, rim, 1)
    for y in range(4, SIDE - 4):
        if (rows[y] ^ moved_row(first, y, velocity(direction), 1)) & everything << 8 >> 4:
            return MARK
    for y in range(SIDE):
        while seen[y]:
            used: int32_t = lane(direction, lowest_bit(seen[y]), y)
            add_run(lanes, Run(used, used))
            seen[y] &= seen[y] - 1
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def lane(direction: cython.int, x: cython.int, y: cython.int) -> int32_t:
    axis = direction >> 1
    return x - y if axis == 0 else x + y if axis == 1 else y if axis == 2 else x


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def lanes_at(prover: cython.pointer[Prover], leaf: Id) -> cython.pointer[Lanes]:
    return cython.cast(cython.pointer[Lanes], leaf_at(prover.leaves, leaf))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def add_run(lanes: cython.pointer[Lanes], run: Run) -> cython.void:
    """It may add more lanes than it is asked to, which is safe."""
    runs = cython.declare(Run[16])
    count: cython.int = 0
    at: cython.int = 0
    for i in range(lanes.count):
        if lanes.runs[i].first <= run.first and run.last <= lanes.runs[i].last:
            return
        if lanes.runs[i].last + 4 < run.first or run.last + 4 < lanes.runs[i].first:
            runs[count] = lanes.runs[i]
            count += 1
            at += lanes.runs[i].last < run.first
        else:  # Nothing could pass between them.
            run = Run(min(run.first, lanes.runs[i].first), max(run.last, lanes.runs[i].last))
    for i in range(count, at, -1):
        runs[i] = runs[i - 1]
    runs[at], count = run, count + 1
    if count > MOST_RUNS:
        at = 0
        for i in range(1, MOST_RUNS):
            if runs[i + 1].first - runs[i].last < runs[at + 1].first - runs[at].last:
                at = i
        runs[at + 1].first, count = runs[at].first, MOST_RUNS
        for i in range(at, count):
            runs[i] = runs[i + 1]
    memset(lanes, 0, cython.sizeof(Lanes))
    lanes.count = count
    memcpy(lanes.runs, runs, count * cython.sizeof(Run))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def are_apart(a: cython.pointer[Lanes], b: cython.pointer[Lanes], reach: cython.int) -> cython.bint:
    for i in range(a.count):
        for j in range(b.count):
            if a.runs[i].first <= b.runs[j].last + reach and b.runs[j].first <= a.runs[i].last + reach:
                return False
    return True


# Moving


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def moved(prover: cython.pointer[Prover], square: Id, level: cython.int, direction: cython.int) -> Id:
    """The result of a steady square."""
    result = recalled(prover, square, RESULT, direction)
    if result == UNSURE:
        way: Velocity = velocity(direction)
        x, y = (4 - way.x) << level - 4, (4 - way.y) << level - 4
        result = window(prover, node_at(prover.nodes, square).quad, level - 1, x, y)
        write_memo(node_at(prover.nodes, square).memos + RESULT, result, prover.labels[direction])
    return result


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def window(
    prover: cython.pointer[Prover], block: Quad, level: cython.int, x: cython.int, y: cython.int
) -> Id:
    """The square at (x, y) in a block of four of its own level."""
    if not x | y or not block.nw | block.ne | block.sw | block.se:
        return block.nw
    if level == LEAF_LEVEL:
        return leaf_window(prover, block, x, y)
    half: cython.int = 1 << level - 1
    nine = cython.declare(Id[9])
    for i in range(9):
        column, row = x // half + i % 3, y // half + i // 3
        node = node_at(prover.nodes, quadrant(block, (row & 2) + (column >> 1)))
        nine[i] = quadrant(node.quad, 2 * (row & 1) + (column & 1))
        prefetch(node_at(prover.nodes, nine[i] & ~MARK))
    out = cython.declare(Id[4])
    for i in range(4):
        at = nine + i + i // 2
        out[i] = window(prover, Quad(at[0], at[1], at[3], at[4]), level - 1, x % half, y % half)
    return join(prover.nodes, Quad(out[0], out[1], out[2], out[3]))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def leaf_window(prover: cython.pointer[Prover], block: Quad, x: cython.int, y: cython.int) -> Id:
    rows = cython.declare(uint64_t[64])
    cells = cython.declare(Leaf)
    gather_leaves(prover.leaves, block, rows)
    for row in range(LEAF_SIDE):
        cells.rows[row] = cython.cast(uint32_t, rows[y + row] >> x)
    leaf: Id = 0
    destination = cython.address(leaf)
    intern_all(prover.leaves, cython.address(cells), 1, cython.address(destination))
    return leaf
