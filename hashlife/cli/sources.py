"""What a PATTERN argument stands for."""

import os
import re
import sys
from collections.abc import Iterable, Iterator

import hashlife as hl
from hashlife import InputError, Pattern, catalogue, set_memory_limit
from hashlife.formats import files, lists
from hashlife.formats.lists import STDIN, Item, Text
from hashlife.formats.recognition import is_inline
from hashlife.messages import describe
from hashlife.pattern import from_text

# As in the address of a soup on Catagolue.
_SOUP = re.compile(r"(?:\S*/)?hashsoup/(?P<symmetry>[^/]+)/(?P<seed>[^/]+)(?:/(?P<rule>.+))?")


def load(source: str, rule: str | None, memory: int | None, marks: bool) -> Pattern:
    if memory is not None:
        set_memory_limit(memory)
    return from_text(*fetch(source), rule, marks)


def items(sources: Iterable[str]) -> Iterator[Item]:
    """The patterns of a batch. Standard input may hold many."""
    for source in sources:
        if source == "-":
            yield from lists.split(open(sys.stdin.fileno(), "rb", closefd=False), _item)  # noqa: SIM115
        else:
            yield _item(source)


def _item(source: str) -> Item:
    try:
        return Item(source, fetch(source))
    except (InputError, OSError) as fault:
        return Item(source, describe(fault))


def fetch(source: str) -> Text:
    if source == "-":
        return Text(files.read_text(sys.stdin.buffer, STDIN), STDIN)
    is_file = os.path.exists(source) and not os.path.isdir(source)
    bundled = None if is_file else catalogue.find_file(source)
    if bundled or os.path.exists(source):
        with open(bundled or source, "rb") as file:
            return Text(files.read_text(file, source), source)
    if soup := _SOUP.fullmatch(source):
        return Text(hl.hashsoup(soup["seed"], soup["symmetry"], soup["rule"] or "Life").to_rle())
    if is_inline(source):
        return Text(source)
    if re.fullmatch(r"[\w -]+", source):
        raise InputError(f"{source}: no such file or pattern; {catalogue.suggestion(source)}")
    raise InputError(f"{source}: no such file")
