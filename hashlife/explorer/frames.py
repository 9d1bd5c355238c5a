"""What the page is shown of a pattern: a byte for each square of the tree that is in view."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hashlife.cells import planes
from hashlife.core.walks.queries import ORIGIN
from hashlife.errors import LimitError
from hashlife.explorer import sketch
from hashlife.explorer.wire import Facts, Message
from hashlife.geometry import Box
from hashlife.numbers import LIMIT_LOG2, format_digits
from hashlife.pattern import Pattern, cells_of, tree_of
from hashlife.rules import has_marks

MOST_COLUMNS, MOST_ROWS = 8192, 4096
FULL = 4  # With two states, a byte counts the quarters of its square that have cells.


class Window(NamedTuple):
    """Squares of one level, counted from `ORIGIN`."""

    level: int
    column: int
    row: int
    columns: int
    rows: int

    @staticmethod
    def asked(message: Message) -> "Window":
        x, y, level, columns, rows = map(message.number, ("x", "y", "level", "columns", "rows"))
        if not (0 <= columns <= MOST_COLUMNS and 0 <= rows <= MOST_ROWS):
            raise LimitError(f"a view is at most {MOST_COLUMNS} x {MOST_ROWS} pixels")
        if not 0 <= level <= LIMIT_LOG2:
            raise LimitError(f"a pixel is from 1 to 2^{LIMIT_LOG2} cells wide")
        return Window(level, x - ORIGIN[0] >> level, y - ORIGIN[1] >> level, columns, rows)

    @property
    def box(self) -> Box:
        x, y, width, height = (number << self.level for number in self[1:])
        return Box(x + ORIGIN[0], y + ORIGIN[1], width, height)

    def around(self, boxes: list[Box]) -> "Window":
        """As much of it as is needed to hold these, in whole runs of 8 columns."""
        spans = []
        for axis, (first, count) in enumerate([self[1::2], self[2::2]]):
            low = min((box[axis] for box in boxes), default=0) - ORIGIN[axis]
            high = max((box[axis] + box[axis + 2] for box in boxes), default=0) - ORIGIN[axis]
            start = min(max(first, low >> self.level), first + count)
            end = -(-high >> self.level) + bool(self.level)  # The page may draw specks bolder.
            spans.append((start, max(0, min(first + count, end) - start)))
        (column, columns), (row, rows) = spans
        return Window(self.level, column, row, columns + -columns % 8, rows)


def frame(window: Window, layers: list[Pattern], boxes: list[Box]) -> tuple[Facts, bytes]:
    """The layers lie within the boxes. Their data follow each other."""
    window = window.around(boxes)
    x, y = map(format_digits, window.box[:2])
    facts = {"x": x, "y": y, "level": window.level, "columns": window.columns, "rows": window.rows}
    data = [_packed(squares(layer, window)) for layer in layers if window.columns and window.rows]
    return facts | {"sizes": [*map(len, data)]}, b"".join(data)


def _packed(pixels: NDArray[np.uint8]) -> bytes:
    """A bit for each run of 8 bytes, and then those that are not all 0.

    A browser takes longer to inflate a whole view than a frame lasts.
    """
    runs = pixels.view(np.uint64).ravel()
    is_inked = runs != 0
    return b"".join([np.packbits(is_inked, bitorder="little").data, runs[is_inked].data])


def squares(pattern: Pattern, window: Window) -> NDArray[np.uint8]:
    """With more states, a square has that of its first cell, but marks hide no live one."""
    pixels, whole, place = np.empty(window[:2:-1], np.uint8), tree_of(pattern), window[:3]
    if pattern.rule.states == 2:
        sketch.sample(whole, [whole], pixels, *place, min(window.level, 1))
        return pixels if window.level else pixels * np.uint8(FULL)
    trees = planes.trees_of(cells_of(pattern))
    sketch.sample(whole, list(trees), pixels, *place, 0)
    if window.level and has_marks(pattern.rule):
        sketch.sample(trees[0], [trees[0]], is_live := np.empty_like(pixels), *place, 0)
        pixels[is_live > pixels & 1] = 1
    return pixels
