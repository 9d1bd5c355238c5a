"""Golly's Macrocell format, which lists the tree's distinct squares and so holds any pattern."""

import re
from itertools import pairwise

from lark import Token

from hashlife.core import node_lines
from hashlife.core.store import Tree
from hashlife.formats import header
from hashlife.formats.document import Document, Notes
from hashlife.formats.source import Source, start_of
from hashlife.memory import STORE
from hashlife.numbers import check_generation, format_digits

_LIFELIB_STATES = 16
_BOUNDARY = re.compile(rf"(?m)^[ \t]*1(?:[ \t]+[0-9]+)*?[ \t]+({header.BOUNDARY_STATE})\b")


def read(source: Source) -> Document:
    tokens = source.parse("macrocell", "Macrocell")
    last = {token.type: token for token in tokens}
    rule, states = header.read_rule(source, [token for token in tokens if token.type == "RULE"])
    root, generation = _last_frame(source, tokens)
    if root is None:
        generation = header.read_generation(source, last.get("GENERATION"))
    notes = Notes.from_hash_lines(token for token in tokens if token.type == "COMMENT")
    if "NODES" not in last and not root:
        return Document(Tree(STORE), rule, generation, notes)

    first = next((token for token in tokens if token.type == "NODES"), tokens[-1])
    lines = source.text[start_of(first) : last["NODES"].end_pos] if "NODES" in last else ""
    if states > 2 and last.get("NUMBERING", "").strip() == "lifelib":
        states = max(states, _LIFELIB_STATES)  # The odd ones are alive there too.
    elif states > 2 and not source.given_rule and (boundary := _BOUNDARY.search(lines)):
        raise source.error(header.BOUNDARY_CAUSE, start_of(first) + boundary.start(1))
    with source.blame(first):
        alive = bytes(state % 2 for state in range(states))
        tree, unused = node_lines.decode(STORE, lines.encode("ascii", "replace"), alive, root)

    if unused and root is None:
        if not lines.endswith("\n"):
            cause = "the file is cut short: it stops before its nodes are joined into one"
            raise source.error(cause, len(source.text))
        source.warn(f"{unused:,} of its nodes are not part of the last one; is it cut short?")
    return Document(tree, rule, generation, notes)


def _last_frame(source: Source, tokens: list[Token]) -> tuple[int | None, int]:
    """The node and the generation of a timeline's last frame. The node is None if there is none."""
    last = {token.type: token for token in tokens}
    roots = {
        header.read_integer(source, frame): header.read_integer(source, root)
        for frame, root in pairwise(tokens)
        if frame.type == "FRAME"
    }
    count = header.read_integer(source, last.get("FRAME_COUNT"))
    if count and count - 1 not in roots:
        raise source.error("the timeline lacks its last frame; is it cut short?", len(source.text))
    if not roots:
        return None, 0
    first, step = (header.read_generation(source, last.get(kind)) for kind in ("FIRST", "STEP"))
    generation = first + max(roots) * step
    check_generation(generation)
    return roots[max(roots)], generation


def write(document: Document) -> str:
    lines = ["[M2] (hashlife)", f"#R {document.rule}"]
    if document.generation:
        lines.append(f"#G {format_digits(document.generation)}")
    return "\n".join([*lines, *document.notes.hash_lines(), node_lines.encode(document.tree)])
