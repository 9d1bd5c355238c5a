"""Run-length code with states, as RLE and MCell have it.

`.` is state 0 and `A` to `X` are 1 to 24. Each of ten letters from a `prefix` on adds 24 more.
"""

from collections.abc import Iterator

import cython
from cython.cimports.hashlife.core.store.layout import lowest_bit
from cython.cimports.hashlife.core.store.store import Tree
from cython.cimports.libc.stdint import uint32_t

from hashlife.core.codecs.scan import words
from hashlife.errors import CellDataError
from hashlife.numbers import format_digits

LETTERS = cython.declare(cython.const[cython.int], 24)
PLAIN = b"0123456789bo$ \n"


def as_two_states(text: bytes, is_set: bytes, prefix: cython.uchar) -> bytes:
    """The text with `b` or `o` in each state's place, by `is_set`, which is 2 for no state.

    In RLE, `b` and `o` are states 0 and 1. So are x, y and z, as marks, where they are no prefix.
    """
    if is_set[:2] == b"\0\1" and not text.translate(None, PLAIN):
        return text
    runs = bytearray(text)
    letters: cython.p_uchar = runs
    number: cython.int = len(is_set)
    for at in range(len(runs)):
        letter = letters[at]
        if letter < ord("A") and letter != ord("."):
            continue
        state: cython.int = letter - ord("A") + 1
        width: cython.int = 1
        if prefix <= letter < prefix + 10 and ord("A") <= letters[at + 1] <= ord("X"):
            state, width = LETTERS * (letter - prefix + 1) + letters[at + 1] - ord("A") + 1, 2
            letters[at + 1] = ord(" ")
        elif letter in b".b":
            state = 0
        elif letter in b"oz" or (letter in b"xy" and number <= LETTERS * (letter - prefix + 1) + 1):
            state = 1
        elif state > LETTERS:
            state = -1
        if not 0 <= state < number or is_set[state] > 1:
            raise CellDataError(
                f"unexpected {text[at : at + width].decode()!r}: {cause(state, number)}", at
            )
        letters[at] = ord("o") if is_set[state] else ord("b")
    return bytes(runs)


@cython.cfunc
def cause(state: cython.int, number: cython.int) -> str:
    if number == 2:
        return "in a two-state rule, cells are 'b' and 'o', or '.' and 'A'; is it LifeHistory?"
    if 0 <= state < number:
        return f"state {state} cannot be kept under this rule; to drop it, name a rule"
    if state < 0:
        return "no such state; has a line break or a blank come before its capital?"
    return f"no such state, since this is {state} and the rule's last is {number - 1}"


def cells(occupied: Tree, planes: tuple) -> Iterator[tuple[int, int, int]]:
    """x, y and the state of each cell that is occupied, row by row."""
    rows = cython.declare(uint32_t[8])
    scans = [words(plane) for plane in planes[:8]]
    heads = [next(scan, None) for scan in scans]
    bits: uint32_t
    for x, y, bits in words(occupied):
        for i in range(len(scans)):
            head: tuple = heads[i]
            rows[i] = 0
            if head is not None and head[0] == x and head[1] == y:
                rows[i], heads[i] = head[2], next(scans[i], None)
        while bits:
            column: cython.int = lowest_bit(bits)
            state: cython.int = 0
            for i in range(len(scans)):
                state |= (rows[i] >> column & 1) << i
            yield x + column, y, state
            bits &= bits - 1


def encode(
    cells: object, left: int, top: int, prefix: cython.uchar, width: cython.int
) -> list[str]:
    """The lines of these cells' code from (left, top), broken between runs. It has no `!`."""
    writer: Writer = Writer(prefix, width)
    start = end = left  # of the run in hand
    line = top
    kept: cython.int = 0
    state: cython.int
    for x, y, state in cells:
        if x != end or y != line or state != kept:
            writer.write(end - start, kept)
            if y != line:
                writer.write(y - line, -1)
                end, line = left, y
            writer.write(x - end, 0)
            start, kept = x, state
        end = x + 1
    writer.write(end - start, kept)
    return writer.text.decode().split("\n")


@cython.final
@cython.cclass
class Writer:
    text: bytearray
    prefix: cython.uchar
    width: cython.Py_ssize_t
    line_length: cython.Py_ssize_t

    def __cinit__(self, prefix: cython.uchar, width: cython.Py_ssize_t) -> None:
        self.text, self.prefix, self.width = bytearray(), prefix, width

    @cython.cfunc
    def write(self, count: object, state: cython.int) -> cython.int:
        """State -1 is the end of a row."""
        if not count:
            return 0
        digits: bytes = b"" if count == 1 else format_digits(count).encode()
        length = len(digits) + 1 + (state > LETTERS)
        if self.line_length and self.line_length + length > self.width:
            self.text.append(ord("\n"))
            self.line_length = 0
        self.text += digits
        if state > LETTERS:
            self.text.append(self.prefix + (state - 1) // LETTERS - 1)
        self.text.append(ord("A") + (state - 1) % LETTERS if state > 0 else b".$"[-state])
        self.line_length += length
        return 0
