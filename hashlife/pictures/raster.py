"""Drawing a tree as a grid of densities. The cost is in pixels and distinct nodes, not cells."""

import cython
from cython.cimports.cpython.buffer import Py_buffer, PyBuffer_Release
from cython.cimports.hashlife.core.store.cache import Cache
from cython.cimports.hashlife.core.store.layout import (
    LEAF_LEVEL,
    LEAF_SIDE,
    Id,
    Quad,
    count_bits,
    leaf_at,
    lowest_bit,
    node_at,
    quadrant,
    side,
)
from cython.cimports.hashlife.core.store.store import Store, Tree
from cython.cimports.hashlife.pictures.pixels import open_pixels
from cython.cimports.libc.stdint import int64_t, uint32_t, uint64_t
from cython.cimports.libc.string import memcpy

# Cells never fade to nothing, however far out the view is.
FAINTEST = cython.declare(cython.const[cython.double], 1e-30)

# Squares of up to 2^this pixels have positions that fit in 64 bits.
SMALL_LOG2 = cython.declare(cython.const[cython.int], 30)


def paint(tree: Tree, pixels: object, level: int, column: int, row: int) -> None:
    """Fill a 2D array of float32 with the live fraction of each square of a level.

    The first is `column` squares to the right of `queries.ORIGIN`, and `row` below it.
    """
    tree.store.run(_paint, tree, pixels, level, column, row)


def _paint(store: Store, tree: Tree, pixels: object, level: int, column: int, row: int) -> None:
    painter: Painter = Painter(store, pixels, level)
    top, squares = in_view(store, [tree], level, column, row, painter.width, painter.height)
    for (square,), x, y in squares:
        painter.draw(square, top, x, y)


def in_view(
    store: Store, trees: list, level: int, column: int, row: int, width: int, height: int
) -> tuple:
    """Return a level at which positions fit in 64 bits, and its squares that are in a view.

    Each has an id for every tree, and an x and y in squares of `level`. The store must be held.
    """
    top: cython.int = level + 1
    tree: Tree
    for tree in trees:
        top = max(top, tree.level)
    half = side(top - 1 - level)
    roots: list = []
    for tree in trees:
        roots.append(store.pad(tree.root, tree.level, top))
    squares: list = [(roots, -half - column, -half - row)]
    while True:
        size = side(top - level)
        squares = [(ids, x, y) for ids, x, y in squares if -size < x < width and -size < y < height]
        if top - level <= SMALL_LOG2:
            return top, squares
        top, half = top - 1, size // 2
        below: list = []
        for ids, x, y in squares:
            for i in range(4):
                children = [quadrant(node_at(store.nodes, square).quad, i) for square in ids]
                below.append((children, x + i % 2 * half, y + i // 2 * half))
        squares = below


@cython.final
@cython.cclass
class Painter:
    cache: Cache
    buffer: Py_buffer
    pixels: cython.pointer[cython.float]
    width: int64_t
    height: int64_t
    pixel_level: cython.int

    def __cinit__(self, store: Store, pixels: object, level: cython.int) -> None:
        self.cache = Cache(store)
        blank = open_pixels(pixels, cython.address(self.buffer), cython.sizeof(cython.float))
        self.pixels = cython.cast(cython.pointer[cython.float], blank)
        self.height, self.width = self.buffer.shape[0], self.buffer.shape[1]
        self.pixel_level = level

    def __dealloc__(self) -> None:
        PyBuffer_Release(cython.address(self.buffer))

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def draw(self, square: Id, level: cython.int, x: int64_t, y: int64_t) -> cython.int:
        size: int64_t = cython.cast(int64_t, 1) << level - self.pixel_level
        if not square or not (-size < x < self.width and -size < y < self.height):
            return 0
        if size == 1:
            self.pixels[y * self.width + x] = self.density(square, level)
            return 0
        # A square that was drawn whole is copied from there.
        is_whole: cython.bint = 0 <= x <= self.width - size and 0 <= y <= self.height - size
        key = Quad(square, 1, 0, 0)
        known = self.cache.get(key) if is_whole else cython.NULL
        if known:
            first = self.pixels + known[0]
            for line in range(size):
                copy = self.pixels + (y + line) * self.width + x
                memcpy(copy, first + line * self.width, size * cython.sizeof(cython.float))
            return 0
        if level == LEAF_LEVEL:
            self.draw_leaf(square, x, y)
        else:
            quad = node_at(self.cache.store.nodes, square).quad
            for i in range(4):
                self.draw(
                    quadrant(quad, i), level - 1, x + i % 2 * size // 2, y + i // 2 * size // 2
                )
        if is_whole:
            self.cache.put(key, y * self.width + x)
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def draw_leaf(self, leaf: Id, left: int64_t, top: int64_t) -> cython.void:
        share: cython.float = 1.0 / (1 << 2 * self.pixel_level)
        for row in range(LEAF_SIDE):
            y: int64_t = top + (row >> self.pixel_level)
            bits: uint32_t = leaf_at(self.cache.store.leaves, leaf).rows[row]
            while bits and 0 <= y < self.height:
                x: int64_t = left + (lowest_bit(bits) >> self.pixel_level)
                if 0 <= x < self.width:
                    self.pixels[y * self.width + x] += share
                bits &= bits - 1

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def density(self, square: Id, level: cython.int) -> cython.double:
        if not square:
            return 0
        if level == LEAF_LEVEL:
            cells = count_bits(leaf_at(self.cache.store.leaves, square), LEAF_SIDE // 2)
            return cells / cython.cast(cython.double, LEAF_SIDE * LEAF_SIDE)
        key = Quad(square, 0, 0, 0)
        known = self.cache.get(key)
        total: cython.double = 0
        stored: uint64_t = 0
        if known:
            memcpy(cython.address(total), known, cython.sizeof(total))
            return total
        quad = node_at(self.cache.store.nodes, square).quad
        for i in range(4):
            total += self.density(quadrant(quad, i), level - 1) / 4
        total = max(total, FAINTEST)
        memcpy(cython.address(stored), cython.address(total), cython.sizeof(total))
        self.cache.put(key, stored)
        return total
