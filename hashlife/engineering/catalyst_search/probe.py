"""The quickest test of a set of catalysts: watching just one, and stepping only its light cone."""

import cython
from cython.cimports.hashlife.core.kernels.circuit import hl_rule
from cython.cimports.hashlife.engineering.catalyst_search.forms import Orbit, picture_at
from cython.cimports.hashlife.engineering.catalyst_search.judge import Watch, around, frame_of
from cython.cimports.hashlife.engineering.catalyst_search.window import (
    hl_window,
    hl_window_step_for,
)
from cython.cimports.hashlife.steppers.tiles.board import STRIDE, WIDTH, Board, Bounds
from cython.cimports.libc.stdint import int64_t, uint64_t

LONGEST = cython.declare(cython.const[cython.int], 36)  # The cone of any frame then fits a window.


@cython.final
@cython.cclass
class Probe:
    """It is aimed at one catalyst of a board, and then tries each child of the board in turn."""

    def aim(self, board: Board, watch: Watch, time: cython.int, last: cython.int) -> cython.void:
        """Read the cells that can reach a catalyst by time `last`. It need not be drawn yet."""
        cycle, reach = self.forms.forms[watch.place.form].cycle, min(last - time, LONGEST)
        cells = board.edges()
        self.board, self.cells, self.watch = board, cells, watch
        self.time, self.last = time, time + reach
        self.left, self.top = watch.place.x - (64 - cycle.width) // 2, watch.place.y - reach
        self.first = min(max(cells.top - self.top, 0), reach)
        end: int64_t = min(cells.bottom + 1 - self.top, cycle.height + 2 * reach)
        self.end = max(end, reach + cycle.height)
        rows = self.rows + self.first
        board.read(
            board.front, self.left + STRIDE, self.top + self.first, rows, self.end - self.first
        )

    def rules_out(self, child: cython.pointer[Orbit], earliest_end: cython.int) -> cython.bint:
        """Return whether the catalyst surely fails. No set is complete before `earliest_end`."""
        window = cython.declare(hl_window)
        cells = self.cells
        for number in range(child.count):
            cells = around(cells, frame_of(self.forms, child.images[number]))
        fill(self, cython.address(window), child, cells)

        # What is beside the window is unknown, and that ignorance spreads at the speed of light.
        watch = self.watch
        cycle = self.forms.forms[watch.place.form].cycle
        indent: cython.int = watch.place.x - self.left
        row: cython.int = watch.place.y - self.top
        clear: int64_t = min(cells.left - self.left, self.left + 63 - cells.right)
        known: int64_t = indent + clear if clear >= STRIDE else indent - STRIDE
        last: cython.int = min(self.last, self.time + known)

        step = hl_window_step_for(self.board.circuit.instruction_set)
        rule: cython.pointer[cython.const[hl_rule]] = self.board.circuit.rules + self.board.parity
        away: cython.int = 0 if watch.run else watch.away
        look: cython.int = 0  # the next time at which to look
        for time in range(self.time + 1, last + 1):
            step(
                rule,
                cython.address(window),
                row - (last - time),
                row + cycle.height - 1 + last - time,
            )
            rule = rule.next
            if time < look:
                continue
            picture = picture_at(self.forms, watch.place.form, time)
            rows = window.rows[window.front] + row
            wrong: uint64_t = 0
            broken: uint64_t = 0
            for y in range(cycle.height):
                changed: uint64_t = rows[y] >> indent ^ picture.cells[y]
                wrong, broken = (
                    wrong | changed & picture.halo[y],
                    broken | changed & cycle.all_required[y],
                )
            for choice in range(cycle.choices if broken else 0):
                broken = 0
                for y in range(cycle.height):
                    broken |= (rows[y] >> indent ^ picture.cells[y]) & cycle.required[choice][y]
                watch.broken |= (broken != 0) << choice
            if watch.broken == (1 << cycle.choices) - 1:
                return True
            if not wrong and time >= earliest_end:
                return False
            away = (away or time) if wrong else 0
            if away and time >= away + cycle.recovery:
                return True
            if away and not cycle.has_required:  # Any recovery lasts until one of these looks.
                look = time + 1 + (away + cycle.recovery - time - 1) % self.hold
        return False


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def fill(
    probe: Probe, window: cython.pointer[hl_window], child: cython.pointer[Orbit], cells: Bounds
) -> cython.void:
    """Draw the board and a child in a window. `cells` holds them both."""
    height: cython.int = probe.forms.forms[probe.watch.place.form].cycle.height + 2 * (
        probe.last - probe.time
    )
    first: cython.int = min(max(cells.top - probe.top, 0), probe.first) & -8
    end: cython.int = max(min(cells.bottom + 1 - probe.top, height), probe.end) + 7 & -8
    window.front, window.first, window.end = 0, first, end
    for y in range(first, end):
        window.rows[0][y] = probe.rows[y] << STRIDE if probe.first <= y < probe.end else 0
    for number in range(child.count):
        image = child.images[number]
        picture = picture_at(probe.forms, image.form, probe.time)
        x, down = image.x - probe.left, image.y - probe.top
        if -WIDTH < x < 64:
            for y in range(max(first, down), min(end, down + picture.height)):
                window.rows[0][y] |= picture.cells[y - down] << max(x, 0) >> max(-x, 0)
