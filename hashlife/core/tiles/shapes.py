"""What is known of periodic clusters, by their cells. A shape that is new is asked about once."""

from collections.abc import Callable

import cython
from cython.cimports.hashlife.core.tiles.board import Edges
from cython.cimports.libc.stdint import INT64_MAX, int64_t, uint64_t

REACH = cython.declare(cython.const[int64_t], 2)  # Cells further apart share no neighbour.
MOST_CELLS_KNOWN = cython.declare(cython.const[cython.Py_ssize_t], 200_000)


@cython.final
@cython.no_gc
@cython.cclass
class Known:
    """A cluster that repeats on its own."""


@cython.final
@cython.cclass
class Shapes:
    """`describe(cells, window)` gives None unless the cells repeat within so many generations.

    If they do, it gives their period and displacement, the edges of a box that moves with them,
    and a value that stands for the cluster.
    """

    def __cinit__(self, describe: Callable[[list[tuple[int, int]], int], object]) -> None:
        self.known, self.describe = {}, describe

    def look_up(
        self, rows: cython.pointer[cython.const[uint64_t]], count: cython.int, window: cython.int
    ) -> Known:
        key: bytes = cython.cast(cython.p_char, rows)[: count * cython.sizeof(uint64_t)]
        known: Known = self.known.get(key)
        if known is None:
            cells: list = []
            for y in range(count):
                for x in range(64):
                    if rows[y] >> x & 1:
                        cells.append((x, y))
            found = self.describe(cells, window)
            if found is None:
                return None
            known = Known()
            (known.period, known.dx, known.dy), (left, top, right, bottom), known.cluster = found
            known.edges, known.rows = Edges(left, top, right, bottom), key
            if self.cell_count > MOST_CELLS_KNOWN:
                self.known, self.cell_count = {}, 0
            self.cell_count += len(cells)
            self.known[key] = known
        return known if known.period <= window else None


def place(known: Known, x: int64_t, y: int64_t) -> "Placed":
    placed: Placed = Placed.__new__(Placed)
    placed.known, placed.x, placed.y = known, x, y
    return placed


@cython.final
@cython.no_gc
@cython.freelist(64)
@cython.cclass
class Placed:
    """A cluster somewhere on a board."""

    def edges(self) -> Edges:
        box = self.known.edges
        return Edges(self.x + box.left, self.y + box.top, self.x + box.right, self.y + box.bottom)

    def ever_meets(self, other: "Placed") -> cython.bint:
        """Whether their boxes may come within reach, now or later."""
        a, b, mine, its = self.edges(), other.edges(), self.known, other.known
        near: int64_t[2] = [b.left - a.right - REACH, b.top - a.bottom - REACH]
        far: int64_t[2] = [b.right - a.left + REACH, b.bottom - a.top + REACH]
        speeds: int64_t[2] = [
            mine.dx * its.period - its.dx * mine.period,
            mine.dy * its.period - its.dy * mine.period,
        ]
        beat = mine.period * its.period
        first: int64_t = 0
        last: int64_t = INT64_MAX
        for axis in range(2):
            low, high, speed = near[axis], far[axis], speeds[axis]
            if speed < 0:
                low, high, speed = -high, -low, -speed
            if high < 0 or (low > 0 and not speed):
                return False
            if speed:
                first, last = max(first, low * beat // speed), min(last, high * beat // speed)
        return first <= last
