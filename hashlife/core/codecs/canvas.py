"""Building a tree from cells and runs, which are drawn straight into leaves."""

from collections.abc import Iterable
from operator import index

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hashlife.core.store.layout import CENTRE_Y, LEAF_LEVEL, LEAF_SIDE, Id, Leaf
from cython.cimports.hashlife.core.store.store import Store, Tree
from cython.cimports.libc.stdint import int64_t, uint32_t, uint64_t
from cython.cimports.libc.string import memset

from hashlife.core.walks.algebra import rectangle, union
from hashlife.errors import CellDataError
from hashlife.numbers import MAX_DIGITS, check_coordinates, parse_digits

MAX_TILES = cython.declare(cython.const[cython.Py_ssize_t], 8192)
# A longer run of live cells is made as a rectangle, at a cost in the digits of its length.
LONGEST_DRAWN_RUN = cython.declare(cython.const[int64_t], 2048)
LARGEST_SMALL_COUNT = cython.declare(cython.const[int64_t], 10**15)
LONGEST_SMALL_TEXT = cython.declare(cython.const[cython.Py_ssize_t], 5000)
BLANK = bytes(cython.sizeof(Leaf))


@cython.final
@cython.cclass
class Canvas:
    """Draws cells with a pen on leaf-sized tiles, and now and then merges them into a tree."""

    store: Store
    tree: Tree
    tiles: dict  # the cells of each tile, by its row and then its column
    tile_count: cython.Py_ssize_t

    # The pen. Moving east only adds to `x`, which `find_tile` carries over into `column`.
    column: object
    row: object
    row_tiles: dict  # the tiles of `row`, or None until they are looked up
    x: int64_t
    y: cython.int
    word: cython.pointer[uint32_t]  # the pen's row of the tile at `column`, if that was looked up
    row_start: object  # where a new row starts
    line: object  # the y coordinate

    digits: bytearray  # of a count that still awaits its letter

    def __cinit__(self, store: Store) -> None:
        self.store = store
        self.tree = Tree(store)
        self.tiles = {}
        self.digits = bytearray()
        self.move_to(0, 0)

    @cython.ccall
    def move_to(self, x: int, y: int) -> cython.int:
        """Put the pen down. Later rows start at this x too."""
        self.row_start, self.line = x, y
        self.column, self.x = x >> LEAF_LEVEL, x & LEAF_SIDE - 1
        self.row, self.y = y - CENTRE_Y >> LEAF_LEVEL, y - CENTRE_Y & LEAF_SIDE - 1
        self.word = cython.NULL
        self.row_tiles = None
        return 0

    def add_cells(self, cells: Iterable[tuple[int, int]]) -> None:
        for x, y in cells:
            self.move_to(index(x), index(y))
            self.draw(1)

    def add_bits(self, row: bytes) -> None:
        """Draw a row of cells packed eight to a byte, low bit first."""
        packed: cython.p_uchar = row
        for at in range(len(row)):
            bits: cython.uint = packed[at]
            for _ in range(8):
                if bits & 1:
                    self.draw(1)
                else:
                    self.x += 1
                bits >>= 1

    def add_runs(self, text: bytes) -> None:
        """Draw run-length code: counts, `b` for dead, `o` for alive, `$` for a new row.

        Any other byte is passed over, and a count may go on in the next call.
        """
        letters: cython.p_uchar = text
        count: int64_t = -1
        start: cython.Py_ssize_t = 0
        for at in range(len(text)):
            letter = letters[at]
            if ord("0") <= letter <= ord("9"):
                if count < 0:
                    count, start = 0, at
                count = min(count, LARGEST_SMALL_COUNT) * 10 + letter - ord("0")
            elif letter in b"bo$":
                length: int64_t = max(count, 1)
                if count == 0 or count > LARGEST_SMALL_COUNT or len(self.digits):
                    self.digits += text[start:at] if count >= 0 else b""
                    self.long_run(letter, self.take_count(at))
                elif (
                    letter != ord("$") and self.word != cython.NULL and self.x + length <= LEAF_SIDE
                ):
                    # Nearly every run, so this does not branch on whether it is alive.
                    self.word[0] |= run_bits(self.x, length) * (letter == ord("o"))
                    self.x += length
                elif letter == ord("b"):
                    self.x += length
                    if self.x > LARGEST_SMALL_COUNT:
                        self.carry()
                elif letter == ord("o") and count <= LONGEST_DRAWN_RUN:
                    self.draw(length)
                else:
                    self.long_run(letter, length)
                count = -1
        if count >= 0:
            self.digits += text[start:]

    @property
    def count_is_pending(self) -> bool:
        return bool(self.digits)

    @property
    def position(self) -> tuple[int, int]:
        return self.column * LEAF_SIDE + self.x, self.line

    @cython.cfunc
    def take_count(self, at: cython.Py_ssize_t) -> int:
        """Return the count in `digits`, and clear them. `at` is the position for an error."""
        digits = "".join(filter(str.isdigit, self.digits.decode())).lstrip("0")
        self.digits.clear()
        if not digits:
            raise CellDataError("a count of 0 is ambiguous: programs read it as 0 or as 1", at)
        if len(digits) > MAX_DIGITS:
            raise CellDataError(f"a count has more than {MAX_DIGITS:,} digits", at)
        return parse_digits(digits)

    @cython.cfunc
    def long_run(self, letter: cython.uchar, count: int) -> cython.int:
        """Do a run that is not drawn cell by cell: new rows, or a count of any size."""
        PyErr_CheckSignals()
        if letter == ord("$"):
            return self.move_to(self.row_start, self.line + count)
        if letter == ord("o"):
            x, y = self.position
            check_coordinates(x, y, x + count - 1)
            self.tree = union(self.tree, rectangle(self.store, x, y, count, 1))
        self.column += count >> LEAF_LEVEL
        self.x += count & LEAF_SIDE - 1
        return self.carry()

    @cython.cfunc
    def carry(self) -> cython.int:
        self.column += self.x >> LEAF_LEVEL
        self.x &= LEAF_SIDE - 1
        self.word = cython.NULL
        return 0

    @cython.cfunc
    @cython.inline
    def draw(self, count: int64_t) -> cython.int:
        while count:
            if self.x >= LEAF_SIDE or not self.word:
                self.find_tile()
            length = min(count, LEAF_SIDE - self.x)
            self.word[0] |= run_bits(self.x, length)
            self.x += length
            count -= length
        return 0

    @cython.cfunc
    def find_tile(self) -> cython.int:
        self.carry()
        if self.tile_count == MAX_TILES:
            self.finish()
        if self.row_tiles is None:
            self.row_tiles = self.tiles.setdefault(self.row, {})
        tile: bytearray = self.row_tiles.get(self.column)
        if tile is None:
            check_coordinates(*self.position)
            tile = self.row_tiles[self.column] = bytearray(BLANK)
            self.tile_count += 1
        self.word = cython.cast(cython.pointer[uint32_t], cython.cast(cython.p_char, tile)) + self.y
        return 0

    def finish(self) -> Tree:
        """Return the tree of all that has been drawn."""
        if self.tiles:
            self.tree = union(self.tree, self.store.run(_assemble, self.tiles))
            self.tiles, self.row_tiles, self.tile_count = {}, None, 0
            self.word = cython.NULL
        return self.tree


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def run_bits(start: cython.int, length: cython.int) -> uint32_t:
    return ((cython.cast(uint64_t, 1) << length) - 1) << start


