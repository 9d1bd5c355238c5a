"""Ships that are in open space are lifted off the board, and move on by arithmetic.

Nothing outruns light, which says how long a lifted ship is safe. Then it is checked again, and put
back if anything has come close. It is safe for the longer of two times:

- until light from any of the board's tiles could reach it;
- until its path comes near a cell, or light from any change or any other ship could reach it.
  Until then the cells around it repeat every round, and so stay within three cells of where they
  are.

Only ships whose period divides a round are lifted, and only if they will never meet each other.
"""

import cython
from cython.cimports.hashlife.clusters.compiled.shapes import PlacedCluster, Shapes, place
from cython.cimports.hashlife.clusters.compiled.ships import CHECK_INTERVAL, MOST_CHANGES, Cropped
from cython.cimports.hashlife.core.store.layout import highest_bit, lowest_bit
from cython.cimports.hashlife.steppers.tiles.board import (
    HEIGHT,
    STRIDE,
    WIDTH,
    Board,
    Bounds,
    buffer_of,
    rows_of,
)
from cython.cimports.hashlife.steppers.tiles.trees import as_cells
from cython.cimports.libc.stdint import INT64_MAX, int64_t, uint64_t
from cython.cimports.libc.string import memcmp

LARGEST_CHANGE = cython.declare(cython.const[cython.int], 12)  # that a round makes in a small ship
SURROUND = cython.declare(cython.const[cython.int], 8)
CLOSEST = cython.declare(cython.const[int64_t], 3)  # Cells so far apart share no neighbour.
BERTH = cython.declare(cython.const[int64_t], 5)  # Two, and three for the other phases of a round.
LEAST_GAP = cython.declare(cython.const[int64_t], 16)  # to other changes, for a try to be worth it
LONGEST_SCAN = cython.declare(cython.const[int64_t], 128)  # generations
FOR_EVER = cython.declare(cython.const[int64_t], 1 << 30)
NOWHERE = cython.declare(Bounds, Bounds(INT64_MAX, INT64_MAX, 0, 0))


