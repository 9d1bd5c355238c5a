"""Run-length encoding, with Golly's `#CXRLE` line for position and generation."""

import re
from itertools import takewhile

from hashlife import lazy
from hashlife.cells import placing, planes, state_runs
from hashlife.cells.planes import Planes
from hashlife.core.codecs import scan
from hashlife.core.codecs.canvas import small_tree
from hashlife.core.walks import queries
from hashlife.errors import LimitError
from hashlife.files import MAX_TEXT_BYTES
from hashlife.formats import directives, embedded, header
from hashlife.formats.document import Document, Notes
from hashlife.formats.reading import Reading
from hashlife.grammars import Token, of_type
from hashlife.numbers import format_brief, format_digits
from hashlife.rules import Rule, grid_of
from hashlife.runtime.memory import STORE

MAX_CELLS = 100_000_000

HEADER = r"[xX][^\S\n]*+=[^\S\n]*+[-+]?[0-9]"
HEADER_LINE = lazy.regex(rf"(?m)^[^\S\n]*+{HEADER}")
REMARK = lazy.regex(r"#[CcD]\b(?!#)")  # A comment that cannot state a name, a rule or a position.

# Above a header, these lines are not prose: cells, and the header's other fields.
_CELLS_LINE = lazy.regex(r"[0-9bo$.A \t]++!|(?=.*[bo$])[0-9bo$ \t]++$|(?=.*\$)[0-9bo$.A \t]++$")
_FIELD_LINE = lazy.regex(r"(?i)(?:y|r|rules?)\s*+=|\w++\s*+=.*\brule\s*+=")
_PREFIX = "p"
_LONGEST_LINE = 70
_NO_NOTES = Notes()


def read_bare(text: str, rule: Rule) -> Document | None:
    """Read one short line of cells without the grammar, for speed. Return None for other text."""
    tree = None if grid_of(rule) else small_tree(STORE, text)
    return None if tree is None else Document(tree, rule, 0, _NO_NOTES)


def read(reading: Reading) -> Document:
    prose = _take_prose(reading)
    tokens = reading.parse("rle", "RLE", "the RLE")
    last = {token.type: token for token in tokens}
    if not last.keys() & {"CELLS", "END", "WIDTH"}:
        raise reading.error_at_end("there are comments but no cells")
    file_rule = header.read_rule(reading, of_type(tokens, "RULE"))
    rule = file_rule.rule
    generation = header.read_generation(reading, last.get("GENERATION"))
    left, top, width, height = (
        header.read_integer(reading, last.get(kind)) for kind in ("X", "Y", "WIDTH", "HEIGHT")
    )
    width, height = max(width, 0), max(height, 0)  # A size of 0 is one that is not known.
    if "X" not in last:
        left, top = placing.default_corner(rule, width, height)

    blocks = of_type(tokens, "CELLS")
    canvases = header.draw_runs(reading, blocks, file_rule, _PREFIX, (left, top))
    canvas, cells = canvases[0], planes.from_trees(each.finish() for each in canvases)
    x, y, across, down = queries.bounding_box(planes.occupied(cells)) or (left, top, 0, 0)
    end = last["END"].start if "END" in last else len(reading.text.rstrip())
    if canvas.count_is_pending:
        raise reading.error("a count has no letter after it; is the file cut short?", end)
    if "END" not in last:
        rows = canvas.position[1] - top + (canvas.position[0] > left)
        if rows < height:
            cause = f"the file is cut short: it has no '!', and only {format_brief(rows)} of its"
            raise reading.error(f"{cause} {format_brief(height)} rows", end)
        if x + across - left < width or (canvas.position[0] - left < width and _is_wrapped(blocks)):
            cause = "it has no '!', and its last row may go on: add the '!' if nothing is missing"
            raise reading.error(f"the file seems cut short: {cause}", end)
    if height != 1:
        _refuse_lookalikes(reading, blocks, height)
    if "X" not in last and ("WIDTH" not in last or (reading.given_rule and not width * height)):
        cells = placing.centred_on_grid(cells, rule)
    elif "X" not in last:
        placing.check_fits(rule, x + across - left, y + down - top)

    words = prose | {token.start: token for token in tokens if token.type == "COMMENT"}
    lines = [words[at] for at in sorted(words)] + _comments_after(last.get("END", "!")[1:])
    return Document(cells, rule, generation, Notes.from_hash_lines(lines))


