"""The one list of the formats. Whatever names, recognises or writes them goes by it."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from hashlife.errors import InputError
from hashlife.files import StrPath
from hashlife.formats import apgcode, life105, life106, macrocell, mcell, plaintext, rle
from hashlife.formats.document import Document
from hashlife.formats.reading import Reading


class Format(NamedTuple):
    """A file format: how it is recognised, read, written and named."""

    title: str
    banner: str  # How a line starts that tells the format.
    read: Callable[[Reading], Document]
    write: Callable[[Document], str]
    names: tuple[str, ...]  # For --format, or to end a file's name. The first is the usual.
    ending: str | None  # The one of those that files usually have.
    lacks: tuple[str, ...] = ()  # What it has no place for, unless that is a comment.

    @property
    def has_comments(self) -> bool:
        return "comments" not in self.lacks


RLE = Format("RLE", rle.HEADER, rle.read, rle.write, ("rle",), "rle")
MACROCELL = Format(
    "Macrocell", r"\[M2\]", macrocell.read, macrocell.write, ("mc", "macrocell"), "mc"
)
PLAINTEXT = Format(
    "plaintext",
    plaintext.START,
    plaintext.read,
    plaintext.write,
    ("cells", "plaintext"),
    "cells",
    ("position", "generation", "states"),
)
LIFE_105 = Format(
    "Life 1.05",
    r"(?i:#Life\s*1\.05)",
    life105.read,
    life105.write,
    ("life105", "lif", "life"),
    "lif",
    ("generation", "states"),
)
LIFE_106 = Format(
    "Life 1.06",
    r"(?i:#Life\s*1\.06)",
    life106.read,
    life106.write,
    ("life106",),
    None,
    ("generation", "states", "comments"),
)
APGCODE = Format(
    "an apgcode",
    apgcode.START,
    apgcode.read,
    apgcode.write,
    ("apgcode", "apg"),
    "apg",
    ("position", "generation", "states", "comments"),
)
MCELL = Format(
    "MCell",
    r"(?i:#MCell)",
    mcell.read,
    mcell.write,
    ("mcell", "mcl"),
    "mcl",
    ("position", "generation"),
)

FORMATS = RLE, MACROCELL, PLAINTEXT, LIFE_105, LIFE_106, APGCODE, MCELL

# For messages and help.
NAMES = ", ".join(format.names[0] for format in FORMATS)
ENDINGS = ", ".join(f".{format.ending}" for format in FORMATS if format.ending)


def by_name(name: str) -> Format:
    if not (format := _named(name)):
        raise InputError(f"{name!r} is not a format that can be written: {NAMES}")
    return format


def by_ending(path: StrPath) -> Format | None:
    return _named(os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1])


def by_banner(line: str) -> Format | None:
    return next((format for format in FORMATS if re.match(format.banner, line)), None)


def _named(name: str) -> Format | None:
    key = re.sub(r"[\s._-]", "", name.lower())
    return next((format for format in FORMATS if key in format.names), None)