@cython.final
@cython.cclass
class Ships:
    """The ships that have been lifted off one board."""

    def __cinit__(self, board: Board, shapes: Shapes) -> None:
        self.board, self.shapes, self.lifted, self.due = board, shapes, [], FOR_EVER

    def move_to_age(self, age: int64_t) -> cython.int:
        ship: PlacedCluster
        for ship in self.lifted:
            laps = age - self.age >> lowest_bit(ship.known.period)  # That is 1, 2 or 4.
            ship.x += laps * ship.known.dx
            ship.y += laps * ship.known.dy
        self.age = age
        return 0

    def have_escaped(self) -> cython.bint:
        """Return whether every ship is past the cells of a board that sleeps, and going away."""
        cells = self.board.edges()
        if cells.left > cells.right:
            return True
        cells = grown(cells, BERTH)
        ship: PlacedCluster
        for ship in self.lifted:
            box, dx, dy = ship.edges(), ship.known.dx, ship.known.dy
            if not (
                (dx >= 0 and box.left > cells.right)
                or (dx <= 0 and box.right < cells.left)
                or (dy >= 0 and box.top > cells.bottom)
                or (dy <= 0 and box.bottom < cells.top)
            ):
                return False
        return True

    def put_all_back(self) -> cython.int:
        for ship in self.lifted:
            self.flip(ship)
        self.lifted, self.due = [], FOR_EVER
        return 0

    def whole_pattern(self) -> object:
        """Return the cells of the board together with the lifted ships."""
        for ship in self.lifted:
            self.flip(ship)
        whole = as_cells(self.board)
        for ship in self.lifted:
            self.flip(ship)
        return whole

    def review(self, searches: cython.bint) -> cython.int:
        """Renew or put back each ship that is due. If it `searches`, lift what ships it can."""
        self.survey()
        found = self.change_count
        ship: PlacedCluster
        for number in range(len(self.lifted) - 1, -1, -1):
            ship = self.lifted[number]
            if ship.due <= self.age:
                time = light_time(ship, self.tiles)
                if time < LONGEST_SCAN // 2:
                    time = max(time, self.clear_time(ship, self.quiet_time(ship, NOWHERE)))
                ship.due = self.age + time
                if not time:
                    del self.lifted[number]
                    self.flip(ship)
                    self.add_change(ship.edges())
                    self.tiles = joined(self.tiles, ship.edges())
        for number in range(found if searches else 0):
            self.try_to_lift(self.changes[number])
        self.due = FOR_EVER
        for ship in self.lifted:
            self.due = min(self.due, ship.due)
        return 0

    def survey(self) -> cython.void:
        """Find `tiles`, and a box for each run of bands that the last round changed."""
        board = self.board
        self.tiles, self.change_count = NOWHERE, 0
        tile = board.first
        while tile:
            left, top = tile.column * WIDTH, tile.row * HEIGHT
            if tile.used:
                first, last = STRIDE * lowest_bit(tile.used), STRIDE * highest_bit(tile.used)
                box = Bounds(left, top + first, left + WIDTH - 1, top + last + STRIDE - 1)
                self.tiles = joined(self.tiles, box)
            bands: uint64_t = tile.changed
            while bands:
                past: uint64_t = bands + (bands & -bands)
                first, last = STRIDE * lowest_bit(bands), STRIDE * lowest_bit(past) - 1
                bands &= past
                changed: uint64_t = 0
                for plane in range(board.planes):
                    now, then = (
                        rows_of(tile, buffer_of(plane, 0)),
                        rows_of(tile, buffer_of(plane, 1)),
                    )
                    for y in range(first, last + 1):
                        changed |= now[y] ^ then[y]
                west, east = lowest_bit(changed) - STRIDE, highest_bit(changed) - STRIDE
                self.add_change(Bounds(left + west, top + first, left + east, top + last))
            tile = tile.next

    def add_change(self, box: Bounds) -> cython.void:
        if self.change_count == MOST_CHANGES:
            self.changes[MOST_CHANGES - 1] = joined(self.changes[MOST_CHANGES - 1], box)
        else:
            self.changes[self.change_count] = box
            self.change_count += 1

    def try_to_lift(self, change: Bounds) -> cython.int:
        """Lift the ship that made a change, if it is one, and will be safe for a while."""
        if max(change.right - change.left, change.bottom - change.top) >= LARGEST_CHANGE:
            return 0
        window, around = grown(change, SURROUND), grown(change, LEAST_GAP)
        for i in range(self.change_count):
            if overlap(around, self.changes[i]) and not holds(window, self.changes[i]):
                return 0

        # What is there now must be what was there a round ago, but moved.
        board = self.board
        now, then = cython.declare(Cropped), cython.declare(Cropped)
        read_cropped(board, board.front, window, cython.address(now))
        read_cropped(board, 1 - board.front, window, cython.address(then))
        if not now.height or now.height != then.height:
            return 0
        if memcmp(now.rows, then.rows, board.planes * now.height * cython.sizeof(uint64_t)):
            return 0
        known = self.shapes.look_up(now.rows, now.height, board.planes, STRIDE)
        if known is None or STRIDE % known.period or not known.dx | known.dy:
            return 0
        laps = STRIDE // known.period
        if now.left - then.left != laps * known.dx or now.top - then.top != laps * known.dy:
            return 0

        # If it had open space in the last round too, then the rest went just as it would alone.
        ship = place(known, window.left + now.left, window.top + now.top)
        if not holds(window, grown(swept(ship, -STRIDE, 0), BERTH)):
            return 0
        time = self.quiet_time(ship, window)
        if not time:
            return 0
        for other in self.lifted:
            if ship.meets(other, 0):
                return 0
        self.flip(ship)
        time = self.clear_time(ship, time)
        if not time:
            return self.flip(ship)
        ship.due = self.age + time
        self.lifted.append(ship)
        return 0

    def quiet_time(self, ship: PlacedCluster, own: Bounds) -> int64_t:
        """Return how long no other ship can disturb this, nor any change outside its `own` box."""
        time = LONGEST_SCAN
        for i in range(self.change_count):
            if not holds(own, self.changes[i]):
                time = min(time, light_time(ship, self.changes[i]))
        other: PlacedCluster
        for other in self.lifted:
            if other is not ship and other.due < self.age + time:
                light = light_time(ship, grown(other.edges(), 1))
                time = min(time, max(other.due - self.age, light))
        return time

    def clear_time(self, ship: PlacedCluster, most: int64_t) -> int64_t:
        """Return for how long, up to `most`, a lifted ship's path stays clear of the cells."""
        rows = cython.declare(uint64_t[56])
        time: int64_t = 0
        while time < most:
            box = grown(swept(ship, time, time + CHECK_INTERVAL), BERTH)
            width, height = box.right - box.left + 1, box.bottom - box.top + 1
            if max(width, height) > WIDTH:
                break
            self.board.read(self.board.front, box.left, box.top, rows, height)
            cells: uint64_t = 0
            for y in range(height):
                cells |= rows[y]
            if cells << 64 - width:
                break
            time += CHECK_INTERVAL
        return time

    def flip(self, ship: PlacedCluster) -> cython.int:
        """Erase a ship from the board, or draw it there."""
        rows = cython.cast(cython.pointer[uint64_t], cython.cast(cython.p_char, ship.known.rows))
        height: cython.int = len(ship.known.rows) // 8 // self.board.planes
        for plane in range(self.board.planes):
            self.board.flip(plane, ship.x, ship.y, rows + plane * height, height)
        return 0


