"""Telling a text's format from its first lines. Every test here takes linear time."""

import re

from hashlife.formats.registry import APGCODE, LIFE_105, LIFE_106, PLAINTEXT, RLE, Format, by_banner

_MOST_TITLE_LINES = 50  # as in rle.lark
_ENOUGH_TO_TELL = 100_000
_PAIR = r"[-+]?[0-9]++[ \t,;]++[-+]?[0-9]++"

# A file name has none of these shapes, so a mistyped one is never read as a pattern.
_LINE_OF_RLE = re.compile(r".*!\s*|[0-9bo\s]*+\$[0-9bo$\s]*|\s*(#\w.*\n\s*)?x\s*=.*", re.DOTALL)


def is_inline(text: str) -> bool:
    """Whether a text is itself a pattern, and not the name of one."""
    is_apgcode = re.match(APGCODE.banner, text) and not re.search(r"\.\w+$", text)
    return bool(is_apgcode or _LINE_OF_RLE.fullmatch(text))


def is_rle_header(line: str) -> bool:
    return bool(re.match(RLE.banner, line))


def opens_a_file(line: str) -> bool:
    """Whether a line begins a pattern that goes on to the end of its text. RLE has its own end."""
    is_cells = re.fullmatch(rf"[.O*X]++|o*+\.[.o]*+|{_PAIR}", line)
    return bool(is_cells) or by_banner(line) not in (None, RLE, APGCODE)


def recognise(text: str) -> tuple[Format, list[str]]:
    """The format of a text, and the lines above the part that its reader should get."""
    first = len(text) - len(text.lstrip()) if text[0].isspace() else 0
    blank = text.count("\n", 0, first)
    lines = text[: first + _ENOUGH_TO_TELL].split("\n")
    for number in range(blank, min(blank + _MOST_TITLE_LINES, len(lines))):
        line = lines[number].strip()
        format = by_banner(line)
        if format in (PLAINTEXT, APGCODE) and _has_rle_header(lines):
            format = RLE  # That line is a comment, or a title.
        if format:
            return format, [] if format is RLE else lines[:number]
        if _is_cell_data(line) and not line[0].isupper():
            break

    titles = blank
    while titles + 1 < len(lines) and (_is_prose(lines[titles]) or not lines[titles].strip()):
        titles += 1
    if titles > blank and _is_cell_data(lines[titles].strip()):
        return _by_cells(text[sum(map(len, lines[:titles])) + titles :]), lines[:titles]
    return _by_cells(text), []


def _has_rle_header(lines: list[str]) -> bool:
    return any(is_rle_header(line.lstrip()) for line in lines)


def _is_cell_data(line: str) -> bool:
    """Whether a line has only what RLE and pictures are made of."""
    if re.match(r"[0-9bo$.A\s]++!", line):
        return True
    return bool(re.fullmatch(r"[0-9bo$.A-Xxyz*\s]++", line) and re.search(r"[bo$.AO*]", line))


def _is_prose(line: str) -> bool:
    """Whether a line is words, and so cannot be cells with a slip in them."""
    letters = re.findall("[ac-nr-w]", line)
    return len(letters) >= 2 and not re.search(r"^\s*+#|^\s*+[xX]\s*+=|\$|[0-9][bo]|[.O*]{2}", line)


def _by_cells(text: str) -> Format:
    """With no header, the look of the cells tells."""
    found = re.search(r"(?m)^[^\S\n]*+[^#\s]", text)
    start = found.start() if found else 0
    cells = re.sub(r"(?m)^[^\S\n]*+#.*", "", text[start : start + _ENOUGH_TO_TELL]).lstrip()
    if re.match(rf"{_PAIR}[ \t]*+(\n|$)", cells):
        return LIFE_106
    if re.match(r"[.Oo*X]", cells) and not re.search(r"[$=]|\S!|^o++\s*+!", cells):
        if re.search(r"(?m)^[^\S\n]*+#P", text[:start]):
            return LIFE_105
        if not re.search(r"[0-9bA]", cells):
            return PLAINTEXT
    return RLE
