"""Questions about a tree, answered in time that grows with its distinct nodes.

Near the leaves the answers fit in 64 bits and come from a memoised recursion. Above that they are
Python ints of any size, and the walk goes level by level so that only one level's worth is held.
"""

import cython
from cython.cimports.hashlife.core.store.cache import Cache
from cython.cimports.hashlife.core.store.layout import (
    CENTRE_Y,
    LEAF_LEVEL,
    LEAF_SIDE,
    Arena,
    Id,
    Quad,
    count_bits,
    highest_bit,
    leaf_at,
    lowest_bit,
    node_at,
    quadrant,
    side,
)
from cython.cimports.hashlife.core.store.store import Store, Tree
from cython.cimports.hashlife.core.walks.queries import ALL_SIDES, EAST, NORTH, SOUTH, WEST
from cython.cimports.libc.stdint import int64_t, uint32_t

# The cell at whose top-left corner the squares of every level line up.
ORIGIN = 0, CENTRE_Y

# The highest level whose populations fit in 64 bits.
SMALL_LEVEL = cython.declare(cython.const[cython.int], 31)

# A tree needs less padding if a rim this many levels below its root is empty.
RIM_DEPTH = cython.declare(cython.const[cython.int], 5)

# Edges are numbered west, east, north, south. Each has two quadrants along it, then two behind.
QUADRANTS_FROM = cython.declare(
    cython.int[4][4], [[0, 2, 1, 3], [1, 3, 0, 2], [0, 1, 2, 3], [2, 3, 0, 1]]
)


def population(tree: Tree) -> int:
    return tree.store.run(_population, tree)


def _population(store: Store, tree: Tree) -> int:
    cache: Cache = Cache(store)
    if tree.level <= SMALL_LEVEL:
        return count_cells(cache, tree.root, tree.level)
    copies: dict = {tree.root: 1}
    for _ in range(SMALL_LEVEL, tree.level):
        below: dict = {}
        for node, times in copies.items():
            for index in range(4):
                child = quadrant(node_at(store.nodes, node).quad, index)
                if child:
                    below[child] = below.get(child, 0) + times
        copies = below
    total = 0
    for node, times in copies.items():
        total += times * count_cells(cache, node, SMALL_LEVEL)
    return total


