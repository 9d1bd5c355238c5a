"""What a PATTERN argument stands for, and a RULE."""

import os
import re
import sys
from collections.abc import Iterable, Iterator

import hashlife as hl
from hashlife import InputError, Pattern, Rule, catalogue, formats, set_memory_limit
from hashlife.formats import Text, lists
from hashlife.formats.dispatch import in_a_zip
from hashlife.formats.lists import Item
from hashlife.formats.recognition import is_inline
from hashlife.messages import describe
from hashlife.pattern import from_text
from hashlife.rules import find_rule
from hashlife.rules.shelf import ENDINGS, Shelf

# As in the address of a soup on Catagolue.
_SOUP = re.compile(r"(?:\S*/)?hashsoup/(?P<symmetry>[^/]+)/(?P<seed>[^/]+)(?:/(?P<rule>.+))?")


def load(
    source: str, rule: str | None, rules: str | None, memory: int | None, marks: bool
) -> Pattern:
    if memory is not None:
        set_memory_limit(memory)
    return from_text(_shelved(fetch(source), rules), rule and from_a_path(rule), marks)


def from_a_path(rule: str) -> Rule | str:
    """Only the user may give a path. Anything else is a name, which a pattern's shelf may know."""
    path, _, grid = rule.partition(":")
    return Rule.read(path).with_grid(grid) if path.lower().endswith(ENDINGS) else rule


def rule_of(rule: str, rules: str | None) -> Rule:
    """Where there is no pattern."""
    found = from_a_path(rule)
    return find_rule(found, Shelf.of(rules)) if isinstance(found, str) else found


def _shelved(text: Text, rules: str | None) -> Text:
    return text._replace(shelf=text.shelf._replace(rules=Shelf.of(rules).rules)) if rules else text


def items(sources: Iterable[str], rules: str | None) -> Iterator[Item]:
    """The patterns of a batch. Standard input may hold many."""
    for source in sources:
        found: Iterable[Item]
        if source == "-":
            found = lists.split(open(sys.stdin.fileno(), "rb", closefd=False), _item)  # noqa: SIM115
        else:
            found = [_item(source)]
        for label, content in found:
            yield Item(label, content if isinstance(content, str) else _shelved(content, rules))


def _item(source: str) -> Item:
    try:
        return Item(source, fetch(source))
    except (InputError, OSError) as fault:
        return Item(source, describe(fault))


def fetch(source: str) -> Text:
    if source == "-":
        return formats.load(sys.stdin.buffer)
    is_file = os.path.exists(source) and not os.path.isdir(source)
    if bundled := None if is_file else catalogue.find_file(source):
        return Text(formats.load(bundled).text, source)
    if os.path.exists(source) or in_a_zip(source):
        return formats.load(source)
    if soup := _SOUP.fullmatch(source):
        return Text(hl.hashsoup(soup["seed"], soup["symmetry"], soup["rule"] or "Life").to_rle())
    if is_inline(source):
        return Text(source)
    if re.fullmatch(r"[\w -]+", source):
        raise InputError(f"{source}: no such file or pattern; {catalogue.suggestion(source)}")
    raise InputError(f"{source}: no such file")
