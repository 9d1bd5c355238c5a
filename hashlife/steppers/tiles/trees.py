"""Converting cells to a board, and back. Both cost time in the leaves, however many are alike."""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hashlife.core.store.layout import (
    CENTRE_Y,
    LEAF_LEVEL,
    LEAF_SIDE,
    Arena,
    Id,
    Leaf,
    highest_bit,
    leaf_at,
    lowest_bit,
    node_at,
    quadrant,
)
from cython.cimports.hashlife.core.store.store import Store, Tree
from cython.cimports.hashlife.steppers.tiles.board import (
    HEIGHT,
    LARGEST_LEVEL,
    ORIGIN_X,
    ORIGIN_Y,
    STRIDE,
    WIDTH,
    Board,
    Tile,
    buffer_of,
)
from cython.cimports.hashlife.steppers.tiles.trees import PlacedLeaf
from cython.cimports.libc.stdint import int64_t, uint32_t, uint64_t

from hashlife.cells.planes import Planes

LEAVES_PER_TILE = cython.declare(cython.const[cython.size_t], 12)
LEVEL_OF_SIGNALS = cython.declare(cython.const[cython.int], 10)


def count_leaves(tree: Tree, most: int64_t, least: int64_t = 0) -> int:
    """Count the leaves with cells. The answer is over `most` if they are, or fit no board.

    Any square of 128x128 that has cells counts as at `least` so many.
    """
    if tree.level > LARGEST_LEVEL:
        return most + 1
    tree.store.enter()
    count = count_below(tree.store.nodes, tree.root, tree.level, most, least)
    tree.store.leave()
    return count


@cython.cfunc
@cython.exceptval(check=False)
def count_below(
    nodes: cython.pointer[Arena], square: Id, level: cython.int, most: int64_t, least: int64_t
) -> int64_t:
    if level == LEAF_LEVEL:
        return 1
    quad = node_at(nodes, square).quad
    count: int64_t = 0
    for i in range(4):
        if quadrant(quad, i) and count <= most:
            count += count_below(nodes, quadrant(quad, i), level - 1, most - count, least)
    return max(count, least) if level == LEAF_LEVEL + 2 else count


def store_of(cells: object) -> Store:
    return cython.cast(Tree, cells if isinstance(cells, Tree) else cells.trees[0]).store


def load(board: Board, cells: object, most_leaves: int64_t) -> cython.bint:
    """Draw cells on a board. Return False if they have over `most_leaves`, unless that is -1."""
    trees: tuple = (cells,) if board.planes == 1 else (cells.occupied, *cells.trees)
    first: Tree = trees[0]
    return first.level <= LARGEST_LEVEL and board.store.run(_load, board, trees, most_leaves)


def _load(store: Store, board: Board, trees: tuple, most: int64_t) -> bool:
    tree: Tree = trees[0]
    if most >= 0 and count_below(store.nodes, tree.root, tree.level, most, 0) > most:
        return False
    walls = board.walls
    board.clear()  # This may be a second try.
    board.walls = walls
    for plane in range(board.planes):
        tree = trees[plane]
        half: int64_t = cython.cast(int64_t, 1) << tree.level - 1
        draw(board, plane, tree.root, tree.level, ORIGIN_X - half, ORIGIN_Y + CENTRE_Y - half)
    return True


@cython.cfunc
def draw(
    board: Board, plane: cython.int, square: Id, level: cython.int, x: int64_t, y: int64_t
) -> cython.int:
    if level == LEAF_LEVEL:
        rows = cython.declare(uint64_t[32])
        cells = leaf_at(board.store.leaves, square).rows
        for i in range(32):
            rows[i] = cells[i]
        return board.flip(plane, x, y, rows, LEAF_SIDE)
    if level == LEVEL_OF_SIGNALS:
        PyErr_CheckSignals()
    quad = node_at(board.store.nodes, square).quad
    half: int64_t = cython.cast(int64_t, 1) << level - 1
    for i in range(4):
        if quadrant(quad, i):
            draw(
                board, plane, quadrant(quad, i), level - 1, x + half * (i & 1), y + half * (i >> 1)
            )
    return 0


def as_cells(board: Board) -> object:
    """Return a board's cells: a tree, or under Generations their bit planes."""
    if board.planes == 1:
        return board.store.run(_as_tree, board, 0)
    return Planes([board.store.run(_as_tree, board, plane) for plane in range(1, board.planes)])


