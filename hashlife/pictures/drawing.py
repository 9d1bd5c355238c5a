"""The pixels of a view: crisp cells close up, and shading by density from afar."""

from fractions import Fraction
from functools import lru_cache
from math import ceil, floor, log10
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFilter, ImageFont

from hashlife.core.walks.queries import ORIGIN
from hashlife.geometry import Box
from hashlife.pattern import Pattern, tree_of
from hashlife.pictures import raster
from hashlife.pictures.paints import INK, Fill, Style, union
from hashlife.pictures.tilings import Indexes, Tiling
from hashlife.pictures.view import PageLayout, View
from hashlife.rules.colours import RGB

PAPER, GRID = "#ffffff", "#dde2ea"
SMALLEST_RULED_CELL = 5  # pixels

Densities = NDArray[np.float32]

# A picture is a byte of ink for each pixel. These are the colours along that scale.
_RAMP = {0: PAPER, 24: GRID, 90: "#8fb3d9", 170: "#3a68a6", 255: INK}
_GRID_INK, _OUTLINE_INK = 24, 60
_CHANNELS = np.transpose([ImageColor.getrgb(colour) for colour in _RAMP.values()])
_PALETTE = bytes(round(np.interp(ink, [*_RAMP], each)) for ink in range(256) for each in _CHANNELS)

_MOST_SQUARES = 1 << 24
_MOST_FAR_FILLS = 8
_FAINTEST_INK = 0.2


def densities(pattern: Pattern, view: View, sharp: bool = False) -> Densities:
    """Return the live fraction of each pixel, smoothed a little against moiré unless `sharp`."""
    if view.tiling:
        return _tiled(pattern, view, view.tiling, sharp)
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


def _tiled(pattern: Pattern, view: View, tiling: Tiling, sharp: bool) -> Densities:
    """Return the densities of hexagons or triangles, from those of the same cells as squares."""
    x, y, across, down = tiling.cell_box(view.box)
    if view.is_close:
        return _squares(pattern, 0, x - ORIGIN[0], y - ORIGIN[1], across, down)[_cells_under(view)]
    scale = view.scale
    plain = View(Fraction(x), Fraction(y), scale, ceil(across * scale), ceil(down * scale))
    top = view.y / tiling.row_height
    left, lean = view.x + top * tiling.shear, tiling.shear / tiling.row_height
    source = [Fraction(1), lean, (left - x) * scale]  # from a pixel to its x among the squares,
    source += [Fraction(0), 1 / tiling.row_height, (top - y) * scale]  # and to its y
    squares = Image.fromarray(densities(pattern, plain, sharp))
    size, weights = (view.width, view.height), Image.Resampling.BILINEAR
    return np.asarray(
        squares.transform(size, Image.Transform.AFFINE, [*map(float, source)], weights)
    )


@lru_cache(maxsize=1)
def _cells_under(view: View) -> tuple[Indexes, Indexes]:
    """Return the row and column of each pixel's cell, counted from the corner of the `cell_box`."""
    assert view.tiling
    x, y, _, _ = view.tiling.cell_box(view.box)
    u, v = view.tiling.on_page(x, y)
    us, vs = (
        float(start) + (np.arange(count, dtype=np.float32) + 0.5) / int(view.scale)
        for start, count in ((view.x - u, view.width), (view.y - v, view.height))
    )
    return view.tiling.cells_at((x, y), us, vs)


def _borders(view: View, tiling: Tiling) -> NDArray[np.bool_]:
    """Return the pixels that lie between hexagons or triangles. A window has none outside it."""
    (rows, columns), (x, y, across, down) = _cells_under(view), tiling.cell_box(view.box)
    numbers = rows * across + columns
    if window := view.window:
        left, top = window.x - x, window.y - y
        is_inside = (top <= rows) & (rows < top + window.height)
        numbers[~(is_inside & (left <= columns) & (columns < left + window.width))] = across * down
    before = np.pad(numbers, ((1, 0), (1, 0)), "edge")
    return np.asarray((numbers != before[:-1, 1:]) | (numbers != before[1:, :-1]))


def outline_of(view: View, tiling: Tiling, window: Box) -> list[tuple[float, float]]:
    """Return the corners of a window on hexagons or triangles, in pixels."""
    x, y, width, height = window
    corners = (x, y), (x + width, y), (x + width, y + height), (x, y + height)
    points = (tiling.on_page(*each) for each in corners)
    return [(float((u - view.x) * view.scale), float((v - view.y) * view.scale)) for u, v in points]


def aligned(view: View) -> View:
    """Snap a view to whole cells or pixels, so that nothing shimmers at a power-of-two scale."""
    unit = max(1 / view.scale, Fraction(1))
    x, y = view.x - (view.x - ORIGIN[0]) % unit, view.y - (view.y - ORIGIN[1]) % unit
    return view._replace(x=x, y=y)


