"""Rotating, reflecting and shearing a tree."""

import cython
from cython.cimports.hashlife.core.store.cache import Cache
from cython.cimports.hashlife.core.store.layout import (
    CENTRE_Y,
    LEAF_LEVEL,
    LEAF_SIDE,
    Id,
    Quad,
    leaf_at,
    lowest_bit,
    node_at,
    quadrant,
    side,
)
from cython.cimports.hashlife.core.store.store import Store, Tree
from cython.cimports.hashlife.core.walks.algebra import unite
from cython.cimports.libc.stdint import uint32_t, uint64_t

from hashlife.core.walks.algebra import shift


def transform(tree: Tree, matrix: tuple, dx: int = 0, dy: int = 0) -> Tree:
    """Take each cell (x, y) to (ax + by + dx, cx + dy + dy), by one of the square's symmetries."""
    a, b, c, d = matrix
    flip_x, flip_y = a + b < 0, c + d < 0
    turned = tree.store.run(_about_centre, tree, a == 0, flip_x, flip_y)
    # That turned the tree about its centre, which is a corner of a cell. Put the cell (0, 0) back.
    origin_x, origin_y = -b * CENTRE_Y - flip_x, -d * CENTRE_Y - flip_y + CENTRE_Y
    return shift(turned, dx - origin_x, dy - origin_y)


def shear(tree: Tree) -> Tree:
    """Take each cell (x, y) to (x + y, y)."""
    return shift(tree.store.run(_sheared, tree), CENTRE_Y, side(tree.level - 1))


def _sheared(store: Store, tree: Tree) -> Tree:
    walk: Shear = Shear(store)
    return store.tree(walk.apply(tree.root, tree.level), tree.level + 1)


def _about_centre(store: Store, tree: Tree, swap: bool, flip_x: bool, flip_y: bool) -> Tree:
    walk: Reorientation = Reorientation(store, swap, flip_x, flip_y)
    return store.tree(walk.apply(tree.root, tree.level), tree.level)


@cython.final
@cython.cclass
class Reorientation:
    """A walk that may exchange x and y, and then may reverse either or both."""

    cache: Cache
    swap: cython.bint
    flip_x: cython.int
    flip_y: cython.int

    def __cinit__(self, store: Store, swap: bool, flip_x: bool, flip_y: bool) -> None:
        self.cache = Cache(store)
        self.swap, self.flip_x, self.flip_y = swap, flip_x, flip_y

    @cython.cfunc
    @cython.exceptval(0xFFFFFFFF, check=False)
    def apply(self, square: Id, level: cython.int) -> Id:
        if not square:
            return 0
        key = Quad(square, 0, 0, 0)
        known = self.cache.get(key)
        if known:
            return known[0]
        if level == LEAF_LEVEL:
            turned = self.apply_to_leaf(square)
        else:
            quad = node_at(self.cache.store.nodes, square).quad
            out = cython.declare(Id[4])
            for i in range(4):
                x: cython.int = (i // 2 if self.swap else i % 2) ^ self.flip_x
                y: cython.int = (i % 2 if self.swap else i // 2) ^ self.flip_y
                out[2 * y + x] = self.apply(quadrant(quad, i), level - 1)
            turned = self.cache.store.join(out[0], out[1], out[2], out[3])
        self.cache.put(key, turned)
        return turned

    @cython.cfunc
    @cython.exceptval(0xFFFFFFFF, check=False)
    def apply_to_leaf(self, leaf: Id) -> Id:
        store = self.cache.store
        cells = store.blank_leaf()
        for row in range(LEAF_SIDE):
            bits: uint32_t = leaf_at(store.leaves, leaf).rows[row]
            while bits:
                column = lowest_bit(bits)
                x: cython.int = (row if self.swap else column) ^ self.flip_x * (LEAF_SIDE - 1)
                y: cython.int = (column if self.swap else row) ^ self.flip_y * (LEAF_SIDE - 1)
                cells.rows[y] |= cython.cast(uint32_t, 1) << x
                bits &= bits - 1
        return store.intern(cells)


@cython.final
@cython.cclass
class Shear:
    """A walk that moves row n of a square right by n, into the top half of a larger square."""

    cache: Cache
    unions: Cache

    def __cinit__(self, store: Store) -> None:
        self.cache, self.unions = Cache(store), Cache(store)

    @cython.cfunc
    @cython.exceptval(0xFFFFFFFF, check=False)
    def apply(self, square: Id, level: cython.int) -> Id:
        if not square:
            return 0
        key, store = Quad(square, 0, 0, 0), self.cache.store
        known = self.cache.get(key)
        if known:
            return known[0]
        if level == LEAF_LEVEL:
            left, right = self.half_of_leaf(square, 0), self.half_of_leaf(square, LEAF_SIDE)
        else:
            quad = node_at(store.nodes, square).quad
            strips = cython.declare(Quad[4])
            for i in range(4):
                strip = self.apply(quadrant(quad, i), level - 1)
                strips[i] = node_at(store.nodes, strip).quad
            top = unite(self.unions, strips[0].ne, strips[1].nw, level - 1)
            bottom = unite(self.unions, strips[2].ne, strips[3].nw, level - 1)
            left = store.join(strips[0].nw, top, 0, strips[2].nw)
            right = store.join(strips[1].ne, 0, bottom, strips[3].ne)
        sheared = store.join(left, right, 0, 0)
        self.cache.put(key, sheared)
        return sheared

    @cython.cfunc
    @cython.exceptval(0xFFFFFFFF, check=False)
    def half_of_leaf(self, leaf: Id, first_column: cython.int) -> Id:
        store = self.cache.store
        cells = store.blank_leaf()
        row: cython.int
        for row in range(LEAF_SIDE):
            bits: uint64_t = leaf_at(store.leaves, leaf).rows[row]
            cells.rows[row] = cython.cast(uint32_t, bits << row >> first_column)
        return store.intern(cells)
