"""Asking one question of many patterns, and printing a line for each."""

import json
import re
import sys
import threading
import warnings
from collections.abc import Callable, Generator, Iterable
from contextlib import closing, nullcontext
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

import click

import hashlife as hl
from hashlife.cli import options
from hashlife.cli.options import Jobs
from hashlife.cli.output import say
from hashlife.cli.progress import Bar
from hashlife.cli.records import Record
from hashlife.cli.sources import Reader
from hashlife.formats import embedded
from hashlife.formats.lists import Item
from hashlife.messages import describe, printable
from hashlife.pattern import from_text
from hashlife.questions import DEFAULT_LIMIT

Question = Callable[[hl.Pattern], tuple[Record, str]]  # The answer for JSON, and in words.

_LONGEST_LABEL = 60
_CAUGHT = threading.local()  # A Dask worker has threads, which `catch_warnings` would confuse.


class Reply(NamedTuple):
    """The answer about one pattern, and the warnings that came with it."""

    label: str
    record: Record
    words: str
    warnings: list[str]


def _reply(question: Question, rule: hl.Rule | str | None, marks: bool, item: Item) -> Reply:
    """Ask about one pattern. Workers run this, so only plain values go in and out."""
    label, content = item
    _catch_warnings()
    caught: list[str] = []
    _CAUGHT.messages = caught
    try:
        if isinstance(content, str):
            raise hl.InputError(content)
        record, words = question(from_text(content, rule, marks))
    except (hl.HashlifeError, MemoryError) as error:
        cause = describe(error).removeprefix(f"{label}: ")
        record, words = {"error": cause}, printable(f"error: {cause}")
    finally:
        _CAUGHT.messages = None
    distinct = dict.fromkeys(message.removeprefix(f"{label}: ") for message in caught)
    return Reply(label, record, words, list(distinct))


@cache
def _catch_warnings() -> None:
    """Send warnings to the list of the thread that raises them, while it has one."""
    show = warnings.showwarning

    def catch(message: Warning | str, *details: Any, **more: Any) -> None:
        if getattr(_CAUGHT, "messages", None) is None:
            show(message, *details, **more)
        else:
            _CAUGHT.messages.append(str(message))

    warnings.showwarning = catch
    warnings.simplefilter("always", hl.HashlifeWarning)


@dataclass
class PatternList:
    """The patterns that a command asks about, and where and how it answers."""

    sources: tuple[str, ...]
    reader: Reader
    jobs: Jobs
    as_json: bool

    def ask(self, question: Question) -> None:
        """Print the answer for each pattern. If any fails, raise an error at the end."""
        if not self.sources and sys.stdin.isatty():
            raise click.UsageError("give a PATTERN, or a list of them on standard input")
        sources = self.sources or ("-",)
        total = None if "-" in sources else len(sources)
        bar, failures, first_failure = Bar(total), 0, ""
        is_being_typed = total is None and sys.stdin.isatty()
        with (
            closing(self._replies(question, sources)) as replies,
            nullcontext() if is_being_typed else bar,
        ):
            for label, record, words, messages in replies:
                brief = label if len(label) <= _LONGEST_LABEL else f"{label[:28]}...{label[-28:]}"
                with bar.counting():
                    for message in messages:
                        say(f"warning: {brief}: {message}")
                    if self.as_json:
                        print(json.dumps({"pattern": label} | record, default=str), flush=True)
                    elif total != 1 or "error" not in record or label != sources[0]:
                        rows = f"{printable(brief)}: {words}".split("\n")
                        print("\n".join(map(printable, rows)), flush=True)
                if "error" in record:
                    failures += 1
                    first_failure = first_failure or f"{brief}: {record['error']}"
        if not bar.count:
            raise hl.InputError("there is no pattern on standard input")
        if failures:
            summary = f"{failures} of {bar.count} patterns failed, first " if bar.count > 1 else ""
            raise hl.InputError(summary + first_failure)

    def _replies(self, question: Question, sources: Iterable[str]) -> Generator[Reply, None, None]:
        rule = self.reader.given_rule()
        if isinstance(rule, str) and not re.fullmatch(r"[\w-]+(:.*)?", rule):
            self.reader.lone_rule()  # It is not the name of a table, so it is checked once, now.
        work, items = partial(_reply, question, rule, self.reader.marks), self.reader.items(sources)
        if self.jobs.scheduler:
            items = (_with_its_rules(item, rule) for item in items)
        if self.jobs.scheduler or self.jobs.jobs:
            yield from self.jobs.workers(self.reader).map(work, items, is_long=False)
        else:
            yield from map(work, items)


def _with_its_rules(item: Item, rule: hl.Rule | str | None) -> Item:
    """Return an item with its rule files, since a worker on another machine has none of them."""
    if isinstance(content := item.content, str):
        return item
    return item._replace(content=embedded.packed(content, rule if isinstance(rule, str) else None))


_SOURCES = options.argument(
    "sources",
    "[PATTERN]...",
    "Files, bundled names, apgcodes or lines of RLE. Default: a list on standard input.",
    nargs=-1,
)
BATCH = options.group("batch", PatternList, _SOURCES, options.READER, options.JOBS, options.JSON)
MAX_POPULATION = options.number(
    "--max-population",
    "Give up on a pattern that grows past N cells. Default: 10 times its own + 100,000.",
)
LIMIT = options.number("--limit", "Search no further than N generations.", default=DEFAULT_LIMIT)


def lines(first: str, rest: Iterable[object]) -> str:
    """Return an answer of several lines."""
    return "\n  ".join([first, *map(str, rest)])
