"""Choosing a format: by content for reading, and by name for writing."""

import os
import re
import warnings
from collections.abc import Callable
from typing import IO, NamedTuple

from hashlife.core import queries
from hashlife.errors import FormatError, HashlifeWarning, InputError, LimitError
from hashlife.formats import apgcode, files, header, life105, life106, macrocell, plaintext, rle
from hashlife.formats.document import Document, split_lines
from hashlife.formats.files import StrPath
from hashlife.formats.recognition import recognise
from hashlife.formats.source import Source
from hashlife.rules import LIFE, Rule

# What web pages and forums leave in a paste: invisible characters, and the tags around code.
_LITTER = ["\ufeff", "\u200b", "\u2060", "\u00ad", "[code]", "[/code]"]
_LITTER_OR_COMMENT = re.compile(r"(?m)(^(?:#[CDNO] |!).*)|" + "|".join(map(re.escape, _LITTER)))


class Format(NamedTuple):
    write: Callable[[Document], str]
    title: str
    aliases: tuple[str, ...] = ()
    lacks: tuple[str, ...] = ()


FORMATS = {
    "rle": Format(rle.write, "RLE"),
    "mc": Format(macrocell.write, "Macrocell", ("macrocell",)),
    "cells": Format(
        plaintext.write, "plaintext", ("plaintext",), ("rule", "position", "generation")
    ),
    "life105": Format(life105.write, "Life 1.05", ("lif", "life"), ("generation",)),
    "life106": Format(life106.write, "Life 1.06", (), ("rule", "generation")),
    "apgcode": Format(apgcode.write, "an apgcode", ("apg",), ("rule", "position", "generation")),
}


def read(file: StrPath | IO[bytes], rule: Rule | None) -> Document:
    if isinstance(file, str | os.PathLike):
        with open(file, "rb") as opened:
            return read(opened, rule)
    if not hasattr(file, "read"):
        raise TypeError(f"expected a path or a binary file, not {type(file).__name__}")
    name = str(file.name) if hasattr(file, "name") else None
    return parse(files.read_text(file, name), name, rule)


def parse(text: str, name: str | None, rule: Rule | None) -> Document:
    if text.startswith("PK\3\4"):
        raise FormatError("this is a zip archive: unpack it, and open a pattern inside", name)
    if "\0" in text:
        raise FormatError("this is not a text file; if it is UTF-16, save it as UTF-8", name)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if any(litter in text for litter in _LITTER):
        text = _LITTER_OR_COMMENT.sub(r"\1", text)
    if not text or text.isspace():
        raise FormatError("there is no pattern: it is empty", name)

    reader, titles = recognise(text)
    if titles:  # They become blank lines, so that errors still have the right line numbers.
        text = "\n" * len(titles) + text[sum(map(len, titles)) + len(titles) :]
    source = Source(text, name, rule)
    try:
        document = reader(source) if rule is None else _on_its_new_grid(reader(source))
    except FormatError:
        raise
    except InputError as fault:
        raise FormatError(str(fault), name) from None
    for doubt in source.doubts:
        warnings.warn(f"{name}: {doubt}" if name else doubt, HashlifeWarning, stacklevel=3)
    comments = *split_lines(filter(str.strip, titles)), *document.notes.comments
    return document._replace(notes=document.notes._replace(comments=comments))


def _on_its_new_grid(document: Document) -> Document:
    """A file's positions were not meant for a grid that the caller named."""
    tree, grid = document.tree, document.rule._grid
    if grid and not grid.holds(queries.bounding_box(tree)):
        return document._replace(tree=header.centred_on_grid(tree, document.rule))
    return document


def find_format(name: str) -> Format:
    key = re.sub(r"[\s._-]", "", name.lower())
    for known, format in FORMATS.items():
        if key == known or key in format.aliases:
            return format
    raise InputError(f"{name!r} is not a format that can be written: {', '.join(FORMATS)}")


def format_text(document: Document, format: Format) -> str:
    text = format.write(document)
    if len(text) > files.MAX_TEXT_BYTES:
        raise LimitError(f"the text would be past the limit of {files.MAX_TEXT_BYTES >> 20} MB")
    if format.lacks:
        x, y, _, _ = queries.bounding_box(document.tree) or (0, 0, 0, 0)
        matters = {
            "rule": document.rule != LIFE,
            "position": x or y,
            "generation": document.generation,
        }
        if lost := [fact for fact in format.lacks if matters[fact]]:
            message = f"{format.title} cannot hold the pattern's {' or '.join(lost)}; RLE can"
            warnings.warn(message, HashlifeWarning, stacklevel=4)
    return text


def check_destination(path: StrPath, format: str | None) -> Format:
    """The format to write a file in, if the file can be written."""
    files.check_writable(path)
    if format is not None:
        return find_format(format)
    try:
        return find_format(os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1])
    except InputError:
        cause = "name a format, or end the name in .rle, .mc, .cells, .lif or .apg, and perhaps .gz"
        raise InputError(f"{path}: {cause}") from None


def write(document: Document, path: StrPath, format: str | None) -> None:
    files.write_bytes(path, format_text(document, check_destination(path, format)).encode())
