"""Asking one question of many patterns, and printing a line for each."""

import json
import re
import sys
import threading
import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import cache, partial
from typing import Any, NamedTuple

import typer

import hashlife as hl
from hashlife.cli.arguments import check_workers
from hashlife.cli.facts import Facts
from hashlife.cli.output import say
from hashlife.cli.progress import Tally
from hashlife.cli.sources import from_a_path, items
from hashlife.formats import carried
from hashlife.formats.lists import Item
from hashlife.messages import describe, printable
from hashlife.pattern import from_text
from hashlife.rules.shelf import Shelf

Question = Callable[[hl.Pattern], tuple[Facts, str]]  # The answer for JSON, and in words.

_LONGEST_LABEL = 60
_CAUGHT = threading.local()  # A Dask worker has threads, which `catch_warnings` would confuse.


class Answer(NamedTuple):
    label: str
    facts: Facts
    words: str
    warnings: list[str]


def answer(question: Question, rule: hl.Rule | str | None, marks: bool, item: Item) -> Answer:
    """Workers run this, so only plain values go in and out."""
    label, content = item
    _catch_warnings()
    caught: list[str] = []
    _CAUGHT.messages = caught
    try:
        if isinstance(content, str):
            raise hl.InputError(content)
        facts, words = question(from_text(content, rule, marks))
    except (hl.HashlifeError, MemoryError) as fault:
        cause = describe(fault).removeprefix(f"{label}: ")
        facts, words = {"error": cause}, printable(f"error: {cause}")
    finally:
        _CAUGHT.messages = None
    doubts = dict.fromkeys(message.removeprefix(f"{label}: ") for message in caught)
    return Answer(label, facts, words, list(doubts))


@cache
def _catch_warnings() -> None:
    show = warnings.showwarning

    def catch(message: Warning | str, *details: Any, **more: Any) -> None:
        if getattr(_CAUGHT, "messages", None) is None:
            show(message, *details, **more)
        else:
            _CAUGHT.messages.append(str(message))

    warnings.showwarning = catch
    warnings.simplefilter("always", hl.HashlifeWarning)


class Asking(NamedTuple):
    """The options that every such command has."""

    rule: str | None
    rules: str | None
    marks: bool
    memory: int | None
    jobs: int | None
    scheduler: str | None
    as_json: bool


def ask(question: Question, sources: list[str] | None, asking: Asking) -> None:
    rule, rules, marks, memory, jobs, scheduler, as_json = asking
    check_workers(jobs, scheduler)
    if not sources and sys.stdin.isatty():
        raise typer.BadParameter("give a PATTERN, or a list of them on standard input")
    given = rule and from_a_path(rule)
    if isinstance(given, str) and not re.fullmatch(r"[\w-]+(:.*)?", given):
        hl.Rule(given)  # A name may be that of a file which comes with the pattern.
    Shelf.of(rules)
    if memory is not None:
        hl.set_memory_limit(memory)
    sources = sources or ["-"]
    work = partial(answer, question, given, marks)
    patterns = items(sources, rules, rule)
    if scheduler:
        patterns = (_with_its_rules(item, given) for item in patterns)
    total = None if "-" in sources else len(sources)

    failures, first_failure = 0, ""
    with (
        closing(_answers(work, patterns, jobs, scheduler, memory)) as answers,
        Tally(total) as tally,
    ):
        for label, facts, words, doubts in answers:
            brief = label if len(label) <= _LONGEST_LABEL else f"{label[:28]}...{label[-28:]}"
            with tally.counting():
                for doubt in doubts:
                    say(f"warning: {brief}: {doubt}")
                if as_json:
                    print(json.dumps({"pattern": label} | facts, default=str), flush=True)
                elif total != 1 or "error" not in facts:
                    print(
                        "\n".join(map(printable, f"{printable(brief)}: {words}".split("\n"))),
                        flush=True,
                    )
            if "error" in facts:
                failures += 1
                first_failure = first_failure or f"{brief}: {facts['error']}"
    if not tally.count:
        raise hl.InputError("there is no pattern on standard input")
    if failures:
        summary = f"{failures} of {tally.count} patterns failed, first " if tally.count > 1 else ""
        raise hl.InputError(summary + first_failure)


def _with_its_rules(item: Item, rule: hl.Rule | str | None) -> Item:
    """A worker on another machine has none of this one's files."""
    if isinstance(content := item.content, str):
        return item
    return item._replace(content=carried.packed(content, rule if isinstance(rule, str) else None))


def _answers(
    work: Callable[[Item], Answer],
    patterns: Iterator[Item],
    jobs: int | None,
    scheduler: str | None,
    memory: int | None,
) -> Generator[Answer, None, None]:
    if scheduler is None and jobs in (None, 1):
        yield from map(work, patterns)
        return
    from hashlife.search import executors

    if scheduler is None:
        yield from executors.in_processes(work, patterns, jobs or 1)
    else:
        yield from executors.on_cluster(work, patterns, scheduler, memory)
