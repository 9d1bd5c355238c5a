"""Golly's Macrocell format, which lists the tree's distinct squares and so holds any pattern."""

from hashlife.core import node_lines
from hashlife.core.store import Tree
from hashlife.formats.document import Document, Notes
from hashlife.formats.source import Source, start_of
from hashlife.memory import STORE
from hashlife.numbers import format_digits


def read(source: Source) -> Document:
    tokens = source.parse("macrocell", "Macrocell")
    last = {token.type: token for token in tokens}
    rule = source.rule([token for token in tokens if token.type == "RULE"])
    generation = source.generation(last["GENERATION"]) if "GENERATION" in last else 0
    notes = Notes.from_hash_lines(token for token in tokens if token.type == "COMMENT")
    if "NODES" not in last:
        return Document(Tree(STORE), rule, generation, notes)

    first = next(token for token in tokens if token.type == "NODES")
    lines = source.text[start_of(first) : last["NODES"].end_pos]
    with source.blame(first):
        tree, unused = node_lines.decode(STORE, lines.encode("ascii", "replace"))
    if unused and not lines.endswith("\n"):
        cause = "the file is cut short: it stops before its nodes are joined into one"
        raise source.error(cause, len(source.text))
    if unused:
        source.warn(f"{unused:,} of its nodes are not part of the last one; is it cut short?")
    return Document(tree, rule, generation, notes)


def write(document: Document) -> str:
    lines = ["[M2] (hashlife)", f"#R {document.rule}"]
    if document.generation:
        lines.append(f"#G {format_digits(document.generation)}")
    return "\n".join([*lines, *document.notes.hash_lines(), node_lines.encode(document.tree)])
