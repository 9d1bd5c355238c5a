"""The store's invariants, stated as code for the tests to run."""

import cython
from cython.cimports.hashlife.core.store.layout import (
    LEAF_FLAG,
    LEAF_LEVEL,
    STAMP_BITS,
    Id,
    leaf_at,
    node_at,
)
from cython.cimports.hashlife.core.store.store import Store


def errors(store: Store) -> list[str]:
    """Return a message for each invariant that the store breaks."""
    return store.run(_errors)


def _errors(store: Store) -> list[str]:
    """Intern every item again. One that gets id 0 is a place that a thread left unused."""
    found = []
    levels: dict = {}
    pairs = set()  # StreamLife's, which have the level of their streams
    unplaced = []
    for leaf in range(1, store.leaves.count):
        store.blank_leaf()[0] = leaf_at(store.leaves, leaf)[0]
        same: Id = store.intern(cython.address(store.scratch_leaf))
        if same:
            levels[leaf | LEAF_FLAG] = LEAF_LEVEL
        if same and same != leaf | LEAF_FLAG:
            found.append(f"leaf {leaf} is a duplicate, or is not in the index")
    for node in range(1, store.nodes.count):
        quad = node_at(store.nodes, node).quad
        same = store.join(quad.nw, quad.ne, quad.sw, quad.se)
        if same:
            children = {quad.nw, quad.ne, quad.sw, quad.se}
            unplaced.append((node, children - {0, LEAF_FLAG}))
            if LEAF_FLAG in children:
                pairs.add(node)
        if same and same != node:
            found.append(f"node {node} is a duplicate, or is not in the index")
    while unplaced:  # Another thread's nodes may come after their parents.
        waiting = []
        for square, children in unplaced:
            below = {levels.get(child) for child in children}
            if len(below) == 1 and None not in below:
                levels[square] = below.pop() + (square not in pairs)
            else:
                waiting.append((square, children))
        if len(waiting) == len(unplaced):
            found += [f"the quadrants of node {each[0]} are not of one level" for each in waiting]
            break
        unplaced = waiting
    for node in range(1, store.nodes.count):
        for pace in range(2):
            memo = node_at(store.nodes, node).memos[pace]
            is_set: cython.bint = memo.label >> STAMP_BITS != 0 and memo.result & ~LEAF_FLAG != 0
            if not is_set or (pace and levels.get(memo.result) == LEAF_LEVEL):  # perhaps lanes
                continue
            if levels.get(memo.result) != levels.get(node, 0) - (node not in pairs):
                found.append(f"a result of node {node} is not one level below it")
    roots = store.root_list.next
    while roots != cython.address(store.root_list):
        for i in range(roots.count):
            if roots.ids[i] & ~LEAF_FLAG and roots.ids[i] not in levels:
                found.append(f"root {roots.ids[i]} is no square")
        roots = roots.next
    if store.held_bytes() > store.limit_bytes:
        found.append("the store holds more than its limit")
    return found
