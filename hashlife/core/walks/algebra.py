"""Trees made from trees: set operations, shifts and rectangles."""

import cython
from cython.cimports.hashlife.core.store.cache import Cache
from cython.cimports.hashlife.core.store.layout import (
    BASE_LEVEL,
    CENTRE_Y,
    LEAF_LEVEL,
    LEAF_SIDE,
    Id,
    Leaf,
    Quad,
    leaf_at,
    node_at,
    quadrant,
    side,
)
from cython.cimports.hashlife.core.store.store import Store, Tree, check_stack
from cython.cimports.libc.stdint import uint32_t, uint64_t

# A set operation is named by the parts of the Venn diagram that it keeps.
FIRST_ONLY = cython.declare(cython.const[cython.int], 1)
SECOND_ONLY = cython.declare(cython.const[cython.int], 2)
BOTH = cython.declare(cython.const[cython.int], 4)

FULL_ROW = cython.declare(cython.const[uint32_t], 0xFFFFFFFF)


def union(a: Tree, b: Tree) -> Tree:
    return a.store.run(_combine, a, b, FIRST_ONLY | SECOND_ONLY | BOTH)


def intersection(a: Tree, b: Tree) -> Tree:
    return a.store.run(_combine, a, b, BOTH)


def difference(a: Tree, b: Tree) -> Tree:
    return a.store.run(_combine, a, b, FIRST_ONLY)


def symmetric_difference(a: Tree, b: Tree) -> Tree:
    return a.store.run(_combine, a, b, FIRST_ONLY | SECOND_ONLY)


def _combine(store: Store, a: Tree, b: Tree, parts: cython.int) -> Tree:
    level = max(a.level, b.level)
    first, second = store.pad(a.root, a.level, level), store.pad(b.root, b.level, level)
    return store.tree(combine(Cache(store), first, second, level, parts), level)


def unite(cache: Cache, a: Id, b: Id, level: cython.int) -> Id:
    return combine(cache, a, b, level, FIRST_ONLY | SECOND_ONLY | BOTH)


@cython.cfunc
@cython.exceptval(0xFFFFFFFF, check=False)
def combine(cache: Cache, a: Id, b: Id, level: cython.int, parts: cython.int) -> Id:
    """Return the square of those `parts` of the Venn diagram of two squares."""
    if not b:
        return a if parts & FIRST_ONLY else 0
    if not a:
        return b if parts & SECOND_ONLY else 0
    if a == b:
        return a if parts & BOTH else 0
    if level == LEAF_LEVEL:
        return combine_leaves(cache.store, a, b, parts)
    key = Quad(a, b, 0, 0)
    known = cache.get(key)
    if known:
        return known[0]
    first, second = node_at(cache.store.nodes, a).quad, node_at(cache.store.nodes, b).quad
    out = cython.declare(Id[4])
    for i in range(4):
        out[i] = combine(cache, quadrant(first, i), quadrant(second, i), level - 1, parts)
    return cache.put_node(key, out)


@cython.cfunc
@cython.exceptval(0xFFFFFFFF, check=False)
def combine_leaves(store: Store, a: Id, b: Id, parts: cython.int) -> Id:
    first, second = leaf_at(store.leaves, a).rows, leaf_at(store.leaves, b).rows
    cells = store.blank_leaf()
    for y in range(LEAF_SIDE):
        cells.rows[y] = (
            (first[y] & ~second[y] if parts & FIRST_ONLY else 0)
            | (second[y] & ~first[y] if parts & SECOND_ONLY else 0)
            | (first[y] & second[y] if parts & BOTH else 0)
        )
    return store.intern(cells)


def shift(tree: Tree, dx: int, dy: int) -> Tree:
    return tree.store.run(_shift, tree, dx, dy) if tree.root and (dx or dy) else tree


def _shift(store: Store, tree: Tree, dx: int, dy: int) -> Tree:
    """Move the cells by cutting a square out of the padded root, at the opposite offset."""
    level: cython.int = (side(tree.level - 1) + max(abs(dx), abs(dy)) - 1).bit_length() + 1
    padded = node_at(store.nodes, store.pad(tree.root, tree.level, level + 1)).quad
    cutter: Cutter = Cutter(store, level, side(level - 1) - dx, side(level - 1) - dy)
    return store.tree(cutter.cut(padded.nw, padded.ne, padded.sw, padded.se, level), level)


