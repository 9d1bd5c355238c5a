"""Run-length encoding, with Golly's `#CXRLE` line for position and generation."""

import re

from lark import Token

from hashlife.core import queries, scan
from hashlife.core.canvas import Canvas
from hashlife.errors import LimitError
from hashlife.formats.document import Document, Notes
from hashlife.formats.files import MAX_TEXT_BYTES
from hashlife.formats.source import Source, start_of
from hashlife.memory import STORE
from hashlife.numbers import format_brief, format_digits, parse_digits

MAX_CELLS = 100_000_000

_TO_CORE = bytes.maketrans(b".Axyz", b"boooo")
_OTHER_STATES = re.compile(r"[B-Xp-w]|[xy][A-X]")


def read(source: Source) -> Document:
    tokens = source.parse("rle", "RLE")
    last = {token.type: token for token in tokens}
    if not last.keys() & {"CELLS", "END", "WIDTH"}:
        raise source.error("there are comments but no cells", len(source.text.rstrip()))
    rule = source.rule([token for token in tokens if token.type == "RULE"])
    generation = source.generation(last["GENERATION"]) if "GENERATION" in last else 0
    left, top, height = (_number(source, last.get(kind)) for kind in ("X", "Y", "HEIGHT"))

    canvas = Canvas(STORE)
    canvas.move_to(left, top)
    for token in tokens:
        if token.type == "CELLS":
            _draw(source, canvas, token)

    end = start_of(last["END"]) if "END" in last else len(source.text.rstrip())
    if canvas.count_is_pending:
        raise source.error("a count has no letter after it; is the file cut short?", end)
    rows = canvas.position[1] - top + ("CELLS" in last)
    if "END" not in last and rows < height:
        cause = f"the file is cut short: it has no '!', and only {format_brief(rows)} of its"
        raise source.error(f"{cause} {format_brief(height)} rows", end)

    words = (token for token in tokens if token.type in ("COMMENT", "TITLE"))
    return Document(canvas.finish(), rule, generation, Notes.from_hash_lines(words))


def _number(source: Source, token: Token | None) -> int:
    if token is None:
        return 0
    with source.blame(token):
        return parse_digits(token)


def _draw(source: Source, canvas: Canvas, cells: Token) -> None:
    data = cells.encode("ascii", "replace")
    if data.translate(None, b"0123456789bo$.A \n") and (state := _OTHER_STATES.search(cells)):
        cause = f"unexpected {state[0]!r}: in a two-state rule, cells are 'b' and 'o'"
        raise source.error(cause, start_of(cells) + state.start())
    with source.blame(cells):
        canvas.add_runs(data.translate(_TO_CORE))


def write(document: Document) -> str:
    x, y, width, height = queries.bounding_box(document.tree) or (0, 0, 0, 0)
    _check_size(queries.population(document.tree), width, height)
    extended = f"#CXRLE Pos={format_digits(x)},{format_digits(y)}"
    if document.generation:
        extended += f" Gen={format_digits(document.generation)}"
    lines = [
        *([extended] if x or y or document.generation else []),
        *document.notes.hash_lines(),
        f"x = {format_digits(width)}, y = {format_digits(height)}, rule = {document.rule}",
        scan.encode_runs(document.tree, x, y),
    ]
    return "\n".join(lines)


def _check_size(population: int, width: int, height: int) -> None:
    """Refuse, before any work, what has too many cells or may need too many long counts."""
    digits = population * ((width + height).bit_length() // 3)
    if population > MAX_CELLS or digits > MAX_TEXT_BYTES:
        raise LimitError(
            f"a pattern of {format_brief(population)} cells, {format_brief(width)} wide, is too "
            "large for RLE: write it as Macrocell (.mc), or crop it first"
        )
