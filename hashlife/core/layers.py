# cython: infer_types=True, cdivision=True, boundscheck=False, wraparound=False
"""Trees that carry more than cells through a step: a wall, and marks of what changes.

In a layered tree, each leaf's place is taken by a *stack*: a node whose quadrants are leaves that
lie on top of one another. nw has the cells. ne has the wall, of cells that are never born. sw has
the marks, which are set, or else cleared, wherever a cell changes. The recursion never looks inside
a leaf, so it runs such a tree as it runs any other, with the same memos, collections and pauses.
Only the base case differs. A layered tree is good for stepping and nothing else.
"""

import cython
from cython.cimports.hashlife.core.cache import Cache
from cython.cimports.hashlife.core.kernel import Circuit, Layering
from cython.cimports.hashlife.core.layout import (
    LEAF_LEVEL,
    LEAF_SIDE,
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

CELLS = cython.declare(cython.const[cython.int], 0)
WALL = cython.declare(cython.const[cython.int], 1)
MARKS = cython.declare(cython.const[cython.int], 2)


def stack(cells: Tree, wall: Tree, marks: Tree) -> Tree:
    return cells.store.run(_stack, cells, wall, marks)


def _stack(store: Store, cells: Tree, wall: Tree, marks: Tree) -> Tree:
    level = max(cells.level, wall.level, marks.level)
    layers = Quad(0, 0, 0, 0)
    layers.nw = store.pad(cells.root, cells.level, level)
    layers.ne = store.pad(wall.root, wall.level, level)
    layers.sw = store.pad(marks.root, marks.level, level)
    return store.tree(stack_up(Cache(store), layers, level), level)


@cython.cfunc
@cython.exceptval(0xFFFFFFFF, check=False)
def stack_up(cache: Cache, layers: Quad, level: cython.int) -> Id:
    if level == LEAF_LEVEL or not layers.nw | layers.ne | layers.sw:
        return cache.store.join(layers.nw, layers.ne, layers.sw, 0)
    known = cache.get(layers)
    if known:
        return known[0]
    out = cython.declare(Id[4])
    for i in range(4):
        below = Quad(0, 0, 0, 0)
        below.nw = quadrant(node_at(cache.store.nodes, layers.nw).quad, i)
        below.ne = quadrant(node_at(cache.store.nodes, layers.ne).quad, i)
        below.sw = quadrant(node_at(cache.store.nodes, layers.sw).quad, i)
        out[i] = stack_up(cache, below, level - 1)
    return cache.put_node(layers, out)


def cells_of(layered: Tree) -> Tree:
    return layered.store.run(_one_layer, layered, CELLS)


def marks_of(layered: Tree) -> Tree:
    return layered.store.run(_one_layer, layered, MARKS)


def _one_layer(store: Store, layered: Tree, layer: cython.int) -> Tree:
    return store.tree(pick(Cache(store), layered.root, layered.level, layer), layered.level)


@cython.cfunc
@cython.exceptval(0xFFFFFFFF, check=False)
def pick(cache: Cache, square: Id, level: cython.int, layer: cython.int) -> Id:
    quad = node_at(cache.store.nodes, square).quad
    if level == LEAF_LEVEL or not square:
        return quadrant(quad, layer)
    key = Quad(square, 0, 0, 0)
    known = cache.get(key)
    if known:
        return known[0]
    out = cython.declare(Id[4])
    for i in range(4):
        out[i] = pick(cache, quadrant(quad, i), level - 1, layer)
    return cache.put_node(key, out)


def layered_result(store: Store, circuit: Circuit, stacks: Quad, generations: cython.int) -> Id:
    """The base case for four stacks. It needs room for a node and three leaves."""
    rows = cython.declare(cython.pointer[cython.const[uint32_t]][12])  # four for each layer
    is_used = cython.declare(Id[3])
    middles = cython.declare(Leaf[3])
    for layer in range(3):
        is_used[layer] = 0
        for i in range(4):
            leaf = quadrant(node_at(store.nodes, quadrant(stacks, i)).quad, layer)
            rows[4 * layer + i] = leaf_at(store.leaves, leaf).rows
            is_used[layer] |= leaf
        middles[layer] = leaf_at(store.leaves, 0)[0]
        if is_used[layer] and layer != CELLS:  # These stay where they are.
            middle = middles[layer].rows
            circuit.kernel(circuit.rules, rows + 4 * layer, cython.NULL, 0, middle, cython.NULL)

    sets_marks: cython.bint = circuit.layering == Layering.SET_MARKS
    if is_used[CELLS]:
        changes = leaf_at(store.leaves, 0)[0]
        wall = cython.address(rows[4 * WALL]) if is_used[WALL] else cython.NULL
        watched = cython.address(changes.rows[0]) if sets_marks or is_used[MARKS] else cython.NULL
        circuit.kernel(circuit.rules, rows, wall, generations, middles[CELLS].rows, watched)
        for y in range(LEAF_SIDE):
            marks = middles[MARKS].rows[y]
            middles[MARKS].rows[y] = (
                marks | changes.rows[y] if sets_marks else marks & ~changes.rows[y]
            )

    result = Quad(0, 0, 0, 0)
    destinations = cython.declare(cython.pointer[Id][3])
    for layer in range(3):
        destinations[layer] = cython.address(result.nw) + layer
    intern_all(store.leaves, middles, 3, destinations)
    return join(store.nodes, result)
