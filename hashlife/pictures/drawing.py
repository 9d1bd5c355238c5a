"""The pixels of a view: crisp cells close up, and shading by density from afar."""

from fractions import Fraction
from math import ceil, floor, log10
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFilter, ImageFont

from hashlife.core.walks.queries import ORIGIN
from hashlife.pattern import Pattern, tree_of
from hashlife.pictures import raster
from hashlife.pictures.paints import INK, Coat, Style
from hashlife.pictures.view import Layout, View

PAPER, GRID = "#ffffff", "#dde2ea"
SMALLEST_RULED_CELL = 5  # pixels

Densities = NDArray[np.float32]

# A picture is a byte of ink for each pixel. These are the colours along that scale.
_RAMP = {0: PAPER, 24: GRID, 90: "#8fb3d9", 170: "#3a68a6", 255: INK}
_GRID_INK, _OUTLINE_INK = 24, 60
_PALETTE = (
    np.stack(
        [
            np.interp(range(256), list(_RAMP), channel)
            for channel in zip(*map(ImageColor.getrgb, _RAMP.values()), strict=True)
        ],
        axis=1,
    )
    .round()
    .astype(np.uint8)
    .tobytes()
)

_MOST_SQUARES = 1 << 24
_MOST_FAR_COATS = 8
_FAINTEST_INK = 0.2


