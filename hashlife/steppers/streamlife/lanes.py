"""Proving that two streams only move, and never meet.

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

What is known of a stream is kept in its two memos: its result, and its lanes or NOT_STEADY.
"""

import cython
from cython.cimports.hashlife.core.kernels.circuit import Circuit
from cython.cimports.hashlife.core.stepping.recursion import (
    list_between,
    position_between,
    position_of,
)
from cython.cimports.hashlife.core.store.arena import intern_all, join_all
from cython.cimports.hashlife.core.store.layout import (
    BASE_LEVEL,
    Arena,
    Id,
    Leaf,
    Quad,
    leaf_at,
    lowest_bit,
    node_at,
    prefetch,
    quadrant,
    write_memo,
)
from cython.cimports.hashlife.steppers.streamlife.filing import step_square
from cython.cimports.hashlife.steppers.streamlife.lanes import (
    LANES_SLOT,
    MOST_RUNS,
    NOT_STEADY,
    UNKNOWN,
    Lanes,
    OneWay,
    Run,
    recalled,
)
from cython.cimports.hashlife.steppers.streamlife.pairs import gather_leaves, moved_row, velocity
from cython.cimports.libc.stdint import int32_t, uint64_t
from cython.cimports.libc.string import memcpy, memset

SIDE = cython.declare(cython.const[cython.int], 64)
BATCH = cython.declare(cython.const[cython.int], 8)


def are_apart(
    leaves: cython.pointer[Arena], first: Id, second: Id, axis: cython.int
) -> cython.bint:
    """Return whether two answers of `find_lanes` prove that their streams never meet."""
    if NOT_STEADY in (first, second):
        return False
    a, b = lanes_at(leaves, first), lanes_at(leaves, second)
    gap: cython.int = 4 if axis < 2 else 2
    for i in range(a.count):
        for j in range(b.count):
            one, other = a.runs[i], b.runs[j]
            if one.first <= other.last + gap and other.first <= one.last + gap:
                return False
    return True


