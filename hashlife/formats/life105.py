"""Life 1.05: blocks of pictures, with a rule and positions."""

from collections import defaultdict

from hashlife.core.codecs.canvas import Canvas
from hashlife.formats import directives, embedded, header
from hashlife.formats.document import Document, Notes
from hashlife.formats.life106 import add_pairs, listed_cells
from hashlife.formats.reading import Reading
from hashlife.grammars import Token, of_type
from hashlife.numbers import format_digits
from hashlife.rules import LIFE
from hashlife.runtime.memory import STORE

_BLOCK_SIDE = 64  # A line may have 80 characters.
_TO_RUNS = bytes.maketrans(b".*O", b"boo")


def read(reading: Reading) -> Document:
    tokens = reading.parse("life105", "Life 1.05", "the Life 1.05 file")
    rules = [Token("RULE", "B3/S23", each.start) for each in tokens if each.type == "NORMAL_RULE"]
    rule, _ = header.read_rule(reading, rules + of_type(tokens, "RULE"))
    canvas = Canvas(STORE)
    corner = 0, 0
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "Y":
            corner = header.read_integer(reading, before), header.read_integer(reading, token)
            canvas.move_to(*corner)
        elif token.type == "PAIRS":
            if any(corner):
                cause = "a #P line may or may not move coordinates: remove it, or add it to them"
                raise reading.error(cause, token.start)
            add_pairs(reading, canvas, token)
        elif token.type == "ROWS":
            with reading.blame(token):
                canvas.add_runs("$".join([*token.split(), ""]).encode().translate(_TO_RUNS))
    notes = Notes.from_hash_lines(of_type(tokens, "COMMENT"))
    return header.with_state(reading, tokens, Document(canvas.finish(), rule, 0, notes))


def write(document: Document) -> str:
    left, top, _, _ = document.box
    blocks: dict[tuple[int, int], dict[int, int]] = defaultdict(lambda: defaultdict(int))
    for x, y in listed_cells(document.tree, "Life 1.05"):
        column, row = (x - left) % _BLOCK_SIDE, (y - top) % _BLOCK_SIDE
        blocks[y - row, x - column][row] |= 1 << column

    rule = header.survival_first(document.rule)
    lines = ["#Life 1.05", f"#D{directives.OPENING}", *document.notes.untagged_lines()]
    lines.append("#N" if document.rule == LIFE else f"#R {rule}")
    lines += header.state_line(document, with_position=False)
    lines += embedded.as_comments(document.rule, "#D")
    glyphs = str.maketrans("01", ".*")
    for (y, x), rows in sorted(blocks.items()):
        lines.append(f"#P {format_digits(x)} {format_digits(y + min(rows))}")
        lines += [
            f"{rows[row]:b}"[::-1].translate(glyphs) for row in range(min(rows), max(rows) + 1)
        ]
    return "\n".join([*lines, f"#D{directives.END}", ""])
