"""A cache of periodic clusters, by their cells. Python is asked once about each new shape."""

from __future__ import annotations

from collections.abc import Callable

import cython
from cython.cimports.hashlife.clusters.compiled.shapes import Patch
from cython.cimports.hashlife.core.store.layout import lowest_bit
from cython.cimports.hashlife.steppers.tiles.board import Bounds
from cython.cimports.libc.stdint import int64_t, uint64_t

REACH = cython.declare(cython.const[int64_t], 2)  # Cells further apart share no neighbour.
LONGEST_ISLAND_PERIOD = cython.declare(cython.const[cython.int], 256)
MOST_CELLS_KNOWN = cython.declare(cython.const[cython.Py_ssize_t], 200_000)


@cython.final
@cython.no_gc
@cython.cclass
class KnownCluster:
    """A cluster that repeats on its own."""


@cython.final
@cython.cclass
class Shapes:
    """The clusters that have been seen, and the function that describes new ones.

    `describe(cells, window, trail)` returns None unless the cells repeat within the window. They
    map to their states. If they repeat, it returns their period and displacement, the edges of a
    box that moves with them, and a value that stands for the cluster. Given a trail, they must also
    be a *free island*: all of one piece, and on their own leaving just that trail.
    """

    def __cinit__(self, describe: Callable[..., object]) -> None:
        self.known, self.islands, self.describe = {}, {}, describe

    def look_up(
        self,
        rows: cython.pointer[cython.const[uint64_t]],
        height: cython.int,
        planes: cython.int,
        window: cython.int,
    ) -> KnownCluster:
        """Return the cluster with these rows of each plane, if it repeats within the window."""
        key: bytes = cython.cast(cython.p_char, rows)[: planes * height * cython.sizeof(uint64_t)]
        known: KnownCluster = self.known.get(key)
        if known is None:
            known = self.learn(self.known, key, cells_in(rows, height, planes), None, window)
        return known if known is not None and known.period <= window else None

    def identify(
        self, patch: cython.pointer[Patch], window: cython.int, found: list
    ) -> cython.bint:
        """Add a patch's cluster, or its islands, to `found`. Return False if it does not repeat."""
        if patch.has_trail and patch.planes == 1 and self.identify_islands(patch, window, found):
            return True
        columns: uint64_t = 0
        top: cython.int = 0
        bottom: cython.int = 0
        for y in range(patch.height):
            if patch.cells[0][y]:
                top, bottom = top if columns else y, y + 1
                columns |= patch.cells[0][y]
        if not columns:  # It is only the trail of something that has died.
            return True
        rows, height = cython.declare(uint64_t[2304]), bottom - top
        for plane in range(patch.planes):
            for y in range(height):
                rows[plane * height + y] = patch.cells[plane][top + y] >> lowest_bit(columns)
        known = self.look_up(rows, height, patch.planes, window)
        if known is not None:
            found.append(place(known, patch.x + lowest_bit(columns), patch.y + top))
        return known is not None

    def identify_islands(
        self, patch: cython.pointer[Patch], window: cython.int, found: list
    ) -> cython.bint:
        """Add a patch's islands to `found`, and return True, if all of them are free.

        Close objects make endless different clusters, but nearly all are a few free islands. Those
        can disturb each other only by a birth between them. The trail would show one, if the window
        is long enough to hold every combination of their phases.
        """
        left = cython.declare(uint64_t[258])  # These have a blank row at each end.
        island = cython.declare(uint64_t[258])
        rows = cython.declare(uint64_t[512])  # an island's cells, and then its trail
        left[0] = left[patch.height + 1] = island[0] = island[patch.height + 1] = 0
        for y in range(patch.height):
            left[y + 1], island[y + 1] = patch.trail[y], 0
        before = len(found)
        together: int64_t = 1
        for top in range(1, patch.height + 1):
            while left[top]:
                height = take_island(left + top, island + top)
                columns: uint64_t = 0
                for y in range(height):
                    columns |= island[top + y]
                x = lowest_bit(columns)
                for y in range(height):
                    trail, island[top + y] = island[top + y], 0
                    rows[y] = (trail & patch.cells[0][top + y - 1]) >> x
                    rows[height + y] = trail >> x
                key: bytes = cython.cast(cython.p_char, rows)[
                    : 2 * height * cython.sizeof(uint64_t)
                ]
                entry = self.islands.get(key, key)
                if entry is key:
                    cells, trail_cells = (
                        cells_in(rows, height, 1),
                        cells_in(rows + height, height, 1),
                    )
                    entry = self.learn(self.islands, key, cells, trail_cells, LONGEST_ISLAND_PERIOD)
                known: KnownCluster = entry
                if known is not None:
                    together = common_multiple(together, known.period)
                if known is None or together > window:
                    del found[before:]
                    return False
                found.append(place(known, patch.x + x, patch.y + top - 1))
        return True

    def learn(
        self, cache: dict, key: bytes, cells: dict, trail: dict | None, window: cython.int
    ) -> KnownCluster:
        """Ask `describe` about some cells, and cache the answer."""
        fields = self.describe(cells, window, trail) if cells else None
        known: KnownCluster = None
        if fields is not None:
            known = KnownCluster()
            (known.period, known.dx, known.dy), (left, top, right, bottom), known.cluster = fields
            known.edges, known.rows, known.cells = Bounds(left, top, right, bottom), key, cells
        if self.cell_count > MOST_CELLS_KNOWN:
            self.known.clear()
            self.islands.clear()
            self.cell_count = 0
        if known is not None or trail is not None:  # A longer window might yet find a period.
            cache[key] = known
            self.cell_count += len(cells) + 1
        return known


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def common_multiple(a: int64_t, b: int64_t) -> int64_t:
    multiple = a
    while b > 1 and multiple % b:
        multiple += a
    return multiple