def find_lanes(
    way: cython.pointer[OneWay],
    circuit: Circuit,
    squares: cython.pointer[Id],
    count: cython.int,
    level: cython.int,
    out: cython.pointer[Id],
) -> cython.bint:
    """Put in `out` the lanes that each square uses, counted from its corner, or NOT_STEADY.

    Return False if the budget runs out. Another call will then go on from the memos.
    """
    jobs = cython.declare(Id[8])
    nines = cython.declare(Id[72])
    halves = cython.declare(Id[72])
    done: cython.int = 0
    while done < count:
        size: cython.int = 0
        while done < count and size < BATCH:
            is_new: cython.bint = recalled(way, squares[done], LANES_SLOT) == UNKNOWN
            for i in range(size if is_new else 0):
                is_new &= jobs[i] != squares[done]
            jobs[size] = squares[done]
            size, done = size + is_new, done + 1
        if size > way.budget:
            return False
        way.budget -= size
        if size and level > BASE_LEVEL:
            split_in_nine(way.nodes, jobs, size, nines)
            if not find_lanes(way, circuit, nines, 9 * size, level - 1, halves):
                return False
        remember(way, circuit, jobs, size, level, halves)
    for i in range(count):
        out[i] = recalled(way, squares[i], LANES_SLOT)
        if out[i] == UNKNOWN:  # Another thread has used the memo.
            return False
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def split_in_nine(
    nodes: cython.pointer[Arena],
    jobs: cython.pointer[Id],
    count: cython.int,
    out: cython.pointer[Id],
) -> cython.void:
    quads = cython.declare(Quad[40])
    fives = cython.declare(Id[40])
    for i in range(4 * count):
        prefetch(node_at(nodes, quadrant(node_at(nodes, jobs[i // 4]).quad, i % 4)))
    for i in range(count):
        list_between(nodes, node_at(nodes, jobs[i]).quad, quads + 5 * i)
    join_all(nodes, quads, 5 * count, fives)
    for i in range(count):
        for between in range(5):
            out[9 * i + position_between(between)] = fives[5 * i + between]
        for corner in range(4):
            out[9 * i + position_of(corner)] = quadrant(node_at(nodes, jobs[i]).quad, corner)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def remember(
    way: cython.pointer[OneWay],
    circuit: Circuit,
    jobs: cython.pointer[Id],
    count: cython.int,
    level: cython.int,
    halves: cython.pointer[Id],
) -> cython.void:
    """Work out the jobs' lanes from their cells or from those of their halves, and memoise them."""
    leaves = cython.declare(Leaf[8])
    found = cython.declare(Id[8])
    destinations = cython.declare(cython.pointer[Id][8])
    lanes = cython.declare(Lanes)
    steady: cython.int = 0
    for i in range(count):
        memset(cython.address(lanes), 0, cython.sizeof(Lanes))
        found[i], destinations[steady] = NOT_STEADY, found + i
        if level == BASE_LEVEL:
            quad = node_at(way.nodes, jobs[i]).quad
            is_steady: cython.bint = lanes_of_cells(way, circuit, quad, cython.address(lanes))
        else:
            is_steady = lanes_of_halves(way, halves + 9 * i, level, cython.address(lanes))
        memcpy(leaves + steady, cython.address(lanes), cython.sizeof(Leaf))
        steady += is_steady
    intern_all(way.leaves, leaves, steady, destinations)
    for i in range(count):
        write_memo(node_at(way.nodes, jobs[i]).memos + LANES_SLOT, found[i], way.label)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def lanes_of_halves(
    way: cython.pointer[OneWay],
    nine: cython.pointer[Id],
    level: cython.int,
    lanes: cython.pointer[Lanes],
) -> cython.bint:
    """Merge the lanes of nine overlapping halves, and return whether all are steady."""
    for i in range(9):
        if nine[i] == NOT_STEADY:
            return False
        offset: int32_t = lane(way.direction, i % 3, i // 3) * (1 << level - 2)
        half = lanes_at(way.leaves, nine[i])
        for n in range(half.count):
            add_run(lanes, Run(half.runs[n].first + offset, half.runs[n].last + offset))
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def lanes_of_cells(
    way: cython.pointer[OneWay], circuit: Circuit, quad: Quad, lanes: cython.pointer[Lanes]
) -> cython.bint:
    """Find the lanes of four leaves by stepping them, and return whether they are steady."""
    first = cython.declare(uint64_t[64])
    rows = cython.declare(uint64_t[64])
    seen = cython.declare(uint64_t[64])
    gather_leaves(way.leaves, quad, first)
    memcpy(rows, first, cython.sizeof(rows))
    memset(seen, 0, cython.sizeof(seen))
    everything: uint64_t = ~cython.cast(uint64_t, 0)
    rim: cython.int
    for rim in range(4):
        for y in range(rim, SIDE - rim):
            seen[y] |= rows[y] & everything << 2 * rim >> rim
        step_square(circuit, rows, rim, 1)
    for y in range(4, SIDE - 4):
        if (rows[y] ^ moved_row(first, y, velocity(way.direction), 1)) & everything << 8 >> 4:
            return False
    for y in range(SIDE):
        while seen[y]:
            used: int32_t = lane(way.direction, lowest_bit(seen[y]), y)
            add_run(lanes, Run(used, used))
            seen[y] &= seen[y] - 1
    return True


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
def lanes_at(leaves: cython.pointer[Arena], leaf: Id) -> cython.pointer[Lanes]:
    return cython.cast(cython.pointer[Lanes], leaf_at(leaves, leaf))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def add_run(lanes: cython.pointer[Lanes], run: Run) -> cython.void:
    """Add a run of lanes. Close runs are merged, which adds more lanes, and so is safe."""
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
