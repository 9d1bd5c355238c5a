"""A board's rounds on several threads.

Each thread takes a run of all the tiles, and steps those that are awake. It writes only their new
rows, and wakes their neighbours by atomic operations. Adding tiles waits for the end of the round.
"""

import cython
from cython.cimports.hashlife.core.store.layout import count_bits, fetch_add, load_acquire
from cython.cimports.hashlife.core.store.store import Store
from cython.cimports.hashlife.core.system import seconds
from cython.cimports.hashlife.runtime.atomics import set_bits
from cython.cimports.hashlife.runtime.thread_pool import ThreadPool
from cython.cimports.hashlife.steppers.tiles.board import LAST_BAND, STRIDE, Board, Tile
from cython.cimports.hashlife.steppers.tiles.rounds import DeferredWake, is_worth_sharing
from cython.cimports.libc.stdint import int64_t, uint32_t, uint64_t

BYTES_PER_TILE = cython.declare(
    cython.size_t, cython.sizeof(DeferredWake) + cython.sizeof(cython.p_void)
)


@cython.final
@cython.no_gc_clear
@cython.cclass
class Rounds:
    """A thread pool that steps one board, and the list of tiles that it shares out."""

    def __cinit__(self, board: Board, threads: cython.int) -> None:
        self.board, self.pool = board, ThreadPool(threads)

    def __dealloc__(self) -> None:
        self.board.store.release(self.deferred, self.capacity * BYTES_PER_TILE)

    def make_room(self) -> cython.int:
        if self.capacity < self.board.count:
            self.board.store.run(_make_room, self)
        return 0

    def run(self, rounds: int64_t, deadline: cython.double) -> int64_t:
        """Do one round, and more while sharing pays and the list has room. Return how many."""
        if self.board.count >= self.board.count_to_prune:
            self.board.prune()
        self.count = 0
        self.list_tiles(cython.NULL)
        done: int64_t = 0
        while True:
            first = self.board.first
            self.step()
            done += 1
            if (
                done == rounds
                or self.board.count > min(self.capacity, self.board.count_to_prune)
                or not is_worth_sharing(self.board, 2 * self.work)
                or seconds() >= deadline
            ):
                self.list_awake()
                return done
            self.list_tiles(first)

    def list_tiles(self, end: cython.pointer[Tile]) -> cython.void:
        """Add the board's tiles to the list, from the newest up to `end`."""
        tile = self.board.first
        while tile != end:
            self.tiles[self.count] = tile
            self.count += 1
            tile = tile.next

    def list_awake(self) -> cython.void:
        """Rebuild the board's list of awake tiles, which shared rounds do not keep."""
        self.board.first_awake[0] = self.board.first_awake[1] = cython.NULL
        front, tile = self.board.front, self.board.first
        while tile:
            if tile.awake[front]:
                tile.next_awake[front] = self.board.first_awake[front]
                self.board.first_awake[front] = tile
            tile = tile.next

    def step(self) -> cython.int:
        self.board.front = 1 - self.board.front
        self.board.all_awake = False
        self.deferred_count = self.work = 0
        self.part_size = max(self.count // (4 * self.pool.size), 4)
        parts: cython.size_t = (self.count + self.part_size - 1) // self.part_size
        self.pool.each(step_part, cython.cast(cython.p_void, self), parts)
        for i in range(self.deferred_count):
            each = self.deferred[i]
            self.board.spread(each.tile, each.changes.any, each.changes.west, each.changes.east)
            self.board.share_ends(each.tile, each.bands)
        self.board.work += self.work
        self.board.last_work = self.work
        return 0

    def step_part(self, part: cython.size_t) -> cython.void:
        buffer, blank = self.board.front, self.board.blank
        rule = self.board.circuit.rules + self.board.parity
        work: cython.size_t = 0
        for i in range(part * self.part_size, min((part + 1) * self.part_size, self.count)):
            tile = self.tiles[i]
            bands = tile.awake[1 - buffer]
            if not bands:
                continue
            changes = self.board.step_tile(tile, rule, STRIDE)
            if (
                wake(tile, changes.any, buffer, blank)
                and wake(tile.west, changes.west, buffer, blank)
                and wake(tile.east, changes.east, buffer, blank)
            ):
                tile.used |= changes.any
                tile.is_measured &= not changes.any
                self.board.share_ends(tile, bands)
            else:
                self.deferred[fetch_add(cython.address(self.deferred_count), 1)] = DeferredWake(
                    tile, changes, bands
                )
            counted: uint64_t = bands
            work += count_bits(cython.address(counted), 1)
        fetch_add(cython.address(self.work), work)


def _make_room(store: Store, rounds: Rounds) -> None:
    store.release(rounds.deferred, rounds.capacity * BYTES_PER_TILE)
    rounds.deferred, rounds.capacity = cython.NULL, 0
    capacity: cython.size_t = 2 * rounds.board.count
    rounds.deferred = cython.cast(
        cython.pointer[DeferredWake], store.claim(capacity * BYTES_PER_TILE)
    )
    rounds.tiles = cython.cast(cython.pointer[cython.pointer[Tile]], rounds.deferred + capacity)
    rounds.capacity = capacity


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def step_part(rounds: cython.p_void, part: cython.size_t, worker: cython.int) -> cython.void:
    cython.cast(Rounds, rounds).step_part(part)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def wake(
    tile: cython.pointer[Tile], bands: uint32_t, buffer: cython.int, blank: cython.pointer[Tile]
) -> cython.bint:
    """Do as `Board.wake` does, atomically. Return False if that would need a new tile."""
    return not bands or (
        set_awake(tile, bands | bands << 1 | bands >> 1, buffer, blank)
        and (not bands & 1 or set_awake(tile.north, LAST_BAND, buffer, blank))
        and (not bands & LAST_BAND or set_awake(tile.south, 1, buffer, blank))
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def set_awake(
    tile: cython.pointer[Tile], bands: uint32_t, buffer: cython.int, blank: cython.pointer[Tile]
) -> cython.bint:
    if tile != blank and bands & ~load_acquire(tile.awake + buffer):
        set_bits(tile.awake + buffer, bands)
    return tile != blank
