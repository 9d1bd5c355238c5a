"""What a PATTERN argument stands for, and a RULE."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

import hashlife as hl
from hashlife import InputError, Pattern, Rule, catalogue, formats, set_memory_limit
from hashlife.cli.output import format_for
from hashlife.formats import Text, lists, writing
from hashlife.formats.dispatch import in_a_zip
from hashlife.formats.lists import Item
from hashlife.formats.recognition import is_inline
from hashlife.messages import describe
from hashlife.pattern import document_of, from_text
from hashlife.rules import find_rule
from hashlife.rules.shelf import ENDINGS, Shelf

# As in the address of a soup on Catagolue.
_SOUP = re.compile(r"(?:\S*/)?hashsoup/(?P<symmetry>[^/]+)/(?P<seed>[^/]+)(?:/(?P<rule>.+))?")


def load(
    source: str,
    rule: str | None,
    rules: str | None,
    memory: int | None,
    marks: bool,
    output: str | None = None,
    format: str | None = None,
) -> Pattern:
    """Return the pattern that an argument stands for.

    If it is to be saved in `output`, a loss that can be foreseen is an error now, before any work.
    """
    if memory is not None:
        set_memory_limit(memory)
    text, given = _shelved(fetch(source, rule, rules), rules), rule and from_a_path(rule)
    pattern = from_text(text, given, marks)
    if output is not None:
        chosen = format_for(output, format)
        writing.check_rule(pattern.rule, chosen)
        if is_same_file(source, output):
            writing.check_replacement(output, text, document_of(pattern), chosen)
    return pattern


def load_all(sources: Iterable[str], rule: str | None) -> list[Pattern]:
    """Return the patterns of some arguments, of which each may hold several."""
    patterns = []
    for _, content in items(sources, None, rule):
        if isinstance(content, str):
            raise InputError(content)
        patterns.append(from_text(content, rule and from_a_path(rule)))
    return patterns


def is_same_file(source: str, output: str | None) -> bool:
    """Return whether saving in `output` would replace the file that a pattern came from."""
    if output is None or output == "-" or not os.path.isfile(output):
        return False
    path = (in_a_zip(source) or [source])[0]
    with suppress(OSError):
        status = os.fstat(sys.stdin.fileno()) if source == "-" else os.stat(path)
        return os.path.samestat(status, os.stat(output))
    return False


def check_kept(source: str, output: str | None, what: str) -> None:
    """Refuse to replace a pattern's file with something that is only drawn from the pattern."""
    if is_same_file(source, output):
        raise InputError(f"{output} is the input, and {what} holds less: name another file")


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


def items(sources: Iterable[str], rules: str | None, rule: str | None) -> Iterator[Item]:
    """The patterns of a batch. Standard input may hold many, and so may a file."""
    item = partial(_item, rule, rules)
    for source in sources:
        found: Iterable[Item]
        if source == "-":
            found = lists.split(open(sys.stdin.fileno(), "rb", closefd=False), item)  # noqa: SIM115
        else:
            found = lists.split_file(item(source), item)
        for label, content in found:
            yield Item(label, content if isinstance(content, str) else _shelved(content, rules))


def _item(rule: str | None, rules: str | None, source: str) -> Item:
    try:
        return Item(source, fetch(source, rule, rules))
    except (InputError, OSError) as fault:
        return Item(source, describe(fault))


def fetch(source: str, rule: str | None, rules: str | None) -> Text:
    """Return the text of an argument. The rule matters only to a soup, which it may mirror."""
    if source == "-":
        return formats.load(sys.stdin.buffer)
    is_file = os.path.exists(source) and not os.path.isdir(source)
    if bundled := None if is_file else catalogue.find_file(source):
        return Text(formats.load(bundled).text, source)
    if os.path.exists(source) or in_a_zip(source):
        return formats.load(source)
    if soup := _SOUP.fullmatch(source):
        its_rule = rule_of(rule or soup["rule"] or "Life", rules)
        return Text(hl.hashsoup(soup["seed"], soup["symmetry"], its_rule).to_rle())
    if is_inline(source):
        return Text(source)
    if re.fullmatch(r"[\w -]+", source):
        raise InputError(f"{source}: no such file or pattern; {catalogue.suggestion(source)}")
    raise InputError(f"{source}: no such file")
