"""Converting stacked bit planes to trees whose leaves are 8x8 bytes, and back.

Each stack of leaves becomes a node of the same level, with two more levels under it. Such a tree is
good only for stepping.
"""

import cython
from cython.cimports.hashlife.cells.bytewise import gathered, scattered
from cython.cimports.hashlife.core.store.cache import Cache
from cython.cimports.hashlife.core.store.layout import (
    LEAF_LEVEL,
    Id,
    Leaf,
    Quad,
    leaf_at,
    node_at,
    quadrant,
)
from cython.cimports.hashlife.core.store.store import Store, Tree
from cython.cimports.hashlife.steppers.multistate.stacks import intern_stack, list_leaves
from cython.cimports.hashlife.steppers.tables.kernel import hl_bytes
from cython.cimports.libc.stdint import uint8_t, uint32_t, uint64_t
from cython.cimports.libc.string import memcpy, memset


def to_bytes(stacked: Tree, depth: int, layers: int, numbers: bytes) -> Tree:
    """Convert a tree whose first `depth` layers are bit planes. `numbers` has each state's byte."""
    return stacked.store.run(_convert, stacked, True, depth, layers, numbers)


def to_planes(tree: Tree, depth: int, layers: int, states: bytes) -> Tree:
    """Undo `to_bytes`. `states` has each byte's state."""
    return tree.store.run(_convert, tree, False, depth, layers, states)


def _convert(store: Store, tree: Tree, *how: object) -> Tree:
    converter: Converter = Converter(store, *how)
    return store.tree(converter.convert(tree.root, tree.level), tree.level)


@cython.final
@cython.cclass
class Converter:
    store: Store
    cache: Cache
    makes_bytes: cython.bint
    depth: cython.int
    count: cython.int
    renumbered: uint8_t[256]
    layers: Leaf[10]  # On the stack, each level would have a copy.
    ids: Id[16]

    def __cinit__(
        self, store: Store, makes_bytes: bool, depth: int, count: int, renumbered: bytes
    ) -> None:
        self.store, self.cache, self.makes_bytes = store, Cache(store), makes_bytes
        self.depth, self.count = depth, count
        for state in range(min(len(renumbered), 256)):
            self.renumbered[state] = renumbered[state]

    @cython.cfunc
    @cython.exceptval(0xFFFFFFFF, check=False)
    def convert(self, square: Id, level: cython.int) -> Id:
        if not square:
            return 0
        key = Quad(square, 0, 0, 0)
        known = self.cache.get(key)
        if known:
            return known[0]
        out = cython.declare(Id[4])
        if level == LEAF_LEVEL:
            out[0] = self.as_bytes(square) if self.makes_bytes else self.as_stack(square)
            self.cache.put(key, out[0])
            return out[0]
        for i in range(4):
            out[i] = self.convert(quadrant(node_at(self.store.nodes, square).quad, i), level - 1)
        return self.cache.put_node(key, out)

    @cython.cfunc
    @cython.exceptval(0xFFFFFFFF, check=False)
    def as_bytes(self, stacked: Id) -> Id:
        store, ids = self.store, cython.address(self.ids[0])
        list_leaves(store.nodes, store.leaves, stacked, self.count, ids)
        for layer in range(self.count):
            self.layers[layer] = leaf_at(store.leaves, ids[layer])[0]
        for part in range(16):
            leaf = cython.cast(cython.pointer[hl_bytes], store.blank_leaf())
            for row in range(8):
                states: uint64_t = 0
                for layer in range(self.count):
                    bits: uint64_t = self.layers[layer].rows[top(part) + row] >> left(part) & 255
                    if layer < self.depth:
                        states |= scattered(bits) << layer
                    else:
                        cython.address(leaf.wall)[layer - self.depth] |= bits << 8 * row
                for x in range(8 if states else 0):
                    leaf.cells[8 * row + x] = self.renumbered[states >> 8 * x & 255]
            ids[part] = store.intern(cython.cast(cython.pointer[Leaf], leaf))
        for i in range(4):
            ids[i] = store.join(ids[4 * i], ids[4 * i + 1], ids[4 * i + 2], ids[4 * i + 3])
        return store.join(ids[0], ids[1], ids[2], ids[3])

    @cython.cfunc
    @cython.exceptval(0xFFFFFFFF, check=False)
    def as_stack(self, square: Id) -> Id:
        store = self.store
        memset(self.layers, 0, self.count * cython.sizeof(Leaf))
        cells = cython.declare(uint8_t[8])
        states: uint64_t = 0
        for part in range(16):
            quarter = quadrant(node_at(store.nodes, square).quad, part // 4)
            number = quadrant(node_at(store.nodes, quarter).quad, part % 4)
            leaf = cython.cast(cython.pointer[hl_bytes], leaf_at(store.leaves, number))
            for row in range(8 if number else 0):
                for x in range(8):
                    cells[x] = self.renumbered[leaf.cells[8 * row + x]]
                memcpy(cython.address(states), cells, 8)
                for layer in range(self.count):
                    bits: uint32_t = gathered(states >> layer)
                    if layer >= self.depth:
                        bits = cython.address(leaf.wall)[layer - self.depth] >> 8 * row & 255
                    self.layers[layer].rows[top(part) + row] |= bits << left(part)
        store.make_room(4, self.count)
        return intern_stack(store.nodes, store.leaves, self.layers, self.count)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def left(part: cython.int) -> cython.int:
    """Return the x of one of the sixteen parts of a square, which go a quadrant at a time."""
    return 8 * (part & 1) + 4 * (part & 4)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def top(part: cython.int) -> cython.int:
    return left(part >> 1)
