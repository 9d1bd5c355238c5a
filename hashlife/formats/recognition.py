"""Telling a text's format from its first lines. Every test here takes linear time."""

import re
from collections.abc import Callable

from hashlife.formats import apgcode, life105, life106, macrocell, mcell, plaintext, rle
from hashlife.formats.document import Document
from hashlife.formats.source import Source

Reader = Callable[[Source], Document]

_MOST_TITLE_LINES = 50  # as in rle.lark
_ENOUGH_TO_TELL = 100_000
_RLE_HEADER = r"(?i:x\s*=\s*[0-9])"

# A line that names its format. A title may stand above it.
_BANNERS: list[tuple[str, Reader]] = [
    (r"\[M2\]", macrocell.read),
    (r"(?i:#Life\s*1\.05)", life105.read),
    (r"(?i:#Life\s*1\.06)", life106.read),
    (r"(?i:#MCell)", mcell.read),
    (_RLE_HEADER, rle.read),
    (r"!", plaintext.read),
    (apgcode.START, apgcode.read),
]


def recognise(text: str) -> tuple[Reader, list[str]]:
    """The reader for a text, and the lines above the part that it should read."""
    first = len(text) - len(text.lstrip()) if text[0].isspace() else 0
    blank = text.count("\n", 0, first)
    lines = text[: first + _ENOUGH_TO_TELL].split("\n")
    for number in range(blank, min(blank + _MOST_TITLE_LINES, len(lines))):
        line = lines[number].strip()
        reader = next((reader for banner, reader in _BANNERS if re.match(banner, line)), None)
        if reader in (plaintext.read, apgcode.read) and _has_rle_header(lines):
            reader = rle.read  # That line is a comment, or a title.
        if reader:
            return reader, [] if reader is rle.read else lines[:number]
        if _is_cell_data(line) and not line[0].isupper():
            break

    titles = blank
    while titles + 1 < len(lines) and (_is_prose(lines[titles]) or not lines[titles].strip()):
        titles += 1
    if titles > blank and _is_cell_data(lines[titles].strip()):
        return _by_cells(text[sum(map(len, lines[:titles])) + titles :]), lines[:titles]
    return _by_cells(text), []


def _has_rle_header(lines: list[str]) -> bool:
    return any(re.match(_RLE_HEADER, line.lstrip()) for line in lines)


def _is_cell_data(line: str) -> bool:
    """Whether a line has only what RLE and pictures are made of."""
    if re.match(r"[0-9bo$.A\s]++!", line):
        return True
    return bool(re.fullmatch(r"[0-9bo$.A-Xxyz*\s]++", line) and re.search(r"[bo$.AO*]", line))


def _is_prose(line: str) -> bool:
    """Whether a line is words, and so cannot be cells with a slip in them."""
    letters = re.findall("[ac-nr-w]", line)
    return len(letters) >= 2 and not re.search(r"^\s*+#|^\s*+[xX]\s*+=|\$|[0-9][bo]|[.O*]{2}", line)


def _by_cells(text: str) -> Reader:
    """With no header, the look of the cells tells."""
    found = re.search(r"(?m)^[^\S\n]*+[^#\s]", text)
    start = found.start() if found else 0
    cells = re.sub(r"(?m)^[^\S\n]*+#.*", "", text[start : start + _ENOUGH_TO_TELL]).lstrip()
    if re.match(r"[-+]?[0-9]++[ \t,;]++[-+]?[0-9]++[ \t]*+(\n|$)", cells):
        return life106.read
    if re.match(r"[.Oo*X]", cells) and not re.search(r"[$=]|\S!|^o++\s*+!", cells):
        if re.search(r"(?m)^[^\S\n]*+#P", text[:start]):
            return life105.read
        if not re.search(r"[0-9bA]", cells):
            return plaintext.read
    return rle.read
