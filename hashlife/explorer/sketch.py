"""Sampling a tree for the explorer's frames. Unlike `raster`, it seldom looks inside a pixel."""

import cython
from cython.cimports.cpython.buffer import Py_buffer, PyBuffer_Release
from cython.cimports.hashlife.core.store.cache import Cache
from cython.cimports.hashlife.core.store.layout import (
    LEAF_LEVEL,
    LEAF_SIDE,
    Id,
    Quad,
    leaf_at,
    lowest_bit,
    node_at,
    quadrant,
)
from cython.cimports.hashlife.core.store.store import Store, Tree
from cython.cimports.hashlife.pictures.pixels import open_pixels
from cython.cimports.libc.stdint import int64_t, uint32_t, uint64_t

from hashlife.pictures.raster import in_view


def sample(
    whole: Tree, parts: list, pixels: object, level: int, column: int, row: int, finer: int
) -> None:
    """Fill a 2D array of bytes, placed as for `raster.paint`, from a tree and some parts of it.

    Each square that has cells, `finer` levels below a pixel, is judged by its first cell. It adds
    2^n to its pixel if that cell is in part n.
    """
    whole.store.run(_sample, whole, parts, pixels, level, column, row, finer)


def _sample(
    store: Store,
    whole: Tree,
    parts: list,
    pixels: object,
    level: int,
    column: int,
    row: int,
    finer: int,
) -> None:
    pen: Pen = Pen(store, pixels, level - finer, finer)
    view = level - finer, column << finer, row << finer, pen.width, pen.height
    top, squares = in_view(store, [whole, *parts], *view)
    for ids, x, y in squares:
        for n in range(len(parts)):
            pen.weight = 1 << n
            pen.draw(ids[0], ids[n + 1], top, x, y)


@cython.final
@cython.cclass
class Pen:
    """Draws samples into the pixels. Its positions are counted in samples."""

    cache: Cache
    buffer: Py_buffer
    pixels: cython.pointer[cython.uchar]
    width: int64_t
    height: int64_t
    level: cython.int
    finer: cython.int
    weight: cython.uchar

    def __cinit__(self, store: Store, pixels: object, level: cython.int, finer: cython.int) -> None:
        self.cache = Cache(store)
        blank = open_pixels(pixels, cython.address(self.buffer), cython.sizeof(cython.uchar))
        self.pixels = cython.cast(cython.pointer[cython.uchar], blank)
        self.height, self.width = self.buffer.shape[0] << finer, self.buffer.shape[1] << finer
        self.level, self.finer = level, finer

    def __dealloc__(self) -> None:
        PyBuffer_Release(cython.address(self.buffer))

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def draw(self, whole: Id, part: Id, level: cython.int, x: int64_t, y: int64_t) -> cython.int:
        size: int64_t = cython.cast(int64_t, 1) << level - self.level
        if not part or not (-size < x < self.width and -size < y < self.height):
            return 0
        if size == 1:
            if whole == part or self.has_first(whole, part, level):
                self.add_sample(x, y)
        elif level == LEAF_LEVEL:
            self.draw_leaf(whole, part, x, y)
        else:
            wholes = node_at(self.cache.store.nodes, whole).quad
            parts = node_at(self.cache.store.nodes, part).quad
            for i in range(4):
                if quadrant(parts, i):
                    across, down = x + i % 2 * size // 2, y + i // 2 * size // 2
                    self.draw(quadrant(wholes, i), quadrant(parts, i), level - 1, across, down)
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def add_sample(self, x: int64_t, y: int64_t) -> cython.void:
        row = self.pixels + (y >> self.finer) * (self.width >> self.finer)
        row[x >> self.finer] += self.weight

    @cython.cfunc
    @cython.exceptval(check=False)
    def draw_leaf(self, whole: Id, part: Id, left: int64_t, top: int64_t) -> cython.void:
        wholes = leaf_at(self.cache.store.leaves, whole).rows
        parts = leaf_at(self.cache.store.leaves, part).rows
        side: cython.int = 1 << self.level
        columns: uint32_t = (cython.cast(uint64_t, 1) << side) - 1
        seen: uint32_t = 0
        for row in range(LEAF_SIDE):
            y: int64_t = top + (row >> self.level)
            seen = seen if row & side - 1 else 0
            bits: uint32_t = wholes[row] & ~seen if 0 <= y < self.height else 0
            while bits:
                first: cython.int = lowest_bit(bits)
                x: int64_t = left + (first >> self.level)
                if parts[row] >> first & 1 and 0 <= x < self.width:
                    self.add_sample(x, y)
                seen |= columns << (first & -side)
                bits &= ~seen

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def has_first(self, whole: Id, part: Id, level: cython.int) -> cython.int:
        """Return whether the part has the first cell of the whole."""
        i: cython.int = 0
        if not part or whole == part:
            return part != 0
        if level == LEAF_LEVEL:
            rows = leaf_at(self.cache.store.leaves, whole).rows
            while not rows[i]:
                i += 1
            return leaf_at(self.cache.store.leaves, part).rows[i] >> lowest_bit(rows[i]) & 1
        known = self.cache.get(Quad(whole, part, 0, 0))
        if known:
            return known[0]
        wholes = node_at(self.cache.store.nodes, whole).quad
        while not quadrant(wholes, i):
            i += 1
        inner = quadrant(node_at(self.cache.store.nodes, part).quad, i)
        found = self.has_first(quadrant(wholes, i), inner, level - 1)
        self.cache.put(Quad(whole, part, 0, 0), found)
        return found
