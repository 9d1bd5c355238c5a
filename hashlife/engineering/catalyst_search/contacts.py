"""Listing the placements that a reaction will hit in its next generation.

A placement is *closed* once the search has dealt with it. To list the open ones, each cell at the
reaction's edge looks its neighbourhood up in the table of touches. Two filters skip most cells when
the catalysts are still lifes. A neighbourhood that has not changed hits nothing new. And the cells
that the reaction has *swept* can hold no open catalyst, since it would have been hit already.
"""

import cython
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Realloc
from cython.cimports.hashlife.core.store.layout import highest_bit, lowest_bit
from cython.cimports.hashlife.engineering.catalyst_search.contacts import (
    IN_PAIRS,
    WHOLE,
    WITH_IMAGES,
    Depths,
    Kind,
    Stack,
    contact_of,
    place_of,
)
from cython.cimports.hashlife.engineering.catalyst_search.forms import (
    Forms,
    Orbit,
    Place,
    find_orbit,
    neighbourhood,
    picture_at,
)
from cython.cimports.hashlife.engineering.catalyst_search.judge import frame_of, gap
from cython.cimports.hashlife.steppers.tiles.board import (
    HEIGHT,
    INSIDE,
    ORIGIN_X,
    ORIGIN_Y,
    STRIDE,
    WIDTH,
    Board,
    Bounds,
    rows_of,
    wide_row,
)
from cython.cimports.libc.stdint import int64_t, uint8_t, uint64_t
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.libc.string import memcpy


