"""The frames that the page draws: a byte for each square of the tree that is in view."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hashlife.cells import planes
from hashlife.core.walks.queries import ORIGIN
from hashlife.errors import LimitError
from hashlife.explorer import sketch
from hashlife.explorer.wire import Fields, Message
from hashlife.geometry import Box
from hashlife.numbers import LIMIT_LOG2, format_digits
from hashlife.pattern import Pattern, cells_of, tree_of
from hashlife.rules import has_marks

MOST_COLUMNS, MOST_ROWS = 8192, 4096
FULL = 4  # With two states, a byte counts the quarters of its square that have cells.


class Viewport(NamedTuple):
    """A rectangle of the tree's squares at one level, counted from `ORIGIN`."""

    level: int
    column: int
    row: int
    columns: int
    rows: int

    @staticmethod
    def of(message: Message) -> "Viewport":
        x, y, level, columns, rows = map(message.number, ("x", "y", "level", "columns", "rows"))
        if not (0 <= columns <= MOST_COLUMNS and 0 <= rows <= MOST_ROWS):
            raise LimitError(f"a view is at most {MOST_COLUMNS} x {MOST_ROWS} pixels")
        if not 0 <= level <= LIMIT_LOG2:
            raise LimitError(f"a pixel is from 1 to 2^{LIMIT_LOG2} cells wide")
        return Viewport(level, x - ORIGIN[0] >> level, y - ORIGIN[1] >> level, columns, rows)

    @property
    def box(self) -> Box:
        x, y = (self.column << self.level) + ORIGIN[0], (self.row << self.level) + ORIGIN[1]
        return Box(x, y, self.columns << self.level, self.rows << self.level)

    def around(self, boxes: list[Box]) -> "Viewport":
        """Return the part of the viewport that holds some boxes, in whole runs of 8 columns."""

        def clip(first: int, count: int, edges: list[int]) -> tuple[int, int]:
            start = min(max(first, min(edges, default=0) >> self.level), first + count)
            spare = 1 if self.level else 0  # From afar, the page may draw lone cells bolder.
            end = -(-max(edges, default=0) >> self.level) + spare
            return start, max(0, min(first + count, end) - start)

        xs = [x - ORIGIN[0] for box in boxes for x in (box.x, box.x + box.width)]
        ys = [y - ORIGIN[1] for box in boxes for y in (box.y, box.y + box.height)]
        column, columns = clip(self.column, self.columns, xs)
        row, rows = clip(self.row, self.rows, ys)
        return Viewport(self.level, column, row, columns + -columns % 8, rows)


def frame(viewport: Viewport, patterns: list[tuple[Pattern, Box | None]]) -> tuple[Fields, bytes]:
    """Return the fields and data of a frame of some patterns, each given with its bounding box."""
    part = viewport.around([box for _, box in patterns if box])
    data = [_packed(squares(each, part)) for each, _ in patterns if part.columns and part.rows]
    corner = {"x": format_digits(part.box.x), "y": format_digits(part.box.y)}
    shape = {"level": part.level, "columns": part.columns, "rows": part.rows}
    return corner | shape | {"sizes": [*map(len, data)]}, b"".join(data)


def _packed(pixels: NDArray[np.uint8]) -> bytes:
    """Return a bit for each run of 8 bytes, followed by the runs that are not all 0.

    This is used in place of zlib, which takes a browser longer than a frame to inflate.
    """
    runs = pixels.view(np.uint64).ravel()
    is_used = runs != 0
    return b"".join([np.packbits(is_used, bitorder="little").data, runs[is_used].data])


def squares(pattern: Pattern, viewport: Viewport) -> NDArray[np.uint8]:
    """Return a byte for each square: with more states, that of its first cell, or a live one."""
    pixels, whole = np.empty((viewport.rows, viewport.columns), np.uint8), tree_of(pattern)
    place = viewport.level, viewport.column, viewport.row
    if pattern.rule.states == 2:
        sketch.sample(whole, [whole], pixels, *place, min(viewport.level, 1))
        return pixels if viewport.level else pixels * np.uint8(FULL)
    trees = planes.trees_of(cells_of(pattern))
    sketch.sample(whole, list(trees), pixels, *place, 0)
    if viewport.level and has_marks(pattern.rule):
        sketch.sample(trees[0], [trees[0]], is_live := np.empty_like(pixels), *place, 0)
        pixels[is_live > pixels & 1] = 1
    return pixels
