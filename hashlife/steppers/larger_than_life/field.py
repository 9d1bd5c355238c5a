"""The plane under a rule with a range, as plots of bytes. Only what is near a change is stepped.

x and y here are counted from a tree's centre, so that leaves lie whole within plots.
"""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hashlife.core.kernels.circuit import chosen_instruction_set
from cython.cimports.hashlife.core.store.layout import CENTRE_Y, mix
from cython.cimports.hashlife.core.store.store import Store
from cython.cimports.hashlife.core.system import seconds
from cython.cimports.hashlife.runtime.thread_pool import ThreadPool
from cython.cimports.hashlife.steppers.larger_than_life.field import BATCH, Plot, Stretch
from cython.cimports.hashlife.steppers.larger_than_life.ranged import (
    HL_BLOCK,
    hl_patch,
    hl_ranged,
    hl_rectangle,
    hl_scratch_bytes,
    hl_span,
    hl_tap,
)
from cython.cimports.hashlife.steppers.larger_than_life.ranged_kernel import hl_step_ranged_for
from cython.cimports.libc.stdint import int64_t, uint8_t, uint64_t
from cython.cimports.libc.string import memcmp, memcpy, memset

PAUSE_SECONDS = cython.declare(cython.const[cython.double], 0.05)
CELLS_BETWEEN_POLLS = cython.declare(cython.const[cython.size_t], 1 << 20)
CELLS_PER_BATCH = cython.declare(cython.const[cython.size_t], 1 << 25)
CELLS_TO_SHARE = cython.declare(cython.const[cython.size_t], 1 << 16)
CELLS_ALONE = cython.declare(cython.const[cython.size_t], 1 << 23)  # before any thread is started
CELLS_PER_RESULT = cython.declare(cython.const[cython.size_t], 512)  # They cost about the same.
SLACK = cython.declare(cython.const[cython.size_t], 64)  # bytes that the kernel may overrun by