def _assemble(store: Store, tiles: dict) -> Tree:
    """Join neighbours in fours, level by level, until only the four around the centre are left."""
    squares: dict = {}
    for row, row_tiles in tiles.items():
        for column, tile in row_tiles.items():
            cells = cython.cast(cython.p_char, cython.cast(bytearray, tile))
            squares[column, row] = store.intern(cython.cast(cython.pointer[Leaf], cells))
    levels = max([max(column, ~column, row, ~row) for column, row in squares]).bit_length()
    for _ in range(levels):
        PyErr_CheckSignals()
        groups: dict = {}
        for (column, row), square in squares.items():
            group = groups.setdefault((column >> 1, row >> 1), [0, 0, 0, 0])
            group[2 * (row & 1) + (column & 1)] = square
        squares = {at: store.join(nw, ne, sw, se) for at, (nw, ne, sw, se) in groups.items()}
    north: tuple[Id, Id] = squares.get((-1, -1), 0), squares.get((0, -1), 0)
    south: tuple[Id, Id] = squares.get((-1, 0), 0), squares.get((0, 0), 0)
    return store.tree(store.join(north[0], north[1], south[0], south[1]), LEAF_LEVEL + levels + 1)


def small_tree(store: Store, text: str) -> Tree | None:
    """Read one line of run-length code quickly, if it ends in `!` and fits in 64x64. Else None."""
    if len(text) > LONGEST_SMALL_TEXT or not text.endswith(("!", "!\n")) or text[0] == "!":
        return None
    rows = cython.declare(uint64_t[96])  # from y = CENTRE_Y - LEAF_SIDE
    memset(rows, 0, cython.sizeof(rows))
    x: cython.int = 0
    y: cython.int = 0
    count: cython.int = 0
    letter: cython.Py_UCS4
    for letter in text[: text.rfind("!")]:
        length: cython.int = max(count, 1)
        if "0" <= letter <= "9" and (count or letter != "0") and count < 10:
            count = 10 * count + ord(letter) - ord("0")
            continue
        if letter == "$" and y + length < 64:
            x, y = 0, y + length
        elif letter in "bo" and x + length < 64:
            ones: uint64_t = (cython.cast(uint64_t, letter == "o") << length) - (letter == "o")
            rows[y + LEAF_SIDE - CENTRE_Y] |= ones << x
            x += length
        else:
            return None
        count = 0
    if count:
        return None
    return store.run(_from_rows, cython.cast(cython.p_char, rows)[: cython.sizeof(rows)])


def _from_rows(store: Store, packed: bytes) -> Tree:
    rows = cython.cast(cython.pointer[uint64_t], cython.cast(cython.p_char, packed))
    leaf, ids = cython.declare(Leaf), cython.declare(Id[6])
    for i in range(6):
        cells: uint32_t = 0
        for y in range(LEAF_SIDE):
            leaf.rows[y] = rows[i // 2 * LEAF_SIDE + y] >> i % 2 * LEAF_SIDE
            cells |= leaf.rows[y]
        ids[i] = store.intern(cython.address(leaf)) if cells else 0
    north, south = store.join(0, 0, ids[0], ids[1]), store.join(ids[2], ids[3], ids[4], ids[5])
    return store.tree(store.join(0, north, 0, south), LEAF_LEVEL + 2)
