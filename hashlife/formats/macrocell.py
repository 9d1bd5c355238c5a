"""Golly's Macrocell format, which lists the tree's distinct squares and so holds any pattern."""

from itertools import pairwise

from hashlife import lazy
from hashlife.cells import planes
from hashlife.cells.planes import Cells, Planes
from hashlife.cells.states import lifelib_numbers
from hashlife.core.codecs import node_lines
from hashlife.core.store.store import Tree
from hashlife.formats import embedded, header
from hashlife.formats.document import Document, Notes
from hashlife.formats.header import FileRule
from hashlife.formats.reading import Reading
from hashlife.grammars import Token, of_type
from hashlife.numbers import check_generation, format_brief, format_digits
from hashlife.rules import has_marks
from hashlife.runtime.memory import STORE

_BANNER = "[M2] (hashlife)"
_FILLED_LINE = lazy.regex(r"\S.*")
# The History state for each of lifelib's numbers, whose bits are: alive, has been alive, is as at
# the start, and marked.
_LIFELIB_MARKS = 0, 1, 2, 1, 0, 1, 2, 1, 4, 3, 4, 3, 4, 5, 4, 5


def read(reading: Reading) -> Document:
    tokens = reading.parse("macrocell", "Macrocell", "the Macrocell file")
    _check_whole(reading, tokens)
    last = {token.type: token for token in tokens}
    file_rule = header.read_rule(reading, of_type(tokens, "RULE"))
    rule = file_rule.rule
    root, generation = _last_frame(reading, tokens)
    if root is None:
        generation = header.read_generation(reading, last.get("GENERATION"))
    else:
        reading.omitted.append("timeline")
    notes = Notes.from_hash_lines(of_type(tokens, "COMMENT"))
    if "NODES" not in last and not root:
        return Document(Tree(STORE), rule, generation, notes)

    first = next((token for token in tokens if token.type == "NODES"), tokens[-1])
    lines = reading.text[first.start : last["NODES"].end] if "NODES" in last else ""
    if last.get("NUMBERING", "").strip() == "lifelib":
        file_rule = _as_in_lifelib(file_rule)
    with reading.blame(first):
        text = lines.encode("ascii", "replace")
        decoded = [node_lines.decode(STORE, text, is_set, root) for is_set in file_rule.bits()]
    cells, unused = planes.from_trees(tree for tree, _ in decoded), decoded[0][1]

    if unused and root is None:
        cause = f"{unused:,} of its nodes are not part of the last one"
        raise reading.error_at_end(f"the file is cut short: {cause}")
    return Document(cells, rule, generation, notes)


def _check_whole(reading: Reading, tokens: list[Token]) -> None:
    """Refuse a file of ours that lacks some of what it should have.

    Golly keeps comments when it saves a file again, so the count is believed only under our banner.
    """
    if not reading.text.lstrip().startswith(_BANNER):
        return
    stated = next((token for token in tokens if token.type == "NODE_COUNT"), None)
    found = sum(len(_FILLED_LINE.findall(each)) for each in tokens if each.type == "NODES")
    if found < (count := header.read_integer(reading, stated)):
        cause = f"it has only {found:,} of its {format_brief(count)} nodes"
    elif not found and not any(token.type == "RULE" for token in tokens):
        cause = "it has no rule and no nodes"
    else:
        return
    raise reading.error_at_end(f"the file is cut short: {cause}")


def _as_in_lifelib(file_rule: FileRule) -> FileRule:
    """Return a file's rule with its states numbered as lifelib numbers them."""
    rule, states = file_rule
    if len(states) > 2 and (rule.states == 2 or has_marks(rule)):
        return FileRule(rule, [states[state] for state in _LIFELIB_MARKS])
    known = {number: state for state, number in enumerate(lifelib_numbers(rule))}
    return FileRule(rule, list(map(known.get, range(max(known) + 1))))


def _last_frame(reading: Reading, tokens: list[Token]) -> tuple[int | None, int]:
    """Return the node and generation of a timeline's last frame, or None and 0."""
    last = {token.type: token for token in tokens}
    roots = {
        header.read_integer(reading, frame): header.read_integer(reading, root)
        for frame, root in pairwise(tokens)
        if frame.type == "FRAME"
    }
    count = header.read_integer(reading, last.get("FRAME_COUNT"))
    if count and count - 1 not in roots:
        raise reading.error_at_end("the timeline lacks its last frame; is it cut short?")
    if not roots:
        return None, 0
    first, step = (header.read_generation(reading, last.get(kind)) for kind in ("FIRST", "STEP"))
    generation = first + max(roots) * step
    check_generation(generation)
    return roots[max(roots)], generation


def write(document: Document) -> str:
    listed = nodes(document.cells)
    count = listed.count("\n")
    lines = [_BANNER, f"#Count of nodes: {count}", f"#R {document.rule}"]
    if document.generation:
        lines.append(f"#G {format_digits(document.generation)}")
    if isinstance(document.cells, Planes):
        lines.append("#CLL state-numbering golly")  # Without this, lifelib assumes its own.
    lines += [*document.notes.hash_lines(), *embedded.as_comments(document.rule)]
    return "\n".join([*lines, listed])


def nodes(cells: Cells) -> str:
    """Return the node lines of some cells."""
    if isinstance(cells, Planes):
        return node_lines.encode_states(cells.trees)
    return node_lines.encode(cells)
