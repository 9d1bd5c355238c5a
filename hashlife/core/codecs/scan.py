"""Reading a tree's cells in order, row by row, and lazily.

The scan works on a copy of the tree's distinct squares, so the store is free while it is suspended.
It takes the tree in bands one leaf high. Each band is known by the distinct squares that cross it,
never by a list of its leaves, so even the first cell of an astronomically long row comes at once.
"""

from collections.abc import Iterator

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hashlife.core.store.layout import (
    CENTRE_Y,
    LEAF_LEVEL,
    LEAF_SIDE,
    Leaf,
    leaf_at,
    lowest_bit,
    node_at,
    quadrant,
    side,
)
from cython.cimports.hashlife.core.store.store import Store, Tree
from cython.cimports.libc.stdint import uint32_t, uint64_t

from hashlife.numbers import format_digits

RLE_LINE_LENGTH = cython.declare(cython.const[cython.Py_ssize_t], 70)


def _copy(store: Store, tree: Tree) -> list:
    """List the squares from index 1, as they are met: a node as four indexes, a leaf as bytes."""
    squares: list = [None]
    numbers: dict = {0: 0, tree.root: 1}
    this_level: list = [tree.root]
    for _ in range(LEAF_LEVEL, tree.level):
        next_level: list = []
        for node in this_level:
            PyErr_CheckSignals()
            quad = node_at(store.nodes, node).quad
            for i in range(4):
                if quadrant(quad, i) not in numbers:
                    numbers[quadrant(quad, i)] = len(numbers)
                    next_level.append(quadrant(quad, i))
            squares.append((numbers[quad.nw], numbers[quad.ne], numbers[quad.sw], numbers[quad.se]))
        this_level = next_level
    for leaf in this_level:
        cells = cython.cast(cython.p_char, leaf_at(store.leaves, leaf))
        squares.append(cells[: cython.sizeof(Leaf)])
    return squares


@cython.cfunc
@cython.inline
def rows_of(leaf: bytes) -> cython.pointer[uint32_t]:
    return cython.cast(cython.pointer[uint32_t], cython.cast(cython.p_char, leaf))


def _bands(squares: list, level: cython.int) -> Iterator[tuple[int, dict]]:
    """Yield the top of each band, and a dict that describes each square across it.

    An entry has a bit for each row that has cells, and the square's west and east parts in the
    band.
    """
    path: list = []  # From the root down: the squares across the band, and which half it is in.
    waiting: list = [(0, CENTRE_Y - side(level - 1), (1,), half) for half in (1, 0)]
    while waiting:
        depth, top, across, half = waiting.pop()
        path[depth:] = [(across, half)]
        below: set = set()
        for square in across:
            below.update(squares[square][2 * half : 2 * half + 2])
        below.discard(0)
        if not below:
            continue
        top += half * side(level - depth - 1)
        if level - depth - 1 > LEAF_LEVEL:
            waiting += [(depth + 1, top, below, 1), (depth + 1, top, below, 0)]
            continue
        band: dict = {0: (0, 0, 0)}
        for leaf in below:
            rows = rows_of(squares[leaf])
            occupied: uint32_t = 0
            for y in range(LEAF_SIDE):
                occupied |= cython.cast(uint32_t, rows[y] != 0) << y
            band[leaf] = (occupied, 0, 0)
        for across, half in reversed(path):
            for square in across:
                west, east = squares[square][2 * half], squares[square][2 * half + 1]
                band[square] = (band[west][0] | band[east][0], west, east)
        yield top, band


