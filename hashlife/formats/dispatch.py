"""Choosing a format: by content for reading, and by name for writing."""

import os
import re
from collections.abc import Callable
from typing import IO

from hashlife.errors import FormatError, InputError
from hashlife.formats import files, macrocell, rle
from hashlife.formats.document import Document
from hashlife.formats.files import StrPath
from hashlife.formats.source import Source
from hashlife.rules import Rule

_WRITERS: dict[str, Callable[[Document], str]] = {"rle": rle.write, "mc": macrocell.write}


def read(file: StrPath | IO[bytes], rule: Rule | None) -> Document:
    if isinstance(file, str | os.PathLike):
        with open(file, "rb") as opened:
            return read(opened, rule)
    name = str(file.name) if hasattr(file, "name") else None
    return parse(files.read_text(file, name), name, rule)


def parse(text: str, name: str | None, rule: Rule | None) -> Document:
    if "\0" in text:
        raise FormatError("this is not a text file; if it is UTF-16, save it as UTF-8", name)
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise FormatError("there is no pattern: it is empty", name)
    if re.match(r"\s*(#Life|#MCell|![^\n]*\n\s*\S)", text):
        raise FormatError("this format is not supported: give RLE or Macrocell", name)
    reader = macrocell.read if re.match(r"\s*\[M", text) else rle.read
    return reader(Source(text, name, rule))


def format_text(document: Document, format: str) -> str:
    return _WRITERS[format](document)


def check_destination(path: StrPath) -> str:
    """The format that a file's name asks for, if the file can be written."""
    name = os.fspath(path).lower().removesuffix(".gz")
    extension = os.path.splitext(name)[1].removeprefix(".")
    if extension not in _WRITERS:
        raise InputError(f"{path}: the name must end in .rle or .mc, with or without .gz")
    files.check_writable(path)
    return extension


def write(document: Document, path: StrPath) -> None:
    files.write_text(path, format_text(document, check_destination(path)))
