"""Testing up to 64 children at once, on whether they bring back a catalyst that is overdue.

That takes many generations, over most of the reaction, and so suits a kernel that has a word for
each cell and a bit for each child.
"""

import cython
from cython.cimports.hashlife.core.kernels.circuit import HL_LOOKUP, hl_rule
from cython.cimports.hashlife.core.store.layout import lowest_bit
from cython.cimports.hashlife.engineering.catalyst_search.forms import picture_at
from cython.cimports.hashlife.engineering.catalyst_search.judge import (
    Watch,
    around,
    frame_of,
    grown,
    overlap,
)
from cython.cimports.hashlife.engineering.catalyst_search.sieve import PITCH, WIDEST
from cython.cimports.hashlife.engineering.catalyst_search.slices import hl_slices_step_for
from cython.cimports.hashlife.steppers.tiles.board import WIDTH, Board, Bounds
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libc.string import memset


@cython.final
@cython.cclass
class Sieve:
    def suits(self, board: Board, watch: cython.pointer[Watch], time: cython.int) -> cython.bint:
        cycle = self.forms.forms[watch.place.form].cycle
        side = max(cycle.width, cycle.height) + 2 * (watch.away + cycle.recovery - time)
        is_away: cython.bint = watch.away and not watch.run
        return is_away and side <= WIDEST and board.circuit.rules[0].kind != HL_LOOKUP

    def survivors(self, board: Board, watch: cython.pointer[Watch], time: cython.int) -> uint64_t:
        """Return a bit for each child with which the catalyst may be back in time."""
        frame = frame_of(self.forms, watch.place)
        deadline = watch.away + self.forms.forms[watch.place.form].cycle.recovery
        cone = grown(frame, deadline - time)
        self.left, self.top = cone.left - 1, cone.top - 1
        used = box = around(self.fill(board, cone, time), frame)  # It has the cells that matter.
        step = hl_slices_step_for(board.circuit.instruction_set)
        rule: cython.pointer[cython.const[hl_rule]] = board.circuit.rules + board.parity
        front: cython.int = 0
        intact: uint64_t = 0
        while time < deadline:
            corner, across, down = (
                self.at(front, box.left, box.top),
                box.right - box.left,
                box.bottom - box.top,
            )
            box.left -= any_of(corner, PITCH, down)
            box.right += any_of(corner + across, PITCH, down)
            box.top -= any_of(corner, 1, across)
            box.bottom += any_of(corner + down * PITCH, 1, across)
            time += 1
            box = overlap(box, grown(frame, deadline - time))
            used, width, height = (
                around(used, box),
                box.right - box.left + 1,
                box.bottom - box.top + 1,
            )
            step(
                rule,
                self.at(front, box.left, box.top),
                self.at(1 - front, box.left, box.top),
                PITCH,
                width,
                height,
            )
            front, rule = 1 - front, rule.next
            if (deadline - time) % self.hold == 0:  # Any recovery lasts until one of these looks.
                picture, wrong = (
                    picture_at(self.forms, watch.place.form, time),
                    cython.cast(uint64_t, 0),
                )
                for y in range(picture.height):
                    halo: uint64_t = picture.halo[y]
                    while halo:
                        x = lowest_bit(halo)
                        halo &= halo - 1
                        wrong |= self.at(front, frame.left + x, frame.top + y)[0] ^ -(
                            picture.cells[y] >> x & 1
                        )
                intact |= ~wrong
        for row in range(used.top, used.bottom + 1):
            for buffer in range(2):
                memset(self.at(buffer, used.left, row), 0, 8 * (used.right - used.left + 8))
        return intact

    def fill(self, board: Board, cone: Bounds, time: cython.int) -> Bounds:
        """Draw what is in a box, of a board and of the children. Return a box around that."""
        rows = cython.declare(uint64_t[112])
        box = part = overlap(board.edges(), cone)
        if part.left > part.right or part.top > part.bottom:
            box = part = grown(cone, -((min(cone.right - cone.left, cone.bottom - cone.top)) // 2))
        left: int64_t = part.left
        while left <= part.right:
            board.read(board.front, left, part.top, rows, part.bottom - part.top + 1)
            columns: uint64_t = (cython.cast(uint64_t, 2) << min(part.right - left, WIDTH)) - 1
            for y in range(part.bottom - part.top + 1):
                paint(self.at(0, left, part.top + y), rows[y] & columns, ~cython.cast(uint64_t, 0))
            left += WIDTH
        for number in range(self.count):
            for each in range(self.children[number].count):
                image = self.children[number].images[each]
                picture = picture_at(self.forms, image.form, time)
                part = overlap(grown(frame_of(self.forms, image), -1), cone)
                if part.left <= part.right and part.top <= part.bottom:
                    box, columns = (
                        around(box, part),
                        (cython.cast(uint64_t, 2) << part.right - part.left) - 1,
                    )
                    for row in range(part.top, part.bottom + 1):
                        cells: uint64_t = (
                            picture.cells[row - image.y] >> part.left - image.x & columns
                        )
                        paint(self.at(0, part.left, row), cells, cython.cast(uint64_t, 1) << number)
        return box

    def at(self, buffer: cython.int, x: int64_t, y: int64_t) -> cython.pointer[uint64_t]:
        return self.cells[buffer] + (y - self.top) * PITCH + (x - self.left)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def paint(row: cython.pointer[uint64_t], cells: uint64_t, worlds: uint64_t) -> cython.void:
    while cells:
        row[lowest_bit(cells)] |= worlds
        cells &= cells - 1


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def any_of(cells: cython.pointer[uint64_t], pitch: cython.int, last: int64_t) -> cython.bint:
    seen: uint64_t = 0
    for i in range(last + 1):
        seen |= cells[i * pitch]
    return seen != 0
