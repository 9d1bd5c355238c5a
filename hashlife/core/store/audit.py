"""The store's invariants, stated as code for the tests to run."""

import cython
from cython.cimports.hashlife.core.store.layout import (
    LEAF_FLAG,
    LEAF_LEVEL,
    STAMP_BITS,
    leaf_at,
    node_at,
)
from cython.cimports.hashlife.core.store.store import Store


def faults(store: Store) -> list[str]:
    """Whatever is wrong with the store."""
    return store.run(_faults)


def _faults(store: Store) -> list[str]:
    found = []
    levels: dict = {}
    for leaf in range(1, store.leaves.count):
        levels[leaf | LEAF_FLAG] = LEAF_LEVEL
        store.blank_leaf()[0] = leaf_at(store.leaves, leaf)[0]
        if store.intern(cython.address(store.draft)) != leaf | LEAF_FLAG:
            found.append(f"leaf {leaf} is a duplicate, or is not in the index")
    for node in range(1, store.nodes.count):
        quad = node_at(store.nodes, node).quad
        if store.join(quad.nw, quad.ne, quad.sw, quad.se) != node:
            found.append(f"node {node} is a duplicate, or is not in the index")
        below = {levels.get(child) for child in [quad.nw, quad.ne, quad.sw, quad.se] if child}
        if len(below) == 1 and None not in below:
            levels[node] = below.pop() + 1
        else:
            found.append(f"the quadrants of node {node} are not older squares of one level")
    for node in range(1, store.nodes.count):
        for pace in range(2):
            memo = node_at(store.nodes, node).memos[pace]
            is_set: cython.bint = memo.label >> STAMP_BITS != 0 and memo.result != 0
            if is_set and levels.get(memo.result) != levels.get(node, 0) - 1:
                found.append(f"a result of node {node} is not one level below it")
    roots = store.ring.next
    while roots != cython.address(store.ring):
        for i in range(roots.count):
            if roots.ids[i] and roots.ids[i] not in levels:
                found.append(f"root {roots.ids[i]} is no square")
        roots = roots.next
    if store.held_bytes() > store.limit_bytes:
        found.append("the store holds more than its limit")
    return found
