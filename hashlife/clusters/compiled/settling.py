"""Running a small pattern until it has provably settled, or until that costs too much."""

from collections.abc import Callable, Iterable

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hashlife.clusters.compiled.clusters import periodic_clusters, stay_apart
from cython.cimports.hashlife.clusters.compiled.lifespans import find_lifespan
from cython.cimports.hashlife.clusters.compiled.shapes import PlacedCluster, Shapes
from cython.cimports.hashlife.clusters.compiled.ships import CHECK_INTERVAL, Ships
from cython.cimports.hashlife.core.kernels.circuit import Circuit
from cython.cimports.hashlife.core.store.layout import count_bits, highest_bit, lowest_bit, mix
from cython.cimports.hashlife.core.store.store import Store
from cython.cimports.hashlife.steppers.tiles.board import (
    ORIGIN_X,
    ORIGIN_Y,
    STRIDE,
    Board,
    rows_of,
    take_board,
)
from cython.cimports.hashlife.steppers.tiles.trees import as_cells, load, store_of
from cython.cimports.libc.stdint import int64_t, uint32_t, uint64_t
from cython.cimports.libc.string import memset

from hashlife.cells.planes import occupied

MOST_LEAVES = cython.declare(cython.const[int64_t], 256)
WIDEST_LEVEL = cython.declare(cython.const[cython.int], 24)
MOST_AGE = cython.declare(cython.const[int64_t], 1 << 16)
MOST_WORK = cython.declare(cython.const[cython.size_t], 1 << 21)
MOST_WORK_PER_ROUND = cython.declare(cython.const[cython.size_t], 2048)

SHIP_SEARCH_INTERVAL = cython.declare(cython.const[int64_t], 32)
HISTORY_INTERVAL = cython.declare(cython.const[int64_t], 128)  # at first
SIGNATURE_INTERVAL = cython.declare(cython.const[int64_t], 240)  # The common periods divide it.
SIGNATURES_KEPT = cython.declare(cython.const[cython.int], 32)
FIRST_WINDOW = cython.declare(cython.const[cython.int], 16)
LAST_WINDOW = cython.declare(cython.const[cython.int], 256)
MOST_FAILURES = cython.declare(cython.const[cython.int], 5)


def settle(
    cells: object, circuit: Circuit, shapes: Shapes, limit: object
) -> tuple[int, list[tuple[int, int, object]], int, object, bool] | None:
    """Run cells until they have provably settled, or return None to give up. The answer has:

    - an age by which they had settled;
    - the x, y and value of each cluster at that age;
    - the age, and then the cells, of a generation that began to look so;
    - whether that age is surely the lifespan. It is, unless clusters have since passed close by.
    """
    board = take_board(store_of(cells), circuit)
    found = None
    if occupied(cells).level <= WIDEST_LEVEL and load(board, cells, MOST_LEAVES):
        age: int64_t = 0
        history: list = [(0, cells)]
        clusters = run(board, shapes, min(limit, MOST_AGE), cython.address(age), history)
        if clusters is not None:
            listed: list = []
            each: PlacedCluster
            for each in clusters:
                listed.append((each.x - ORIGIN_X, each.y - ORIGIN_Y, each.known.cluster))
            first = find_lifespan(board, history, clusters, age)
            found = age, listed, first, as_cells(board), stay_apart(clusters, first - age)
    board.put_away()
    return found


def final_clusters(cells: object, circuit: Circuit, shapes: Shapes) -> list | None:
    """Do as `settle` does, but return only the value of each cluster."""
    board = take_board(store_of(cells), circuit)
    listed: list | None = None
    if occupied(cells).level <= WIDEST_LEVEL and load(board, cells, MOST_LEAVES):
        age: int64_t = 0
        clusters = run(board, shapes, MOST_AGE, cython.address(age), None)
        if clusters is not None:
            listed = []
            each: PlacedCluster
            for each in clusters:
                listed.append(each.known.cluster)
    board.put_away()
    return listed


def settle_soups(
    store: Store,
    circuit: Circuit,
    shapes: Shapes,
    layout: list[list[tuple[int, int]]],
    bits_of: Callable[[int], bytes],
    numbers: Iterable[int],
    most_samples: cython.Py_ssize_t,
) -> tuple[list[tuple[object, int, list[int]]], list[tuple[int, int]], list[int]]:
    """Settle each numbered soup, which has the cells that `layout` lists for each of its set bits.

    Return three lists: each cluster with its count and its first soups; the (age, number) of each
    soup that settled; and the numbers of the soups that were given up.
    """
    stencil: Stencil = Stencil(layout)
    tallies: dict = {}
    ages: list = []
    given_up: list = []
    board = take_board(store, circuit)
    age: int64_t = 0
    each: PlacedCluster
    for number in numbers:
        PyErr_CheckSignals()
        board.clear()
        stencil.draw(board, bits_of(number))
        clusters = run(board, shapes, MOST_AGE, cython.address(age), None)
        if clusters is None:
            given_up.append(number)
            continue
        ages.append((age, number))
        for each in clusters:
            tally: Tally = tallies.get(each.known)
            if tally is None:
                tally = tallies[each.known] = Tally()
            tally.count += 1
            kept = len(tally.samples)
            if kept < most_samples and (not kept or tally.samples[kept - 1] is not number):
                tally.samples.append(number)
    board.put_away()
    counted: list = []
    for known, tally in tallies.items():
        counted.append((known.cluster, tally.count, tally.samples))
    return counted, ages, given_up


