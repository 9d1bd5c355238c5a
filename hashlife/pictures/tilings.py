"""Where hexagonal and triangular cells lie on a page.

A page is measured in units of the distance from one cell to the next in its row. Each row of
hexagons lies half a unit to the left of the row above. A triangle is two units wide, and overlaps
its neighbours' places. The heights of the rows are close to those of regular shapes, but rational,
so that positions stay exact.
"""

from fractions import Fraction
from math import ceil, floor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hashlife.cells import placing
from hashlife.geometry import Box, grown
from hashlife.pattern import Pattern, reoriented
from hashlife.rules import Rule, tiling_of

Point = tuple[Fraction, Fraction]
Indexes = NDArray[np.int32]

_HALF, _SIXTH = Fraction(1, 2), Fraction(1, 6)
_MOST_MEASURED_CELLS = 100_000


class Tiling(NamedTuple):
    shear: Fraction  # how far left each row lies from the row above
    row_height: Fraction
    parity: int | None  # Of triangles: 1 if the one at (0, 0) points up. It is None for hexagons.

    @staticmethod
    def of(rule: Rule) -> "Tiling | None":
        """Return the tiling of a rule, or None if its cells are squares."""
        return {
            "hexagonal": Tiling(_HALF, Fraction(7, 8), None),
            "triangular": Tiling(Fraction(0), Fraction(7, 4), placing.parity(rule, 0, 0)),
        }.get(tiling_of(rule))

    def on_page(self, x: Fraction | int, y: Fraction | int) -> Point:
        """Return where a point of the plane lies. A cell's centre is half a cell right and down."""
        return x - y * self.shear, y * self.row_height

    def corners(self, x: int, y: int) -> list[Point]:
        if self.parity is None:
            steps = [(0, -4), (3, -2), (3, 2), (0, 4), (-3, 2), (-3, -2)]  # in sixths
        else:
            tip = -3 if (x + y + self.parity) % 2 else 3
            steps = [(0, tip), (6, -tip), (-6, -tip)]
        u, v = self.on_page(x + _HALF, y + _HALF)
        return [(u + du * _SIXTH, v + dv * _SIXTH * self.row_height) for du, dv in steps]

    def page_box(self, cells: Box) -> Box:
        """Return the whole units of the page that hold a box of cells."""
        xs, ys = (cells.x, cells.x + cells.width - 1), (cells.y, cells.y + cells.height - 1)
        us, vs = zip(*(each for x in xs for y in ys for each in self.corners(x, y)), strict=True)
        return _between(min(us), min(vs), max(us), max(vs))

    def extent(self, pattern: Pattern) -> Box:
        """Return the whole units of the page that hold a pattern."""
        page = self.page_box(box := pattern.bounding_box or Box(0, 0, 1, 1))
        if not (self.shear and 0 < pattern.population <= _MOST_MEASURED_CELLS):
            return page
        # Hexagons seldom reach the sharp corners of their box. Across is the mean of x and x - y.
        other = reoriented(pattern, "rcw60").bounding_box or box
        left = max(page.x, (box.x + other.x - 1) // 2)
        right = min(page.x + page.width, (box.x + box.width + other.x + other.width + 1) // 2)
        return page._replace(x=left, width=right - left)

    def cell_box(self, page: Box) -> Box:
        """Return a box that has every cell which is seen in a part of the page."""
        top, bottom = page.y / self.row_height, (page.y + page.height) / self.row_height
        left, right = page.x + top * self.shear, page.x + page.width + bottom * self.shear
        return grown(_between(left, top, right, bottom), 2)

    def cells_at(
        self, corner: tuple[int, int], us: NDArray[Any], vs: NDArray[Any]
    ) -> tuple[Indexes, Indexes]:
        """Return the row and column at each point of a lattice, counted from a cell's corner."""
        u, depth = us[None, :], vs[:, None] / np.float32(self.row_height)
        if self.parity is not None:
            x, y = np.floor(u), np.floor(depth)
            points_up = (x + y + (sum(corner) + self.parity) % 2) % 2 == 1
            half_width, aside = np.where(points_up, depth - y, 1 - depth + y), u - x - 0.5
            x = x + np.sign(aside) * (abs(aside) > half_width)
        else:  # The nearest centre is in the row above or in the row below.
            rows = [np.floor(depth - 0.5), np.floor(depth + 0.5)]
            along = [u + (each + 0.5) / 2 for each in rows]
            above, below = (
                (place % 1 - 0.5) ** 2 + 0.75 * (depth - row - 0.5) ** 2
                for place, row in zip(along, rows, strict=True)
            )
            x, y = np.floor(np.where(above < below, *along)), np.where(above < below, *rows)
        return np.broadcast_to(y, x.shape).astype(np.int32), x.astype(np.int32)


def _between(left: Fraction, top: Fraction, right: Fraction, bottom: Fraction) -> Box:
    return Box(floor(left), floor(top), ceil(right) - floor(left), ceil(bottom) - floor(top))