@cython.cfunc
@cython.exceptval(check=False)
def read_cropped(
    board: Board, buffer: cython.int, window: Bounds, seen: cython.pointer[Cropped]
) -> cython.void:
    """Read a window of a board into `seen`, cropped to its cells."""
    height: cython.int = window.bottom - window.top + 1
    board.read(buffer, window.left, window.top, seen.rows, height)
    inside: uint64_t = (cython.cast(uint64_t, 2) << window.right - window.left) - 1
    columns: uint64_t = 0
    filled: uint64_t = 0
    for i in range(height):
        columns |= seen.rows[i] & inside
        filled |= cython.cast(uint64_t, seen.rows[i] & inside != 0) << i
    seen.height = 0
    if filled:
        seen.left, seen.top = lowest_bit(columns), lowest_bit(filled)
        seen.height = height = highest_bit(filled) - seen.top + 1
        for i in range(height):
            seen.rows[i] = (seen.rows[seen.top + i] & inside) >> seen.left
        for plane in range(1, board.planes):
            rows = seen.rows + plane * height
            x, y = window.left + seen.left, window.top + seen.top
            board.read(buffer_of(plane, buffer), x, y, rows, height)
            for i in range(height):
                rows[i] &= seen.rows[i]


@cython.cfunc
@cython.exceptval(check=False)
def light_time(ship: PlacedCluster, source: Bounds) -> int64_t:
    """Return how long light from a box takes to reach the ship, in whole CHECK_INTERVALs."""
    if source.left > source.right:
        return FOR_EVER
    box, known = ship.edges(), ship.known
    gaps: int64_t[4] = [
        box.left - source.right,
        source.left - box.right,
        box.top - source.bottom,
        source.top - box.bottom,
    ]
    speeds: int64_t[4] = [known.dx, -known.dx, known.dy, -known.dy]  # away from the box
    time: int64_t = 0
    for side in range(4):
        if gaps[side] >= CLOSEST:
            lag: cython.uint = known.period - speeds[side]
            lead: cython.uint = min(gaps[side] - CLOSEST, FOR_EVER // STRIDE) * known.period
            time = max(time, lead // lag if lag else FOR_EVER)
    return time - time % CHECK_INTERVAL


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def swept(ship: PlacedCluster, start: int64_t, end: int64_t) -> Bounds:
    """Return the box that holds a ship between two times, which are multiples of its period."""
    box, known = ship.edges(), ship.known
    first, last = start >> lowest_bit(known.period), end >> lowest_bit(known.period)
    return Bounds(
        box.left + min(first * known.dx, last * known.dx),
        box.top + min(first * known.dy, last * known.dy),
        box.right + max(first * known.dx, last * known.dx),
        box.bottom + max(first * known.dy, last * known.dy),
    )


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def grown(box: Bounds, margin: int64_t) -> Bounds:
    return Bounds(box.left - margin, box.top - margin, box.right + margin, box.bottom + margin)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def joined(a: Bounds, b: Bounds) -> Bounds:
    return Bounds(
        min(a.left, b.left), min(a.top, b.top), max(a.right, b.right), max(a.bottom, b.bottom)
    )


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def holds(a: Bounds, b: Bounds) -> cython.bint:
    return (a.left <= b.left) & (a.top <= b.top) & (b.right <= a.right) & (b.bottom <= a.bottom)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def overlap(a: Bounds, b: Bounds) -> cython.bint:
    return (a.left <= b.right) & (a.top <= b.bottom) & (b.left <= a.right) & (b.top <= a.bottom)
