"""Golly's Macrocell format, which lists the tree's distinct squares and so holds any pattern."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from hashlife.core.codecs import node_lines
from hashlife.core.store.store import Tree
from hashlife.engine.memory import STORE
from hashlife.formats import header
from hashlife.formats.document import Document, Notes
from hashlife.formats.reading import Reading, start_of
from hashlife.numbers import check_generation, format_digits

if TYPE_CHECKING:
    from lark import Token

_LIFELIB_STATES = 16
_BOUNDARY = re.compile(rf"(?m)^[ \t]*1(?:[ \t]+[0-9]+)*?[ \t]+({header.BOUNDARY_STATE})\b")


def read(reading: Reading) -> Document:
    tokens = reading.parse("macrocell", "Macrocell", "the Macrocell file")
    last = {token.type: token for token in tokens}
    rule, states = header.read_rule(reading, [token for token in tokens if token.type == "RULE"])
    root, generation = _last_frame(reading, tokens)
    if root is None:
        generation = header.read_generation(reading, last.get("GENERATION"))
    notes = Notes.from_hash_lines(token for token in tokens if token.type == "COMMENT")
    if "NODES" not in last and not root:
        return Document(Tree(STORE), rule, generation, notes)

    first = next((token for token in tokens if token.type == "NODES"), tokens[-1])
    lines = reading.text[start_of(first) : last["NODES"].end_pos] if "NODES" in last else ""
    if states > 2 and last.get("NUMBERING", "").strip() == "lifelib":
        states = max(states, _LIFELIB_STATES)  # The odd ones are alive there too.
    elif states > 2 and not reading.given_rule and (boundary := _BOUNDARY.search(lines)):
        raise reading.error(header.BOUNDARY_CAUSE, start_of(first) + boundary.start(1))
    with reading.blame(first):
        alive = bytes(state % 2 for state in range(states))
        tree, unused = node_lines.decode(STORE, lines.encode("ascii", "replace"), alive, root)

    if unused and root is None:
        if not lines.endswith("\n"):
            cause = "the file is cut short: it stops before its nodes are joined into one"
            raise reading.error(cause, len(reading.text))
        reading.warn(f"{unused:,} of its nodes are not part of the last one; is it cut short?")
    return Document(tree, rule, generation, notes)


def _last_frame(reading: Reading, tokens: list[Token]) -> tuple[int | None, int]:
    """The node and the generation of a timeline's last frame. The node is None if there is none."""
    last = {token.type: token for token in tokens}
    roots = {
        header.read_integer(reading, frame): header.read_integer(reading, root)
        for frame, root in pairwise(tokens)
        if frame.type == "FRAME"
    }
    count = header.read_integer(reading, last.get("FRAME_COUNT"))
    if count and count - 1 not in roots:
        raise reading.error(
            "the timeline lacks its last frame; is it cut short?", len(reading.text)
        )
    if not roots:
        return None, 0
    first, step = (header.read_generation(reading, last.get(kind)) for kind in ("FIRST", "STEP"))
    generation = first + max(roots) * step
    check_generation(generation)
    return roots[max(roots)], generation


def write(document: Document) -> str:
    lines = ["[M2] (hashlife)", f"#R {document.rule}"]
    if document.generation:
        lines.append(f"#G {format_digits(document.generation)}")
    return "\n".join([*lines, *document.notes.hash_lines(), node_lines.encode(document.tree)])