def densities(pattern: Pattern, view: View, sharp: bool = False) -> Densities:
    """The live share of each pixel. Unless it is `sharp`, it is smoothed a little against moiré."""
    if view.is_close:
        x, y, across, down = view.box
        rows, columns = (pixels // int(view.scale) for pixels in _pixels(view))
        return _squares(pattern, 0, x - ORIGIN[0], y - ORIGIN[1], across, down)[rows][:, columns]

    # Squares of the tree, about two across a pixel if there is room, are averaged into pixels.
    level = max(0, floor(Fraction(2, 3) / view.scale).bit_length() - 1)
    per_pixel = 1 / view.scale / 2**level
    while per_pixel > 1 and view.width * view.height * per_pixel**2 > _MOST_SQUARES:
        level, per_pixel = level + 1, per_pixel / 2
    left, top = (view.x - ORIGIN[0]) / 2**level, (view.y - ORIGIN[1]) / 2**level
    right, bottom = left + view.width * per_pixel, top + view.height * per_pixel
    column, row = floor(left), floor(top)
    squares = _squares(pattern, level, column, row, ceil(right) - column, ceil(bottom) - row)
    part = float(left - column), float(top - row), float(right - column), float(bottom - row)
    weights = Image.Resampling.BOX if sharp else Image.Resampling.BILINEAR
    return np.asarray(Image.fromarray(squares).resize((view.width, view.height), weights, part))


def aligned(view: View) -> View:
    """Moved by less than a cell or a pixel, so that at a power of two nothing shimmers."""
    unit = max(1 / view.scale, Fraction(1))
    x, y = ((at - zero) // unit * unit + zero for at, zero in zip(view[:2], ORIGIN, strict=True))
    return view._replace(x=x, y=y)


def _squares(
    pattern: Pattern, level: int, column: int, row: int, across: int, down: int
) -> Densities:
    squares = np.empty((down, across), np.float32)
    raster.paint(tree_of(pattern), squares, level, column, row)
    return squares


def _pixels(view: View) -> tuple[NDArray[np.int_], NDArray[np.int_]]:
    """Each row and column of a close view, counted from the corner of its first cell."""
    top, left = (int(at % 1 * view.scale) for at in (view.y, view.x))
    return np.arange(top, top + view.height), np.arange(left, left + view.width)


def draw(pattern: Pattern, layout: Layout, paints: Style, peak: float | None = None) -> Image.Image:
    """`peak` is the density that gets the darkest shade: by default, the highest in view."""
    view, is_plain = layout.view, paints.are_plain(pattern)
    if is_plain:
        shares = densities(pattern, view)
        ink = _cells(shares > 0, view) if view.is_close else _shaded(shares, peak)
    else:
        ink = _cells(np.zeros((view.height, view.width), bool), view)
    if layout.is_outlined and view.scale < SMALLEST_RULED_CELL:
        for edge in ink[0], ink[-1], ink[:, 0], ink[:, -1]:
            np.maximum(edge, _OUTLINE_INK, out=edge)
    page = Image.new("L", (layout.width, layout.height))
    page.paste(Image.fromarray(ink), layout.corner)
    page.putpalette(_PALETTE)
    if is_plain:
        return page
    page = page.convert("RGB")
    if view.is_close:
        colours, is_painted = topmost(paints.coats(pattern), view)
        mask = _cells(is_painted, view) == 255
        page.paste(Image.fromarray(colours), layout.corner, Image.fromarray(mask))
        return page
    for cells, colour in _merged(paints.coats(pattern)):
        page.paste(colour, layout.corner, Image.fromarray(_shaded(densities(cells, view), peak)))
    return page


def topmost(coats: list[Coat], view: View) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """The colour of the last coat that has a cell in each pixel, and whether any has."""
    places = np.zeros((view.height, view.width), np.uint16)
    for place, coat in enumerate(coats, 1):
        places[densities(coat.cells, view, sharp=True) > 0] = place
    return np.array([(0, 0, 0), *(coat.colour for coat in coats)], np.uint8)[places], places > 0


def _merged(coats: list[Coat]) -> list[Coat]:
    """From afar, neighbours in a long gradient share a colour."""
    if len(coats) <= 4 * _MOST_FAR_COATS:
        return coats
    size = ceil(len(coats) / _MOST_FAR_COATS)
    runs = [coats[:-1][at : at + size] for at in range(0, len(coats) - 1, size)] + [coats[-1:]]
    return [Coat(Style(under=tuple(run)).whole(run[0].cells), run[-1].colour) for run in runs]


def scale_strip(layout: Layout) -> Image.Image:
    """A strip to go below a picture, which shows how long a round number of cells is."""
    view = layout.view
    most = max(1, floor(layout.width / view.scale / 3))
    tens = int(log10(most))
    digit = max(n for n in (1, 2, 5) if n * 10**tens <= most or n == 1)
    label = f"{digit * 10**tens:,}" if tens < 7 else f"{digit}e{tens}"
    unit = max(12, layout.width // 50)
    page = Image.new("RGB", (layout.width, 2 * unit), PAPER)
    length = max(1, round(digit * 10**tens * view.scale))
    start, y = min(unit, (layout.width - length) // 2), unit
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(unit)
    pen.rectangle((start, y - unit // 8, start + length - 1, y + unit // 8), INK)
    x = start + length + unit // 2
    for words in f"{label} cell{'s' * (label != '1')}", label:  # A number cut short would mislead.
        if x + font.getlength(words) <= layout.width:
            pen.text((x, y), words, INK, font, "lm")
            break
    return page


def _cells(is_alive: NDArray[np.bool_], view: View) -> NDArray[np.uint8]:
    ink = is_alive * np.uint8(255)
    if view.is_close and view.scale >= SMALLEST_RULED_CELL:
        rows, columns = (pixels % int(view.scale) == 0 for pixels in _pixels(view))
        rows[[0, -1]] = columns[[0, -1]] = True
        ink[rows], ink[:, columns] = _GRID_INK, _GRID_INK
    return ink


def _shaded(shares: Densities, peak: float | None) -> NDArray[np.uint8]:
    """Ink rises with density. What is thin or alone would be lost, so it is drawn bolder."""
    occupied = shares > 0
    relative = np.minimum(shares / (peak or shares.max() or 1), 1)
    ink = occupied * (_FAINTEST_INK + (1 - _FAINTEST_INK) * np.sqrt(relative, out=relative))
    crowding = _blurred(occupied, 8)
    bold = _blurred(occupied * np.clip(1 - crowding / 0.3, 0, 1), 0.8)
    bold *= np.clip(5 - 37 * crowding, 1.3, 5)  # A dot needs more than a line.
    return (255 * np.maximum(ink, np.minimum(bold, 0.72))).astype(np.uint8)


def _blurred(values: NDArray[Any], radius: float) -> Densities:
    image = Image.fromarray((values * np.float32(255)).astype(np.uint8))
    return np.asarray(image.filter(ImageFilter.BoxBlur(radius)), np.float32) / np.float32(255)
