"""The numbered lines of a Macrocell file, to and from a tree.

A line is an 8x8 picture such as `.*$..*$***$`, or `level nw ne sw se` with earlier line numbers, or
`1 nw ne sw se` with the states of four cells. Squares smaller than a leaf are handled as bits.
"""

import cython
from cython.cimports.cpython.bytearray import PyByteArray_Resize
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hashlife.core.codecs.node_lines import NodeLine
from cython.cimports.hashlife.core.store.cache import Cache
from cython.cimports.hashlife.core.store.layout import (
    BASE_LEVEL,
    LEAF_LEVEL,
    LEAF_SIDE,
    Id,
    Leaf,
    Quad,
    leaf_at,
    node_at,
    quadrant,
)
from cython.cimports.hashlife.core.store.store import Store, Tree
from cython.cimports.libc.stdint import uint8_t, uint32_t, uint64_t
from cython.cimports.libc.string import memcpy, memset

from hashlife.errors import CellDataError
from hashlife.numbers import MAX_LEVEL

PICTURE_LEVEL = cython.declare(cython.const[cython.int], 3)
PICTURE_SIDE = cython.declare(cython.const[cython.int], 8)
TOO_LARGE = cython.declare(cython.const[uint64_t], 10**10)


def decode(
    store: Store, text: bytes, states: bytes = b"\0\1", root: int | None = None
) -> tuple[Tree, int]:
    """Return the tree of line `root` or the last line, and how many other lines are unused.

    `states` has 1 for each state that is to be set, 0 for the rest, and 2 for what is no state.
    Any line that starts with `#` is passed over.
    """
    return store.run(_decode, text, states, root)


def _decode(store: Store, text: bytes, states: bytes, root: int | None) -> tuple[Tree, int]:
    decoder: Decoder = Decoder(store, text, states)
    while decoder.skip_to_line():
        decoder.read_line()
    unused = sum([not decoder.lines[number].is_used for number in range(1, decoder.count)])
    if root is not None and root > decoder.count:
        raise decoder.error("a frame's node is missing; is the file cut short?", decoder.at)
    return decoder.tree_of(decoder.count if root is None else root), unused


