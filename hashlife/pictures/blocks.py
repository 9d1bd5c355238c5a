"""Pictures in Unicode blocks. A character is two pixels, one above the other."""

from fractions import Fraction
from itertools import groupby
from math import ceil

import numpy as np
from rich.color import Color
from rich.style import Style
from rich.text import Text

from hashlife.geometry import Box
from hashlife.numbers import format_brief
from hashlife.pattern import Pattern
from hashlife.pictures.drawing import densities, topmost
from hashlife.pictures.paints import GOLLYS_BACKGROUND, state_fills
from hashlife.pictures.view import View
from hashlife.rules import background_colour_of

_HALVES = np.array(list(" ▀▄█"))
_SHADES = np.array(list("░▒▓█"))


def fitted(box: Box, columns: int, rows: int) -> View:
    """Return the largest view of a box that fits, up to two characters a cell."""
    scale = min(Fraction(columns, box.width), Fraction(2 * rows, box.height))
    if scale >= 1:
        scale = Fraction(min(2, int(scale)))
    width, height = ceil(box.width * scale), ceil(box.height * scale)
    return View(Fraction(box.x), Fraction(box.y), scale, width, height)


def lines(pattern: Pattern, view: View) -> list[str]:
    shares = densities(pattern, view, sharp=True)
    shares = np.pad(shares, [(0, len(shares) % 2), (0, 0)])
    upper, lower = shares[::2], shares[1::2]
    glyphs = _HALVES[(upper > 0) + 2 * (lower > 0)]
    if view.scale < 1 and shares.any():
        both = upper + lower
        shades = _SHADES[np.minimum(4 * np.sqrt(both / both.max()), 3).astype(int)]
        glyphs = np.where(glyphs == "█", shades, glyphs)
    return ["".join(row) for row in glyphs.tolist()]


def coloured(pattern: Pattern, view: View) -> Text:
    """Draw states in Golly's colours on Golly's background, which suits any terminal."""
    colours, is_painted = topmost(state_fills(pattern), view._replace(height=view.height + 1))
    colours[~is_painted] = background_colour_of(pattern.rule) or GOLLYS_BACKGROUND
    rows = []
    for upper, lower in zip(colours[:-1:2].tolist(), colours[1::2].tolist(), strict=True):
        rows.append(row := Text())
        for (ink, paper), run in groupby(zip(upper, lower, strict=True)):
            style = Style(color=Color.from_rgb(*ink), bgcolor=Color.from_rgb(*paper))
            row.append("▀" * len(list(run)), style)
    return Text("\n", no_wrap=True).join(rows)


def legend(view: View) -> str:
    if view.scale >= 1:
        return "every cell is shown"
    cells = 1 / view.scale
    amount = f"{float(cells):.2g}" if cells < 10 else format_brief(round(cells))
    return f"a character is {amount} cells wide"
