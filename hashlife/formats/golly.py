"""What Golly would misread or refuse, of the files that are written here."""

import os

from hashlife.core.walks import queries
from hashlife.files import StrPath
from hashlife.formats import mcell
from hashlife.formats.document import Document
from hashlife.formats.registry import LIFE_105, LIFE_106, MACROCELL, MCELL, RLE, Format
from hashlife.rules import Rule, background_of, grid_of, is_from_a_file, model_of
from hashlife.rules.path import is_known_to_golly

# Outside Macrocell, Golly keeps x and -y in signed 32-bit integers, which wrap around.
_REACH = 1 << 31

_STROBING = "Golly cannot open a Macrocell file whose rule has B0 and a strobing background"


def objection(document: Document, format: Format, path: StrPath) -> str | None:
    """Why Golly cannot read the pattern in this format, and which format it can."""
    is_gzipped = os.fspath(path).lower().endswith(".gz")
    if path and (format is not RLE or is_gzipped) and _needs_its_file(document.rule):
        return (
            f"Golly will not find the rule {model_of(document.rule).text} in this file: it reads a "
            "table only from plain RLE (.rle), or from a .rule file in its own folder"
        )
    grid = grid_of(document.rule)
    if format is MCELL and grid and grid.kind == "P" and not mcell.is_centred(document):
        return "Golly and MCell will move these cells to the middle of the board; not so in RLE"
    strobes = background_of(document.rule, 0) != background_of(document.rule, 1)
    if format is MACROCELL and model_of(document.rule).ranged:
        return "Golly cannot open a Macrocell file under Larger than Life; it can open RLE (.rle)"
    if format is MACROCELL and strobes:
        if _is_far(document):
            return f"{_STROBING}, and misplaces cells past coordinate 2^31 in any other format"
        return f"{_STROBING}; it can open RLE (.rle)"
    if format in (RLE, LIFE_105, LIFE_106) and _is_far(document):
        error = f"Golly misplaces cells past coordinate 2^31 in {format.title}"
        if strobes:
            return f"{error}, and cannot open Macrocell under this B0 rule"
        return f"{error}; it reads them rightly from Macrocell (.mc)"
    return None


def _needs_its_file(rule: Rule) -> bool:
    return is_from_a_file(rule) and not is_known_to_golly(model_of(rule).text)


def _is_far(document: Document) -> bool:
    x, y, width, height = queries.bounding_box(document.tree) or (0, 0, 1, 1)
    return not all(-_REACH <= n < _REACH for n in (x, x + width - 1, -y, 1 - y - height))
