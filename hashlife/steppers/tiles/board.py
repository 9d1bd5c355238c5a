"""The plane as tiles of 56x128 cells, which go four generations a *round*.

A tile is double-buffered: one round reads the first buffer and writes the second, and the next
does the opposite. A *band* is four rows of a tile. If nothing within four cells of a band changed
in the last round, it will not change in this one, so it *sleeps*. That is how still lifes and
blinkers cost nothing. Tiles point to their neighbours, and are looked up only when one is added.

Plane 0 of a tile has its live cells. Under Generations it has all that are not in state 0, and a
plane follows for each bit of the state. So whatever asks only where cells are reads just plane 0.
"""

from __future__ import annotations

import cython
from cython.cimports.hashlife.core.kernels.circuit import Circuit, hl_rule
from cython.cimports.hashlife.core.store.layout import count_bits, highest_bit, lowest_bit, mix
from cython.cimports.hashlife.core.store.store import Store
from cython.cimports.hashlife.steppers.tiles.board import (
    BUFFER_ROWS,
    HEIGHT,
    INSIDE,
    LAST_BAND,
    STRIDE,
    WIDTH,
    Bounds,
    Tile,
    buffer_of,
    rows_of,
)
from cython.cimports.hashlife.steppers.tiles.strip import hl_changes
from cython.cimports.hashlife.steppers.tiles.strip_kernel import hl_fading_strip_for, hl_strip_for
from cython.cimports.libc.stdint import INT64_MAX, int64_t, uint32_t, uint64_t, uintptr_t
from cython.cimports.libc.string import memcpy, memset

BAND_BYTES = cython.declare(cython.const[cython.size_t], 32)
FEWEST_TILES = cython.declare(cython.const[cython.size_t], 8)
MOST_TILES_KEPT = cython.declare(cython.const[cython.size_t], 128)