@cython.final
@cython.cclass
class Cutter:
    """Cuts squares out of 2x2 blocks of squares, at one offset modulo their side."""

    cache: Cache
    x_bits: bytes
    y_bits: bytes
    aligned_level: cython.int  # At this level and below, the offset is zero.

    def __cinit__(self, store: Store, level: cython.int, x: int, y: int) -> None:
        self.cache = Cache(store)
        self.x_bits = x.to_bytes(level // 8 + 1, "little")
        self.y_bits = y.to_bytes(level // 8 + 1, "little")
        self.aligned_level = ((x | y) & -(x | y)).bit_length() - 1

    @cython.cfunc
    @cython.exceptval(0xFFFFFFFF, check=False)
    def cut(self, nw: Id, ne: Id, sw: Id, se: Id, level: cython.int) -> Id:
        """Return the square at the offset in a block of four squares of this level."""
        if level <= self.aligned_level or not nw | ne | sw | se:
            return nw
        block = Quad(nw, ne, sw, se)
        known = self.cache.get(block)
        if known:
            return known[0]
        if level == LEAF_LEVEL:
            square = self.cut_leaf(block)
        else:
            east: cython.int = self.x_bits[(level - 1) >> 3] >> ((level - 1) & 7) & 1
            south: cython.int = self.y_bits[(level - 1) >> 3] >> ((level - 1) & 7) & 1
            nine = cython.declare(Id[9])
            for i in range(9):
                x, y = east + i % 3, south + i // 3
                node = node_at(self.cache.store.nodes, quadrant(block, (y & 2) + (x >> 1)))
                nine[i] = quadrant(node.quad, 2 * (y & 1) + (x & 1))
            for i in range(4):  # Each result takes the place of a square that is done with.
                at = i + i // 2
                nine[at] = self.cut(nine[at], nine[at + 1], nine[at + 3], nine[at + 4], level - 1)
            square = self.cache.store.join(nine[0], nine[1], nine[3], nine[4])
        self.cache.put(block, square)
        return square

    @cython.cfunc
    @cython.exceptval(0xFFFFFFFF, check=False)
    def cut_leaf(self, block: Quad) -> Id:
        leaves = self.cache.store.leaves
        left: cython.int = self.x_bits[0] % LEAF_SIDE
        top: cython.int = self.y_bits[0] % LEAF_SIDE
        cells = self.cache.store.blank_leaf()
        for y in range(top, top + LEAF_SIDE):
            west: uint64_t = leaf_at(leaves, block.nw if y < LEAF_SIDE else block.sw).rows[y & 31]
            east: uint64_t = leaf_at(leaves, block.ne if y < LEAF_SIDE else block.se).rows[y & 31]
            cells.rows[y - top] = (west | east << LEAF_SIDE) >> left
        return self.cache.store.intern(cells)


def thicken(tree: Tree, width: int) -> Tree:
    """Return the tree in which each cell has become the top-left one of a solid square."""
    done = 1
    while done < width:
        more = min(done, width - done)
        tree = union(tree, shift(tree, more, 0))
        tree = union(tree, shift(tree, 0, more))
        done += more
    return tree


def crop(tree: Tree, x: int, y: int, width: int, height: int) -> Tree:
    """Return the cells inside a box. The box is first cut to the root, so any size is cheap."""
    half = side(tree.level - 1)
    left, top = max(x, -half), max(y, CENTRE_Y - half)
    right, bottom = min(x + width, half), min(y + height, CENTRE_Y + half)
    return intersection(tree, rectangle(tree.store, left, top, right - left, bottom - top))


def rectangle(store: Store, x: int, y: int, width: int, height: int) -> Tree:
    """Return a solid rectangle of live cells."""
    if width <= 0 or height <= 0:
        return Tree(store)
    return store.run(_rectangle, x, y - CENTRE_Y, x + width, y - CENTRE_Y + height)


def _rectangle(store: Store, left: int, top: int, right: int, bottom: int) -> Tree:
    level = max(BASE_LEVEL, max(-left, -top, right, bottom).bit_length() + 1)
    check_stack(level)
    half = side(level - 1)
    columns = stripe(store, level, half + left, half + right, False)
    rows = stripe(store, level, half + top, half + bottom, True)
    return store.tree(combine(Cache(store), columns, rows, level, BOTH), level)


@cython.cfunc
@cython.exceptval(0xFFFFFFFF, check=False)
def stripe(store: Store, level: cython.int, start: int, end: int, of_rows: cython.bint) -> Id:
    """Return the square whose columns, or rows, are alive from `start` up to `end`."""
    wide, narrow = half_plane(store, level, end, of_rows), half_plane(store, level, start, of_rows)
    return combine(Cache(store), wide, narrow, level, FIRST_ONLY)


@cython.cfunc
@cython.exceptval(0xFFFFFFFF, check=False)
def half_plane(store: Store, level: cython.int, count: int, of_rows: cython.bint) -> Id:
    """Return the square whose first `count` columns, or rows, are alive."""
    in_leaf: cython.int = count % LEAF_SIDE
    cells: cython.pointer[Leaf] = store.blank_leaf()
    for y in range(LEAF_SIDE):
        cells.rows[y] = (FULL_ROW if y < in_leaf else 0) if of_rows else ~(FULL_ROW << in_leaf)
    edge = store.intern(cells)
    for y in range(LEAF_SIDE):
        cells.rows[y] = FULL_ROW
    full = store.intern(cells)
    for bit in range(LEAF_LEVEL, level):
        near: Id = full if count >> bit & 1 else edge
        far: Id = edge if count >> bit & 1 else 0
        edge = store.join(near, near, far, far) if of_rows else store.join(near, far, near, far)
        full = store.join(full, full, full, full)
    return edge