@cython.final
@cython.no_gc
@cython.cclass
class Decoder:
    """Reads lines, and makes the square of each."""

    def __cinit__(self, store: Store, text: bytes, states: bytes) -> None:
        self.store, self.text, self.states = store, text, states
        self.start = self.at = text
        while self.skip_to_line():
            self.skip_line()
            self.size += cython.sizeof(NodeLine)
        self.size += cython.sizeof(NodeLine)
        self.lines = cython.cast(cython.pointer[NodeLine], store.claim(self.size))
        self.at = self.start

    def __dealloc__(self) -> None:
        if self.lines:
            self.store.release(self.lines, self.size)

    def error(self, cause: str, at: cython.p_uchar) -> CellDataError:
        return CellDataError(cause, at - self.start)

    def skip_line(self) -> cython.void:
        while self.at[0] not in b"\0\n":
            self.at += 1

    def skip_to_line(self) -> cython.bint:
        while self.at[0] in b" \t\n#":
            if self.at[0] == ord("#"):
                self.skip_line()
            else:
                self.at += 1
        return self.at[0] != 0

    def read_line(self) -> cython.int:
        self.count += 1
        if self.count % 4096 == 0:
            PyErr_CheckSignals()
        line = self.lines + self.count
        if self.at[0] in b".*$":
            self.read_picture(line)
        else:
            self.read_quadrants(line)
        while self.at[0] in b" \t":
            self.at += 1
        if self.at[0] not in b"\0\n":
            raise self.error(f"unexpected {chr(self.at[0])!r} after a node", self.at)
        return 0

    def read_picture(self, line: cython.pointer[NodeLine]) -> cython.int:
        line.level = PICTURE_LEVEL
        x: cython.size_t = 0
        y: cython.size_t = 0
        while self.at[0] in b".*$":
            if self.at[0] == ord("*"):
                if x >= PICTURE_SIDE or y >= PICTURE_SIDE:
                    raise self.error("a cell lies outside its 8x8 leaf", self.at)
                line.rows[y] |= cython.cast(uint8_t, self.states[1]) << x
            x += 1
            if self.at[0] == ord("$"):
                x, y = 0, y + 1
            self.at += 1
        return 0

    def read_number(self) -> uint64_t:
        while self.at[0] in b" \t":
            self.at += 1
        if not ord("0") <= self.at[0] <= ord("9"):
            raise self.error("a node needs five numbers; is the file cut short?", self.at)
        number: uint64_t = 0
        while ord("0") <= self.at[0] <= ord("9"):
            number = min(number, TOO_LARGE) * 10 + self.at[0] - ord("0")
            self.at += 1
        return number

    def read_quadrants(self, line: cython.pointer[NodeLine]) -> cython.int:
        first = self.at
        level = self.read_number()
        if not 1 <= level <= cython.cast(uint64_t, MAX_LEVEL):
            raise self.error(f"a node's level must be from 1 to {MAX_LEVEL:,}", first)
        line.level = level
        parts = cython.declare(cython.pointer[NodeLine][4])
        for i in range(4):
            first = self.at + 1
            number = self.read_number()
            if level == 1:
                if number >= cython.cast(uint64_t, len(self.states)) or self.states[number] > 1:
                    raise self.error(f"state {number} is not a state of this rule", first)
                line.rows[i // 2] |= cython.cast(uint8_t, self.states[number]) << i % 2
                continue
            if number >= self.count:
                raise self.error(f"node {self.count} refers to a node that is not before it", first)
            parts[i] = self.lines + number
            parts[i].is_used = True
            if number and parts[i].level != line.level - 1:
                cause = f"a node of level {level} refers to one of level {parts[i].level}"
                raise self.error(cause, first)
        if level > LEAF_LEVEL:
            nw, ne, sw, se = parts[0].square, parts[1].square, parts[2].square, parts[3].square
            line.square = self.store.join(nw, ne, sw, se)
        elif level > 1:
            cells = self.store.blank_leaf()
            half: cython.int = 1 << level - 1
            for y in range(half):
                cells.rows[y] = parts[0].rows[y] | cython.cast(uint32_t, parts[1].rows[y]) << half
                cells.rows[half + y] = (
                    parts[2].rows[y] | cython.cast(uint32_t, parts[3].rows[y]) << half
                )
            if level == LEAF_LEVEL:
                line.square = self.store.intern(cells)
            else:
                for y in range(2 * half):
                    line.rows[y] = cells.rows[y]
        return 0

    def tree_of(self, number: cython.size_t) -> Tree:
        root = self.lines + number
        if root.level > LEAF_LEVEL:
            return self.store.tree(root.square, root.level)
        # A root no larger than a leaf is spread over the four leaves that meet at the centre.
        square = cython.declare(uint64_t[64])
        memset(square, 0, cython.sizeof(square))
        size: cython.int = 1 << root.level
        corner: cython.int = LEAF_SIDE - size // 2
        for y in range(size):
            small = root.level < LEAF_LEVEL
            row: uint64_t = (
                root.rows[y] if small else leaf_at(self.store.leaves, root.square).rows[y]
            )
            square[corner + y] = row << corner
        leaves = cython.declare(Id[4])
        for i in range(4):
            cells = self.store.blank_leaf()
            for y in range(LEAF_SIDE):
                cells.rows[y] = square[i // 2 * LEAF_SIDE + y] >> i % 2 * LEAF_SIDE
            leaves[i] = self.store.intern(cells)
        centre = self.store.join(leaves[0], leaves[1], leaves[2], leaves[3])
        return self.store.tree(centre, BASE_LEVEL)


def encode(tree: Tree) -> str:
    """Return a tree's lines: each distinct square once, after its quadrants, in reading order."""
    return tree.store.run(_encode, tree)


def _encode(store: Store, tree: Tree) -> str:
    encoder: Encoder = Encoder(store)
    encoder.add_square(tree.root, tree.level)
    return encoder.text.decode()


def encode_states(planes: tuple) -> str:
    """Return the lines of one to eight bit planes, whose smallest squares are of four states."""
    first: Tree = planes[0]
    return first.store.run(_encode_states, *planes)


def _encode_states(store: Store, *planes: Tree) -> str:
    level: cython.int = max([plane.level for plane in planes])
    roots: Id[8] = [0, 0, 0, 0, 0, 0, 0, 0]
    plane: Tree
    for i, plane in enumerate(planes[:8]):
        roots[i] = store.pad(plane.root, plane.level, level)
    encoder: Encoder = Encoder(store)
    encoder.add_planes(roots, level)
    return encoder.text.decode()


@cython.final
@cython.cclass
class Encoder:
    """Writes lines. Each `add_` method writes those that a square lacks, and returns its number."""

    def __cinit__(self, store: Store) -> None:
        self.store = store
        self.text = bytearray()
        self.squares, self.pictures, self.groups = Cache(store), Cache(store), Cache(store)

    def add_square(self, square: Id, level: cython.int) -> uint32_t:
        if not square:
            return 0
        key = Quad(square, 0, 0, 0)
        known = self.squares.get(key)
        if known:
            return known[0]
        numbers = cython.declare(uint32_t[4])
        for i in range(4):
            if level == LEAF_LEVEL:
                numbers[i] = self.add_group(square, i % 2 * 16, i // 2 * 16)
            else:
                child = quadrant(node_at(self.store.nodes, square).quad, i)
                numbers[i] = self.add_square(child, level - 1)
        return self.write_node(self.squares, key, level, numbers)

    def add_group(self, leaf: Id, left: cython.int, top: cython.int) -> uint32_t:
        numbers = cython.declare(uint32_t[4])
        for i in range(4):
            cells = leaf_at(self.store.leaves, leaf)
            x, y = left + i % 2 * PICTURE_SIDE, top + i // 2 * PICTURE_SIDE
            numbers[i] = self.add_picture(picture_at(cells, x, y))
        return self.add_node(PICTURE_LEVEL + 1, numbers)

    def add_picture(self, bits: uint64_t) -> uint32_t:
        if not bits:
            return 0
        key = Quad(cython.cast(uint32_t, bits), bits >> 32, 0, 0)
        known = self.pictures.get(key)
        if known:
            return known[0]
        while bits:
            row: uint8_t = cython.cast(uint8_t, bits)
            while row:
                self.write(ord("*") if row & 1 else ord("."))
                row >>= 1
            self.write(ord("$"))
            bits >>= PICTURE_SIDE
        return self.end_line(self.pictures, key)

    def add_planes(self, squares: cython.pointer[Id], level: cython.int) -> uint32_t:
        store = self.store
        low = store.join(squares[0], squares[1], squares[2], squares[3])
        key = Quad(low, store.join(squares[4], squares[5], squares[6], squares[7]), 0, 0)
        if not key.nw | key.ne:
            return 0
        known = self.squares.get(key)
        if known:
            return known[0]
        if level == LEAF_LEVEL:
            memset(self.states, 0, cython.sizeof(self.states))
            for bit in range(8):
                rows = leaf_at(store.leaves, squares[bit]).rows
                for at in range(1024 if squares[bit] else 0):
                    self.states[at] |= (rows[at // LEAF_SIDE] >> at % LEAF_SIDE & 1) << bit
            number = self.add_states(self.states, level)
        else:
            numbers, below = cython.declare(uint32_t[4]), cython.declare(Id[8])
            for i in range(4):
                for bit in range(8):
                    below[bit] = quadrant(node_at(store.nodes, squares[bit]).quad, i)
                numbers[i] = self.add_planes(below, level - 1)
            number = self.add_node(level, numbers)
        self.squares.put(key, number)
        return number

    def add_states(self, states: cython.pointer[uint8_t], level: cython.int) -> uint32_t:
        if not level:
            return states[0]
        numbers = cython.declare(uint32_t[4])
        for i in range(4):
            numbers[i] = self.add_states(
                states + (i // 2 * LEAF_SIDE + i % 2 << level - 1), level - 1
            )
        return self.add_node(level, numbers)

    def add_node(self, level: cython.int, numbers: cython.pointer[uint32_t]) -> uint32_t:
        if not numbers[0] | numbers[1] | numbers[2] | numbers[3]:
            return 0
        cache = self.pictures if level == 1 else self.groups
        key = Quad(numbers[0], numbers[1], numbers[2], numbers[3])
        known = cache.get(key)
        return known[0] if known else self.write_node(cache, key, level, numbers)

    def write_node(
        self, cache: Cache, key: Quad, level: cython.int, numbers: cython.pointer[uint32_t]
    ) -> uint32_t:
        self.write_number(level)
        for i in range(4):
            self.write(ord(" "))
            self.write_number(numbers[i])
        return self.end_line(cache, key)

    def write_number(self, number: uint32_t) -> cython.void:
        if number >= 10:
            self.write_number(number // 10)
        self.write(ord("0") + number % 10)

    def write(self, letter: cython.char) -> cython.void:
        self.line[self.length] = letter
        self.length += 1

    def end_line(self, cache: Cache, key: Quad) -> uint32_t:
        self.write(ord("\n"))
        end = len(self.text)
        PyByteArray_Resize(self.text, end + self.length)
        text: cython.p_char = self.text
        memcpy(text + end, self.line, self.length)
        self.length = 0
        self.count += 1
        cache.put(key, self.count)
        return self.count


@cython.cfunc
@cython.exceptval(check=False)
def picture_at(cells: cython.pointer[Leaf], left: cython.int, top: cython.int) -> uint64_t:
    bits: uint64_t = 0
    for y in range(PICTURE_SIDE):
        bits |= cython.cast(uint64_t, cells.rows[top + y] >> left & 0xFF) << PICTURE_SIDE * y
    return bits
