"""The period and the phases of a small two-state pattern, a generation at a time."""

import cython
from cython.cimports.hashlife.core.kernels.circuit import Circuit
from cython.cimports.hashlife.core.store.layout import count_bits, lowest_bit
from cython.cimports.hashlife.core.store.store import Tree
from cython.cimports.hashlife.steppers.tiles.board import (
    HEIGHT,
    STRIDE,
    WIDTH,
    Board,
    buffer_of,
    rows_of,
    take_board,
)
from cython.cimports.hashlife.steppers.tiles.trees import load
from cython.cimports.libc.stdint import INT64_MAX, int64_t, uint32_t, uint64_t

MOST_LEAVES = cython.declare(cython.const[int64_t], 16)


def short_period(
    tree: Tree, circuit: Circuit, limit: cython.int, unit: cython.int
) -> tuple[int, int, int] | None:
    """Return the least multiple of `unit` after which a tree repeats, and its displacement.

    Return None if it has not repeated by `limit`, or if it is not small.
    """
    board = take_board(tree.store, circuit)
    found = None
    if tree.root and load(board, tree, MOST_LEAVES):
        start: bytes = cells_on(board, 0)
        count: cython.Py_ssize_t = len(start) // 16
        left, top = corner(start)
        for generation in range(1, limit + 1):
            board.step(1)
            if generation % unit == 0 and population(board, 0) == count:
                x, y = corner(cells_on(board, 0))
                if has_all(board, 0, start, x - left, y - top):
                    found = generation, x - left, y - top
                    break
    board.put_away()
    return found


def phases(tree: Tree, circuit: Circuit, count: cython.int, most: cython.int) -> list[bytes] | None:
    """Return the cells of `count` generations, each as pairs of int64 with any origin.

    Return None if the tree is not small, or if a phase has over `most` cells.
    """
    board = take_board(tree.store, circuit)
    found: list = None
    if load(board, tree, MOST_LEAVES):
        found = []
        for generation in range(count):
            if generation:
                board.step(1)
            if population(board, 0) > most:
                found = None
                break
            found.append(cells_on(board, 0))
    board.put_away()
    return found


def population(board: Board, plane: cython.int) -> cython.Py_ssize_t:
    count: cython.Py_ssize_t = 0
    tile = board.first
    while tile:
        board.measure(tile)
        bands: uint32_t = tile.bands
        while bands:
            count += count_bits(
                rows_of(tile, buffer_of(plane, board.front)) + STRIDE * lowest_bit(bands), STRIDE
            )
            bands &= bands - 1
        tile = tile.next
    return count


def cells_on(board: Board, plane: cython.int) -> bytes:
    """Return the cells of one plane of a board, as pairs of int64."""
    cells: bytes = bytes(16 * population(board, plane))
    out = numbers_in(cells)
    tile = board.first
    while tile:
        bands: uint32_t = tile.bands
        while bands:
            top: cython.int = STRIDE * lowest_bit(bands)
            for y in range(top, top + STRIDE):
                row: uint64_t = rows_of(tile, buffer_of(plane, board.front))[y]
                while row:
                    out[0] = tile.column * WIDTH + lowest_bit(row) - STRIDE
                    out[1] = tile.row * HEIGHT + y
                    out += 2
                    row &= row - 1
            bands &= bands - 1
        tile = tile.next
    return cells


@cython.cfunc
@cython.inline
def numbers_in(cells: bytes) -> cython.pointer[int64_t]:
    return cython.cast(cython.pointer[int64_t], cython.cast(cython.p_char, cells))


@cython.cfunc
def corner(cells: bytes) -> tuple[int64_t, int64_t]:
    numbers = numbers_in(cells)
    left: int64_t = INT64_MAX
    top: int64_t = INT64_MAX
    for i in range(len(cells) // 16):
        left, top = min(left, numbers[2 * i]), min(top, numbers[2 * i + 1])
    return left, top


def has_all(board: Board, plane: cython.int, cells: bytes, dx: int64_t, dy: int64_t) -> cython.bint:
    """Return whether these cells, once moved, are all in one plane of the board."""
    numbers = numbers_in(cells)
    for i in range(len(cells) // 16):
        x, y = numbers[2 * i] + dx, numbers[2 * i + 1] + dy
        row = rows_of(board.find(x // WIDTH, y // HEIGHT), buffer_of(plane, board.front))[
            y % HEIGHT
        ]
        if not row >> STRIDE + x % WIDTH & 1:
            return False
    return True
