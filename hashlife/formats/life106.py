"""Life 1.06: a list of the live cells."""

import re
from collections.abc import Iterator

from hashlife.core.codecs import scan
from hashlife.core.codecs.canvas import Canvas
from hashlife.core.store.store import Tree
from hashlife.core.walks import queries
from hashlife.errors import LimitError
from hashlife.files import MAX_TEXT_BYTES
from hashlife.formats import header
from hashlife.formats.document import Document, Notes
from hashlife.formats.reading import Reading
from hashlife.grammars import Token, of_type
from hashlife.numbers import format_brief, format_digits, parse_digits
from hashlife.runtime.memory import STORE

MAX_CELLS = 10_000_000


def read(reading: Reading) -> Document:
    title = "Life 1.06, where each line is a cell's x and y"
    tokens = reading.parse("life106", title, "the Life 1.06 file")
    rule, _ = header.read_rule(reading, of_type(tokens, "RULE"))
    canvas = Canvas(STORE)
    for token in of_type(tokens, "PAIRS"):
        add_pairs(reading, canvas, token)
    notes = Notes.from_hash_lines(of_type(tokens, "COMMENT"))
    return Document(canvas.finish(), rule, 0, notes)


def add_pairs(reading: Reading, canvas: Canvas, pairs: Token) -> None:
    with reading.blame(pairs):
        numbers = map(parse_digits, re.findall(r"[-+]?[0-9]+", pairs))
        canvas.add_cells(zip(numbers, numbers, strict=True))


def write(document: Document) -> str:
    cells = listed_cells(document.tree, "Life 1.06")
    return "#Life 1.06\n" + "".join(f"{format_digits(x)} {format_digits(y)}\n" for x, y in cells)


def listed_cells(tree: Tree, title: str) -> Iterator[tuple[int, int]]:
    """Return the cells, unless there are too many for a format that spells each out."""
    population = queries.population(tree)
    if population > MAX_CELLS or population * tree.level > MAX_TEXT_BYTES:
        raise LimitError(
            f"a pattern of {format_brief(population)} cells is too large for {title}: "
            "write it as Macrocell (.mc), or crop it first"
        )
    return scan.cells(tree)
