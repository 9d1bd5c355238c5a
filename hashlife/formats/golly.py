"""What Golly would misread or refuse, of the files that are written here."""

import os

from hashlife.files import StrPath
from hashlife.formats import mcell
from hashlife.formats.document import Document
from hashlife.formats.registry import LIFE_105, LIFE_106, MACROCELL, MCELL, PLAINTEXT, RLE, Format
from hashlife.rules import LIFE, beat_of, grid_of, is_from_a_file, is_triangular, model_of
from hashlife.rules.path import is_known_to_golly

# Outside Macrocell, Golly keeps x and -y in signed 32-bit integers, which wrap around.
_LIMIT = 1 << 31

_STROBING = "Golly cannot open a Macrocell file whose rule has B0 and a strobing background"


def warning(document: Document, format: Format, path: StrPath) -> str | None:
    """Return why Golly would misread the pattern in this format, and which format it can read."""
    rule, name, grid = document.rule, model_of(document.rule).text, grid_of(document.rule)
    strobes = beat_of(rule) == 2
    if format is PLAINTEXT and rule != LIFE:
        return f"Golly will run plaintext as Life, and not as {rule}; it reads the rule from RLE"
    if format in (LIFE_105, MCELL) and strobes and document.generation % 2:
        return (
            f"Golly will open {format.title} at generation 0, where this B0 rule has the other "
            "background; it reads the generation from RLE"
        )
    is_plain_rle = format is RLE and not os.fspath(path).lower().endswith(".gz")
    if path and not is_plain_rle and is_from_a_file(rule) and not is_known_to_golly(name):
        return (
            f"Golly will not find the rule {name} in this file: it reads a table only from plain "
            "RLE (.rle), or from a .rule file in its own folder"
        )
    place_matters = grid and (grid.kind == "P" or is_triangular(rule))
    if format is MCELL and place_matters and not mcell.is_centred(document):
        return "Golly and MCell will move these cells to the middle of the board; not so in RLE"
    if format is MACROCELL and model_of(rule).ranged:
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


def _is_far(document: Document) -> bool:
    x, y, width, height = document.box
    return not all(-_LIMIT <= n < _LIMIT for n in (x, x + width - 1, -y, 1 - y - height))
