"""What a PATTERN argument stands for."""

import os
import re
import sys
from typing import NamedTuple

from hashlife import InputError, Pattern, Rule, catalogue, formats, set_memory_limit
from hashlife.formats import apgcode, files
from hashlife.pattern import _make

# A file name has none of these shapes, so a mistyped one is never read as a pattern.
_LINE_OF_RLE = re.compile(r".*!\s*|[0-9bo\s]*+\$[0-9bo$\s]*|\s*(#\w.*\n\s*)?x\s*=.*", re.DOTALL)


class Text(NamedTuple):
    """A pattern that is not parsed yet, and the name of its file."""

    text: str
    name: str | None = None

    def parse(self, rule: str | None) -> Pattern:
        return _make(*formats.parse(self.text, self.name, None if rule is None else Rule(rule)))


def load(source: str, rule: str | None, memory: int | None) -> Pattern:
    if memory is not None:
        set_memory_limit(memory)
    return fetch(source).parse(rule)


def fetch(source: str) -> Text:
    if source == "-":
        return Text(files.read_text(sys.stdin.buffer, "<stdin>"), "<stdin>")
    is_file = os.path.exists(source) and not os.path.isdir(source)
    bundled = None if is_file else catalogue.find_file(source)
    if bundled or os.path.exists(source):
        with open(bundled or source, "rb") as file:
            return Text(files.read_text(file, source), source)
    if is_cells(source):
        return Text(source)
    if re.fullmatch(r"[\w -]+", source):
        raise InputError(f"{source}: no such file or pattern; {catalogue.suggestion(source)}")
    raise InputError(f"{source}: no such file")


def is_cells(source: str) -> bool:
    is_apgcode = re.match(apgcode.START, source) and not re.search(r"\.\w+$", source)
    return bool(is_apgcode or _LINE_OF_RLE.fullmatch(source))