def _take_prose(reading: Reading) -> dict[int, str]:
    """Return the lines of prose above the header by their offsets, and blank them in the text."""
    text = reading.text
    end = found.start() if (found := HEADER_LINE.search(text)) else 0
    prose = {}
    for line in re.compile(r"\S.*").finditer(text, 0, end):
        if _CELLS_LINE.match(line[0]):
            break
        if not line[0].startswith("#") and not _FIELD_LINE.match(line[0]):
            prose[line.start()] = line[0]
    if prose:
        above = re.sub(
            r"\S.*", lambda m: " " * len(m[0]) if m.start() in prose else m[0], text[:end]
        )
        reading.text = above + text[end:]
    return prose


def _is_wrapped(blocks: list[Token]) -> bool:
    """Return whether the last line of cells is so long that a writer would have broken it there."""
    return bool(blocks) and len(blocks[-1].rstrip().rpartition("\n")[2]) >= _LONGEST_LINE - 10


def _comments_after(text: str) -> list[str]:
    """Return the lines that follow the `!`, as comments."""
    lines = (line.strip().removesuffix("[/code]") for line in text.split("\n"))
    return [line if line.startswith("#") else f"#C {line}" for line in lines if line]


def count_closing_comments(lines: list[str]) -> int:
    """Count the lines between a `!` and the next pattern that surely belong to the first."""
    count = len(list(takewhile(REMARK.match, lines)))
    is_parted = count < len(lines) and re.match(r"$|#N\b|#CXRLE\b|#C#", lines[count])
    return count if is_parted else 0


def _refuse_lookalikes(reading: Reading, blocks: list[Token], height: int) -> None:
    """Refuse a text whose line breaks surely mean something, as in RLE they do not."""
    if len(blocks) == 1 and re.fullmatch(
        r"(?:[bo.A-X \t]{1,59}+\n\s*+)++[bo.A-X \t]*+", blocks[0].strip()
    ):
        cause = "its rows have no '$' between them: add it, or draw them with only '.' and 'O'"
        raise reading.error(cause, blocks[0].start)
    if blocks and not height and re.match(r"[0-9]++\.?[ \t]*+\n", blocks[0]):
        cause = "a number on a line of its own may be a title or a count: remove it, or join it on"
        raise reading.error(cause, blocks[0].start)


def write(document: Document) -> str:
    x, y, width, height = document.box
    check_size(queries.population(document.tree), width, height)
    extended = f"#CXRLE Pos={format_digits(x)},{format_digits(y)}"
    if document.generation:
        extended += f" Gen={format_digits(document.generation)}"
    lines = [extended] if x or y or document.generation or grid_of(document.rule) else []
    # The `!` shows that the cells are whole, but a rule file has no such mark.
    if definition := embedded.definition(document.rule):
        lines.append(f"#C{directives.OPENING}")
        definition += f"#C{directives.END}\n"
    lines += [f"#C{line}" for line in directives.for_rule(document.rule)]
    lines += document.notes.hash_lines()
    lines.append(f"x = {format_digits(width)}, y = {format_digits(height)}, rule = {document.rule}")
    if isinstance(document.cells, Planes):
        lines += state_runs.encode(document.cells, x, y, ord(_PREFIX), _LONGEST_LINE - 1)
        lines[-1] += "!\n"
    else:
        lines.append(scan.encode_runs(document.tree, x, y))
    return "\n".join(lines) + definition


def check_size(population: int, width: int, height: int) -> None:
    """Refuse, before any work, what has too many cells or may need too many long counts."""
    digits = population * ((width + height).bit_length() // 3)
    if population > MAX_CELLS or digits > MAX_TEXT_BYTES:
        raise LimitError(
            f"a pattern of {format_brief(population)} cells, {format_brief(width)} wide, is too "
            "large for RLE: write it as Macrocell (.mc), or crop it first"
        )
