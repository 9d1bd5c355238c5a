"""Finding where a second pattern starts, in a text that holds several."""

import re

from hashlife.formats import rle
from hashlife.formats.registry import APGCODE, PLAINTEXT, RLE, Format

# The first line of a file, in the formats that have no mark for their end.
_BANNER = r"\[M2\]|(?i:#Life\s*1\.0[56]|#MCell)"
_BANNER_LINE = re.compile(rf"(?m)^[^\S\n]*+(?:{_BANNER})")
_NAME_UNDER_ROWS = re.compile(r"(?m)^[.O*]++\s*+(?<=\n)(?=!Name:)")
_APGCODE = r"(?:\S*/object/)?x[spq][0-9]++_"

# Cells with no header: a word of RLE's letters that ends in `!` or has a `$`. A word of capitals
# alone, such as "WOW!", is prose.
_CELLS = r"(?=\S*[o$]|\S*[.0-9][A-X])(?=\S*[oA-X])(?:[0-9bo$.A-X]|[p-y][A-X])++(?:!|$)"
_AFTER_THE_END = re.compile(
    rf"(?m)^[^\S\n]*+(?=(?:{rle.HEADER}|{_BANNER}|{_APGCODE}|!Name:|(?=\S*[$!]){_CELLS}))"
)
_INTRODUCTION = re.compile(r"(?m)^#C .*\n#C .*:\s*\Z")
_END = re.compile(r"(?m)^(?![^\S\n]*+#)[^!\n]*+!")


def second_pattern(text: str, format: Format, skips_quoted: bool = False) -> int | None:
    """Return the offset at which another pattern starts, in a text that starts in this format.

    Closing comments may quote a pattern, after a paragraph that ends in a colon. On request that is
    passed over, as a part of them.
    """
    if format is RLE:
        header = rle.HEADER_LINE.search(text)
        start = header.start() if header and not _has_cells_above(text[: header.start()]) else 0
        if not (end := _END.search(text, start)):
            return None
        while found := _AFTER_THE_END.search(tail := text[end.end() :]):
            start = end.end() + found.end()
            is_quoted = skips_quoted and _INTRODUCTION.search(tail[: found.start()][-500:])
            if not (is_quoted and (end := _END.search(text, start - len(found[0])))):
                return start
        return None
    if format is APGCODE:
        codes = re.finditer(rf"(?m)^[^\S\n]*+{_APGCODE}", text)
        found = next(codes, None) and next(codes, None)
        return found and found.start()
    if format is PLAINTEXT and (found := _NAME_UNDER_ROWS.search(text)):
        return found.end()
    first_line_end = text.find("\n", len(text) - len(text.lstrip()))
    found = _BANNER_LINE.search(text, first_line_end) if first_line_end >= 0 else None
    return found and found.start()


def _has_cells_above(text: str) -> bool:
    return bool(re.search(r"(?m)^[^\S\n]*+[0-9bo$.A]++!", text))
