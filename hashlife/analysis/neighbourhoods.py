"""Which 3x3 neighbourhoods occur in a tree."""

import cython
from cython.cimports.hashlife.core.store.cache import Cache
from cython.cimports.hashlife.core.store.layout import (
    LEAF_LEVEL,
    LEAF_SIDE,
    Quad,
    leaf_at,
    lowest_bit,
    node_at,
    quadrant,
)
from cython.cimports.hashlife.core.store.store import Store, Tree
from cython.cimports.libc.stdint import uint32_t, uint64_t

# A leaf has its west column in the low bit, and a neighbourhood has it in the high one.
MIRRORED = cython.declare(cython.int[8], [0, 4, 2, 6, 1, 5, 3, 7])


def note_neighbourhoods(tree: Tree, seen: bytearray) -> None:
    """Set to 1 each of 512 bytes whose neighbourhood occurs, in the order of the transitions."""
    seen[511] |= 0  # Check its length.
    seen[0] = 1
    tree.store.run(_note, tree, seen)


def _note(store: Store, tree: Tree, seen: bytearray) -> None:
    padded = store.pad(tree.root, tree.level, tree.level + 1)
    note(Cache(store), Quad(padded, 0, 0, 0), tree.level + 1, seen)


@cython.cfunc
def note(cache: Cache, block: Quad, level: cython.int, seen: cython.p_char) -> cython.int:
    """Note the neighbourhoods whose top-left cell is in the first of a 2x2 block of squares."""
    if not block.nw | block.ne | block.sw | block.se or cache.get(block):
        return 0
    cache.put(block, 1)
    if level == LEAF_LEVEL:
        return note_in_leaves(cache.store, block, seen)
    nw, ne = node_at(cache.store.nodes, block.nw).quad, node_at(cache.store.nodes, block.ne).quad
    sw, se = node_at(cache.store.nodes, block.sw).quad, node_at(cache.store.nodes, block.se).quad
    note(cache, nw, level - 1, seen)
    note(cache, Quad(nw.ne, ne.nw, nw.se, ne.sw), level - 1, seen)
    note(cache, Quad(nw.sw, nw.se, sw.nw, sw.ne), level - 1, seen)
    return note(cache, Quad(nw.se, ne.sw, sw.ne, se.nw), level - 1, seen)


@cython.cfunc
def note_in_leaves(store: Store, block: Quad, seen: cython.p_char) -> cython.int:
    above: uint64_t = 0
    middle: uint64_t = 0
    for y in range(LEAF_SIDE + 2):
        south = 2 * (y // LEAF_SIDE)
        west: uint64_t = leaf_at(store.leaves, quadrant(block, south)).rows[y % LEAF_SIDE]
        east: uint64_t = leaf_at(store.leaves, quadrant(block, south + 1)).rows[y % LEAF_SIDE]
        below: uint64_t = west | east << LEAF_SIDE
        alive: uint64_t = above | middle | below
        columns: uint32_t = alive | alive >> 1 | alive >> 2 if y >= 2 else 0
        while columns:
            x = lowest_bit(columns)
            top, centre = MIRRORED[above >> x & 7], MIRRORED[middle >> x & 7]
            seen[top << 6 | centre << 3 | MIRRORED[below >> x & 7]] = 1
            columns &= columns - 1
        above, middle = middle, below
    return 0