@cython.cfunc
@cython.exceptval(-1, check=False)
def count_cells(cache: Cache, square: Id, level: cython.int) -> int64_t:
    if level == LEAF_LEVEL:
        return count_bits(leaf_at(cache.store.leaves, square), LEAF_SIDE // 2)
    quad = node_at(cache.store.nodes, square).quad
    quadrants: cython.int = 0
    for index in range(4):
        quadrants += quadrant(quad, index) != 0
    if quadrants < 2:  # As most are, around a lone glider. There is nothing to remember.
        return count_cells(cache, quad.nw | quad.ne | quad.sw | quad.se, level - 1)
    key = Quad(square, 0, 0, 0)
    known = cache.get(key)
    if known:
        return known[0]
    total: int64_t = 0
    for index in range(4):
        if quadrant(quad, index):
            total += count_cells(cache, quadrant(quad, index), level - 1)
    cache.put(key, total)
    return total


def size(tree: Tree) -> int:
    """Return the number of distinct squares that have cells."""
    return tree.store.run(_size, tree)


def _size(store: Store, tree: Tree) -> int:
    return count_new(Cache(store), tree.root, tree.level)


@cython.cfunc
@cython.exceptval(-1, check=False)
def count_new(cache: Cache, square: Id, level: cython.int) -> int64_t:
    key = Quad(square, 0, 0, 0)
    if not square or cache.get(key):
        return 0
    cache.put(key, 1)
    total: int64_t = 1
    if level > LEAF_LEVEL:
        quad = node_at(cache.store.nodes, square).quad
        for index in range(4):
            total += count_new(cache, quadrant(quad, index), level - 1)
    return total


def bounding_box(tree: Tree) -> tuple[int, int, int, int] | None:
    """Return the x, y, width and height of the cells, or None if there are none."""
    return tree.store.run(_bounding_box, tree) if tree.root else None


def _bounding_box(store: Store, tree: Tree) -> tuple[int, int, int, int]:
    cache: Cache = Cache(store)
    west, east = margin(cache, tree, 0), margin(cache, tree, 1)
    north, south = margin(cache, tree, 2), margin(cache, tree, 3)
    whole, half = side(tree.level), side(tree.level - 1)
    return west - half, north - half + CENTRE_Y, whole - west - east, whole - north - south


@cython.cfunc
def margin(cache: Cache, tree: Tree, edge: cython.int) -> int:
    """Count the empty rows or columns between an edge of the root and the nearest cell."""
    distance = 0
    level = tree.level
    nearest: set = {tree.root}
    while level > SMALL_LEVEL:
        level -= 1
        halves: list = [set(), set()]
        for node in nearest:
            for i in range(4):
                child = quadrant(node_at(cache.store.nodes, node).quad, QUADRANTS_FROM[edge][i])
                if child:
                    halves[i // 2].add(child)
        if not halves[0]:
            distance += side(level)
        nearest = halves[0] or halves[1]
    return distance + min([small_margin(cache, node, level, edge) for node in nearest])


@cython.cfunc
@cython.exceptval(-1, check=False)
def small_margin(cache: Cache, square: Id, level: cython.int, edge: cython.int) -> int64_t:
    if level == LEAF_LEVEL:
        rows = leaf_at(cache.store.leaves, square).rows
        occupied: uint32_t = 0
        for y in range(LEAF_SIDE):
            occupied |= rows[y] if edge < 2 else cython.cast(uint32_t, rows[y] != 0) << y
        return LEAF_SIDE - 1 - highest_bit(occupied) if edge % 2 else lowest_bit(occupied)
    key = Quad(square, edge, 0, 0)
    known = cache.get(key)
    if known:
        return known[0]
    quad = node_at(cache.store.nodes, square).quad
    half: int64_t = cython.cast(int64_t, 1) << level - 1
    least = 2 * half
    for i in range(4):
        child = quadrant(quad, QUADRANTS_FROM[edge][i])
        if child and least > i // 2 * half:
            least = min(least, i // 2 * half + small_margin(cache, child, level - 1, edge))
    cache.put(key, least)
    return least


def is_alive(tree: Tree, x: int, y: int) -> bool:
    half = side(tree.level - 1)
    y -= CENTRE_Y
    inside = -half <= x < half and -half <= y < half
    return inside and tree.store.run(_is_alive, tree, x + half, y + half)


def _is_alive(store: Store, tree: Tree, column: int, row: int) -> bool:
    square = tree.root
    for level in range(tree.level - 1, LEAF_LEVEL - 1, -1):
        index = 2 * (row >> level & 1) + (column >> level & 1)
        square = quadrant(node_at(store.nodes, square).quad, index)
    return bool(leaf_at(store.leaves, square).rows[row % LEAF_SIDE] >> column % LEAF_SIDE & 1)


def root_level(tree: Tree, generations: object) -> cython.int:
    """Return the level to pad to, so that the root's middle holds all that a step can make."""
    growth_log2: cython.int = (generations - 1).bit_length()
    rim_level: cython.int = max(tree.level - RIM_DEPTH, growth_log2, LEAF_LEVEL)
    if rim_level < tree.level - 1 and not touches_rim(
        tree.store.nodes, tree.root, tree.level - rim_level, ALL_SIDES
    ):
        return tree.level + 1
    return max(tree.level - 1, growth_log2) + 3


@cython.cfunc
@cython.exceptval(check=False)
def touches_rim(
    nodes: cython.pointer[Arena], square: Id, depth: cython.int, sides: cython.int
) -> cython.bint:
    """Return whether any square `depth` levels down along one of these sides has cells."""
    if not square or not sides or not depth:
        return square and sides
    quad = node_at(nodes, square).quad
    return (
        touches_rim(nodes, quad.nw, depth - 1, sides & (NORTH | WEST))
        or touches_rim(nodes, quad.ne, depth - 1, sides & (NORTH | EAST))
        or touches_rim(nodes, quad.sw, depth - 1, sides & (SOUTH | WEST))
        or touches_rim(nodes, quad.se, depth - 1, sides & (SOUTH | EAST))
    )
