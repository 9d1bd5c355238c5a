"""The body of an apgcode: cells in strips five rows high, and a character for each column."""

import cython
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libc.stdlib import qsort

STRIP = cython.declare(cython.const[int64_t], 5)
LONGEST_GAP = cython.declare(cython.const[int64_t], 39)
FEW_CELLS = cython.declare(cython.const[cython.Py_ssize_t], 100)
DIGITS = cython.declare(bytes, b"0123456789abcdefghijklmnopqrstuvwxyz")


def least(cells: bytes, matrices: list) -> tuple[int, str, int]:
    """The length of the best body over these matrices, the body, and which matrix gave it.

    The cells are pairs of int64, and span less than 2^28.
    """
    space = bytearray(len(cells))
    best = None
    for turn, matrix in enumerate(matrices):
        text: bytearray = encode(cells, matrix, space)
        if best is None or len(text) <= best[0]:
            found = len(text), text.decode(), turn
            best = found if best is None else min(best, found)
    return best


@cython.cfunc
def encode(packed: bytes, matrix: tuple, space: bytearray) -> bytearray:
    a: int64_t
    b: int64_t
    c: int64_t
    d: int64_t
    a, b, c, d = matrix
    count: cython.Py_ssize_t = len(packed) // 16
    cells = cython.cast(cython.pointer[int64_t], cython.cast(cython.p_char, packed))
    xs = cython.cast(cython.pointer[int64_t], cython.cast(cython.p_char, space))
    ys = xs + count
    left: int64_t = 0
    top: int64_t = 0
    for i in range(count):
        x: int64_t = cells[2 * i] - cells[0]
        y: int64_t = cells[2 * i + 1] - cells[1]
        xs[i], ys[i] = a * x + b * y, c * x + d * y
        left, top = min(left, xs[i]), min(top, ys[i])
    for i in range(count):  # Each becomes its strip, its column, and its bit in the low five.
        xs[i] = (ys[i] - top) // STRIP << 35 | xs[i] - left << 5 | 1 << (ys[i] - top) % STRIP
    sort(xs, count)

    text = bytearray()
    strip: int64_t = 0
    end: int64_t = 0
    bits: int64_t = 0
    for i in range(count):
        bits |= xs[i] & 31
        if i + 1 < count and xs[i + 1] >> 5 == xs[i] >> 5:
            continue
        while strip < xs[i] >> 35:
            text.append(ord("z"))
            strip, end = strip + 1, 0
        x = xs[i] >> 5 & (1 << 30) - 1
        write_gap(text, x - end)
        text.append(DIGITS[bits])
        end, bits = x + 1, 0
    return text


@cython.cfunc
@cython.exceptval(check=False)
def sort(keys: cython.pointer[int64_t], count: cython.Py_ssize_t) -> cython.void:
    """Most objects are so small that insertion is several times as fast."""
    if count > FEW_CELLS:
        qsort(keys, count, cython.sizeof(int64_t), compare)
        return
    for i in range(1, count):
        key, at = keys[i], i
        while at and keys[at - 1] > key:
            keys[at], at = keys[at - 1], at - 1
        keys[at] = key


@cython.cfunc
def write_gap(text: bytearray, gap: int64_t) -> cython.int:
    while gap >= 4:
        text.append(ord("y"))
        text.append(DIGITS[min(gap, LONGEST_GAP) - 4])
        gap -= min(gap, LONGEST_GAP)
    if gap:
        text.append(b"0wx"[gap - 1])
    return 0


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