@cython.cfunc
def cells_in(
    rows: cython.pointer[cython.const[uint64_t]], height: cython.int, planes: cython.int
) -> dict:
    """Return the state of each cell in these rows of a board's planes."""
    cells: dict = {}
    for y in range(height):
        row: uint64_t = rows[y]
        while row:
            x = lowest_bit(row)
            state: cython.int = planes == 1
            for plane in range(1, planes):
                state |= (rows[plane * height + y] >> x & 1) << plane - 1
            cells[x, y] = state
            row &= row - 1
    return cells


@cython.cfunc
@cython.exceptval(check=False)
def take_island(rows: cython.pointer[uint64_t], island: cython.pointer[uint64_t]) -> cython.int:
    """Move the first cell of the first row to `island`, with all it touches. Return the height."""
    island[0] = rows[0] & -rows[0]
    rows[0] ^= island[0]
    height: cython.int = 1
    taken: uint64_t = 1
    while taken:
        taken = 0
        y: cython.int = 0
        while y <= height:
            if rows[y]:
                near = island[y - 1] | island[y] | island[y + 1]
                near = (near | near << 1 | near >> 1) & rows[y]
                island[y] |= near
                rows[y] ^= near
                taken |= near
                height += y == height and near != 0
            y += 1
    return height


def place(known: KnownCluster, x: int64_t, y: int64_t) -> PlacedCluster:
    placed: PlacedCluster = PlacedCluster.__new__(PlacedCluster)
    placed.known, placed.x, placed.y = known, x, y
    return placed


@cython.final
@cython.no_gc
@cython.freelist(64)
@cython.cclass
class PlacedCluster:
    """A cluster somewhere on a board."""

    def edges(self) -> Bounds:
        box = self.known.edges
        return Bounds(self.x + box.left, self.y + box.top, self.x + box.right, self.y + box.bottom)

    def meets(self, other: PlacedCluster, since: int64_t) -> cython.bint:
        """Return whether their boxes may come within reach at a time from `since` on. Now is 0."""
        a, b, mine, its = self.edges(), other.edges(), self.known, other.known
        near: int64_t[2] = [b.left - a.right - REACH, b.top - a.bottom - REACH]
        far: int64_t[2] = [b.right - a.left + REACH, b.bottom - a.top + REACH]
        speeds: int64_t[2] = [
            mine.dx * its.period - its.dx * mine.period,
            mine.dy * its.period - its.dy * mine.period,
        ]
        joint_period = mine.period * its.period
        for axis in range(2):
            if speeds[axis] < 0:
                near[axis], far[axis], speeds[axis] = -far[axis], -near[axis], -speeds[axis]
            has_passed: cython.bint = far[axis] * joint_period < since * speeds[axis]
            if has_passed or (near[axis] > 0 and not speeds[axis]):
                return False
        # Along each axis they are close from near / speed to far / speed, in joint periods.
        return (
            near[0] * speeds[1] <= far[1] * speeds[0] and near[1] * speeds[0] <= far[0] * speeds[1]
        )
