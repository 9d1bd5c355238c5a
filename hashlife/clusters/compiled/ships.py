"""Ships that have left the rest behind are lifted off the board, and move on by arithmetic.

A lifted ship is beyond one side of the box around all that is on the board. Nothing outruns light,
which says how long it is safe. Then it is checked again, and put back if anything has come close.
Only ships whose period divides a round are lifted, and only if they will never meet each other.
"""

import cython
from cython.cimports.hashlife.clusters.compiled.shapes import PlacedCluster, Shapes, place
from cython.cimports.hashlife.clusters.compiled.ships import CHECK_INTERVAL, Cropped
from cython.cimports.hashlife.core.store.layout import highest_bit, lowest_bit
from cython.cimports.hashlife.core.store.store import Tree
from cython.cimports.hashlife.steppers.tiles.board import (
    HEIGHT,
    STRIDE,
    WIDTH,
    Board,
    Bounds,
    Tile,
    rows_of,
)
from cython.cimports.hashlife.steppers.tiles.trees import as_tree
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libc.string import memcmp

LARGEST_CHANGE = cython.declare(cython.const[cython.int], 12)  # that a round makes in a small ship
SURROUND = cython.declare(cython.const[cython.int], 8)
CLOSEST = cython.declare(cython.const[int64_t], 3)  # Cells so far apart share no neighbour.
FOR_EVER = cython.declare(cython.const[int64_t], 1 << 30)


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

    def check(self) -> cython.int:
        """Extend the time for which each ship is safe, or put it back on the board."""
        box = self.board.edges()
        ships, self.lifted, self.due = self.lifted, [], FOR_EVER
        ship: PlacedCluster
        for ship in ships:
            ship.due = max(ship.due, self.age + safe_time(ship, box))
            if ship.due > self.age:
                self.lifted.append(ship)
                self.due = min(self.due, ship.due)
            else:
                self.flip(ship)
                box = self.board.edges()
        return 0

    def put_all_back(self) -> cython.int:
        for ship in self.lifted:
            self.flip(ship)
        self.lifted, self.due = [], FOR_EVER
        return 0

    def whole_pattern(self) -> Tree:
        """Return the tree of the board together with the lifted ships."""
        for ship in self.lifted:
            self.flip(ship)
        whole = as_tree(self.board)
        for ship in self.lifted:
            self.flip(ship)
        return whole

    def find_ships(self) -> cython.int:
        """Look for a ship wherever a few bands changed on their own."""
        buffer = self.board.front
        tile = self.board.first_awake[buffer]
        while tile:
            bands: uint64_t = tile.changed
            while bands:
                past: uint64_t = bands + (bands & -bands)
                top, bottom = STRIDE * lowest_bit(bands), STRIDE * lowest_bit(past)
                if bottom - top <= LARGEST_CHANGE:
                    self.try_to_lift(tile, top, bottom)
                bands &= past
            tile = tile.next_awake[buffer]
        return 0

    def try_to_lift(
        self, tile: cython.pointer[Tile], top: cython.int, bottom: cython.int
    ) -> cython.int:
        board = self.board
        changed: uint64_t = 0
        for i in range(top, bottom):
            changed |= rows_of(tile, 0)[i] ^ rows_of(tile, 1)[i]
        if not changed or highest_bit(changed) - lowest_bit(changed) >= LARGEST_CHANGE:
            return 0

        # What is there now must be what was there a round ago, but moved.
        x: int64_t = tile.column * WIDTH - STRIDE + lowest_bit(changed) - SURROUND
        y: int64_t = tile.row * HEIGHT + top - SURROUND
        width: cython.int = highest_bit(changed) - lowest_bit(changed) + 2 * SURROUND + 1
        height: cython.int = bottom - top + 2 * SURROUND
        now, then = cython.declare(Cropped), cython.declare(Cropped)
        read_cropped(board, board.front, x, y, width, height, cython.address(now))
        read_cropped(board, 1 - board.front, x, y, width, height, cython.address(then))
        if not now.height or now.height != then.height:
            return 0
        if memcmp(now.rows, then.rows, now.height * cython.sizeof(uint64_t)):
            return 0

        known = self.shapes.look_up(now.rows, now.height, STRIDE)
        if known is None or STRIDE % known.period or not known.dx | known.dy:
            return 0
        ship = place(known, x + now.left, y + now.top)
        for other in self.lifted:
            if ship.meets(other, 0):
                return 0
        self.flip(ship)
        ship.due = self.age + safe_time(ship, board.edges())
        if ship.due == self.age:
            return self.flip(ship)
        self.lifted.append(ship)
        self.due = min(self.due, ship.due)
        return 0

    def flip(self, ship: PlacedCluster) -> cython.int:
        """Erase a ship from the board, or draw it there."""
        rows = cython.cast(cython.pointer[uint64_t], cython.cast(cython.p_char, ship.known.rows))
        return self.board.flip(ship.x, ship.y, rows, len(ship.known.rows) // 8)


@cython.cfunc
@cython.exceptval(check=False)
def read_cropped(
    board: Board,
    buffer: cython.int,
    x: int64_t,
    y: int64_t,
    width: cython.int,
    height: cython.int,
    seen: cython.pointer[Cropped],
) -> cython.void:
    """Read a box of a board into `seen`, cropped to its cells."""
    board.read(buffer, x, y, seen.rows, height)
    window: uint64_t = (cython.cast(uint64_t, 1) << width) - 1
    columns: uint64_t = 0
    filled: uint64_t = 0
    for i in range(height):
        columns |= seen.rows[i] & window
        filled |= cython.cast(uint64_t, seen.rows[i] & window != 0) << i
    seen.height = 0
    if filled:
        seen.left, seen.top = lowest_bit(columns), lowest_bit(filled)
        seen.height = highest_bit(filled) - seen.top + 1
        for i in range(seen.height):
            seen.rows[i] = (seen.rows[seen.top + i] & window) >> seen.left


@cython.cfunc
@cython.exceptval(check=False)
def safe_time(ship: PlacedCluster, rest: Bounds) -> int64_t:
    """Return how long light from the box takes to reach the ship, in whole CHECK_INTERVALs."""
    if rest.left > rest.right:
        return FOR_EVER
    box, known = ship.edges(), ship.known
    gaps: int64_t[2] = [
        box.left - rest.right if known.dx > 0 else rest.left - box.right,
        box.top - rest.bottom if known.dy > 0 else rest.top - box.bottom,
    ]
    speeds: int64_t[2] = [abs(known.dx), abs(known.dy)]
    time: int64_t = 0
    for axis in range(2):
        if speeds[axis] and gaps[axis] >= CLOSEST:
            lag: cython.uint = known.period - speeds[axis]
            lead: cython.uint = min(gaps[axis] - CLOSEST, FOR_EVER // STRIDE) * known.period
            time = max(time, lead // lag if lag else FOR_EVER)
    return time - time % CHECK_INTERVAL
