"""What Golly would misread or refuse, of the files that are written here."""

from hashlife.core.walks import queries
from hashlife.formats.document import Document
from hashlife.formats.registry import LIFE_105, LIFE_106, MACROCELL, RLE, Format
from hashlife.rules import background_of, model_of

# Outside Macrocell, Golly keeps x and -y in signed 32-bit integers, which wrap around.
_REACH = 1 << 31

_STROBING = "Golly cannot open a Macrocell file whose rule has B0 and a strobing background"


def objection(document: Document, format: Format) -> str | None:
    """Why Golly cannot read the pattern in this format, and which format it can."""
    strobes = background_of(document.rule, 0) != background_of(document.rule, 1)
    if format is MACROCELL and model_of(document.rule).ranged:
        return "Golly cannot open a Macrocell file under Larger than Life; it can open RLE (.rle)"
    if format is MACROCELL and strobes:
        if _is_far(document):
            return f"{_STROBING}, and misplaces cells past coordinate 2^31 in any other format"
        return f"{_STROBING}; it can open RLE (.rle)"
    if format in (RLE, LIFE_105, LIFE_106) and _is_far(document):
        fault = f"Golly misplaces cells past coordinate 2^31 in {format.title}"
        if strobes:
            return f"{fault}, and cannot open Macrocell under this B0 rule"
        return f"{fault}; it reads them rightly from Macrocell (.mc)"
    return None


def _is_far(document: Document) -> bool:
    x, y, width, height = queries.bounding_box(document.tree) or (0, 0, 1, 1)
    return not all(-_REACH <= n < _REACH for n in (x, x + width - 1, -y, 1 - y - height))