def _as_tree(store: Store, board: Board, plane: cython.int) -> Tree:
    size: cython.size_t = (board.count * LEAVES_PER_TILE + 1) * cython.sizeof(PlacedLeaf)
    placed = cython.cast(cython.pointer[PlacedLeaf], store.claim(size))
    try:
        count: cython.size_t = 0
        tile = board.first
        while tile:
            count += list_leaves(board, buffer_of(plane, board.front), tile, placed + count)
            tile = tile.next
        return tree_of_leaves(store, placed, count)
    finally:
        store.release(placed, size)


def tree_of_leaves(store: Store, placed: cython.pointer[PlacedLeaf], count: cython.size_t) -> Tree:
    """Return the tree that has these leaves. It moves and reorders them."""
    extent: uint64_t = 0
    for i in range(count):
        extent |= max(placed[i].x, ~placed[i].x) | max(placed[i].y, ~placed[i].y)
    levels: cython.int = highest_bit(2 * extent + 1) + 1
    for i in range(count):
        placed[i].x += cython.cast(int64_t, 1) << levels - 1
        placed[i].y += cython.cast(int64_t, 1) << levels - 1
    return store.tree(assemble(store, placed, count, levels), LEAF_LEVEL + levels)


@cython.cfunc
@cython.exceptval(-1, check=False)
def list_leaves(
    board: Board, buffer: cython.int, tile: cython.pointer[Tile], placed: cython.pointer[PlacedLeaf]
) -> cython.int:
    """List the leaves in which a tile has cells. Its neighbour may list one of them too."""
    board.measure(tile)
    if not tile.bands:
        return 0
    PyErr_CheckSignals()
    left: int64_t = tile.column * WIDTH - STRIDE - ORIGIN_X
    first: int64_t = left + lowest_bit(tile.columns) >> LEAF_LEVEL
    last: int64_t = left + highest_bit(tile.columns) >> LEAF_LEVEL
    rows = cython.declare(uint64_t[32])
    leaf = cython.declare(Leaf)
    count: cython.int = 0
    for quarter in range(4):
        top: int64_t = tile.row * HEIGHT + quarter * LEAF_SIDE
        x: int64_t = first
        while x <= last and tile.bands >> 8 * quarter & 0xFF:
            board.read(buffer, ORIGIN_X + x * LEAF_SIDE, top, rows, LEAF_SIDE)
            cells: uint32_t = 0
            for i in range(32):
                leaf.rows[i] = rows[i]
                cells |= leaf.rows[i]
            if cells:
                y: int64_t = top - ORIGIN_Y - CENTRE_Y >> LEAF_LEVEL
                placed[count] = PlacedLeaf(x, y, board.store.intern(cython.address(leaf)))
                count += 1
            x += 1
    return count


@cython.cfunc
@cython.exceptval(0xFFFFFFFF, check=False)
def assemble(
    store: Store, placed: cython.pointer[PlacedLeaf], count: cython.size_t, levels: cython.int
) -> Id:
    """Return the square of these leaves, by sorting them into its quadrants."""
    if not count or not levels:
        return placed.leaf if count else 0
    bit: int64_t = cython.cast(int64_t, 1) << levels - 1
    starts = cython.declare(cython.size_t[5])
    starts[0], starts[2], starts[4] = 0, partition(placed, count, 0, bit), count
    starts[1] = partition(placed, starts[2], bit, 0)
    starts[3] = starts[2] + partition(placed + starts[2], count - starts[2], bit, 0)
    out = cython.declare(Id[4])
    for i in range(4):
        out[i] = assemble(store, placed + starts[i], starts[i + 1] - starts[i], levels - 1)
    return store.join(out[0], out[1], out[2], out[3])


@cython.cfunc
@cython.exceptval(check=False)
def partition(
    placed: cython.pointer[PlacedLeaf], count: cython.size_t, x_bit: int64_t, y_bit: int64_t
) -> cython.size_t:
    """Put the leaves that have neither bit first, and return how many they are."""
    low: cython.size_t = 0
    for i in range(count):
        each = placed[i]
        placed[i], placed[low] = placed[low], each
        low += not each.x & x_bit | each.y & y_bit
    return low
