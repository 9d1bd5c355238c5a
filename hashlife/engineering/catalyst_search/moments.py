"""A set's reaction at one time, and how its catalysts have fared until then."""

from __future__ import annotations

import cython
from cython.cimports.hashlife.engineering.catalyst_search.forms import (
    Forms,
    Orbit,
    Place,
    picture_at,
)
from cython.cimports.hashlife.engineering.catalyst_search.judge import Watch, new_watch
from cython.cimports.hashlife.steppers.tiles.board import HEIGHT, STRIDE, WIDTH, Board, rows_of
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libc.string import memcpy


@cython.final
@cython.cclass
class Moment:
    """One that has its past, the generation before, can have its contacts listed."""

    def copy(self, other: Moment, with_past: cython.bint) -> cython.int:
        self.count, self.time = other.count, other.time
        memcpy(self.watches, other.watches, other.count * cython.sizeof(Watch))
        return self.board.copy(other.board, with_past)

    def extend(
        self, other: Moment, orbit: cython.pointer[Orbit], with_past: cython.bint
    ) -> cython.int:
        """Become the same as another, with one more catalyst."""
        self.copy(other, with_past)
        self.watches[self.count] = new_watch(orbit.images[0], 0, 0)
        self.count += 1
        for number in range(orbit.count):
            image = orbit.images[number]
            picture = picture_at(self.forms, image.form, self.time)
            self.board.flip(0, image.x, image.y, picture.cells, picture.height)
            if with_past and self.forms.are_still:
                self.draw_in_past(image)
        return 0

    def draw_in_past(self, place: Place) -> cython.int:
        """Draw a still life in the back buffer too, so that it does not count as just born."""
        picture = picture_at(self.forms, place.form, 0)
        indent: cython.int = place.x % WIDTH
        for row in range(1, picture.height - 1):
            y: int64_t = place.y + row
            for east in range(2):
                cells: uint64_t = picture.cells[row] >> (WIDTH - indent) * east
                cells = cells << indent * (1 - east) << 2 * STRIDE >> STRIDE
                if cells:
                    tile = self.board.tile_at(place.x // WIDTH + east, y // HEIGHT)
                    rows_of(tile, 1 - self.board.front)[y % HEIGHT] |= cells
        return 0


def new_moment(forms: Forms, board: Board) -> Moment:
    moment: Moment = Moment()
    moment.forms, moment.board = forms, board
    return moment
