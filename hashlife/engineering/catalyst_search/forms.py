"""The catalysts of a search as tables.

A *touch* is a cell beside a catalyst, with live neighbours there that would hit it. A *half touch*
is one at which they would do so only if another catalyst were beside the same cell. Both are listed
by those neighbours. Two catalysts *clash* if they are not stable side by side.
"""

import cython
from cython.cimports.hashlife.core.store.layout import count_bits, highest_bit, lowest_bit
from cython.cimports.hashlife.engineering.catalyst_search.forms import (
    Cycle,
    Form,
    Mapping,
    Orbit,
    Place,
    Touch,
    cells_around,
    interact,
    picture_at,
)
from cython.cimports.hashlife.engineering.lookout import Picture, paint
from cython.cimports.hashlife.steppers.tiles.board import ORIGIN_X, ORIGIN_Y
from cython.cimports.libc.stdint import int64_t, uint8_t, uint64_t

CENTRE = cython.declare(cython.const[cython.int], 16)

MOST_CLASH_ROWS = cython.declare(cython.const[int64_t], 1 << 21)


@cython.final
@cython.cclass
class Forms:
    """The arguments are as in candidates.py. Only the first `placeable` cycles are tried.

    `next_states` has the 512 of even generations and then those of odd ones, in a MAP rule's order.
    """

    def __cinit__(
        self,
        cycles: object,
        placeable: cython.int,
        twins: object,
        mappings: object,
        images: object,
        next_states: bytes,
        beat: cython.int,
    ) -> None:
        self.blocks, self.beat, self.are_still, self.births_hit = [], beat, True, True
        for cells in range(1024):
            mirrored: cython.int = 0
            for bit in range(9):
                mirrored |= (cells >> bit & 1) << 8 - bit
            self.next_states[cells // 512][mirrored] = next_states[cells]

        phases: cython.size_t = sum([len(each.phases) for each in cycles])
        self.pictures = cython.cast(
            cython.pointer[Picture], self.block(phases * cython.sizeof(Picture))
        )
        self.forms = cython.cast(cython.pointer[Form], self.block(phases * cython.sizeof(Form)))
        self.cycles = cython.cast(
            cython.pointer[Cycle], self.block(len(cycles) * cython.sizeof(Cycle))
        )
        pictures: cython.int = 0
        number: cython.int
        for number, given in enumerate(cycles):
            cycle = self.cycles + number
            fill(cycle, given, self.pictures + pictures)
            cycle.first_picture, cycle.first_form = pictures, pictures // beat
            for phase in range(cycle.period // beat):
                form = cycle.first_form + phase
                self.forms[form] = Form(cycle, phase * beat, twins[form])
            pictures += cycle.period
            if number < placeable:
                self.count = pictures // beat
                self.side = max(self.side, cycle.width, cycle.height)
                self.are_still &= cycle.period == 1

        # The first pass counts the touches of each neighbourhood, and the second writes them.
        for number in range(placeable):
            self.list_touches(number, False)
        for cells in range(1024):
            self.starts[cells + 1] += self.starts[cells]
        self.touches = cython.cast(
            cython.pointer[Touch], self.block(self.starts[1024] * cython.sizeof(Touch))
        )
        self.nearby = cython.cast(cython.pointer[uint64_t], self.block(8 * self.starts[1024]))
        for number in range(placeable):
            self.list_touches(number, True)

        self.clashes = cython.cast(
            cython.pointer[cython.pointer[uint64_t]], self.block(8 * self.count)
        )
        self.mapping_count = len(mappings)
        self.images = cython.cast(
            cython.p_int, self.block(8 * self.count * cython.sizeof(cython.int))
        )
        for number in range(self.mapping_count):
            (a, b, c, d), (dx, dy) = mappings[number]
            self.mappings[number] = Mapping(a, b, c, d, dx, dy)
            for form in range(self.count):
                self.images[8 * form + number] = images[number][form]

    def block(self, size: cython.size_t) -> cython.p_char:
        self.blocks.append(bytearray(size + 1))
        return self.blocks[len(self.blocks) - 1]

    def list_touches(self, number: cython.int, writes: cython.bint) -> cython.void:
        """Count a cycle's touches in `starts`, or write them, which counts `starts` back down."""
        cycle = self.cycles + number
        for phase in range(cycle.period):
            picture = self.pictures + cycle.first_picture + phase
            next_states = cython.address(self.next_states[phase & 1][0])
            for y in range(picture.height):
                halo: uint64_t = picture.halo[y]
                while halo:
                    x = lowest_bit(halo)
                    halo &= halo - 1
                    own = cells_around(picture, x, y)
                    near: uint64_t = 0
                    for row in range(max(y - 3, 0), min(y + 5, picture.height)):
                        near |= (picture.cells[row] << 3 >> x & 255) << 8 * (row - y + 3)
                    is_whole: cython.bint = (
                        self.are_still and count_bits(cython.address(near), 1) == picture.population
                    )
                    is_required: cython.bint = True
                    for choice in range(cycle.choices):
                        is_required &= cycle.required[choice][y] >> x & 1
                    is_shielded: cython.bint = is_required and beside(own) == 511
                    for other in range(1, 512):
                        if other & own:
                            continue
                        slot: cython.int = other
                        if not interact(next_states, own, other):
                            self.births_hit &= other & CENTRE != 0 or not next_states[other]
                            if not self.is_half(next_states, own, other):
                                continue
                            slot += 512
                        if not writes:
                            self.starts[slot] += 1
                            continue
                        changes: cython.bint = next_states[own | other] != next_states[own]
                        self.starts[slot] -= 1
                        self.nearby[self.starts[slot]] = near * self.are_still
                        touch = Touch(number, phase, x, y, is_whole, is_shielded and changes)
                        self.touches[self.starts[slot]] = touch

    def is_half(
        self, next_states: cython.pointer[uint8_t], own: cython.int, other: cython.int
    ) -> cython.bint:
        """Return whether a cell that a catalyst leaves alone would change if another were near."""
        free: cython.int = 511 & ~beside(own) & ~other
        more: cython.int = free
        while more:
            is_hit: cython.bint = interact(next_states, own, more) or interact(
                next_states, other, more
            )
            if not is_hit and interact(next_states, own | other, more):
                return True
            more = more - 1 & free
        return False

    def add_images(self, out: cython.pointer[Orbit]) -> cython.void:
        place = out.images[0]
        cycle = self.forms[place.form].cycle
        x: int64_t = place.x - ORIGIN_X
        y: int64_t = place.y - ORIGIN_Y
        across, down = cycle.width - 1, cycle.height - 1
        out.count = self.mapping_count
        for number in range(1, self.mapping_count):
            to = self.mappings[number]
            left = to.a * x + to.b * y + to.dx + min(to.a * across + to.b * down, 0)
            top = to.c * x + to.d * y + to.dy + min(to.c * across + to.d * down, 0)
            out.images[number] = Place(
                self.images[8 * place.form + number], ORIGIN_X + left, ORIGIN_Y + top
            )

    def clash(self, a: Place, b: Place) -> cython.bint:
        """Return whether two catalysts would affect each other at once, with nothing else there."""
        if a.x > b.x:
            a, b = b, a
        west, east = picture_at(self, a.form, 0), picture_at(self, b.form, 0)
        if b.x - a.x >= self.forms[a.form].cycle.width:
            return False
        for y in range(max(a.y, b.y), min(a.y + west.height, b.y + east.height)):
            shared: uint64_t = west.halo[y - a.y] >> b.x - a.x & east.halo[y - b.y]
            while shared:
                x = lowest_bit(shared)
                shared &= shared - 1
                first, second = (
                    cells_around(west, x + b.x - a.x, y - a.y),
                    cells_around(east, x, y - b.y),
                )
                if first & second or interact(
                    cython.address(self.next_states[0][0]), first, second
                ):
                    return True
        return False

    def clashes_of(self, form: cython.int) -> cython.pointer[uint64_t]:
        """Return where each form would clash with one, or NULL if that table would be too large.

        Each form has 2 * `side` rows of as many bits, with the given form at (`side`, `side`).
        """
        side = self.side
        if side > 32 or cython.cast(int64_t, self.count) * self.count * side > MOST_CLASH_ROWS:
            return cython.NULL
        if not self.clashes[form]:
            rows = cython.cast(cython.pointer[uint64_t], self.block(16 * side * self.count))
            for other in range(self.count):
                for y in range(2 * side):
                    for x in range(2 * side):
                        is_clash: uint64_t = self.clash(Place(form, side, side), Place(other, x, y))
                        rows[2 * side * other + y] |= is_clash << x
            self.clashes[form] = rows
        return self.clashes[form]

    def drop_repeats(self, orbit: cython.pointer[Orbit]) -> cython.void:
        """Drop each image that has the same cells as an earlier one."""
        count: cython.int = 1
        for number in range(1, orbit.count):
            image = orbit.images[number]
            is_new: cython.bint = True
            for earlier in range(count):
                other = orbit.images[earlier]
                if other.x == image.x and other.y == image.y:
                    is_new &= self.forms[other.form].twin != self.forms[image.form].twin
            orbit.images[count] = image
            count += is_new
        orbit.count = count


@cython.cfunc
def fill(
    cycle: cython.pointer[Cycle], given: object, pictures: cython.pointer[Picture]
) -> cython.int:
    """Fill in a cycle and its pictures."""
    cycle.period, cycle.recovery = len(given.phases), given.recovery
    cycle.is_transparent = given.is_transparent
    for phase in range(cycle.period):
        picture = pictures + phase
        paint(picture, given.phases[phase])
        cycle.height = max(cycle.height, picture.height)
        for row in range(picture.height):
            cycle.halo[row] |= picture.halo[row]
            cycle.width = max(cycle.width, highest_bit(picture.halo[row] | 1) + 1)
    x: cython.int
    y: cython.int
    cycle.choices = len(given.required)
    if not 0 < cycle.choices <= 12:
        raise ValueError("there are too many choices of required cells")
    for choice in range(cycle.choices):
        for x, y in given.required[choice]:
            if not (0 <= x < cycle.width and 0 <= y < cycle.height):
                raise ValueError("a required cell is outside the frame")
            cycle.required[choice][y] |= cython.cast(uint64_t, 1) << x
            cycle.all_required[y] |= cython.cast(uint64_t, 1) << x
            cycle.has_required = True
    return 0


@cython.cfunc
@cython.exceptval(check=False)
def beside(cells: cython.int) -> cython.int:
    """Return some cells of a neighbourhood, with those that touch them."""
    cells |= cells << 1 & 0o666 | cells >> 1 & 0o333
    return (cells | cells << 3 | cells >> 3) & 511
