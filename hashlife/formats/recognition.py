"""Telling a text's format from its first lines. Every test here takes linear time."""

import re
from collections.abc import Iterator

from hashlife import lazy
from hashlife.formats import directives, rle
from hashlife.formats.registry import APGCODE, LIFE_105, LIFE_106, PLAINTEXT, RLE, Format, by_banner

DOS_END = "\x1a"

_MOST_AMBIGUOUS_TITLES = 50  # Such as "LWSS" or "1970 1971". Any more of them are the cells.
_SAMPLE_LENGTH = 100_000
_FILLED_LINE = lazy.regex(rf"(?m)^[^\S\n]*+(\S.{{0,{_SAMPLE_LENGTH}}})")
_PAIR = r"[-+]?[0-9]++[ \t,;]++[-+]?[0-9]++"

# A file name has none of these shapes, so a mistyped one is never read as a pattern.
_LINE_OF_RLE = lazy.regex(r".*!\s*|[0-9bo\s]*+\$[0-9bo$\s]*|\s*(#\w.*\n\s*)?x\s*=.*", re.DOTALL)


def is_inline(text: str) -> bool:
    """Return whether a text is itself a pattern, and not the name of one."""
    is_apgcode = re.match(APGCODE.banner, text) and not re.search(r"\.\w+$", text)
    return bool(is_apgcode or _LINE_OF_RLE.fullmatch(text))


def is_rle_header(line: str) -> bool:
    return bool(re.match(RLE.banner, line))


def opens_a_file(line: str) -> bool:
    """Return whether a line begins a pattern that, unlike RLE, goes on to the end of its text."""
    is_cells = re.fullmatch(rf"[.O*X]++|o*+\.[.o]*+|{_PAIR}", line)
    return bool(is_cells) or by_banner(line) not in (None, RLE, APGCODE)


def recognise(text: str) -> tuple[Format, list[str]]:
    """Return the format of a text, and the lines above the part that its reader should get."""
    format, start = _by_banner(text) or _by_first_cells(text)
    return format, text[:start].split("\n")[:-1]


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield where each line that is not blank starts, and enough of it to tell what it is."""
    for line in _FILLED_LINE.finditer(text):
        yield line.start(), line[1].rstrip()


def _by_banner(text: str) -> tuple[Format, int] | None:
    """Return the format that a line above the cells announces, and where to start reading."""
    ambiguous = 0
    for start, line in _lines(text):
        format = by_banner(line)
        if format is PLAINTEXT and directives.OPENING_LINE.match(line):
            return format, start
        if format is RLE or (format in (PLAINTEXT, APGCODE) and rle.HEADER_LINE.search(text)):
            return RLE, 0  # The lines above its header are comments, or prose.
        if format is LIFE_106 and _by_cells(text[start:]) is LIFE_105:
            return LIFE_105, start
        if format:
            return format, start
        is_capitals = line[0].isupper() and not re.search(r"\$|^[.OX]++$", line)
        ambiguous += bool(_is_cell_data(line) or re.fullmatch(_PAIR, line))
        if (_is_cell_data(line) and not is_capitals) or ambiguous > _MOST_AMBIGUOUS_TITLES:
            break
    return None


def _by_first_cells(text: str) -> tuple[Format, int]:
    """Return the format of a text with no banner, and where its cells start under any prose."""
    for count, (start, line) in enumerate(_lines(text)):
        if not _is_prose(line):
            if count and _is_cell_data(line):
                return _by_cells(text[start:]), start
            break
    return _by_cells(text), 0


def _is_cell_data(line: str) -> bool:
    """Return whether a line has only what RLE and pictures are made of."""
    if re.match(r"[0-9bo$.A\s]++!", line):
        return True
    return bool(re.fullmatch(r"[0-9bo$.A-Xxyz*\s]++", line) and re.search(r"[bo$.AO*]", line))


def _is_prose(line: str) -> bool:
    """Return whether a line is words, and so cannot be cells with a slip in them."""
    letters = re.findall("[ac-nr-w]", line)
    return len(letters) >= 2 and not re.search(r"^\s*+#|^\s*+[xX]\s*+=|\$|[0-9][bo]|[.O*]{2}", line)


def _by_cells(text: str) -> Format:
    """Return the format that the cells look like, in a text with no header."""
    found = re.search(r"(?m)^[^\S\n]*+[^#\s]", text)
    start = found.start() if found else 0
    cells = re.sub(r"(?m)^[^\S\n]*+#.*", "", text[start : start + _SAMPLE_LENGTH]).lstrip()
    if re.match(rf"{_PAIR}[ \t]*+(\n|$)", cells):
        return LIFE_106
    if re.match(r"[.Oo*X]", cells) and not re.search(r"[$=]|\S!|^o++\s*+!", cells):
        if re.search(r"(?m)^[^\S\n]*+#P", text[:start]):
            return LIFE_105
        if not re.search(r"[0-9bA]", cells):
            return PLAINTEXT
    return RLE
