"""Converting bit planes to a field, and back."""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hashlife.cells.bytewise import gathered, scattered
from cython.cimports.hashlife.core.store.layout import (
    LEAF_LEVEL,
    LEAF_SIDE,
    Id,
    Leaf,
    highest_bit,
    leaf_at,
    lowest_bit,
    node_at,
    quadrant,
)
from cython.cimports.hashlife.core.store.store import Store, Tree
from cython.cimports.hashlife.steppers.larger_than_life.field import Field, Plot
from cython.cimports.hashlife.steppers.larger_than_life.ranged import hl_rectangle
from cython.cimports.hashlife.steppers.tiles.trees import PlacedLeaf, tree_of_leaves
from cython.cimports.libc.stdint import int64_t, uint8_t, uint32_t, uint64_t
from cython.cimports.libc.string import memcpy


def draw(field: Field, tree: Tree, bit: int) -> None:
    """Set a bit in the states of a tree's cells. They must be on the grid, and within 2^60."""
    field.store.run(_draw, field, tree, bit)


def _draw(store: Store, field: Field, tree: Tree, bit: cython.int) -> None:
    """Draw the tree. `Store.run` may call this twice, which does no harm."""
    half: int64_t = cython.cast(int64_t, 1) << tree.level - 1
    field.holds_store = True
    try:
        draw_square(field, tree.root, tree.level, -half, -half, bit)
    finally:
        field.holds_store = False


@cython.cfunc
def draw_square(
    field: Field, square: Id, level: cython.int, x: int64_t, y: int64_t, bit: cython.int
) -> cython.int:
    if not square:
        return 0
    if level == LEAF_LEVEL:
        return draw_leaf(field, leaf_at(field.store.leaves, square)[0], x, y, bit)
    quad = node_at(field.store.nodes, square).quad
    half: int64_t = cython.cast(int64_t, 1) << level - 1
    for i in range(4):
        draw_square(
            field, quadrant(quad, i), level - 1, x + half * (i & 1), y + half * (i >> 1), bit
        )
    return 0


@cython.cfunc
def draw_leaf(field: Field, leaf: Leaf, x: int64_t, y: int64_t, bit: cython.int) -> cython.int:
    plot = field.plot_at(x >> field.level, y >> field.level)
    mask: int64_t = (1 << field.level) - 1
    columns: uint32_t = 0
    rows: uint32_t = 0
    states: uint64_t = 0
    for row in range(LEAF_SIDE):
        columns |= leaf.rows[row]
        rows |= cython.cast(uint32_t, leaf.rows[row] != 0) << row
        for part in range(4 if leaf.rows[row] else 0):
            at: int64_t = ((y & mask) + row << field.level) + (x & mask) + 8 * part
            memcpy(cython.address(states), plot.cells[0] + at, 8)
            states |= scattered(leaf.rows[row] >> 8 * part) << bit
            memcpy(plot.cells[0] + at, cython.address(states), 8)
            memcpy(plot.cells[1] + at, cython.address(states), 8)
    PyErr_CheckSignals()
    box = hl_rectangle(lowest_bit(columns), lowest_bit(rows), 0, 0)
    box.right, box.bottom = highest_bit(columns) + 1, highest_bit(rows) + 1
    return field.wake(field.turn, x, y, box)


def plane_of(field: Field, bit: int) -> Tree:
    return field.store.run(_as_tree, field, False, bit, bit + 1)


def log_of(field: Field) -> Tree:
    """Return the cells that have changed."""
    return field.store.run(_as_tree, field, True, 0, 8)


def _as_tree(
    store: Store, field: Field, of_log: cython.bint, first: cython.int, end: cython.int
) -> Tree:
    """Return the cells in whose byte any bit from `first` up to `end` is set."""
    across: cython.int = 1 << field.level - LEAF_LEVEL
    size: cython.size_t = (field.count * across * across + 1) * cython.sizeof(PlacedLeaf)
    placed = cython.cast(cython.pointer[PlacedLeaf], store.claim(size))
    count: cython.size_t = 0
    try:
        for i in range(field.bucket_count):
            plot: cython.pointer[Plot] = field.buckets[i]
            while plot:
                for n in range(across * across):
                    x, y = n % across, n // across
                    cells = plot.log if of_log else plot.cells[field.turn]
                    cells += LEAF_SIDE * ((y << field.level) + x)
                    leaf = read_leaf(store, cells, field.level, first, end)
                    placed[count] = PlacedLeaf(
                        plot.column * across + x, plot.row * across + y, leaf
                    )
                    count += leaf != 0
                PyErr_CheckSignals()
                plot = plot.next_in_bucket
        return tree_of_leaves(store, placed, count)
    finally:
        store.release(placed, size)


@cython.cfunc
@cython.exceptval(0xFFFFFFFF, check=False)
def read_leaf(
    store: Store,
    cells: cython.pointer[uint8_t],
    level: cython.int,
    first: cython.int,
    end: cython.int,
) -> Id:
    leaf = store.blank_leaf()
    words = cython.declare(uint64_t[4])
    found: uint32_t = 0
    for row in range(LEAF_SIDE):
        memcpy(words, cells + (row << level), LEAF_SIDE)
        for bit in range(first, end if words[0] | words[1] | words[2] | words[3] else first):
            for part in range(4):
                leaf.rows[row] |= gathered(words[part] >> bit) << 8 * part
        found |= leaf.rows[row]
    return store.intern(leaf) if found else 0
