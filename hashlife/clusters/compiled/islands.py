"""Following a periodic pattern's cells through a period, to see which of them touch on the way.

The cells are a sorted list of the numbers y * 2^32 + x. Each of the nine ways of being a neighbour
shifts that list, so merging nine copies visits every neighbourhood in order.
"""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.stdint import INT64_MAX, int64_t

IslandCell = cython.struct(place=int64_t, island=cython.int)

ROW = cython.declare(cython.const[int64_t], 1 << 32)


def trace(cells: list, fates: bytes, period: cython.int) -> tuple[list[int], list[tuple]]:
    """Return an island for each of the cells, which are in reading order, and the gaps between.

    `fates` has the 512 next states of this generation, and then those of the next. A gap is a dead
    cell between islands that stays dead. It is listed as the parity of its generation, and then an
    island or -1 for each cell of its neighbourhood.
    """
    count: cython.Py_ssize_t = len(cells)
    memory: list = [
        bytearray(4 * count),
        bytearray((count + 1) * cython.sizeof(IslandCell)),
        bytearray(),
    ]
    parents = cython.cast(cython.p_int, cython.cast(cython.p_char, memory[0]))
    now = cells_in(memory[1])
    left, top = cells[0]
    for n in range(count):
        x, y = cells[n]
        parents[n], now[n] = n, IslandCell((y - top) * ROW + (x - left), n)
    gaps: set = set()
    for time in range(period):
        PyErr_CheckSignals()
        if len(memory[2]) < (room := (9 * count + 1) * cython.sizeof(IslandCell)):
            memory[2] = bytearray(2 * room)
        now[count].place = INT64_MAX // 2
        later = cells_in(memory[2])
        count = step(now, later, parents, fates, time & 1, gaps)
        now, memory[1], memory[2] = later, memory[2], memory[1]
    if count != len(cells):
        raise ValueError("the cells do not have that period")
    for n in range(count):
        parents[find_root(parents, n)] = find_root(parents, now[n].island)
    listed: list = []
    gap: bytes
    for gap in gaps:
        near = cython.cast(cython.p_int, cython.cast(cython.p_char, gap))
        listed.append(
            (near[9], *[near[i] if near[i] < 0 else find_root(parents, near[i]) for i in range(9)])
        )
    return [find_root(parents, n) for n in range(count)], listed


@cython.cfunc
def cells_in(memory: bytearray) -> cython.pointer[IslandCell]:
    return cython.cast(cython.pointer[IslandCell], cython.cast(cython.p_char, memory))


@cython.cfunc
def step(
    now: cython.pointer[IslandCell],
    later: cython.pointer[IslandCell],
    parents: cython.p_int,
    tables: bytes,
    parity: cython.int,
    gaps: set,
) -> cython.Py_ssize_t:
    """Join the islands around each cell that lives now or next, and count those that live next."""
    next_states = cython.cast(cython.p_uchar, tables) + 512 * parity
    cursors = cython.declare(cython.pointer[IslandCell][9])
    offsets = cython.declare(int64_t[9])
    near = cython.declare(cython.int[10])
    count: cython.Py_ssize_t = 0
    bit: cython.int
    for bit in range(9):
        cursors[bit], offsets[bit] = now, (bit // 3 - 1) * ROW + bit % 3 - 1
    near[9] = parity
    while True:
        place: int64_t = INT64_MAX
        for bit in range(9):
            place = min(place, cursors[bit].place + offsets[bit])
        if place > INT64_MAX // 4:
            return count
        bits: cython.int = 0
        island: cython.int = -1
        is_shared: cython.bint = False
        for bit in range(9):
            near[bit] = -1
            if cursors[bit].place + offsets[bit] == place:
                near[bit] = find_root(parents, cursors[bit].island)
                is_shared |= bits != 0 and near[bit] != island
                bits, island = bits | 1 << bit, near[bit]
                cursors[bit] += 1
        if is_shared and (next_states[bits] or bits & 16):
            for bit in range(9):
                if near[bit] >= 0:
                    parents[near[bit]] = island
        elif is_shared:
            gaps.add(cython.cast(cython.p_char, near)[: cython.sizeof(near)])
        later[count] = IslandCell(place, island)
        count += next_states[bits]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def find_root(parents: cython.p_int, island: cython.int) -> cython.int:
    """Return the island that this one has been merged into, by union-find with path halving."""
    while parents[island] != island:
        parents[island] = parents[parents[island]]
        island = parents[island]
    return island
