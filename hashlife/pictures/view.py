"""What part of the plane a picture shows, and at what scale. Positions are exact at any size."""

from fractions import Fraction
from math import ceil, floor
from operator import index
from typing import NamedTuple

from hashlife.errors import InputError, LimitError
from hashlife.geometry import Box, as_box
from hashlife.numbers import check_coordinates, format_brief
from hashlife.pattern import Pattern
from hashlife.pictures.tilings import Tiling
from hashlife.rules import grid_of

_LONGEST_SIDE = 8192

Size = int | tuple[int, int]

_LARGEST_CELL = 24  # in pixels, unless a size is asked for
_SMALLEST_SHAPE = 3  # pixels, for a hexagon or a triangle
_THINNEST = 16  # A long, thin pattern gets at least this fraction of its length across it.


class View(NamedTuple):
    """A rectangle of pixels whose top-left corner is at (x, y). `scale` is pixels per cell.

    With a `tiling`, those are in the units of its page, and a `window` has the cells that exist.
    """

    x: Fraction
    y: Fraction
    scale: Fraction
    width: int
    height: int
    tiling: Tiling | None = None
    window: Box | None = None

    @property
    def is_close(self) -> bool:
        """Whether each cell is drawn as a shape of its own, and a square one of whole pixels."""
        return self.scale.denominator == 1 and (not self.tiling or self.scale >= _SMALLEST_SHAPE)

    @property
    def box(self) -> Box:
        """The cells that it shows, if only in part."""
        x, y = floor(self.x), floor(self.y)
        right, bottom = self.x + self.width / self.scale, self.y + self.height / self.scale
        return Box(x, y, ceil(right) - x, ceil(bottom) - y)

    def moved(self, dx: Fraction, dy: Fraction) -> "View":
        """Return the view moved by some cells. Close up, it moves by whole pixels to stay crisp."""
        if self.is_close:
            dx, dy = (floor(cells * self.scale) / self.scale for cells in (dx, dy))
        return self._replace(x=self.x + dx, y=self.y + dy)


class PageLayout(NamedTuple):
    """A view, in the middle of a page that may be a little larger."""

    view: View
    width: int
    height: int
    is_outlined: bool = False

    @property
    def corner(self) -> tuple[int, int]:
        return (self.width - self.view.width) // 2, (self.height - self.view.height) // 2


def extent(pattern: Pattern, tiling: Tiling | None = None) -> Box:
    return tiling.extent(pattern) if tiling else pattern.bounding_box or Box(0, 0, 1, 1)


def fixed_box(pattern: Pattern, window: Box | None = None) -> Box | None:
    """Return the box to show exactly: the window, or else a finite grid that holds the cells."""
    if window is not None:
        return as_window(window)
    grid = grid_of(pattern.rule)
    if grid and grid.is_finite and grid.holds(pattern.bounding_box):
        return Box(grid.left, grid.top, grid.width, grid.height)
    return None


def as_window(window: Box) -> Box:
    x, y, width, height = window = as_box(window)
    check_coordinates(x, y, width // 2, height // 2)
    if not width or not height:
        raise InputError("a window needs a width and a height of 1 or more")
    return window


def as_size(size: Size) -> tuple[int, ...]:
    sides = tuple(map(index, size)) if isinstance(size, tuple | list) else (index(size),)
    if len(sides) not in (1, 2) or min(sides) < 1:
        raise InputError("a size is one or two numbers of pixels, each 1 or more")
    if max(sides) > _LONGEST_SIDE:
        too_many = format_brief(max(sides))
        raise LimitError(f"a size of {too_many} pixels is past the limit of {_LONGEST_SIDE}")
    return sides


def lay_out(
    pattern: Pattern,
    box: Box,
    is_fixed: bool,
    size: Size | None,
    usual_side: int,
    tiling: Tiling | None,
) -> PageLayout:
    """Choose the scale and the page for a picture of a box.

    A fixed box is shown exactly. Any other gets a margin, and fills the shape of the page. A `size`
    of one number is the page's longer side. With none, the page is just the view. With a `tiling`,
    a fixed box has cells, and any other the units of the page.
    """
    sides = as_size(usual_side if size is None else size)
    window = box if is_fixed else None
    if tiling and window:
        box = tiling.page_box(window)
    if not is_fixed:
        longer = max(box.width, box.height)
        margin = 2 * max(1 + (longer > 8), longer // 50)
        across = (longer + margin) // _THINNEST
        box = _resized(box, max(box.width + margin, across), max(box.height + margin, across))
    scale = min(Fraction(sides[0], box.width), Fraction(sides[-1], box.height))
    is_sparse = not is_fixed and scale < 2 and 100 * pattern.population < box.width * box.height
    if scale >= 1 and not is_sparse:
        scale = Fraction(floor(scale) if size else min(floor(scale), _LARGEST_CELL))
    if not is_fixed and len(sides) == 2:
        box = _resized(box, floor(sides[0] / scale), floor(sides[1] / scale))

    inner = [max(1, round(cells * scale)) for cells in (box.width, box.height)]
    page = list(sides)
    if len(sides) == 1:
        page = [pixels * sides[0] // max(inner) for pixels in inner] if size else inner
    view = View(Fraction(box.x), Fraction(box.y), scale, inner[0], inner[1], tiling, window)
    return PageLayout(
        view, page[0], page[1], is_fixed and (page != inner or window == fixed_box(pattern))
    )


def _resized(box: Box, width: int, height: int) -> Box:
    return Box(box.x - (width - box.width) // 2, box.y - (height - box.height) // 2, width, height)