def words(tree: Tree) -> Iterator[tuple[int, int, int]]:
    """Yield the x, y and bits of each 32 cells of a row that are not all dead."""
    if not tree.root:
        return
    squares: list = tree.store.run(_copy, tree)
    sides: list = [side(level) for level in range(tree.level)]
    for top, band in _bands(squares, tree.level):
        for y in range(LEAF_SIDE):
            PyErr_CheckSignals()
            bit: uint32_t = cython.cast(uint32_t, 1) << y
            waiting: list = [(1, tree.level, -sides[tree.level - 1])] if band[1][0] & bit else []
            while waiting:
                level: cython.int
                square, level, x = waiting.pop()
                while level > LEAF_LEVEL:
                    level -= 1
                    _, west, east = cython.cast(tuple, band[square])
                    if not cython.cast(uint32_t, band[west][0]) & bit:
                        square, x = east, x + sides[level]
                        continue
                    if cython.cast(uint32_t, band[east][0]) & bit:
                        waiting.append((east, level, x + sides[level]))
                    square = west
                yield x, top + y, rows_of(squares[square])[y]


def cells(tree: Tree) -> Iterator[tuple[int, int]]:
    bits: uint32_t
    for x, y, bits in words(tree):
        while bits:
            yield x + lowest_bit(bits), y
            bits &= bits - 1


def runs(tree: Tree) -> Iterator[tuple[int, int, int]]:
    """Yield the x, y and end x of each run of live cells. A long run comes in pieces."""
    bits: uint64_t
    for x, y, bits in words(tree):
        while bits:
            carried: uint64_t = bits + (bits & -bits)
            yield x + lowest_bit(bits), y, x + lowest_bit(carried)
            bits &= carried


def packed_rows(tree: Tree, width: int, height: int) -> bytearray:
    """Return the rows of a tree that lies in a box at (0, 0), 8 cells a byte, low bit first."""
    stride: cython.Py_ssize_t = (width + 7) // 8
    packed = bytearray(stride * height)
    bits: uint32_t
    for x, y, bits in words(tree):
        at: cython.Py_ssize_t = y * stride + x // 8
        while bits:
            packed[at] = bits & 0xFF
            at, bits = at + 1, bits >> 8
    return packed


def encode_runs(tree: Tree, left: int, top: int) -> str:
    """Return run-length code from (left, top), with its `!`, in lines broken between runs."""
    writer: RunWriter = RunWriter()
    bits: uint64_t
    end, line = left, top  # Where the last word ended.
    for x, y, bits in words(tree):
        if y != line:
            writer.end_row(y - line)
            end, line = left, y
        writer.add_word(x - end, bits)
        end = x + LEAF_SIDE
    writer.end_row(0)
    writer.write(1, ord("!"))
    return writer.text.decode() + "\n"


@cython.final
@cython.cclass
class RunWriter:
    text: bytearray
    line_length: cython.Py_ssize_t
    alive: uint64_t  # the run that may go on in the next word
    dead: cython.int  # the dead cells after it in the last word

    def __cinit__(self) -> None:
        self.text = bytearray()

    @cython.cfunc
    def add_word(self, gap: int, bits: uint64_t) -> cython.int:
        """Add `gap` dead cells, then 32 more."""
        used: cython.int = 0
        while bits:
            dead: cython.int = lowest_bit(bits)
            alive: cython.int = lowest_bit(~(bits >> dead))
            skip = dead if used else gap + (self.dead + dead)
            if skip:
                self.write(self.alive, ord("o"))
                self.write(skip, ord("b"))
                self.alive = 0
            self.alive += alive
            used += dead + alive
            bits >>= dead + alive
        self.dead = LEAF_SIDE - used
        return 0

    @cython.cfunc
    def end_row(self, rows: int) -> cython.int:
        self.write(self.alive, ord("o"))
        self.alive = self.dead = 0
        return self.write(rows, ord("$"))

    @cython.cfunc
    def write(self, count: object, letter: cython.uchar) -> cython.int:
        if not count:
            return 0
        digits: bytes = b"" if count < 10 else format_digits(count).encode()
        length = len(digits) + 1 + (1 < count < 10)
        if self.line_length and self.line_length + length > RLE_LINE_LENGTH:
            self.text.append(ord("\n"))
            self.line_length = 0
        if digits:
            self.text += digits
        elif count > 1:
            self.text.append(ord("0") + cython.cast(cython.int, count))
        self.text.append(letter)
        self.line_length += length
        return 0