@cython.final
@cython.cclass
class Tally:
    count: int64_t
    samples: list

    def __cinit__(self) -> None:
        self.samples = []


@cython.final
@cython.cclass
class Stencil:
    """Draws soups of up to 8 cells a bit, in a box from (0, 0) of up to 256 x 40."""

    counts: cython.int[256]
    words: cython.int[2048]  # eight for each bit: in `rows`, which are strips of 32 columns
    masks: uint64_t[2048]
    rows: uint64_t[320]
    strips: cython.int
    height: cython.int

    def __cinit__(self, layout: list) -> None:
        bit: cython.int
        x: cython.int
        y: cython.int
        for bit, cells in enumerate(layout):
            for x, y in cells:
                if bit >= 256 or self.counts[bit] == 8 or not (0 <= x < 256 and 0 <= y < 40):
                    raise ValueError("the layout is too large")
                self.words[8 * bit + self.counts[bit]] = x // 32 * 40 + y
                self.masks[8 * bit + self.counts[bit]] = cython.cast(uint64_t, 1) << x % 32
                self.counts[bit] += 1
                self.strips, self.height = max(self.strips, x // 32 + 1), max(self.height, y + 1)

    @cython.cfunc
    def draw(self, board: Board, bits: bytes) -> cython.int:
        """Draw the soup of these bits. The high bit of a byte comes first."""
        memset(self.rows, 0, self.strips * 40 * cython.sizeof(uint64_t))
        data: cython.p_uchar = bits
        for bit in range(8 * min(len(bits), 32)):
            is_set: uint64_t = -cython.cast(uint64_t, data[bit >> 3] >> 7 - (bit & 7) & 1)
            for i in range(self.counts[bit]):
                self.rows[self.words[8 * bit + i]] |= self.masks[8 * bit + i] & is_set
        for strip in range(self.strips):
            for plane in range(min(board.planes, 2)):  # A soup's cells are in state 1.
                x: int64_t = ORIGIN_X + 32 * strip
                board.flip(plane, x, ORIGIN_Y, self.rows + 40 * strip, self.height)
        return 0


@cython.cfunc
def run(
    board: Board,
    shapes: Shapes,
    limit: int64_t,
    found_at: cython.pointer[int64_t],
    history: list | None,
) -> list:
    """Step the board until it settles, and return its clusters, or None to give up.

    A proof is tried when every band sleeps, or when the signature recurs. `found_at` gets the age
    of the clusters, and `history` gets some (age, cells) pairs on the way.
    """
    ships: Ships = Ships.__new__(Ships, board, shapes)
    signatures = cython.declare(uint64_t[32])
    taken: cython.int = 0
    failures: cython.int = 0
    age: int64_t = 0
    next_kept: int64_t = HISTORY_INTERVAL
    while age <= limit and board.work < MOST_WORK and board.last_work < MOST_WORK_PER_ROUND:
        for _ in range(CHECK_INTERVAL // STRIDE):
            board.step(STRIDE)
        age += CHECK_INTERVAL
        ships.move_to_age(age)
        is_asleep: cython.bint = not board.first_awake[board.front]
        if is_asleep and ships.have_escaped():
            clusters = periodic_clusters(board, shapes, 0, STRIDE)
            found_at[0] = age
            return None if clusters is None else clusters + ships.lifted

        if history is not None and age >= next_kept:
            history.append((age, ships.whole_pattern()))
            next_kept = age + (HISTORY_INTERVAL << highest_bit(1 + age // (16 * HISTORY_INTERVAL)))

        if age % SIGNATURE_INTERVAL == 0 and not is_asleep:
            now = signature(board)
            recurs: cython.bint = False
            for i in range(min(taken, SIGNATURES_KEPT)):
                recurs |= signatures[i] == now
            signatures[taken % SIGNATURES_KEPT] = now
            taken += 1
            if recurs:
                window: cython.int = min(FIRST_WINDOW << 2 * failures, LAST_WINDOW)
                ships.put_all_back()
                clusters = periodic_clusters(board, shapes, window, window)
                found_at[0] = age + window
                if clusters is not None and stay_apart(clusters, 0):
                    return clusters
                age += 2 * window
                failures += clusters is None
                if failures == MOST_FAILURES:
                    return None
                continue

        searches: cython.bint = age % SHIP_SEARCH_INTERVAL == 0
        if searches or age >= ships.due:
            ships.review(searches)
    return None


@cython.cfunc
@cython.exceptval(check=False)
def signature(board: Board) -> uint64_t:
    """Hash some counts of the last round's changes, which do not depend on where things are."""
    counts: uint64_t[3] = [0, 0, 0]
    words = cython.declare(uint64_t[12])
    tile = board.first_awake[board.front]
    while tile:
        bands: uint32_t = tile.changed
        while bands:
            top: cython.int = STRIDE * lowest_bit(bands)
            now, then = rows_of(tile, board.front) + top, rows_of(tile, 1 - board.front) + top
            for y in range(4):
                words[y] = now[y] ^ then[y]
                words[4 + y], words[8 + y] = words[y] & now[y + 1], words[y] & now[y - 2]
            for i in range(3):
                counts[i] += count_bits(words + 4 * i, 4)
            bands &= bands - 1
        tile = tile.next_awake[board.front]
    return mix(counts[0] << 32 | counts[1], counts[2])
