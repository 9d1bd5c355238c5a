"""Plaintext (.cells) and dblife (.l): a picture of the cells. Comments hold the rest."""

import re
from collections.abc import Iterable, Iterator

from hashlife import lazy
from hashlife.cells import placing
from hashlife.cells.planes import Cells, Planes
from hashlife.core.codecs import scan
from hashlife.core.codecs.canvas import Canvas
from hashlife.core.walks import algebra
from hashlife.errors import LimitError
from hashlife.formats import directives, embedded, header
from hashlife.formats.document import Document, Notes, split_lines
from hashlife.formats.reading import Reading
from hashlife.grammars import Token, of_type
from hashlife.numbers import format_brief
from hashlife.rules import LIFE
from hashlife.runtime.memory import STORE

MAX_AREA = 100_000_000

START = r"!|(?:[0-9]*+[hjkl])*+@!$"  # A comment, or the cursor line of dblife.

_TO_RUNS = bytes.maketrans(b".O*X\n", b"booo$")
_TITLE = lazy.regex(r"(name|author)\s*:\s*(\S.*)", re.IGNORECASE)
_MISTAKABLE = lazy.regex(r"name|author|rule|[\s#]", re.IGNORECASE)


def read(reading: Reading) -> Document:
    tokens = reading.parse("plaintext", "plaintext", "the picture")
    blocks = of_type(tokens, "ROWS")
    _check_cursor(reading, tokens)
    blanks_are_cells = not any("." in block for block in blocks)
    if blanks_are_cells and all(any(glyph in block for block in blocks) for glyph in "OX"):
        raise reading.error("either 'O' or 'X' may mean a dead cell here: write '.' for those", 0)
    indent = min(
        (len(m[0]) for b in blocks for m in re.finditer(r"(?m)^[^\S\n]*+(?=\S)", b)), default=0
    )
    canvas = Canvas(STORE)
    for block in blocks:
        rows = block if block.start else re.sub(r"\A\s*\n", "", block)
        if blanks_are_cells:
            rows = re.sub(r"[^\S\n]", ".", re.sub(rf"(?m)^[^\S\n]{{0,{indent}}}", "", rows))
        elif gap := re.search(r"(?<=\S)[^\S\n]++(?=\S)", block):
            cause = "a blank among the cells may or may not be a dead one: write '.' or remove it"
            raise reading.error(cause, block.start + gap.start())
        with reading.blame(block):
            canvas.add_runs(rows.encode("ascii", "replace").translate(_TO_RUNS))
    rule, _ = header.read_rule(reading, of_type(tokens, "RULE"))
    notes = _read_notes(token.strip()[1:] for token in tokens if token.type == "COMMENT")
    document = Document(placing.centred_on_grid(canvas.finish(), rule), rule, 0, notes)
    return header.with_state(reading, tokens, document)


def _check_cursor(reading: Reading, tokens: list[Token]) -> None:
    """Refuse a cursor line below any cells. Above them it is an empty row, as in Golly."""
    has_cells = False
    for token in tokens:
        if token.type == "CURSOR" and has_cells:
            cause = "a dblife cursor line is supported only above the cells"
            raise reading.error(cause, token.start)
        has_cells |= token.type == "ROWS" and not token.isspace()


def _read_notes(lines: Iterable[str]) -> Notes:
    titles: dict[str, str] = {}
    comments = []
    for line in split_lines(lines):
        if (title := _TITLE.match(line)) and title[1].lower() not in titles:
            titles[title[1].lower()] = title[2]
        else:
            comments.append(line.removeprefix(" "))
    return Notes(titles.get("name"), titles.get("author"), tuple(comments))


def write(document: Document) -> str:
    x, y, width, height = document.box
    if width * height > MAX_AREA:
        raise LimitError(
            f"a pattern of {format_brief(width)} x {format_brief(height)} is too large for "
            "plaintext: write it as Macrocell (.mc), or crop it first"
        )
    name, author, comments = document.notes.wrapped()
    titles = {"Name": name, "Author": author, "Rule": document.rule != LIFE and document.rule}
    lines = [f"!{directives.OPENING}", *(f"!{key}: {text}" for key, text in titles.items() if text)]
    lines += [f"!{line}" for line in header.state_line(document)]
    lines += [f"! {line}" if _MISTAKABLE.match(line) else f"!{line}" for line in comments]
    lines += picture(document.cells, x, y, width, height)
    return "\n".join([*lines, *embedded.as_comments(document.rule, "!"), f"!{directives.END}", ""])


def picture(cells: Cells, left: int, top: int, width: int, height: int) -> Iterator[str]:
    """Draw the rows of a box that holds all the cells. States are RLE's letters, and then *."""
    if isinstance(cells, Planes):
        letters = {(x, y): chr(ord("A") + n - 1) if n <= 24 else "*" for x, y, n in cells}
        xs, ys = range(left, left + width), range(top, top + height)
        return ("".join(letters.get((x, y), ".") for x in xs) for y in ys)
    packed = scan.packed_rows(algebra.shift(cells, -left, -top), width, height)
    stride = (width + 7) // 8
    rows = (int.from_bytes(packed[y * stride : (y + 1) * stride], "little") for y in range(height))
    glyphs = str.maketrans("01", ".O")
    return (f"{row:0{width}b}"[::-1].translate(glyphs) for row in rows)
