"""Trying each place at which a reaction reaches a catalyst.

The reaction runs a generation at a time. A cell's neighbourhood is nine bits, as in a rule's
transitions, and two things interact at a cell if the union of their bits has another next state
than the two have apart. The first generation at which a placement does so is when it is *hit*. Up
to then it changed nothing, so its trial starts from a copy of the board.
"""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hashlife.core.kernels.circuit import Circuit
from cython.cimports.hashlife.core.store.layout import lowest_bit
from cython.cimports.hashlife.core.store.store import Store, Tree
from cython.cimports.hashlife.steppers.tiles.board import (
    ORIGIN_X,
    ORIGIN_Y,
    STRIDE,
    WIDTH,
    Board,
    Bounds,
    take_board,
)
from cython.cimports.hashlife.steppers.tiles.trees import load
from cython.cimports.libc.stdint import INT64_MAX, int64_t, uint8_t, uint16_t, uint64_t
from cython.cimports.libc.string import memcpy, memset

MOST_CATALYSTS = 8
LARGEST_SIDE = 54  # With a dead cell on either side, that is a row of a board.

# One phase of a catalyst: its cells, those with their neighbours, and its span of `touches`.
Phase = cython.struct(cells=uint64_t[56], halo=uint64_t[56], first=cython.int, end=cython.int)

# A neighbourhood that has cells of a phase, at an offset from the phase's corner.
Touch = cython.struct(offset=cython.int, bits=cython.int)

# A catalyst in one orientation, as it is at generation 0, and its span of `phases`.
Variant = cython.struct(first=cython.int, period=cython.int)

# A placed variant. It has been intact for `run` generations, and has yet to recover from what began
# at `away`, unless that is 0. It first did so at `back`.
Watch = cython.struct(
    variant=cython.int,
    x=int64_t,
    y=int64_t,
    hit=cython.int,
    away=cython.int,
    run=cython.int,
    back=cython.int,
)


