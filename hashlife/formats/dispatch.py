"""Choosing a format: by content for reading, and by name for writing."""

import os
import re
import warnings
from collections.abc import Callable
from typing import IO, NamedTuple

from hashlife.core import queries
from hashlife.errors import FormatError, HashlifeWarning, InputError, LimitError
from hashlife.formats import apgcode, files, life105, life106, macrocell, mcell, plaintext, rle
from hashlife.formats.document import Document, split_lines
from hashlife.formats.files import StrPath
from hashlife.formats.source import Source
from hashlife.rules import LIFE, Rule

Reader = Callable[[Source], Document]

# A line that names its format. A title may stand above it.
_BANNERS: list[tuple[str, Reader]] = [
    (r"\[M2\]", macrocell.read),
    (r"(?i:#Life\s*1\.05)", life105.read),
    (r"(?i:#Life\s*1\.06)", life106.read),
    (r"(?i:#MCell)", mcell.read),
    (r"(?i:x\s*=\s*[0-9])", rle.read),
    (r"!", plaintext.read),
    (apgcode.START, apgcode.read),
]
_MOST_TITLE_LINES = 60
_CELL_DATA = re.compile(r"[0-9bo$.A-Xxyz*\s]*[bo$.AO*][0-9bo$.A-Xxyz*\s]*$|[0-9bo$.A\s]+!")
_ENOUGH_TO_TELL = 100_000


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
    name = str(file.name) if hasattr(file, "name") else None
    return parse(files.read_text(file, name), name, rule)


def parse(text: str, name: str | None, rule: Rule | None) -> Document:
    if "\0" in text:
        raise FormatError("this is not a text file; if it is UTF-16, save it as UTF-8", name)
    text = text.removeprefix("\ufeff")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise FormatError("there is no pattern: it is empty", name)

    reader, titles = _recognise(text)
    if titles:  # They become blank lines, so that errors still have the right line numbers.
        text = "\n" * len(titles) + text[sum(map(len, titles)) + len(titles) :]
    try:
        document = reader(Source(text, name, rule))
    except FormatError:
        raise
    except InputError as fault:
        raise FormatError(str(fault), name) from None
    comments = *split_lines(filter(str.strip, titles)), *document.notes.comments
    return document._replace(notes=document.notes._replace(comments=comments))


def _recognise(text: str) -> tuple[Reader, list[str]]:
    """The reader for a text, and the lines above the part that it should read."""
    first = len(text) - len(text.lstrip()) if text[0].isspace() else 0
    lines = text[: first + _ENOUGH_TO_TELL].split("\n")
    blank = text.count("\n", 0, first)
    for number, line in enumerate(lines[blank : blank + _MOST_TITLE_LINES], blank):
        for banner, reader in _BANNERS:
            if re.match(banner, line.lstrip()):
                if reader is plaintext.read and re.search(
                    r"(?mi)^\s*x\s*=\s*[0-9]", "\n".join(lines)
                ):
                    reader = rle.read
                return reader, [] if reader is rle.read else lines[:number]
        if _CELL_DATA.match(line) and not line.lstrip()[0].isupper():
            break
    return _recognise_cells(text), []


def _recognise_cells(text: str) -> Reader:
    """With no header, the look of the cells tells."""
    found = re.search(r"(?m)^[^\S\n]*+[^#\s]", text)
    cells = text[found.start() : found.start() + _ENOUGH_TO_TELL] if found else ""
    cells = re.sub(r"(?m)^[^\S\n]*#.*", "", cells)
    if re.match(r"\s*[-+]?[0-9]+[ \t,;]+[-+]?[0-9]+[ \t]*(\n|$)", cells):
        return life106.read
    if re.match(r"\s*[.Oo*X]", cells) and not re.search(r"[$=]|\S!|^\s*o+\s*!", cells):
        if re.search(r"(?m)^\s*#P", text[: found.start() if found else 0]):
            return life105.read
        if not re.search(r"[0-9bA]", cells):
            return plaintext.read
    return rle.read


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
    files.write_text(path, format_text(document, check_destination(path, format)))
