"""The body of an apgcode: cells in strips five rows high, and a character for each column."""

import cython
from cython.cimports.hashlife.clusters.compiled.sorting import sort_numbers
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libc.string import memset

STRIP = cython.declare(cython.const[uint64_t], 5)
LONGEST_GAP = cython.declare(cython.const[int64_t], 39)
MOST_COLUMNS = cython.declare(cython.const[uint64_t], 512)  # in all the strips of a small object
DIGITS = cython.declare(cython.p_const_char, b"0123456789abcdefghijklmnopqrstuvwxyz")


def least(layers: list[bytes], cells: bytes, matrices: list) -> tuple[int, str, int]:
    """Return the length of the best body over these matrices, the body, and its matrix's index.

    The body joins those of the layers, which all lie among the `cells`. Each is pairs of int64,
    which span less than 2^28.
    """
    space = bytearray(len(cells) + 8)
    columns = cython.cast(cython.pointer[int64_t], cython.cast(cython.p_char, space))
    best: bytes = None
    best_number = 0
    for number, matrix in enumerate(matrices):
        body: bytes = None
        layer: bytes
        for layer in layers:
            count = list_columns(layer, cells, matrix, columns) if layer else 0
            length = write_code(columns, count, cython.NULL)
            if best is not None and length > len(best):
                break
            text = bytes(length + 2)
            write_code(columns, count, text)
            text = text[:length] or b"0"
            body = text if body is None else body + b"_" + text
        else:
            if best is None or (len(body), body) < (len(best), best):
                best, best_number = body, number
    return len(best), best.decode(), best_number


@cython.cfunc
def list_columns(
    packed: bytes, frame: bytes, matrix: tuple, xs: cython.pointer[int64_t]
) -> cython.Py_ssize_t:
    """List the columns of some cells in `xs`, in order, and return how many there are.

    Each has its strip from bit 35, its x from bit 5, and its five cells in the rest.
    """
    a: int64_t
    b: int64_t
    c: int64_t
    d: int64_t
    a, b, c, d = matrix
    cells = cython.cast(cython.pointer[int64_t], cython.cast(cython.p_char, frame))
    first_x, first_y = cells[0], cells[1]
    left: int64_t = 0
    top: int64_t = 0
    right: int64_t = 0
    bottom: int64_t = 0
    for i in range(len(frame) // 16):
        x, y = cells[2 * i] - first_x, cells[2 * i + 1] - first_y
        left, top = min(left, a * x + b * y), min(top, c * x + d * y)
        right, bottom = max(right, a * x + b * y), max(bottom, c * x + d * y)
    count: cython.Py_ssize_t = len(packed) // 16
    cells = cython.cast(cython.pointer[int64_t], cython.cast(cython.p_char, packed))
    for i in range(count):
        x, y = cells[2 * i] - first_x, cells[2 * i + 1] - first_y
        down: uint64_t = c * x + d * y - top
        xs[i] = down // STRIP << 35 | a * x + b * y - left << 5 | 1 << down % STRIP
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
    sort_numbers(keys, count)
    for i in range(1, count):
        if keys[i] >> 5 == keys[kept] >> 5:
            keys[kept] |= keys[i]
        else:
            kept += 1
            keys[kept] = keys[i]
    return kept + 1


@cython.cfunc
@cython.exceptval(check=False)
def write_code(
    columns: cython.pointer[int64_t], count: cython.Py_ssize_t, text: cython.p_char
) -> cython.Py_ssize_t:
    """Return the length of the code, and write it to `text` unless that is NULL."""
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
