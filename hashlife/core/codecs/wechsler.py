"""The body of an apgcode: cells in strips five rows high, and a character for each column."""

import cython
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libc.stdlib import qsort
from cython.cimports.libc.string import memset

STRIP = cython.declare(cython.const[uint64_t], 5)
LONGEST_GAP = cython.declare(cython.const[int64_t], 39)
MOST_COLUMNS = cython.declare(cython.const[uint64_t], 512)  # in all the strips of a small object
DIGITS = cython.declare(cython.p_const_char, b"0123456789abcdefghijklmnopqrstuvwxyz")


def least(cells: bytes, matrices: list) -> str:
    """The shortest body over these matrices, and of those the first.

    The cells are pairs of int64, and span less than 2^28.
    """
    space = bytearray(len(cells) + 8)
    columns = cython.cast(cython.pointer[int64_t], cython.cast(cython.p_char, space))
    best: bytes = None
    for matrix in matrices:
        count = list_columns(cells, matrix, columns)
        length = spell(columns, count, cython.NULL)
        if best is None or length <= len(best):
            text = bytes(length + 1)
            spell(columns, count, text)
            text = text[:length]
            best = text if best is None or length < len(best) else min(best, text)
    return best.decode()


@cython.cfunc
def list_columns(packed: bytes, matrix: tuple, xs: cython.pointer[int64_t]) -> cython.Py_ssize_t:
    """In order, each as its strip from bit 35, its place from bit 5, and its cells in the rest."""
    a: int64_t
    b: int64_t
    c: int64_t
    d: int64_t
    a, b, c, d = matrix
    count: cython.Py_ssize_t = len(packed) // 16
    cells = cython.cast(cython.pointer[int64_t], cython.cast(cython.p_char, packed))
    ys = xs + count
    left: int64_t = 0
    top: int64_t = 0
    right: int64_t = 0
    bottom: int64_t = 0
    for i in range(count):
        x: int64_t = cells[2 * i] - cells[0]
        y: int64_t = cells[2 * i + 1] - cells[1]
        xs[i], ys[i] = a * x + b * y, c * x + d * y
        left, top = min(left, xs[i]), min(top, ys[i])
        right, bottom = max(right, xs[i]), max(bottom, ys[i])
    for i in range(count):
        down: uint64_t = ys[i] - top
        xs[i] = down // STRIP << 35 | xs[i] - left << 5 | 1 << down % STRIP
    return sort(xs, count, right - left + 1, (bottom - top) // STRIP + 1)


@cython.cfunc
@cython.exceptval(check=False)
def sort(
    keys: cython.pointer[int64_t], count: cython.Py_ssize_t, width: uint64_t, strips: uint64_t
) -> cython.Py_ssize_t:
    """Sort cells, and merge them into columns. Most objects are so small that they are drawn."""
    kept: cython.Py_ssize_t = 0
    if width * strips <= MOST_COLUMNS:
        drawn = cython.declare(cython.uchar[512])
        memset(drawn, 0, width * strips)
        for i in range(count):
            drawn[(keys[i] >> 35) * width + (keys[i] >> 5 & MOST_COLUMNS - 1)] |= keys[i] & 31
        for strip in range(strips):
            for x in range(width):
                keys[kept] = strip << 35 | x << 5 | drawn[strip * width + x]
                kept += drawn[strip * width + x] != 0
        return kept
    qsort(keys, count, cython.sizeof(int64_t), compare)
    for i in range(1, count):
        if keys[i] >> 5 == keys[kept] >> 5:
            keys[kept] |= keys[i]
        else:
            kept += 1
            keys[kept] = keys[i]
    return kept + 1


@cython.cfunc
@cython.exceptval(check=False)
def spell(
    columns: cython.pointer[int64_t], count: cython.Py_ssize_t, text: cython.p_char
) -> cython.Py_ssize_t:
    """Give the length of the text, and write it unless it is NULL."""
    length: cython.Py_ssize_t = 0
    strip: int64_t = 0
    end: int64_t = 0
    for i in range(count):
        while strip < columns[i] >> 35:
            length, strip, end = put(text, length, ord("z")), strip + 1, 0
        x = columns[i] >> 5 & (1 << 30) - 1
        while x - end >= 4:
            gap = min(x - end, LONGEST_GAP)
            length, end = put(text, put(text, length, ord("y")), DIGITS[gap - 4]), end + gap
        if x > end:
            length = put(text, length, cython.cast(cython.p_char, b"0wx")[x - end - 1])
        length, end = put(text, length, DIGITS[columns[i] & 31]), x + 1
    return length


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def put(text: cython.p_char, at: cython.Py_ssize_t, letter: cython.char) -> cython.Py_ssize_t:
    if text:
        text[at] = letter
    return at + 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def compare(
    first: cython.pointer[cython.const[cython.void]],
    second: cython.pointer[cython.const[cython.void]],
) -> cython.int:
    a = cython.cast(cython.pointer[int64_t], first)[0]
    b = cython.cast(cython.pointer[int64_t], second)[0]
    return (a > b) - (a < b)
