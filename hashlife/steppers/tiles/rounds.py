"""A board's rounds on several threads.

Each thread takes a run of all the tiles, and steps those that are awake. It writes only their new
rows, and wakes their neighbours by atomic operations. Adding tiles waits for the end of the round.
"""

import cython
from cython.cimports.hashlife.core.store.layout import count_bits, count_up, observe, seconds
from cython.cimports.hashlife.core.store.store import Store
from cython.cimports.hashlife.runtime.atomics import set_bits
from cython.cimports.hashlife.runtime.thread_pool import ThreadPool
from cython.cimports.hashlife.steppers.tiles.board import LAST_BAND, STRIDE, Board, Tile
from cython.cimports.hashlife.steppers.tiles.rounds import News, is_worth_sharing
from cython.cimports.libc.stdint import int64_t, uint32_t, uint64_t

BYTES_A_TILE = cython.declare(cython.size_t, cython.sizeof(News) + cython.sizeof(cython.p_void))


def _make_room(store: Store, rounds: "Rounds") -> None:
    store.release(rounds.held_back, rounds.capacity * BYTES_A_TILE)
    rounds.held_back, rounds.capacity = cython.NULL, 0
    capacity: cython.size_t = 2 * rounds.board.count
    rounds.held_back = cython.cast(cython.pointer[News], store.claim(capacity * BYTES_A_TILE))
    rounds.tiles = cython.cast(cython.pointer[cython.pointer[Tile]], rounds.held_back + capacity)
    rounds.capacity = capacity


@cython.final
@cython.no_gc_clear
@cython.cclass
class Rounds:
    def __cinit__(self, board: Board, threads: cython.int) -> None:
        self.board, self.pool = board, ThreadPool(threads)

    def __dealloc__(self) -> None:
        self.board.store.release(self.held_back, self.capacity * BYTES_A_TILE)

    def make_room(self) -> cython.int:
        if self.capacity < self.board.count:
            self.board.store.run(_make_room, self)
        return 0

    def run(self, rounds: int64_t, deadline: cython.double) -> int64_t:
        """At least one round, if there is room, and more while that pays. Returns how many."""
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
        """The board lists the newest first."""
        tile = self.board.first
        while tile != end:
            self.tiles[self.count] = tile
            self.count += 1
            tile = tile.next

    def list_awake(self) -> cython.void:
        """Shared rounds do not keep the board's lists."""
        turn = self.board.turn
        self.board.first_awake[0] = self.board.first_awake[1] = cython.NULL
        tile = self.board.first
        while tile:
            if tile.awake[turn]:
                tile.next_awake[turn], self.board.first_awake[turn] = (
                    self.board.first_awake[turn],
                    tile,
                )
            tile = tile.next

    def step(self) -> cython.int:
        self.board.turn = 1 - self.board.turn
        self.board.all_awake = False
        self.held_count = self.work = 0
        self.part_size = max(self.count // (4 * self.pool.size), 4)
        parts: cython.size_t = (self.count + self.part_size - 1) // self.part_size
        self.pool.each(step_part, cython.cast(cython.p_void, self), parts)
        for i in range(self.held_count):
            news = self.held_back[i]
            self.board.spread(news.tile, news.changes.any, news.changes.west, news.changes.east)
            self.board.share_ends(news.tile, news.bands)
        self.board.work += self.work
        self.board.last_work = self.work
        return 0

    def step_part(self, part: cython.size_t) -> cython.void:
        turn, blank = self.board.turn, self.board.blank
        rule = self.board.circuit.rules + self.board.parity
        work: cython.size_t = 0
        for i in range(part * self.part_size, min((part + 1) * self.part_size, self.count)):
            tile = self.tiles[i]
            bands = tile.awake[1 - turn]
            if not bands:
                continue
            changes = self.board.step_tile(tile, rule, STRIDE)
            if (
                wake(tile, changes.any, turn, blank)
                and wake(tile.west, changes.west, turn, blank)
                and wake(tile.east, changes.east, turn, blank)
            ):
                tile.used |= changes.any
                tile.is_measured &= not changes.any
                self.board.share_ends(tile, bands)
            else:
                self.held_back[count_up(cython.address(self.held_count), 1)] = News(
                    tile, changes, bands
                )
            counted: uint64_t = bands
            work += count_bits(cython.address(counted), 1)
        count_up(cython.address(self.work), work)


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
    tile: cython.pointer[Tile], bands: uint32_t, turn: cython.int, blank: cython.pointer[Tile]
) -> cython.bint:
    """As `Board.wake`. False if that would add a tile."""
    return not bands or (
        rouse(tile, bands | bands << 1 | bands >> 1, turn, blank)
        and (not bands & 1 or rouse(tile.north, LAST_BAND, turn, blank))
        and (not bands & LAST_BAND or rouse(tile.south, 1, turn, blank))
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def rouse(
    tile: cython.pointer[Tile], bands: uint32_t, turn: cython.int, blank: cython.pointer[Tile]
) -> cython.bint:
    if tile != blank and bands & ~observe(tile.awake + turn):
        set_bits(tile.awake + turn, bands)
    return tile != blank