@cython.final
@cython.cclass
class CatalystSearch:
    """Finds the placements of catalysts that a reaction hits, and that recover from it.

    `variants` lists the cells of each phase of each catalyst, from (1, 1) on. `fates` has the 512
    next states of even generations, and then those of odd ones. `times` is `within`, `recovery` and
    `hold`.

    The `area` must hold the reaction until generation `within`, with room for a catalyst all round.
    A catalyst *recovers* if, at most `recovery` generations after it is disturbed, it begins to be
    intact for `hold` in a row.
    """

    store: Store
    circuit: Circuit
    next_states: bytes
    area: Bounds
    width: cython.int
    size: cython.Py_ssize_t  # of the area
    side: cython.int  # of any variant, with its halo
    within: cython.int
    recovery: cython.int
    hold: cython.int

    blocks: list  # They own the arrays.
    variant_count: cython.int
    variants: cython.pointer[Variant]
    phases: cython.pointer[Phase]
    touches: cython.pointer[Touch]
    was_hit: cython.pointer[uint8_t]  # for each variant and place: whether it has been hit
    neighbourhoods: cython.pointer[uint16_t]  # for each place
    touched: cython.pointer[cython.int]  # the places where those are not empty
    rows: cython.pointer[uint64_t]  # the present cells, in strips
    box: Bounds  # of those

    watches: Watch[8]
    watch_count: cython.int
    tried = cython.declare(cython.size_t, visibility="readonly")

    def __init__(
        self,
        store: Store,
        circuit: Circuit,
        fates: bytes,
        variants: list,
        area: tuple,
        times: tuple,
    ) -> None:
        self.store, self.circuit, self.next_states, self.blocks = store, circuit, fates, []
        self.within, self.recovery, self.hold = times
        x, y, self.width, height = area
        left, top = ORIGIN_X + x, ORIGIN_Y + y
        self.area = Bounds(left, top, left + self.width - 1, top + height - 1)
        self.size, self.variant_count = self.width * height, len(variants)
        phases = [phase for variant in variants for phase in variant]
        cells: cython.Py_ssize_t = sum([len(phase) for phase in phases])
        self.variants = cython.cast(
            cython.pointer[Variant], self.block(len(variants) * cython.sizeof(Variant))
        )
        self.phases = cython.cast(
            cython.pointer[Phase], self.block(len(phases) * cython.sizeof(Phase))
        )
        self.touches = cython.cast(
            cython.pointer[Touch], self.block(9 * cells * cython.sizeof(Touch))
        )
        self.was_hit = cython.cast(cython.pointer[uint8_t], self.block(len(variants) * self.size))
        self.neighbourhoods = cython.cast(cython.pointer[uint16_t], self.block(2 * self.size))
        self.touched = cython.cast(cython.p_int, self.block(4 * self.size))
        strips: cython.Py_ssize_t = self.width // WIDTH + 1
        self.rows = cython.cast(cython.pointer[uint64_t], self.block(8 * strips * (height + 8)))
        first: cython.int = 0
        for number, variant in enumerate(variants):
            self.variants[number] = Variant(first, len(variant))
            first += len(variant)
        first = 0
        for number, phase in enumerate(phases):
            first = self.fill_phase(self.phases + cython.cast(cython.int, number), phase, first)

    @cython.cfunc
    def block(self, size: cython.Py_ssize_t) -> cython.p_char:
        self.blocks.append(bytearray(size))
        return self.blocks[len(self.blocks) - 1]

    @cython.cfunc
    def fill_phase(
        self, phase: cython.pointer[Phase], cells: list, first: cython.int
    ) -> cython.int:
        """Fill in a phase, with its touches from index `first` on. Return where they end."""
        count: cython.int = 0
        x: cython.int
        y: cython.int
        for x, y in cells:
            if not (1 <= x <= LARGEST_SIDE and 1 <= y <= LARGEST_SIDE):
                raise ValueError("the catalyst is too large")
            self.side = max(self.side, x + 2, y + 2)
            phase.cells[y] |= cython.cast(uint64_t, 1) << x
            for near in range(y - 1, y + 2):
                phase.halo[near] |= cython.cast(uint64_t, 7) << x - 1
            count = self.touch(y * self.width + x, count)
        for i in range(count):
            place = self.touched[i]
            self.touches[first + i] = Touch(place, self.neighbourhoods[place])
            self.neighbourhoods[place] = 0
        phase.first, phase.end = first, first + count
        return phase.end

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def touch(self, place: cython.int, count: cython.int) -> cython.int:
        """Add a cell to nine neighbourhoods, and return the new count of those that are touched."""
        for bit in range(9):
            near = place + bit % 3 - 1 + (bit // 3 - 1) * self.width
            self.touched[count] = near
            count += not self.neighbourhoods[near]
            self.neighbourhoods[near] |= 1 << bit
        return count

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def phase_of(self, variant: cython.int, time: cython.int) -> cython.pointer[Phase]:
        return self.phases + self.variants[variant].first + time % self.variants[variant].period

    def extend(self, reaction: Tree, placed: list, wants_all: cython.bint) -> list:
        """Return the placements that are hit no sooner than those `placed`, and before one fails.

        Each is (variant, x, y, hit), with the generation at which all are back and that at which
        each first was, or else None. Those with None are left out, unless it `wants_all`.
        """
        board, copy = take_board(self.store, self.circuit), take_board(self.store, self.circuit)
        load(board, reaction, INT64_MAX)
        self.watch_count, soonest = len(placed[: MOST_CATALYSTS - 1]), 2
        for i in range(self.watch_count):
            variant, x, y, soonest = placed[i]
            self.watches[i] = Watch(variant, ORIGIN_X + x, ORIGIN_Y + y, soonest, soonest, 0, 0)
            self.draw(board, self.watches + i, 0)
        memset(self.was_hit, 0, self.variant_count * self.size)
        found: list = []
        time: cython.int
        for time in range(self.within):
            PyErr_CheckSignals()
            count = self.copy_cells(board)
            self.place_all(copy if time + 1 >= soonest else None, time, count, wants_all, found)
            board.step(1)
            if not count or not self.update_watches(
                board, self.watches, self.watch_count, time + 1
            ):
                break
        board.put_away()
        copy.put_away()
        return found

    @cython.cfunc
    def copy_cells(self, board: Board) -> cython.int:
        """Fill in `rows` and `neighbourhoods`, and count the places that are touched."""
        box = self.box = board.edges()
        height: cython.int = max(box.bottom - box.top + 1, 0)
        rows, left = self.rows, box.left
        count: cython.int = 0
        while left <= box.right:
            board.read(board.front, left, box.top, rows, height)
            for y in range(height):
                bits = rows[y]
                while bits:
                    across = left + lowest_bit(bits) - self.area.left
                    count = self.touch((box.top + y - self.area.top) * self.width + across, count)
                    bits &= bits - 1
            rows, left = rows + height, left + WIDTH
        return count

    @cython.cfunc
    def place_all(
        self,
        copy: Board | None,
        time: cython.int,
        count: cython.int,
        wants_all: cython.bint,
        found: list,
    ) -> cython.int:
        """Try each placement that is hit in the next generation. With no `copy`, only note it."""
        after = cython.cast(cython.p_uchar, self.next_states) + 512 * (time & 1)
        for variant in range(self.variant_count):
            phase, was_hit = self.phase_of(variant, time), self.was_hit + variant * self.size
            for n in range(phase.first, phase.end):
                its = self.touches[n]
                for i in range(count):
                    place = self.touched[i] - its.offset
                    if was_hit[place]:
                        continue
                    bits: cython.int = self.neighbourhoods[self.touched[i]]
                    if bits & its.bits or after[bits | its.bits] != after[bits] | after[its.bits]:
                        was_hit[place] = True
                        if copy is not None:
                            self.try_one(copy, variant, place, time, wants_all, found)
        for i in range(count):
            self.neighbourhoods[self.touched[i]] = 0
        return 0

    @cython.cfunc
    def try_one(
        self,
        board: Board,
        variant: cython.int,
        place: cython.int,
        time: cython.int,
        wants_all: cython.bint,
        found: list,
    ) -> cython.int:
        x, y = self.area.left + place % self.width, self.area.top + place // self.width
        watches = cython.declare(Watch[8])
        count = self.watch_count + 1
        memcpy(watches, self.watches, cython.sizeof(watches))
        watches[count - 1] = Watch(variant, x, y, time + 1, time + 1, 0, 0)
        self.tried += 1
        if self.tried % 256 == 0:
            PyErr_CheckSignals()
        back = self.may_recover(board, watches + count - 1) and self.recover(board, watches, count)
        if back or wants_all:
            times = (back, [watches[i].back for i in range(count)]) if back else None
            found.append(((variant, x - ORIGIN_X, y - ORIGIN_Y, time + 1), times))
        return 0

    @cython.cfunc
    def may_recover(self, board: Board, watch: cython.pointer[Watch]) -> cython.int:
        """Rule out most placements quickly, by looking only once a round."""
        if self.hold < STRIDE:
            return True
        time = self.set_up(board, watch)
        while time < watch.hit + self.recovery:
            board.step(STRIDE)
            time += STRIDE
            if self.is_intact(board, watch, time):
                return True
        return False

    @cython.cfunc
    def recover(
        self, board: Board, watches: cython.pointer[Watch], count: cython.int
    ) -> cython.int:
        """Return the generation from which all the catalysts are intact together, or 0."""
        time = self.set_up(board, watches + count - 1)
        while time < watches[count - 1].hit + self.recovery + self.hold - 1:
            board.step(1)
            time += 1
            if not self.update_watches(board, watches, count, time):
                break
            run = self.hold
            for i in range(count):
                run = min(run, watches[i].run)
            if run == self.hold:
                return time + 1 - run
        return 0

    @cython.cfunc
    def set_up(self, board: Board, watch: cython.pointer[Watch]) -> cython.int:
        """Put the present cells and one more catalyst on a board, and return the time."""
        height: cython.int = self.box.bottom - self.box.top + 1
        rows, left, time = self.rows, self.box.left, watch.hit - 1
        board.clear()
        board.parity = time & 1
        while left <= self.box.right:
            board.flip(0, left, self.box.top, rows, height)
            rows, left = rows + height, left + WIDTH
        self.draw(board, watch, time)
        return time

    @cython.cfunc
    def draw(self, board: Board, watch: cython.pointer[Watch], time: cython.int) -> cython.int:
        return board.flip(0, watch.x, watch.y, self.phase_of(watch.variant, time).cells, self.side)

    @cython.cfunc
    @cython.exceptval(check=False)
    def update_watches(
        self, board: Board, watches: cython.pointer[Watch], count: cython.int, time: cython.int
    ) -> cython.bint:
        """Bring the watches up to date, and return False if one can no longer recover."""
        for i in range(count):
            watch = watches + i
            if time < watch.hit:
                continue
            watch.run = watch.run + 1 if self.is_intact(board, watch, time) else 0
            if not (watch.run or watch.away):
                watch.away = time
            if watch.away and time + 1 - watch.run > watch.away + self.recovery:
                return False
            if watch.away and watch.run >= self.hold:
                watch.away, watch.back = 0, watch.back or time + 1 - watch.run
        return True

    @cython.cfunc
    @cython.exceptval(check=False)
    def is_intact(
        self, board: Board, watch: cython.pointer[Watch], time: cython.int
    ) -> cython.bint:
        """Return whether a catalyst has all its cells, and no other touches them."""
        rows = cython.declare(uint64_t[56])
        phase = self.phase_of(watch.variant, time)
        board.read(board.front, watch.x, watch.y, rows, self.side)
        wrong: uint64_t = 0
        for y in range(self.side):
            wrong |= rows[y] & phase.halo[y] ^ phase.cells[y]
        return not wrong
