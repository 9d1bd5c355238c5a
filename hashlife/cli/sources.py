"""What a PATTERN argument stands for, and a RULE."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress

import hashlife as hl
from hashlife import InputError, Pattern, Rule, catalogue, formats, lazy
from hashlife.cli.output import Destination
from hashlife.formats import Text, lists, writing
from hashlife.formats.dispatch import in_a_zip
from hashlife.formats.lists import Item
from hashlife.formats.recognition import is_inline
from hashlife.lazy import Record
from hashlife.messages import describe
from hashlife.pattern import document_of, from_text
from hashlife.rules import find_rule
from hashlife.rules.path import ENDINGS, RulePath

# As in the address of a soup on Catagolue.
_SOUP = lazy.regex(r"(?:\S*/)?hashsoup/(?P<symmetry>[^/]+)/(?P<seed>[^/]+)(?:/(?P<rule>.+))?")


class Reader(Record):
    """The options for turning arguments into patterns. Making one sets the engine's limits."""

    rule: str | None = None
    rules: str | None = None
    marks: bool = True
    memory: int | None = None
    threads: int | None = None

    def __post_init__(self) -> None:
        self.path = RulePath.of(self.rules)
        if self.memory is not None:
            hl.set_memory_limit(self.memory)
        if self.threads is not None:
            hl.set_threads(self.threads)

    def given_rule(self) -> Rule | str | None:
        """Return the rule of --rule, or its name, which may be that of a pattern's own table."""
        drive, rest = os.path.splitdrive(self.rule or "")
        path, _, grid = rest.partition(":")
        is_file = path.lower().endswith(ENDINGS)
        return Rule.read(drive + path).with_grid(grid) if is_file else self.rule

    def lone_rule(self, default: str = "B3/S23") -> Rule:
        """Return the rule of --rule, where there is no pattern."""
        rule = self.given_rule() or default
        return find_rule(rule, self.path) if isinstance(rule, str) else rule

    def load(self, source: str, output: Destination | None = None) -> Pattern:
        """Return the pattern of an argument. Refuse now if its `output` would lose data."""
        pattern = from_text(text := self.fetch(source), self.given_rule(), self.marks)
        if output and (format := output.chosen_format()):
            writing.check_rule(pattern.rule, format)
            if output.window:
                refuse_to_replace(source, output, "a window")
            if is_same_file(source, output.path):
                writing.check_replacement(output.path or "", text, document_of(pattern), format)
        return pattern

    def load_all(self, sources: Iterable[str]) -> list[Pattern]:
        """Return the patterns of some arguments, of which each may hold several."""
        patterns = []
        for _, content in self.items(sources):
            if isinstance(content, str):
                raise InputError(content)
            patterns.append(from_text(content, self.given_rule(), self.marks))
        return patterns

    def items(self, sources: Iterable[str]) -> Iterator[Item]:
        """Yield the texts of a batch. Standard input may hold many, and so may a file."""
        for source in sources:
            if source == "-":
                stream = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
                found = lists.split(stream, self._item)
            else:
                found = lists.split_file(self._item(source), self._item)
            for label, content in found:
                text = content if isinstance(content, str) else self._with_rules(content)
                yield Item(label, text)

    def _item(self, source: str) -> Item:
        try:
            return Item(source, self.fetch(source))
        except (InputError, OSError) as error:
            return Item(source, describe(error))

    def _with_rules(self, text: Text) -> Text:
        return text._replace(rule_path=text.rule_path._replace(rules=self.path.rules))

    def fetch(self, source: str) -> Text:
        """Return the text that an argument stands for."""
        is_file = os.path.exists(source) and not os.path.isdir(source)
        if source == "-":
            text = formats.load(sys.stdin.buffer)
        elif not is_file and (bundled := catalogue.find_file(source)):
            text = Text(formats.load(bundled).text, source)
        elif os.path.exists(source) or in_a_zip(source):
            text = formats.load(source)
        elif soup := _SOUP.fullmatch(source):
            rule = self.lone_rule(soup["rule"] or "Life")  # It may mirror the soup.
            text = Text(hl.hashsoup(soup["seed"], soup["symmetry"], rule).to_rle())
        elif is_inline(source):
            text = Text(source)
        elif catalogue.find_code(source):
            text = Text(catalogue.named(source).to_rle(), source)
        elif re.fullmatch(r"[\w -]+", source):
            raise InputError(f"{source}: no such file or pattern; {catalogue.suggestion(source)}")
        else:
            raise InputError(f"{source}: no such file")
        return self._with_rules(text)


def is_same_file(source: str, output: str | None) -> bool:
    """Return whether saving in `output` would replace the file that a pattern came from."""
    if output is None or output == "-" or not os.path.isfile(output):
        return False
    path = (in_a_zip(source) or [source])[0]
    with suppress(OSError):
        status = os.fstat(sys.stdin.fileno()) if source == "-" else os.stat(path)
        return os.path.samestat(status, os.stat(output))
    return False


def refuse_to_replace(source: str, output: Destination, what: str) -> None:
    """Refuse to replace a pattern's file with something that is only drawn from the pattern."""
    if is_same_file(source, output.path):
        raise InputError(f"{output.path} is the input, and {what} holds less: name another file")
