"""Watching a reaction, a generation at a time, for small shapes that nothing touches."""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hashlife.core.kernels.circuit import Circuit
from cython.cimports.hashlife.core.store.layout import highest_bit, lowest_bit
from cython.cimports.hashlife.core.store.store import Tree
from cython.cimports.hashlife.engineering.lookout import Picture
from cython.cimports.hashlife.steppers.tiles.board import (
    HEIGHT,
    INSIDE,
    ORIGIN_X,
    ORIGIN_Y,
    STRIDE,
    WIDTH,
    Board,
    take_board,
    wide_row,
)
from cython.cimports.hashlife.steppers.tiles.orbits import population
from cython.cimports.hashlife.steppers.tiles.trees import load
from cython.cimports.libc.stdint import int64_t, uint64_t

from hashlife.errors import LimitError

LARGEST_SIDE = 54  # With a dead cell on either side, that is a row of a board.


def paint(picture: cython.pointer[Picture], cells: object) -> cython.int:
    """Fill in a blank picture."""
    x: cython.int
    y: cython.int
    for x, y in cells:
        if not (1 <= x <= LARGEST_SIDE and 1 <= y <= LARGEST_SIDE):
            raise ValueError("the picture is too large")
        picture.cells[y] |= cython.cast(uint64_t, 1) << x
        for near in range(y - 1, y + 2):
            picture.halo[near] |= cython.cast(uint64_t, 7) << x - 1
        picture.height, picture.population = max(picture.height, y + 2), picture.population + 1
    return 0


@cython.final
@cython.cclass
class Lookout:
    """Looks for some shapes, each of which is a list of cells whose box starts at (1, 1).

    They may be anywhere, unless there are `shifts`, which put each in its one place.
    """

    def __cinit__(self, shapes: object, shifts: object = ()) -> None:
        self.count, self.block = len(shapes), bytearray(len(shapes) * cython.sizeof(Picture))
        self.pictures = cython.cast(cython.pointer[Picture], cython.cast(cython.p_char, self.block))
        for number in range(self.count):
            paint(self.pictures + number, shapes[number])
            if shifts:
                self.pictures[number].x = ORIGIN_X + shifts[number][0]
                self.pictures[number].y = ORIGIN_Y + shifts[number][1]

    def watch(self, tree: Tree, circuit: Circuit, first: int64_t, last: int64_t) -> list:
        """Return the time, the shape's index and the shift of each sighting in a span of time."""
        board, found = start(tree, circuit, first), []
        for time in range(first, last + 1):
            PyErr_CheckSignals()
            now: list = []
            self.look(board, now)
            found += [(time, *each) for each in now]
            board.step(1)
        board.put_away()
        return found

    def first_sight(
        self, tree: Tree, circuit: Circuit, first: int64_t, last: int64_t, cleanly: cython.bint
    ) -> object:
        """Return when a shape is first seen, or None. `cleanly` means with no other cell.

        A lookout that has no shapes waits for an empty plane.
        """
        board, found = start(tree, circuit, first), None
        for time in range(first, last + 1):
            PyErr_CheckSignals()
            if self.look(board, None) or not self.count:
                is_alone: cython.bint = population(board, 0) == self.matched_cells
                if not cleanly or (is_alone and self.matches < 2):
                    found = time
                    break
            board.step(1)
        board.put_away()
        return found

    def look(self, board: Board, found: list | None) -> cython.int:
        """Count the shapes on a board, and add them to `found` unless that is None."""
        self.matches = self.matched_cells = 0
        if self.count and self.pictures.x:
            for number in range(self.count):
                self.look_at(board, number, self.pictures[number].x, self.pictures[number].y, found)
            return self.matches
        tile = board.first
        while tile:
            top: cython.int = STRIDE * lowest_bit(tile.used) if tile.used else HEIGHT
            for y in range(top, STRIDE * highest_bit(tile.used | 1) + STRIDE):
                # A shape's first cell has none before it or above it.
                row, above = wide_row(tile, board.front, y), wide_row(tile, board.front, y - 1)
                firsts: uint64_t = row & ~(row << 1 | above << 1 | above | above >> 1) & INSIDE
                while firsts:
                    x = lowest_bit(firsts)
                    firsts &= firsts - 1
                    next_cells = after(row, wide_row(tile, board.front, y + 1), x)
                    for number in range(self.count):
                        picture = self.pictures + number
                        indent = lowest_bit(picture.cells[1])
                        if after(picture.cells[1], picture.cells[2], indent) == next_cells:
                            left: int64_t = tile.column * WIDTH - STRIDE + x - indent
                            self.look_at(board, number, left, tile.row * HEIGHT + y - 1, found)
            tile = tile.next
        return self.matches

    def look_at(
        self, board: Board, number: cython.int, x: int64_t, y: int64_t, found: list | None
    ) -> cython.int:
        rows, picture = cython.declare(uint64_t[56]), self.pictures + number
        board.read(board.front, x, y, rows, picture.height)
        wrong: uint64_t = 0
        for i in range(picture.height):
            wrong |= rows[i] & picture.halo[i] ^ picture.cells[i]
        if not wrong:
            self.matches += 1
            self.matched_cells += picture.population
            if found is not None:
                found.append((number, x - ORIGIN_X, y - ORIGIN_Y))
        return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def after(row: uint64_t, below: uint64_t, x: cython.int) -> cython.int:
    """Return the four neighbours that come after a cell in reading order."""
    return row >> x + 1 & 1 | (below >> x - 1 & 7) << 1


@cython.cfunc
def start(tree: Tree, circuit: Circuit, time: int64_t) -> Board:
    """Return a board that has a tree's cells so many generations on."""
    board = take_board(tree.store, circuit)
    if not load(board, tree, -1):
        raise LimitError("the reaction is too far from (0, 0): shift it nearer")
    for _ in range(time // STRIDE):
        board.step(STRIDE)
    if time % STRIDE:
        board.step(time % STRIDE)
    return board