@cython.final
@cython.no_gc_clear
@cython.cclass
class Board:
    """A hash table of tiles, within the store's limit. After an error, only `clear` is safe."""

    def __cinit__(self, store: Store, planes: cython.int) -> None:
        self.store, self.planes, self.blocks = store, planes, []
        self.tile_bytes = cython.sizeof(Tile) + 2 * planes * BUFFER_ROWS * cython.sizeof(uint64_t)
        self.grow()
        self.blank, self.first_free = self.first_free, self.first_free.next

    def __dealloc__(self) -> None:
        for address, size in self.blocks or ():
            self.store.release(cython.cast(cython.p_void, cython.cast(uintptr_t, address)), size)

    # Tiles

    def clear(self) -> cython.void:
        while self.first:
            tile = self.first
            self.bucket(tile.column, tile.row)[0] = cython.NULL
            self.first, tile.next = tile.next, self.first_free
            self.first_free = tile
        self.first_awake[0] = self.first_awake[1] = cython.NULL
        self.count = self.work = self.last_work = self.parity = 0
        self.all_awake = True
        self.count_to_prune = MOST_TILES_KEPT // 2
        self.walls = Bounds(0, 0, INT64_MAX, INT64_MAX)

    def put_away(self) -> cython.void:
        """Keep a small board for `take_board` to reuse."""
        if self.capacity <= MOST_TILES_KEPT and len(self.store.spare_boards) < 4:
            self.store.spare_boards.append(self)

    def grow(self) -> cython.int:
        """Add free tiles, and with them a larger index if it is due."""
        if not self.store.is_held():
            self.store.run(_grow, self)
            return 0
        more: cython.size_t = max(self.capacity // 4, FEWEST_TILES)
        slots: cython.size_t = 0
        if self.bucket_count < self.capacity + more:
            slots = max(4 * self.bucket_count, 8 * FEWEST_TILES)
        size: cython.size_t = 64 + more * self.tile_bytes + slots * cython.sizeof(cython.p_void)
        address = cython.cast(uintptr_t, self.store.claim(size))
        self.blocks.append((address, size))
        first: uintptr_t = address + 63 - (address + 63) % 64
        for i in range(more, 0, -1):
            tile = cython.cast(cython.pointer[Tile], first + (i - 1) * self.tile_bytes)
            tile.next, self.first_free = self.first_free, tile
        self.capacity += more
        if slots:
            self.buckets = cython.cast(
                cython.pointer[cython.pointer[Tile]], first + more * self.tile_bytes
            )
            self.bucket_count = slots
            tile = self.first
            while tile:
                bucket = self.bucket(tile.column, tile.row)
                tile.next_in_bucket, bucket[0] = bucket[0], tile
                tile = tile.next
        return 0

    def bucket(self, column: int64_t, row: int64_t) -> cython.pointer[cython.pointer[Tile]]:
        return self.buckets + (mix(column, row) >> 16 & self.bucket_count - 1)

    def find(self, column: int64_t, row: int64_t) -> cython.pointer[Tile]:
        """Return the tile there, or the blank one."""
        tile = self.bucket(column, row)[0]
        while tile and (tile.column != column or tile.row != row):
            tile = tile.next_in_bucket
        return tile if tile else self.blank

    def tile_at(self, column: int64_t, row: int64_t) -> cython.pointer[Tile]:
        """Return the tile there, adding it if need be."""
        tile = self.find(column, row)
        if tile != self.blank:
            return tile
        if not self.first_free:
            with cython.gil:
                self.grow()
        tile, self.first_free = self.first_free, self.first_free.next
        memset(tile, 0, self.tile_bytes)
        tile.column, tile.row = column, row
        tile.west, tile.east = self.find(column - 1, row), self.find(column + 1, row)
        tile.north, tile.south = self.find(column, row - 1), self.find(column, row + 1)
        tile.west.east = tile.east.west = tile.north.south = tile.south.north = tile
        tile.is_walled = not (
            self.walls.left <= column * WIDTH - STRIDE
            and self.walls.top <= row * HEIGHT - STRIDE
            and (column + 1) * WIDTH + STRIDE <= self.walls.right
            and (row + 1) * HEIGHT + STRIDE <= self.walls.bottom
        )
        bucket = self.bucket(column, row)
        tile.next_in_bucket, bucket[0] = bucket[0], tile
        tile.next, self.first = self.first, tile
        self.count += 1
        return tile

    def prune(self) -> cython.void:
        """Free the tiles that ships have left behind."""
        link = cython.address(self.first)
        while link[0]:
            tile = link[0]
            rows = rows_of(tile, self.front)
            cells: uint64_t = tile.awake[self.front]
            y: cython.int = -STRIDE
            while not cells and y < HEIGHT + STRIDE:
                cells, y = rows[y], y + 1
            if cells:
                link = cython.address(tile.next)
                continue
            tile.west.east = tile.east.west = tile.north.south = tile.south.north = self.blank
            entry = self.bucket(tile.column, tile.row)
            while entry[0] != tile:
                entry = cython.address(entry[0].next_in_bucket)
            entry[0], link[0] = tile.next_in_bucket, tile.next
            tile.next, self.first_free = self.first_free, tile
            self.count -= 1
        self.count_to_prune = self.count + self.count // 2 + MOST_TILES_KEPT // 2

    # Stepping

    def list_awake(self, tile: cython.pointer[Tile], bands: uint32_t) -> cython.void:
        buffer = self.front
        if not tile.awake[buffer]:
            tile.next_awake[buffer], self.first_awake[buffer] = self.first_awake[buffer], tile
        tile.awake[buffer] |= bands

    def wake(self, tile: cython.pointer[Tile], bands: uint32_t) -> cython.int:
        """Wake these bands, and those above and below them."""
        self.list_awake(tile, bands | bands << 1 | bands >> 1)
        if bands & 1:
            if tile.north == self.blank:
                self.tile_at(tile.column, tile.row - 1)
            self.list_awake(tile.north, LAST_BAND)
        if bands & LAST_BAND:
            if tile.south == self.blank:
                self.tile_at(tile.column, tile.row + 1)
            self.list_awake(tile.south, 1)
        return 0

    def spread(
        self, tile: cython.pointer[Tile], bands: uint32_t, west: uint32_t, east: uint32_t
    ) -> cython.int:
        """Wake all that is near a change in `bands`, of which `west` and `east` touch an edge."""
        tile.used |= bands
        tile.is_measured = False
        self.wake(tile, bands)
        if west:
            if tile.west == self.blank:
                self.tile_at(tile.column - 1, tile.row)
            self.wake(tile.west, west)
        if east:
            if tile.east == self.blank:
                self.tile_at(tile.column + 1, tile.row)
            self.wake(tile.east, east)
        return 0

    def step(self, generations: cython.int) -> cython.int:
        """Advance by a round, or by fewer generations."""
        if self.count >= self.count_to_prune:
            self.prune()
        if generations < STRIDE and not self.all_awake:
            self.wake_all()
        self.all_awake = generations < STRIDE
        rule = self.circuit.rules + self.parity
        self.parity ^= generations & 1
        before = self.front
        self.front = 1 - before
        tile, self.first_awake[before] = self.first_awake[before], cython.NULL
        work: cython.size_t = 0
        while tile:
            bands = tile.awake[before]
            changes = self.step_tile(tile, rule, generations)
            if changes.any:
                self.spread(tile, changes.any, changes.west, changes.east)
            self.share_ends(tile, bands)
            counted: uint64_t = bands
            work += count_bits(cython.address(counted), 1)
            tile = tile.next_awake[before]
        self.work += work
        self.last_work = work
        return 0

    def step_tile(
        self, tile: cython.pointer[Tile], rule: cython.pointer[hl_rule], generations: cython.int
    ) -> hl_changes:
        """Step a tile's awake bands from the back buffer into the front one."""
        before = 1 - self.front
        bands, tile.awake[before] = tile.awake[before], 0
        strips = cython.declare(cython.pointer[cython.const[uint64_t]][3])
        strips[0], strips[2] = rows_of(tile.west, before), rows_of(tile.east, before)
        strips[1] = rows_of(tile, before)
        open_rows = cython.declare(uint64_t[140])
        is_open: cython.pointer[uint64_t] = cython.NULL
        if tile.is_walled:
            is_open = open_rows + 2 * STRIDE
            self.open_cells(tile, is_open)
        out = rows_of(tile, self.front)
        if self.planes == 1:
            changes = self.step_strip(rule, strips, is_open, bands, generations, out)
        else:
            states = self.circuit.states
            changes = self.step_fading_strip(rule, states, strips, is_open, bands, generations, out)
        tile.changed = changes.any
        return changes

    def share_ends(self, tile: cython.pointer[Tile], bands: uint32_t) -> cython.void:
        """Give the tiles above and below their copies of these bands."""
        for plane in range(self.planes if bands & (LAST_BAND | 1) else 0):
            buffer = buffer_of(plane, self.front)
            rows = rows_of(tile, buffer)
            if bands & 1 and tile.north != self.blank:
                memcpy(rows_of(tile.north, buffer) + HEIGHT, rows, BAND_BYTES)
            if bands & LAST_BAND and tile.south != self.blank:
                memcpy(rows_of(tile.south, buffer) - STRIDE, rows + HEIGHT - STRIDE, BAND_BYTES)

    def wake_all(self) -> cython.int:
        """Wake every band with cells, since what is the same after a round may change within it."""
        tile = self.first
        while tile:
            self.measure(tile)
            if tile.bands:
                self.spread_over(tile, tile.bands, tile.columns)
            tile = tile.next
        return 0

    def spread_over(
        self, tile: cython.pointer[Tile], bands: uint32_t, columns: uint64_t
    ) -> cython.int:
        west, east = columns & 0xFF, columns >> WIDTH
        return self.spread(tile, bands, bands if west else 0, bands if east else 0)

    def open_cells(self, tile: cython.pointer[Tile], rows: cython.pointer[uint64_t]) -> cython.void:
        """Write the cells in and around a tile that are within the walls."""
        left, top = tile.column * WIDTH - STRIDE, tile.row * HEIGHT
        first, last = max(self.walls.left - left, 0), min(self.walls.right - left, 63)
        ones: uint64_t = ~cython.cast(uint64_t, 0)
        columns: uint64_t = ones << first & ones >> 63 - last if first <= last else 0
        y: cython.int
        for y in range(-8, HEIGHT + 4):
            rows[y] = columns if self.walls.top <= top + y <= self.walls.bottom else 0

    # Cells

    def copy(self, other: Board, with_past: cython.bint) -> cython.int:
        """Take the cells of a two-state board that is `all_awake`, and perhaps its back buffer.

        The tiles are kept for reuse, so this is much quicker than clearing and drawing.
        """
        tile = self.first
        while tile:
            bands: uint32_t = tile.used | tile.awake[self.front]
            for buffer in range(2):
                rows = rows_of(tile, buffer)
                memset(rows - STRIDE, 0, BAND_BYTES)
                memset(rows + HEIGHT, 0, BAND_BYTES)
                if bands:
                    first, last = lowest_bit(bands), highest_bit(bands)
                    memset(rows + STRIDE * first, 0, (last - first + 1) * BAND_BYTES)
            tile.used = tile.changed = tile.awake[0] = tile.awake[1] = tile.is_measured = 0
            tile = tile.next
        self.first_awake[0] = self.first_awake[1] = cython.NULL
        self.front, self.parity, self.all_awake = other.front, other.parity, True
        source = other.first_awake[self.front]
        while source:
            tile, bands = self.tile_at(source.column, source.row), source.awake[self.front]
            first, last = lowest_bit(bands) - 1, highest_bit(bands) + 1
            for turn in range(1 + with_past):
                rows = rows_of(source, self.front ^ turn) + STRIDE * first
                size: cython.size_t = (last - first + 1) * BAND_BYTES
                memcpy(rows_of(tile, self.front ^ turn) + STRIDE * first, rows, size)
            tile.used = bands
            self.list_awake(tile, bands)
            source = source.next_awake[self.front]
        return 0

    def flip(
        self,
        plane: cython.int,
        x: int64_t,
        y: int64_t,
        rows: cython.pointer[cython.const[uint64_t]],
        count: cython.int,
    ) -> cython.int:
        """Draw or erase: invert the cells of rows that are up to WIDTH wide, from (x, y) on."""
        left: cython.int = x % WIDTH
        while count:
            top: cython.int = y % HEIGHT
            part: cython.int = min(count, HEIGHT - top)
            drawn: uint64_t = 0
            bands: uint32_t = 0
            for i in range(part):
                drawn |= rows[i]
                bands |= cython.cast(uint32_t, rows[i] != 0) << (top + i) // STRIDE
            for east in range(2):
                down: cython.int = (WIDTH - left) * east
                up: cython.int = STRIDE + left * (1 - east)
                columns: uint64_t = drawn >> down << up & INSIDE
                if columns:
                    tile = self.tile_at(x // WIDTH + east, y // HEIGHT)
                    cells = rows_of(tile, buffer_of(plane, self.front)) + top
                    for i in range(part):
                        cells[i] ^= rows[i] >> down << up & INSIDE
                    self.spread_over(tile, bands, columns)
                    self.share_ends(tile, bands)
            y, count = y + part, count - part
            rows += part
        return 0

    def read(
        self,
        buffer: cython.int,
        x: int64_t,
        y: int64_t,
        rows: cython.pointer[uint64_t],
        count: cython.int,
    ) -> cython.void:
        """Copy `count` rows from (x, y) on into `rows`, WIDTH cells of each."""
        left: cython.int = x % WIDTH
        while count:
            top: cython.int = y % HEIGHT
            part: cython.int = min(count, HEIGHT - top)
            west = rows_of(self.find(x // WIDTH, y // HEIGHT), buffer) + top
            east = rows_of(self.find(x // WIDTH + 1, y // HEIGHT), buffer) + top
            for i in range(part):
                both = west[i] >> STRIDE + left | east[i] >> STRIDE << WIDTH - left
                rows[i] = both & INSIDE >> STRIDE
            y, count = y + part, count - part
            rows += part

    def measure(self, tile: cython.pointer[Tile]) -> cython.void:
        """Bring a tile's `columns` and `bands` up to date."""
        if tile.is_measured:
            return
        columns: uint64_t = 0
        bands: uint32_t = 0
        left: uint32_t = tile.used
        while left:
            band = lowest_bit(left)
            rows = rows_of(tile, self.front) + STRIDE * band
            cells = rows[0] | rows[1] | rows[2] | rows[3]
            columns |= cells
            bands |= cython.cast(uint32_t, cells != 0) << band
            left &= left - 1
        tile.columns, tile.bands, tile.used, tile.is_measured = columns, bands, bands, True

    def edges(self) -> Bounds:
        """Return a box around all the cells, to the nearest band."""
        box = Bounds(INT64_MAX, INT64_MAX, 0, 0)
        tile = self.first
        while tile:
            self.measure(tile)
            if tile.bands:
                left, top = tile.column * WIDTH - STRIDE, tile.row * HEIGHT
                box.left = min(box.left, left + lowest_bit(tile.columns))
                box.right = max(box.right, left + highest_bit(tile.columns))
                box.top = min(box.top, top + STRIDE * lowest_bit(tile.bands))
                box.bottom = max(box.bottom, top + STRIDE * highest_bit(tile.bands) + STRIDE - 1)
            tile = tile.next
        return box


def take_board(store: Store, circuit: Circuit) -> Board:
    """Return an empty board. Spare ones are reused, since a small run is over so soon."""
    planes = 1 if circuit.states == 2 else 2 + highest_bit(circuit.states - 1)
    board: Board = store.spare_boards.pop() if store.spare_boards else None
    if board is None or board.planes != planes:
        board = Board(store, planes)
    board.circuit, board.step_strip = circuit, hl_strip_for(circuit.instruction_set)
    board.step_fading_strip = hl_fading_strip_for(circuit.instruction_set)
    board.clear()
    return board


def _grow(store: Store, board: Board) -> None:
    board.grow()