@cython.final
@cython.cclass
class Contacts:
    """What is closed and swept at one point of a search. Every change to those can be undone."""

    def __cinit__(self, forms: Forms, area: tuple) -> None:
        x: int64_t = ORIGIN_X + area[0]
        y: int64_t = ORIGIN_Y + area[1]
        left: int64_t = x // WIDTH * WIDTH - STRIDE
        self.forms, self.area = forms, Bounds(left, y, x + area[2] - 1, y + area[3] - 1)
        self.width = self.area.right - left + 1
        self.row_bytes = self.width // 8 + 16
        height: cython.size_t = area[3]
        self.is_closed = cython.cast(
            cython.pointer[uint8_t], calloc(height * self.width, forms.count + 1)
        )
        self.swept = cython.cast(cython.pointer[uint8_t], calloc(height, self.row_bytes))
        self.offsets = cython.cast(
            cython.p_int, calloc(forms.starts[1024] + 1, cython.sizeof(cython.int))
        )
        if not (self.is_closed and self.swept and self.offsets):
            raise MemoryError
        for number in range(forms.starts[1024]):
            touch = forms.touches + number
            cell = -touch.y * self.width - touch.x
            self.offsets[number] = cell * forms.count + forms.cycles[touch.cycle].first_form

    def __dealloc__(self) -> None:
        free(self.is_closed)
        free(self.swept)
        free(self.offsets)
        PyMem_Free(self.found.items)
        PyMem_Free(self.closed.items)
        PyMem_Free(self.erased.items)

    def depths(self) -> Depths:
        return Depths(self.found.count, self.closed.count, self.erased.count, self.placed_count)

    def go_back(self, depths: Depths) -> cython.void:
        self.found.count, self.placed_count = depths.found, depths.placed
        while self.closed.count > depths.closed:
            self.closed.count -= 1
            self.is_closed[self.closed.items[self.closed.count]] = False
        while self.erased.count > depths.erased:
            self.erased.count -= 2
            entry = self.erased.items + self.erased.count
            memcpy(self.swept + entry[0], entry + 1, 8)

    def index_of(self, place: Place) -> uint64_t:
        cell = (place.y - self.area.top) * self.width + place.x - self.area.left
        return cell * self.forms.count + place.form

    def close(self, orbit: cython.pointer[Orbit]) -> cython.int:
        """Close a placement and its images. Return False if it was closed already."""
        for number in range(orbit.count):
            if not self.close_one(self.index_of(orbit.images[number])) and not number:
                return False
        return True

    def close_one(self, index: uint64_t) -> cython.int:
        if self.is_closed[index]:
            return False
        push(cython.address(self.closed), index)
        self.is_closed[index] = True
        return True

    # The swept cells

    def swept_at(self, x: int64_t, y: int64_t) -> uint64_t:
        """Return at least 57 cells of a row, or 64 from the edge of a tile's margin."""
        word: uint64_t = 0
        offset = (y - self.area.top) * self.row_bytes + (x - self.area.left >> 3)
        memcpy(cython.address(word), self.swept + offset, 8)
        return word >> (x - self.area.left & 7)

    def sweep_row(self, x: int64_t, y: int64_t, cells: uint64_t) -> cython.int:
        word: uint64_t = 0
        offset = (y - self.area.top) * self.row_bytes + (x - self.area.left >> 3)
        memcpy(cython.address(word), self.swept + offset, 8)
        cells <<= x - self.area.left & 7
        if cells & ~word:
            push(cython.address(self.erased), offset)
            push(cython.address(self.erased), word)
            word |= cells
            memcpy(self.swept + offset, cython.address(word), 8)
        return 0

    def place(self, orbit: cython.pointer[Orbit]) -> cython.int:
        """Add a catalyst, and sweep its halo. A still life that lay there would never be intact."""
        for number in range(orbit.count):
            image = orbit.images[number]
            self.placed[self.placed_count] = image
            self.clashes[self.placed_count] = self.forms.clashes_of(image.form)
            self.placed_count += 1
            picture = picture_at(self.forms, image.form, 0)
            for y in range(picture.height if self.forms.are_still else 0):
                self.sweep_row(image.x, image.y + y, picture.halo[y])
        return 0

    def sweep(self, board: Board, is_first: cython.bint) -> cython.int:
        """Sweep the cells of time 0, or else those just born, and their neighbours too."""
        spreads: cython.bint = self.forms.births_hit and not is_first
        tile = board.first_awake[board.front]
        while tile:
            now, before = rows_of(tile, board.front), rows_of(tile, 1 - board.front)
            left, top, bands = (
                tile.column * WIDTH - STRIDE,
                tile.row * HEIGHT,
                tile.awake[board.front],
            )
            for y in range(STRIDE * lowest_bit(bands), STRIDE * highest_bit(bands) + STRIDE):
                born: uint64_t = now[y] if is_first else now[y] & ~before[y]
                if born:
                    for near in range(y - spreads, y + spreads + 1):
                        self.sweep_row(left, top + near, born | born << spreads | born >> spreads)
            tile = tile.next_awake[board.front]
        return 0

    # The contacts

    def find(self, board: Board, time: cython.int, target: Bounds, kind: Kind) -> cython.int:
        """Add to `found` the open placements that are hit next at a cell of a box.

        Or by `kind`, add those that might be hit there with a partner.
        """
        first, front, are_still = self.found.count, board.front, self.forms.are_still
        back: cython.int = 1 - front
        tile, swept = board.first_awake[front], cython.declare(uint64_t[8])
        while tile:
            left, top, bands = tile.column * WIDTH - STRIDE, tile.row * HEIGHT, tile.awake[front]
            start: int64_t = max(STRIDE * lowest_bit(bands), target.top - top)
            end: int64_t = min(STRIDE * highest_bit(bands) + STRIDE, target.bottom + 1 - top)
            west: int64_t = min(max(target.left - left, 0), 63)
            east: int64_t = min(max(target.right + 1 - left, 0), 63)
            columns: uint64_t = INSIDE >> west << west & (cython.cast(uint64_t, 1) << east) - 1
            if not columns or start >= end:
                tile = tile.next_awake[front]
                continue
            row, below = wide_row(tile, front, start - 1), wide_row(tile, front, start)
            changed = row ^ wide_row(tile, back, start - 1)
            changed_below = below ^ wide_row(tile, back, start)
            for y in range(start, end):
                above, row, below = row, below, wide_row(tile, front, y + 1)
                changed_above, changed = changed, changed_below
                changed_below = below ^ wide_row(tile, back, y + 1)
                edge = widened(above | row | below) & columns
                if are_still and time:
                    edge &= widened(changed_above | changed | changed_below)
                if not edge:
                    continue
                for i in range(2, 5):  # the rows above, at and below y
                    swept[i] = self.swept_at(left, top + y - 3 + i)
                if are_still:
                    edge &= widened(~(swept[2] & swept[3] & swept[4]))
                if not edge:
                    continue
                for i in range(8):
                    swept[i] = self.swept_at(left, top + y - 3 + i)
                while edge:
                    x = lowest_bit(edge)
                    edge &= edge - 1
                    cells = neighbourhood(above, row, below, x - 1)
                    slot: cython.int = cells + 512 * (kind != WHOLE)
                    if self.forms.starts[slot] == self.forms.starts[slot + 1]:
                        continue
                    if kind == WITH_IMAGES and not self.is_near_an_image(left + x, top + y):
                        continue
                    taken: uint64_t = 0  # the swept cells of the 8x8 around it, a byte a row
                    for i in range(8):
                        taken |= ((swept[i] >> (x - 3)) & 0xFF) << (8 * i)
                    before = self.found.count
                    self.find_at(left + x, top + y, slot, taken, time)
                    if kind != WHOLE:
                        self.keep_pairs(before, kind)
            tile = tile.next_awake[front]
        return self.drop_repeats(first) if kind == IN_PAIRS else 0

    def keep_pairs(self, first: cython.size_t, kind: Kind) -> cython.int:
        """Of the placements found from an index on, keep each that can stand with another."""
        items, count, kept = self.found.items, self.found.count, first
        orbit, side = cython.declare(Orbit), self.forms.side
        for number in range(first, count):
            place = place_of(self, items[number])
            find_orbit(self.forms, place, cython.address(orbit))
            for other in range(first, count):
                partner = place_of(self, items[other])
                is_allowed: cython.bint = kind == IN_PAIRS
                for each in range(1, orbit.count):
                    image = orbit.images[each]
                    is_allowed |= image.x == partner.x and image.y == partner.y
                if not is_allowed:
                    continue
                clashes = self.forms.clashes_of(place.form)
                if clashes:
                    row: uint64_t = clashes[2 * side * partner.form + partner.y - place.y + side]
                    is_allowed = not row >> partner.x - place.x + side & 1
                else:
                    is_allowed = not self.forms.clash(place, partner)
                if is_allowed:
                    items[kept], items[number] = items[number], items[kept]
                    kept += 1
                    break
        self.found.count = kept
        return 0

    def drop_repeats(self, first: cython.size_t) -> cython.int:
        """Keep each placement once, of those found from an index on."""
        depths, items, kept = self.depths(), self.found.items, first
        for number in range(first, self.found.count):
            items[kept] = items[number]
            kept += self.close_one(self.index_of(place_of(self, items[number])))
        depths.found = kept
        self.go_back(depths)
        return 0

    def is_near_an_image(self, x: int64_t, y: int64_t) -> cython.bint:
        x, y = x - ORIGIN_X, y - ORIGIN_Y
        for number in range(1, self.forms.mapping_count):
            to = self.forms.mappings[number]
            across, down = to.a * x + to.b * y + to.dx - x, to.c * x + to.d * y + to.dy - y
            if max(abs(across), abs(down)) < self.forms.side:
                return True
        return False

    def find_at(
        self, x: int64_t, y: int64_t, slot: cython.int, swept: uint64_t, time: cython.int
    ) -> cython.int:
        """Do as `find` does for one cell, given its slot in the table and what is swept nearby."""
        forms = self.forms
        fitting = cython.declare(cython.int[64])
        number, end = forms.starts[slot], forms.starts[slot + 1]
        nearby = forms.nearby
        is_closed = self.is_closed + self.index_of(Place(0, x, y))
        while number < end:
            count: cython.int = 0  # Few fit, and a branch on that would often be guessed wrongly.
            for _ in range(min(end - number, 64)):
                fitting[count] = number
                count += not nearby[number] & swept
                number += 1
            if forms.are_still:
                fitted, count = count, 0
                for i in range(fitted):
                    fitting[count] = fitting[i]
                    count += not is_closed[self.offsets[fitting[i]]]
            self.neighbour_count = 0
            for i in range(self.placed_count if count else 0):
                self.neighbours[self.neighbour_count] = i
                frame = frame_of(forms, self.placed[i])
                self.neighbour_count += gap(frame, Bounds(x, y, x, y)) < forms.side
            for i in range(count):
                touch = forms.touches + fitting[i]
                cycle = forms.cycles + touch.cycle
                place = Place(cycle.first_form, x - touch.x, y - touch.y)
                if cycle.period > 1:
                    phase: cython.int = (
                        touch.phase + cycle.period - time % cycle.period
                    ) % cycle.period
                    if phase % forms.beat:
                        continue
                    place.form += phase // forms.beat
                if not forms.are_still and self.is_closed[self.index_of(place)]:
                    continue
                if self.is_blocked(place) or (not touch.is_whole and self.is_swept(place)):
                    self.close_one(self.index_of(place))
                else:
                    push(cython.address(self.found), contact_of(self, place, touch.is_fatal))
        return 0

    def is_blocked(self, place: Place) -> cython.bint:
        """Return whether a placement clashes with a catalyst that is there."""
        side: uint64_t = self.forms.side
        is_clash: uint64_t = 0
        for i in range(self.neighbour_count):
            number = self.neighbours[i]
            across: uint64_t = place.x - self.placed[number].x + side
            down: uint64_t = place.y - self.placed[number].y + side
            is_near: uint64_t = max(across, down) < 2 * side
            if self.clashes[number]:
                is_clash |= (
                    is_near
                    & self.clashes[number][2 * side * place.form + down * is_near] >> across % 64
                )
            elif is_near:
                is_clash |= self.forms.clash(place, self.placed[number])
        return is_clash

    def is_swept(self, place: Place) -> cython.bint:
        picture = picture_at(self.forms, place.form, 0)
        overlap: uint64_t = 0
        for row in range(1, picture.height - 1):
            overlap |= picture.cells[row] & self.swept_at(place.x, place.y + row)
        return overlap != 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def widened(cells: uint64_t) -> uint64_t:
    return cells | cells << 1 | cells >> 1


@cython.cfunc
@cython.inline
def push(stack: cython.pointer[Stack], item: uint64_t) -> cython.int:
    if stack.count == stack.capacity:
        items = PyMem_Realloc(stack.items, (2 * stack.capacity + 1024) * cython.sizeof(uint64_t))
        if not items:
            raise MemoryError
        stack.items, stack.capacity = (
            cython.cast(cython.pointer[uint64_t], items),
            2 * stack.capacity + 1024,
        )
    stack.items[stack.count] = item
    stack.count += 1
    return 0
