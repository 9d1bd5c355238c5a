"""Merging the two streams of each pair, which turns a tree with pairs into an ordinary tree."""

import cython
from cython.cimports.hashlife.core.store.cache import Cache
from cython.cimports.hashlife.core.store.layout import (
    LEAF_FLAG,
    Id,
    Quad,
    node_at,
    prefetch,
    quadrant,
)
from cython.cimports.hashlife.core.store.store import Store, Tree
from cython.cimports.hashlife.core.walks.algebra import unite
from cython.cimports.hashlife.steppers.streamlife.pairs import NO_AXIS, streams_of


def merged(tree: Tree) -> Tree:
    return tree.store.run(_merged, tree)


def _merged(store: Store, tree: Tree) -> Tree:
    return store.tree(merge(Cache(store), tree.root, tree.level), tree.level)


@cython.cfunc
@cython.exceptval(0xFFFFFFFF, check=False)
def merge(cache: Cache, square: Id, level: cython.int) -> Id:
    if not square or square & LEAF_FLAG:
        return square
    streams = streams_of(cache.store.nodes, square)
    if streams.axis != NO_AXIS:
        return unite(cache, streams.forth, streams.back, level)
    key = Quad(0, 0, 0, square)
    known = cache.get(key)
    if known:
        return known[0]
    quad = node_at(cache.store.nodes, square).quad
    out = cython.declare(Id[4])
    for i in range(4):
        prefetch(node_at(cache.store.nodes, quadrant(quad, i) & ~LEAF_FLAG))
    is_plain: cython.bint = True
    for i in range(4):
        out[i] = merge(cache, quadrant(quad, i), level - 1)
        is_plain &= out[i] == quadrant(quad, i)
    if is_plain:
        cache.put(key, square)
        return square
    return cache.put_node(key, out)
