"""The inner loop of approaches.py: where a piece can pass by a reaction, and arrive untouched."""

from __future__ import annotations

import cython
from cython.cimports.libc.stdint import int64_t, uint16_t

PITCH = 1 << 24

ROW = cython.declare(cython.const[int64_t], 1 << 24)  # the same
CENTRE = cython.declare(cython.const[cython.int], 16)
NEAR = cython.declare(cython.const[cython.int], 1)  # Two fields share a cell.
HIT = cython.declare(cython.const[cython.int], 2)
OVERLAP = cython.declare(cython.const[cython.int], 4)  # They share a live cell.

Entry = cython.struct(x=int64_t, y=int64_t, bits=cython.int)


@cython.final
@cython.cclass
class Field:
    """The neighbourhoods of some cells, as a list and as a grid."""

    blocks: tuple  # They own the two.
    entries: cython.pointer[Entry]
    count: cython.Py_ssize_t
    grid: cython.pointer[uint16_t]
    left: int64_t
    top: int64_t
    width: int64_t
    height: int64_t

    def __cinit__(self, neighbourhoods: dict) -> None:
        entries = bytearray(len(neighbourhoods) * cython.sizeof(Entry) + 1)
        self.entries = cython.cast(cython.pointer[Entry], cython.cast(cython.p_char, entries))
        cell: int64_t
        right: int64_t = -ROW
        bottom: int64_t = -ROW
        self.left = self.top = ROW
        for cell, bits in neighbourhoods.items():
            y: int64_t = cell + ROW // 2 >> 24
            x: int64_t = cell - y * ROW
            self.entries[self.count] = Entry(x, y, bits)
            self.count += 1
            self.left, self.top = min(self.left, x), min(self.top, y)
            right, bottom = max(right, x), max(bottom, y)
        self.width, self.height = max(right - self.left + 1, 0), max(bottom - self.top + 1, 0)
        grid = bytearray(2 * self.width * self.height + 2)
        self.blocks = entries, grid
        self.grid = cython.cast(cython.pointer[uint16_t], cython.cast(cython.p_char, grid))
        for i in range(self.count):
            entry = self.entries[i]
            self.grid[(entry.y - self.top) * self.width + entry.x - self.left] = entry.bits

    @cython.cfunc
    @cython.exceptval(check=False)
    def meet(self, piece: Field, dx: int64_t, dy: int64_t, alive: cython.p_char) -> cython.int:
        """Return how a piece that is so shifted meets these cells: any of NEAR, HIT and OVERLAP."""
        dx, dy = dx - self.left, dy - self.top
        if not (
            -piece.width < piece.left + dx < self.width
            and -piece.height < piece.top + dy < self.height
        ):
            return 0
        found: cython.int = 0
        for i in range(piece.count):
            x, y, own = piece.entries[i].x + dx, piece.entries[i].y + dy, piece.entries[i].bits
            if 0 <= x < self.width and 0 <= y < self.height:
                bits: cython.int = self.grid[y * self.width + x]
                is_hit: cython.bint = bits & own or alive[bits | own] != alive[bits] + alive[own]
                found |= NEAR * (bits != 0) | HIT * is_hit | OVERLAP * (bits & own & CENTRE != 0)
        return found


def free_places(
    alive: bytes, history: list, phases: list, shifts: list, must_be_hit: cython.bint
) -> list:
    """Return, in order, the shifts that put a piece near a reaction now, and never hit it before.

    The lists go back in time from now: the reaction, the piece, and the piece's own shift.
    """
    if not (len(alive) == 512 and len(history) == len(phases) == len(shifts)):
        raise ValueError("the lists do not match")
    now: Field = history[0]
    piece: Field = phases[0]
    first: int64_t = shifts[0]
    places: list = []
    for y in range(now.top - piece.top - piece.height + 1, now.top + now.height - piece.top):
        for x in range(now.left - piece.left - piece.width + 1, now.left + now.width - piece.left):
            met = now.meet(piece, x, y, alive)
            if met & OVERLAP or not met & (HIT if must_be_hit else NEAR):
                continue
            for time in range(1, len(history)):
                then: Field = history[time]
                shift: int64_t = shifts[time]
                dy: int64_t = shift - first + ROW // 2 >> 24
                if then.meet(phases[time], x + shift - first - dy * ROW, y + dy, alive) & HIT:
                    break
            else:
                places.append(x + y * ROW - first)
    return places
