"""Rectangles of cells."""

from operator import index
from typing import Any, NamedTuple

from hashlife.errors import InputError
from hashlife.numbers import format_digits
from hashlife.pickles import public

Cell = tuple[int, int]


@public
class Box(NamedTuple):
    """The cells from (x, y) to (x + width - 1, y + height - 1). y grows downward."""

    x: int
    y: int
    width: int
    height: int

    def __contains__(self, cell: Any) -> bool:
        return is_inside(cell, self)

    def __repr__(self) -> str:
        x, y, width, height = map(format_digits, self)
        return f"Box(x={x}, y={y}, width={width}, height={height})"


def is_inside(cell: Cell, box: Box) -> bool:
    x, y = cell
    return bool(0 <= x - box.x < box.width and 0 <= y - box.y < box.height)


def as_box(box: tuple[int, int, int, int]) -> Box:
    """Return a caller's box, checked. Integers of any type will do, such as numpy's."""
    checked = Box(*map(index, box))
    if checked.width < 0 or checked.height < 0:
        raise InputError("a box cannot have a negative width or height")
    return checked


def grown(box: Box, margin: int) -> Box:
    return Box(box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin)
