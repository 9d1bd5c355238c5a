# cython: infer_types=True, cdivision=True, boundscheck=False, wraparound=False
"""Trees with a wall in them: cells that are never born, and that no signal can cross.

In a walled tree, each leaf's place is taken by a *pair*: a node whose nw is the leaf of cells and
whose ne is the leaf of wall. The recursion never looks inside a leaf, so it runs such a tree as it
runs any other, and only the base case differs. A walled tree is good for stepping and nothing else.
"""

import cython
from cython.cimports.hashlife.core.cache import Cache
from cython.cimports.hashlife.core.kernel import Circuit
from cython.cimports.hashlife.core.layout import (
    LEAF_LEVEL,
    Id,
    Leaf,
    Quad,
    leaf_at,
    node_at,
    quadrant,
)
from cython.cimports.hashlife.core.store import Store, Tree
from cython.cimports.hashlife.core.table import intern_all, join
from cython.cimports.libc.stdint import uint32_t


def enclose(cells: Tree, wall: Tree) -> Tree:
    return cells.store.run(_enclose, cells, wall)


def _enclose(store: Store, cells: Tree, wall: Tree) -> Tree:
    level = max(cells.level, wall.level)
    first, second = (
        store.pad(cells.root, cells.level, level),
        store.pad(wall.root, wall.level, level),
    )
    return store.tree(pair_up(Cache(store), first, second, level), level)


@cython.cfunc
@cython.exceptval(0xFFFFFFFF, check=False)
def pair_up(cache: Cache, cells: Id, wall: Id, level: cython.int) -> Id:
    if level == LEAF_LEVEL or not cells | wall:
        return cache.store.join(cells, wall, 0, 0)
    key = Quad(cells, wall, 0, 0)
    known = cache.get(key)
    if known:
        return known[0]
    first, second = node_at(cache.store.nodes, cells).quad, node_at(cache.store.nodes, wall).quad
    out = cython.declare(Id[4])
    for i in range(4):
        out[i] = pair_up(cache, quadrant(first, i), quadrant(second, i), level - 1)
    return cache.put_node(key, out)


def cells_of(walled: Tree) -> Tree:
    return walled.store.run(_cells_of, walled)


def _cells_of(store: Store, walled: Tree) -> Tree:
    return store.tree(unpair(Cache(store), walled.root, walled.level), walled.level)


@cython.cfunc
@cython.exceptval(0xFFFFFFFF, check=False)
def unpair(cache: Cache, square: Id, level: cython.int) -> Id:
    quad = node_at(cache.store.nodes, square).quad
    if level == LEAF_LEVEL or not square:
        return quad.nw
    key = Quad(square, 0, 0, 0)
    known = cache.get(key)
    if known:
        return known[0]
    out = cython.declare(Id[4])
    for i in range(4):
        out[i] = unpair(cache, quadrant(quad, i), level - 1)
    return cache.put_node(key, out)


def walled_result(store: Store, circuit: Circuit, quad: Quad, generations: cython.int) -> Id:
    """The base case for four pairs. It needs room for a node and two leaves."""
    cells = cython.declare(cython.pointer[cython.const[uint32_t]][4])
    walls = cython.declare(cython.pointer[cython.const[uint32_t]][4])
    any_wall: Id = 0
    for i in range(4):
        pair = node_at(store.nodes, quadrant(quad, i)).quad
        cells[i], walls[i] = (
            leaf_at(store.leaves, pair.nw).rows,
            leaf_at(store.leaves, pair.ne).rows,
        )
        any_wall |= pair.ne

    middle = cython.declare(Leaf)
    result = Quad(0, 0, 0, 0)
    destination = cython.address(result.nw)
    barrier = cython.address(walls[0]) if any_wall else cython.NULL
    if circuit.kernel(circuit.rules, cells, barrier, generations, middle.rows):
        intern_all(store.leaves, cython.address(middle), 1, cython.address(destination))
    destination = cython.address(result.ne)
    if any_wall and circuit.kernel(circuit.rules, walls, cython.NULL, 0, middle.rows):
        intern_all(store.leaves, cython.address(middle), 1, cython.address(destination))
    return join(store.nodes, result)
