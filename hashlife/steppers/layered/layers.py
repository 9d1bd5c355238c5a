"""Trees that carry more than cells through a step: a wall, and a log of what changes.

In a layered tree, each leaf's place is taken by a *stack*: a node whose quadrants are leaves that
lie on top of one another. nw has the cells. ne has the wall, of cells that are never born. sw has
the log, whose bits are set, or else cleared, where a cell changes. The recursion never looks inside
a leaf, so it runs such a tree as it runs any other, with the same memos, collections and pauses.
Only the base case differs. A layered tree is good for stepping and nothing else.
"""

import cython
from cython.cimports.hashlife.core.kernels.base import BaseCase
from cython.cimports.hashlife.core.kernels.circuit import Circuit
from cython.cimports.hashlife.core.store.arena import intern_all, join
from cython.cimports.hashlife.core.store.cache import Cache
from cython.cimports.hashlife.core.store.layout import (
    LEAF_LEVEL,
    LEAF_SIDE,
    Arena,
    Id,
    Leaf,
    Quad,
    leaf_at,
    node_at,
    quadrant,
)
from cython.cimports.hashlife.core.store.store import Store, Tree
from cython.cimports.libc.stdint import uint32_t

CELLS = cython.declare(cython.const[cython.int], 0)
WALL = cython.declare(cython.const[cython.int], 1)
LOG = cython.declare(cython.const[cython.int], 2)


def stack(*layers: Tree) -> Tree:
    """Return the layered tree of one to four trees, which may be layered themselves."""
    first: Tree = layers[0]
    return first.store.run(_stack, *layers)


def _stack(store: Store, *layers: Tree) -> Tree:
    level: cython.int = max([layer.level for layer in layers])
    roots: Id[4] = [0, 0, 0, 0]
    layer: Tree
    for i, layer in enumerate(layers[:4]):
        roots[i] = store.pad(layer.root, layer.level, level)
    quad = Quad(roots[0], roots[1], roots[2], roots[3])
    return store.tree(stack_up(Cache(store), quad, level), level)


@cython.cfunc
@cython.exceptval(0xFFFFFFFF, check=False)
def stack_up(cache: Cache, layers: Quad, level: cython.int) -> Id:
    if level == LEAF_LEVEL or not layers.nw | layers.ne | layers.sw | layers.se:
        return cache.store.join(layers.nw, layers.ne, layers.sw, layers.se)
    known = cache.get(layers)
    if known:
        return known[0]
    out = cython.declare(Id[4])
    for i in range(4):
        below = Quad(0, 0, 0, 0)
        below.nw = quadrant(node_at(cache.store.nodes, layers.nw).quad, i)
        below.ne = quadrant(node_at(cache.store.nodes, layers.ne).quad, i)
        below.sw = quadrant(node_at(cache.store.nodes, layers.sw).quad, i)
        below.se = quadrant(node_at(cache.store.nodes, layers.se).quad, i)
        out[i] = stack_up(cache, below, level - 1)
    return cache.put_node(layers, out)


def cells_of(layered: Tree) -> Tree:
    return layer_of(layered, CELLS)


def log_of(layered: Tree) -> Tree:
    return layer_of(layered, LOG)


def layer_of(layered: Tree, place: cython.int) -> Tree:
    return layered.store.run(_one_layer, layered, place & 3)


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


@cython.final
@cython.cclass
class LayeredCase(BaseCase):
    """Steps the cells within the wall, and logs their changes.

    A change sets its bit of the log if `logs_all`. Otherwise it clears it, so the log starts as the
    cells to watch, and where it is empty there is no logging to do.
    """

    circuit: Circuit
    logs_all: cython.bint

    def __init__(self, circuit: Circuit, logs_all: bool) -> None:
        super().__init__(LEAF_LEVEL, nodes_each=1, leaves_each=3)
        self.circuit, self.logs_all = circuit, logs_all

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def results(
        self,
        nodes: cython.pointer[Arena],
        leaves: cython.pointer[Arena],
        squares: cython.pointer[Quad],
        count: cython.size_t,
        generations: cython.int,
        out: cython.pointer[Id],
    ) -> cython.void:
        for i in range(count):
            out[i] = result(nodes, leaves, self.circuit, self.logs_all, squares[i], generations)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def result(
    nodes: cython.pointer[Arena],
    leaves: cython.pointer[Arena],
    circuit: Circuit,
    logs_all: cython.bint,
    stacks: Quad,
    generations: cython.int,
) -> Id:
    rows = cython.declare(cython.pointer[cython.const[uint32_t]][12])  # four for each layer
    is_used = cython.declare(Id[3])
    middles = cython.declare(Leaf[3])
    for layer in range(3):
        is_used[layer] = 0
        for i in range(4):
            leaf = quadrant(node_at(nodes, quadrant(stacks, i)).quad, layer)
            rows[4 * layer + i] = leaf_at(leaves, leaf).rows
            is_used[layer] |= leaf
        middles[layer] = leaf_at(leaves, 0)[0]
        if is_used[layer] and layer != CELLS:  # These stay where they are.
            middle = middles[layer].rows
            circuit.square(circuit.rules, rows + 4 * layer, cython.NULL, 0, middle, cython.NULL)

    if is_used[CELLS]:
        changes = leaf_at(leaves, 0)[0]
        wall = cython.address(rows[4 * WALL]) if is_used[WALL] else cython.NULL
        watched = cython.address(changes.rows[0]) if logs_all or is_used[LOG] else cython.NULL
        circuit.square(circuit.rules, rows, wall, generations, middles[CELLS].rows, watched)
        for y in range(LEAF_SIDE):
            log = middles[LOG].rows[y]
            middles[LOG].rows[y] = log | changes.rows[y] if logs_all else log & ~changes.rows[y]

    stacked = Quad(0, 0, 0, 0)
    destinations = cython.declare(cython.pointer[Id][3])
    for layer in range(3):
        destinations[layer] = cython.address(stacked.nw) + layer
    intern_all(leaves, middles, 3, destinations)
    return join(nodes, stacked)