@cython.final
@cython.cclass
class Field:
    """A hash table of plots, and the rule that steps them.

    `laws` are for even and odd generations; see taps.py. `grid` is a box, or None. On a triangular
    grid, the cell (x, y) of a pattern points one way if x + y + `parity` is even.
    """

    def __cinit__(
        self, store: Store, laws: tuple, grid: object, wraps: bool, parity: int, logs: bool
    ) -> None:
        self.store, self.logs, self.tables = store, logs, []
        self.instruction_set = chosen_instruction_set()
        turn: cython.int
        for turn in range(2):
            fill(cython.address(self.rules[turn]), laws[turn], self.tables)
            self.rules[turn].strobes = laws[0] != laws[1]
        # Each plot is summed with a margin, so a wide one wastes less of that.
        self.level = min(max((4 * laws[0].reach).bit_length(), 6), 11)
        x, y, self.sides[0], self.sides[1] = grid or (0, 0, 0, 0)
        self.corner[0], self.corner[1] = x, y - CENTRE_Y
        self.wraps, self.parity = wraps, (parity + CENTRE_Y) & 1
        self.grow_index()

    def __dealloc__(self) -> None:
        for i in range(self.bucket_count):
            while self.buckets[i]:
                plot = self.buckets[i]
                self.buckets[i] = plot.next_in_bucket
                self.store.release(plot, self.plot_bytes())
        self.store.release(self.buckets, self.bucket_count * cython.sizeof(cython.p_void))
        self.store.release(self.scratch, self.scratch_bytes)

    def run(self, generations: int64_t, report: object) -> bool:
        """Advance by some generations, and return whether anything still changes."""
        began = seconds()
        done: int64_t = 0
        while done < generations and self.first_due[self.turn]:
            self.step()
            done += 1
            if self.work > CELLS_BETWEEN_POLLS or done == generations:
                self.store.work += self.work // CELLS_PER_RESULT
                self.work = 0
                PyErr_CheckSignals()
                if seconds() > began + PAUSE_SECONDS:
                    self.store.step_seconds += seconds() - began
                    if report is not None:
                        report(done)
                    began = seconds()
        self.store.step_seconds += seconds() - began
        return self.first_due[self.turn] != cython.NULL

    # Plots

    def claim(self, size: cython.size_t) -> cython.p_void:
        if self.holds_store:
            return self.store.claim(size)
        self.store.enter()
        try:
            self.store.reserve(0, 0, size)
            return self.store.claim(size)
        finally:
            self.store.leave()

    def plot_bytes(self) -> cython.size_t:
        return cython.sizeof(Plot) + (2 + self.logs) * ((1 << 2 * self.level) + SLACK)

    def link_to(self, column: int64_t, row: int64_t) -> cython.pointer[cython.pointer[Plot]]:
        """Return the address of the pointer to a plot, or of the NULL where it would be."""
        link = self.buckets + (mix(column, row) & self.bucket_count - 1)
        while link[0] and (link[0].column != column or link[0].row != row):
            link = cython.address(link[0].next_in_bucket)
        return link

    def plot_at(self, column: int64_t, row: int64_t) -> cython.pointer[Plot]:
        plot = self.link_to(column, row)[0]
        if plot:
            return plot
        if self.count == self.bucket_count:
            self.grow_index()
        plot = cython.cast(cython.pointer[Plot], self.claim(self.plot_bytes()))
        plot.column, plot.row = column, row
        size: cython.size_t = (1 << 2 * self.level) + SLACK
        plot.cells[0] = cython.cast(cython.pointer[uint8_t], plot + 1)
        plot.cells[1] = plot.cells[0] + size
        plot.log = plot.cells[1] + size if self.logs else cython.NULL
        self.link_to(column, row)[0] = plot
        self.count += 1
        return plot

    def grow_index(self) -> cython.int:
        old, old_count = self.buckets, self.bucket_count
        count: cython.size_t = max(4 * old_count, 16)
        block = self.claim(count * cython.sizeof(cython.p_void))
        self.buckets = cython.cast(cython.pointer[cython.pointer[Plot]], block)
        self.bucket_count = count
        for i in range(old_count):
            while old[i]:
                plot = old[i]
                old[i], plot.next_in_bucket = plot.next_in_bucket, cython.NULL
                self.link_to(plot.column, plot.row)[0] = plot
        self.store.release(old, old_count * cython.sizeof(cython.p_void))
        return 0

    def drop_if_empty(self, plot: cython.pointer[Plot]) -> cython.void:
        size: cython.size_t = 1 << 2 * self.level
        if is_blank(plot.cells[0], size) and (not plot.log or is_blank(plot.log, size)):
            self.link_to(plot.column, plot.row)[0] = plot.next_in_bucket
            self.store.release(plot, self.plot_bytes())
            self.count -= 1

    # Rectangles, which may lie across plots and across the grid's edges

    def stretch(self, axis: cython.int, start: int64_t, end: int64_t) -> Stretch:
        """Return the first part of a range of columns (axis 0) or rows that lies in one plot."""
        length, side = end - start, self.sides[axis]
        if side:
            along = start - self.corner[axis]
            if self.wraps and not 0 <= along < side:
                along = (along % side + side) % side
            if not 0 <= along < side:
                return Stretch(min(length, -along) if along < 0 else length, False, 0, 0)
            start, length = self.corner[axis] + along, min(length, side - along)
        offset: cython.int = start & (1 << self.level) - 1
        return Stretch(min(length, (1 << self.level) - offset), True, start >> self.level, offset)

    def wake(self, turn: cython.int, x: int64_t, y: int64_t, active: hl_rectangle) -> cython.int:
        """Make due every cell within range of a rectangle, which is counted from (x, y)."""
        margin = self.rules[0].range
        top: int64_t = y + active.top - margin
        while top < y + active.bottom + margin:
            down = self.stretch(1, top, y + active.bottom + margin)
            top += down.length
            left: int64_t = x + active.left - margin
            while down.is_inside and left < x + active.right + margin:
                across = self.stretch(0, left, x + active.right + margin)
                left += across.length
                if not across.is_inside:
                    continue
                plot = self.plot_at(across.plot, down.plot)
                due = plot.due + turn
                if not due.bottom:
                    due[0] = hl_rectangle(across.offset, down.offset, 0, 0)
                    plot.next_due[turn], self.first_due[turn] = self.first_due[turn], plot
                due.left, due.top = min(due.left, across.offset), min(due.top, down.offset)
                due.right = max(due.right, across.offset + across.length)
                due.bottom = max(due.bottom, down.offset + down.length)
        return 0

    def copy(
        self,
        x: int64_t,
        y: int64_t,
        width: cython.int,
        height: cython.int,
        out: cython.pointer[uint8_t],
    ) -> cython.void:
        """Copy a rectangle of the present cells to `out`."""
        top: int64_t = 0
        while top < height:
            down = self.stretch(1, y + top, y + height)
            left: int64_t = 0
            while left < width:
                across = self.stretch(0, x + left, x + width)
                plot = self.link_to(across.plot, down.plot)[0]
                for row in range(down.length):
                    part = out + (top + row) * width + left
                    if plot and across.is_inside and down.is_inside:
                        at = (down.offset + row << self.level) + across.offset
                        memcpy(part, plot.cells[self.turn] + at, across.length)
                    else:
                        memset(part, 0, across.length)
                left += across.length
            top += down.length

    # Stepping

    def scratch_for(self, due: hl_rectangle) -> cython.size_t:
        """Return the bytes needed for the sums, and for copies of the window and the taps."""
        rule, width = self.rules + self.turn, due.right - due.left
        taps: cython.size_t = rule.tap_count * cython.sizeof(hl_tap)
        size = taps + hl_scratch_bytes(rule, width) + window_bytes(rule, due) + 2 * SLACK
        return size + (-size & 63)

    def step_plot(self, plot: cython.pointer[Plot], worker: cython.int) -> cython.void:
        """Step what is due in a plot. It writes only that plot, so any thread may do it."""
        rule, due = self.rules + self.turn, plot.due[self.turn]
        margin, width, height = rule.range, due.right - due.left, due.bottom - due.top
        x: int64_t = plot.column * (1 << self.level) + due.left
        y: int64_t = plot.row * (1 << self.level) + due.top
        across, down = width + 2 * margin + 1, height + 2 * margin
        scratch = self.scratch + worker * self.scratch_each
        own: hl_ranged = rule[0]  # The kernel writes in the taps.
        own.taps = cython.cast(cython.pointer[hl_tap], scratch)
        memcpy(own.taps, rule.taps, rule.tap_count * cython.sizeof(hl_tap))
        scratch += rule.tap_count * cython.sizeof(hl_tap)

        at: cython.size_t = (due.top << self.level) + due.left
        patch = cython.declare(hl_patch)
        patch.next, patch.log = plot.cells[1 - self.turn] + at, cython.NULL
        if plot.log:
            patch.log = plot.log + at
        patch.width, patch.height, patch.stride = width, height, 1 << self.level
        patch.parity = (x + y + self.parity) & 1
        patch.window, patch.window_stride = plot.cells[self.turn] + at, patch.stride
        if (
            self.stretch(0, x - margin - 1, x + width + margin).length < across
            or self.stretch(1, y - margin, y + height + margin).length < down
        ):
            window = scratch + hl_scratch_bytes(rule, width) + SLACK
            self.copy(x - margin - 1, y - margin, across, down, window)
            patch.window, patch.window_stride = window + margin * across + margin + 1, across
        sums = scratch + (-cython.cast(uint64_t, scratch) & 63)
        plot.active = hl_step_ranged_for(self.instruction_set, rule.is_long)(
            cython.address(own), cython.address(patch), sums
        )

    def step_batch(self, count: cython.int, cost: cython.size_t) -> cython.int:
        self.work += cost
        self.total_work += cost
        is_shared: cython.bint = count > 1 and cost >= CELLS_TO_SHARE
        if is_shared and self.pool is None and self.total_work > CELLS_ALONE:
            self.pool = ThreadPool(self.store.count_threads())
        workers: cython.int = self.pool.size if is_shared and self.pool is not None else 1
        if workers > 1 and 8 * workers * self.scratch_each > self.store.limit():
            workers = 1
        needed: cython.size_t = workers * self.scratch_each
        if needed > self.scratch_bytes:
            self.store.release(self.scratch, self.scratch_bytes)
            self.scratch, self.scratch_bytes = cython.NULL, 0
            self.scratch = cython.cast(cython.pointer[uint8_t], self.claim(needed + needed // 4))
            self.scratch_bytes = needed + needed // 4
        with cython.nogil:
            if workers > 1:
                self.pool.each(step_one, cython.cast(cython.p_void, self), count)
            else:
                for i in range(count):
                    self.step_plot(self.batch[i], 0)
        PyErr_CheckSignals()
        for i in range(count):
            plot = self.batch[i]
            if plot.active.bottom:
                x: int64_t = plot.column * (1 << self.level) + plot.due[self.turn].left
                y: int64_t = plot.row * (1 << self.level) + plot.due[self.turn].top
                self.wake(1 - self.turn, x, y, plot.active)
        return 0

    def step(self) -> cython.int:
        turn = self.turn
        rule, plot = self.rules + turn, self.first_due[turn]
        while plot:
            count: cython.int = 0
            cost: cython.size_t = 0
            self.scratch_each = 0
            while plot and count < BATCH and cost < CELLS_PER_BATCH:
                due = plot.due[turn]
                cells: cython.size_t = (due.right - due.left) * (due.bottom - due.top)
                cost += window_bytes(rule, due) + cells * (rule.tap_count // HL_BLOCK)
                self.scratch_each = max(self.scratch_each, self.scratch_for(due))
                self.batch[count], plot = plot, plot.next_due[turn]
                count += 1
            self.step_batch(count, cost)
        while self.first_due[turn]:
            plot = self.first_due[turn]
            self.first_due[turn], plot.due[turn].bottom = plot.next_due[turn], 0
            if not plot.due[1 - turn].bottom:
                self.drop_if_empty(plot)
        self.turn = 1 - turn
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def step_one(field: cython.p_void, part: cython.size_t, worker: cython.int) -> cython.void:
    cython.cast(Field, field).step_plot(cython.cast(Field, field).batch[part], worker)


@cython.cfunc
@cython.exceptval(check=False)
def window_bytes(rule: cython.pointer[hl_ranged], due: hl_rectangle) -> cython.size_t:
    return (due.right - due.left + 2 * rule.range + 1) * (due.bottom - due.top + 2 * rule.range)


@cython.cfunc
@cython.exceptval(check=False)
def is_blank(cells: cython.pointer[uint8_t], size: cython.size_t) -> cython.bint:
    return not cells[0] and not memcmp(cells, cells + 1, size - 1)


@cython.cfunc
def fill(rule: cython.pointer[hl_ranged], law: object, tables: list) -> cython.int:
    """Fill in a rule from a law. The rule points into memory that this adds to `tables`."""
    all_taps, all_spans = law.taps + law.odd_taps, law.birth + law.survival
    tap_bytes = bytearray(len(all_taps) // 4 * cython.sizeof(hl_tap))
    span_bytes = bytearray(len(all_spans) * cython.sizeof(hl_span))
    weights: bytes = law.weights.ljust(256, b"\0")
    tables += tap_bytes, span_bytes, weights
    rule.weights, rule.is_long = weights, law.is_long
    rule.taps = cython.cast(cython.pointer[hl_tap], cython.cast(cython.p_char, tap_bytes))
    rule.spans = cython.cast(cython.pointer[hl_span], cython.cast(cython.p_char, span_bytes))
    rule.even_taps, rule.tap_count = len(law.taps) // 4, len(all_taps) // 4
    rule.births, rule.span_count = len(law.birth), len(all_spans)
    rule.range, rule.states = law.reach, len(law.weights)
    rule.counts_ones = law.weights.rstrip(b"\0") == b"\0\1"
    i: cython.int
    for i in range(rule.tap_count):
        tap = rule.taps + i
        numbers = all_taps[4 * i : 4 * i + 4]
        tap.kind, tap.x, tap.y, tap.factor = numbers
        rule.kinds |= 1 << tap.kind
    for i in range(rule.span_count):
        least, most = all_spans[i]
        rule.spans[i] = hl_span(least % 2**32, most - least)
    return 0
