"""The body of an apgcode: cells in strips five rows high, and a character for each column."""

import cython
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libc.stdlib import qsort

STRIP = cython.declare(cython.const[int64_t], 5)
LONGEST_GAP = cython.declare(cython.const[int64_t], 39)
DIGITS = cython.declare(bytes, b"0123456789abcdefghijklmnopqrstuvwxyz")


def encode(cells: list, matrix: tuple) -> str:
    """The body of some cells, turned by a matrix. They must span less than 2^28."""
    a: int64_t
    b: int64_t
    c: int64_t
    d: int64_t
    a, b, c, d = matrix
    count = len(cells)
    space = bytearray(2 * count * cython.sizeof(int64_t))
    xs = cython.cast(cython.pointer[int64_t], cython.cast(cython.p_char, space))
    ys = xs + count
    first_x, first_y = cells[0]
    left: int64_t = 0
    top: int64_t = 0
    for i in range(count):
        x: int64_t = cells[i][0] - first_x
        y: int64_t = cells[i][1] - first_y
        xs[i], ys[i] = a * x + b * y, c * x + d * y
        left, top = min(left, xs[i]), min(top, ys[i])
    for i in range(count):  # Each becomes its strip, its column, and its bit in the low five.
        xs[i] = (ys[i] - top) // STRIP << 35 | xs[i] - left << 5 | 1 << (ys[i] - top) % STRIP
    qsort(xs, count, cython.sizeof(int64_t), compare)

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
    return text.decode()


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
