"""Splitting a tree's cells by the connected parts of a region that holds them. Corners connect."""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Realloc
from cython.cimports.hashlife.clusters.compiled.sorting import sort_numbers
from cython.cimports.hashlife.core.store.layout import (
    CENTRE_Y,
    LEAF_LEVEL,
    LEAF_SIDE,
    Id,
    Leaf,
    leaf_at,
    lowest_bit,
    node_at,
    quadrant,
    side,
)
from cython.cimports.hashlife.core.store.store import Store, Tree
from cython.cimports.libc.stdint import int64_t, uint32_t

# A leaf of the region, with what is left of it, and its neighbours in reading order, or -1.
RegionLeaf = cython.struct(left=Leaf, cells=Id, seeds=Id, around=cython.int[9])

# Some cells in one row of such a leaf, which is `column` and `row` leaves from a patch's first.
RowPart = cython.struct(leaf=cython.int, y=cython.int, bits=uint32_t, column=int64_t, row=int64_t)

ROW = cython.declare(cython.const[int64_t], 1 << 32)


def patches(cells: Tree, region: Tree, seeds: Tree) -> list[tuple[int, int, bytes]]:
    """Return the least (x, y) and the cells of each part that has both cells and a seed.

    The cells are counted from that corner, and are in order, each as the int64 x * 2^32 + y.
    """
    return cells.store.run(_patches, cells, region, seeds)


def _patches(store: Store, cells: Tree, region: Tree, seeds: Tree) -> list:
    level = max(cells.level, region.level, seeds.level)
    flood: Flood = Flood(store)
    corner = -side(level - 1 - LEAF_LEVEL)
    flood.add_leaves(
        store.pad(region.root, region.level, level),
        store.pad(cells.root, cells.level, level),
        store.pad(seeds.root, seeds.level, level),
        level,
        corner,
        corner,
    )
    found: list = []
    leaf: cython.int
    for (column, row), leaf in flood.numbers.items():
        PyErr_CheckSignals()
        for y in range(LEAF_SIDE):
            while bits := flood.region[leaf].left.rows[y] & flood.seeds_in(leaf, y):
                if count := flood.take_patch(RowPart(leaf, y, bits & -bits, 0, 0)):
                    found.append(flood.as_patch(count, column, row))
    return found


@cython.final
@cython.cclass
class Flood:
    """A flood fill over the leaves of a region."""

    store: Store
    numbers: dict  # of the region's leaves, by column and row
    region: cython.pointer[RegionLeaf]
    words: cython.pointer[RowPart]
    cells: cython.pointer[int64_t]
    room: cython.size_t[3]  # the capacity of each of those three

    def __cinit__(self, store: Store) -> None:
        self.store, self.numbers = store, {}

    def __dealloc__(self) -> None:
        PyMem_Free(self.region)
        PyMem_Free(self.words)
        PyMem_Free(self.cells)

    @cython.cfunc
    def reserve(
        self, block: cython.p_void, kind: cython.int, count: cython.size_t, each: cython.size_t
    ) -> cython.int:
        address = cython.cast(cython.pp_void, block)
        if count > self.room[kind]:
            if not (moved := PyMem_Realloc(address[0], 2 * count * each)):
                raise MemoryError
            address[0], self.room[kind] = moved, 2 * count
        return 0

    @cython.cfunc
    def add_leaves(
        self, region: Id, cells: Id, seeds: Id, level: cython.int, column: object, row: object
    ) -> cython.int:
        if level > LEAF_LEVEL:
            PyErr_CheckSignals()
            nodes, half = self.store.nodes, side(level - 1 - LEAF_LEVEL)
            for i in range(4):
                if part := quadrant(node_at(nodes, region).quad, i):
                    self.add_leaves(
                        part,
                        quadrant(node_at(nodes, cells).quad, i),
                        quadrant(node_at(nodes, seeds).quad, i),
                        level - 1,
                        column + half if i & 1 else column,
                        row + half if i & 2 else row,
                    )
            return 0
        number: cython.int = len(self.numbers)
        self.reserve(cython.address(self.region), 0, number + 1, cython.sizeof(RegionLeaf))
        leaf = self.region + number
        leaf.left, leaf.cells, leaf.seeds = leaf_at(self.store.leaves, region)[0], cells, seeds
        self.numbers[column, row] = number
        way: cython.int
        for way in range(9):
            leaf.around[way] = self.numbers.get((column + (way % 3 - 1), row + (way // 3 - 1)), -1)
            if leaf.around[way] >= 0:
                self.region[leaf.around[way]].around[8 - way] = number
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def seeds_in(self, leaf: cython.int, y: cython.int) -> uint32_t:
        return leaf_at(self.store.leaves, self.region[leaf].seeds).rows[y]

    @cython.cfunc
    def take_patch(self, first: RowPart) -> cython.Py_ssize_t:
        """Take all that connects to a word out of the region. List its cells, and count them."""
        waiting: cython.size_t = 0
        count: cython.Py_ssize_t = 0
        word: RowPart = first
        self.region[word.leaf].left.rows[word.y] ^= word.bits
        while True:
            self.reserve(cython.address(self.words), 1, waiting + 9, cython.sizeof(RowPart))
            self.reserve(cython.address(self.cells), 2, count + LEAF_SIDE, cython.sizeof(int64_t))
            bits = word.bits & leaf_at(self.store.leaves, self.region[word.leaf].cells).rows[word.y]
            while bits:
                x: int64_t = word.column * LEAF_SIDE + lowest_bit(bits)
                self.cells[count] = x * ROW + word.row * LEAF_SIDE + word.y
                count, bits = count + 1, bits & bits - 1
            near: uint32_t[3] = [word.bits << 31, word.bits, word.bits >> 31]
            near[1] |= word.bits << 1 | word.bits >> 1
            y: cython.int
            for y in range(word.y - 1, word.y + 2):
                down: cython.int = (y >= LEAF_SIDE) - (y < 0)
                for i in range(3):
                    leaf = self.region[word.leaf].around[3 * down + 3 + i]
                    if leaf >= 0 and (bits := self.region[leaf].left.rows[y & 31] & near[i]):
                        self.region[leaf].left.rows[y & 31] ^= bits
                        column, row = word.column + i - 1, word.row + down
                        self.words[waiting] = RowPart(leaf, y & 31, bits, column, row)
                        waiting += 1
            if not waiting:
                return count
            waiting -= 1
            word = self.words[waiting]

    @cython.cfunc
    def as_patch(self, count: cython.Py_ssize_t, column: object, row: object) -> tuple:
        sort_numbers(self.cells, count)
        least = self.cells[0]
        for i in range(count):
            self.cells[i] -= least
        x: int64_t = least + ROW // 2 >> 32
        packed: bytes = cython.cast(cython.p_char, self.cells)[: count * cython.sizeof(int64_t)]
        return column * LEAF_SIDE + x, row * LEAF_SIDE + (least - x * ROW + CENTRE_Y), packed