def _squares(
    pattern: Pattern, level: int, column: int, row: int, across: int, down: int
) -> Densities:
    squares = np.empty((down, across), np.float32)
    raster.paint(tree_of(pattern), squares, level, column, row)
    return squares


def _pixels(view: View) -> tuple[NDArray[np.int_], NDArray[np.int_]]:
    """Return the rows and columns of a close view, counted from the corner of its first cell."""
    top, left = (int(at % 1 * view.scale) for at in (view.y, view.x))
    return np.arange(top, top + view.height), np.arange(left, left + view.width)


def draw(
    pattern: Pattern, layout: PageLayout, style: Style, peak: float | None = None
) -> Image.Image:
    """Draw a pattern. The density `peak`, by default the highest in view, is the darkest shade."""
    view, is_plain = layout.view, style.is_plain(pattern)
    if is_plain:
        shares = densities(pattern, view)
        ink = _cells(shares > 0, view) if view.is_close else _shaded(shares, peak)
    else:
        ink = _cells(np.zeros((view.height, view.width), bool), view)
    if layout.is_outlined and view.scale < SMALLEST_RULED_CELL:
        lines = Image.new("L", (view.width, view.height))
        if view.tiling and view.window:
            ImageDraw.Draw(lines).polygon(
                outline_of(view, view.tiling, view.window), None, _OUTLINE_INK
            )
        else:
            ImageDraw.Draw(lines).rectangle(
                (0, 0, view.width - 1, view.height - 1), None, _OUTLINE_INK
            )
        ink = np.maximum(ink, np.asarray(lines))
    page = Image.new("L", (layout.width, layout.height))
    page.paste(Image.fromarray(ink), layout.corner)
    paper = style.paper(pattern)
    page.putpalette(b"".join(bytes(inked(paper, n)) for n in range(256)) if paper else _PALETTE)
    if is_plain:
        return page
    page = page.convert("RGB")
    if view.is_close:
        colours, is_painted = topmost(style.fills(pattern), view)
        mask = _cells(is_painted, view) == 255
        page.paste(Image.fromarray(colours), layout.corner, Image.fromarray(mask))
        return page
    for cells, colour in _merged(style.fills(pattern)):
        page.paste(colour, layout.corner, Image.fromarray(_shaded(densities(cells, view), peak)))
    return page


def inked(paper: RGB, ink: int = _GRID_INK) -> RGB:
    """Return a background with some ink on it, which is white if the background is dark."""
    full = 255 if sum(paper) < 3 * 128 else 0
    return tuple(channel + (full - channel) * ink // 255 for channel in paper)


def topmost(fills: list[Fill], view: View) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """Return for each pixel the colour of the last fill with a cell there, and whether any has."""
    places = np.zeros((view.height, view.width), np.uint16)
    for place, fill in enumerate(fills, 1):
        places[densities(fill.cells, view, sharp=True) > 0] = place
    return np.array([(0, 0, 0), *(fill.colour for fill in fills)], np.uint8)[places], places > 0


def _merged(fills: list[Fill]) -> list[Fill]:
    """Merge neighbours in a long gradient of colours, to save work in a far view."""
    if len(fills) <= 4 * _MOST_FAR_FILLS:
        return fills
    size = ceil(len(fills) / _MOST_FAR_FILLS)
    runs = [fills[:-1][at : at + size] for at in range(0, len(fills) - 1, size)] + [fills[-1:]]
    return [Fill(union(run[0].cells, run[1:]), run[-1].colour) for run in runs]


def draw_scale_bar(layout: PageLayout) -> Image.Image:
    """Return a scale bar to go below a picture, whose length is a round number of cells."""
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
    for text in "1 cell" if label == "1" else f"{label} cells", label:
        if x + font.getlength(text) <= layout.width:  # A number cut short would mislead.
            pen.text((x, y), text, INK, font, "lm")
            break
    return page


def _cells(is_alive: NDArray[np.bool_], view: View) -> NDArray[np.uint8]:
    ink = is_alive * np.uint8(255)
    if view.is_close and view.scale >= SMALLEST_RULED_CELL and view.tiling:
        ink[_borders(view, view.tiling)] = _GRID_INK
    elif view.is_close and view.scale >= SMALLEST_RULED_CELL:
        rows, columns = (pixels % int(view.scale) == 0 for pixels in _pixels(view))
        rows[[0, -1]] = columns[[0, -1]] = True
        ink[rows], ink[:, columns] = _GRID_INK, _GRID_INK
    return ink


def _shaded(shares: Densities, peak: float | None) -> NDArray[np.uint8]:
    """Return ink that rises with density. Thin or lone objects are bolder, so that they show."""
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
