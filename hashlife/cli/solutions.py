"""Showing and saving what a backward search finds, however it ends."""

import time
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

import click

import hashlife as hl
from hashlife import files
from hashlife.cli.output import Destination, print_json, say, summary
from hashlife.cli.progress import Bar
from hashlife.cli.records import cells_text
from hashlife.cli.sources import refuse_to_replace
from hashlife.formats import registry
from hashlife.lazy import Record

_UNPROVED = "The smallest found so far, and not proved to be the smallest."
_UNFINISHED = "The search had not ended, so this list may lack some."
_SAVE_SECONDS = 1.0

Found = hl.Pattern | hl.Solution


class Solving(Record):
    """The options that say how a search is run, and where its results go."""

    count: int | None = None
    every: bool = False
    smallest: bool = False
    timeout: float | None = None
    jobs: int | None = None
    path: str | None = None
    format: str | None = None
    as_json: bool = False

    def __post_init__(self) -> None:
        if self.every and self.count:
            raise click.UsageError("give --count or --all, not both")
        format = self.output.chosen_format()
        if self.most != 1 and format not in (None, registry.by_name("rle")):
            raise click.UsageError("only RLE can hold several patterns")

    @property
    def most(self) -> int | None:
        return None if self.every else self.count or 1

    @property
    def output(self) -> Destination:
        return Destination(self.path, self.format, as_json=self.as_json)

    @property
    def file(self) -> str | None:
        return None if self.path == "-" else self.path

    def protect(self, *sources: str | None) -> None:
        for each in filter(None, sources):
            refuse_to_replace(each, self.output, "a solution")

    def settings(
        self, bar: Bar, on_report: Callable[[hl.SolverProgress], None] | None = None
    ) -> dict[str, Any]:
        """Return the arguments that every search takes."""

        def progress(at: hl.SolverProgress) -> None:
            bar.words, bar.detail = f"{at.conflicts:,} conflicts", f"{at.found:,} found"
            if at.best is not None and not at.found:
                bar.detail = f"the smallest so far has {at.best.population:,} cells"
            if on_report:
                on_report(at)

        return {"timeout": self.timeout, "jobs": self.jobs, "progress": progress}

    def show(self, search: Callable[..., Iterable[Found]], what: str) -> bool:
        """Run a search, and return whether it found anything."""
        results = _Results(self)
        try:
            with Bar() as bar:
                for found in islice(search(**self.settings(bar, results.keep_up)), self.most):
                    with bar.counting():
                        results.add(found)
        except BaseException:
            results.finish(has_ended=False)
            raise
        results.finish(has_ended=True)
        if results.count and results.count != self.most:
            say(f"there are no more {what}: {results.count:,} in all")
        return bool(results.count)

    def say_none(self, message: str, **fields: object) -> None:
        if self.as_json:
            print_json({"rle": None} | fields)
        say(f"{message}, so {self.file} is not written" if self.file else message)


class _Results:
    """What a search has found so far. Its file is kept up to date, in case it is killed."""

    def __init__(self, options: Solving) -> None:
        self.options, self.count = options, 0
        self._best: hl.Pattern | None = None  # in a search for the smallest, until that is proved
        self._first: hl.Pattern | None = None
        self._others: list[str] = []  # as RLE
        self._is_rewritable = bool(options.file and not files.is_stream(options.file))
        self._saved, self._save_due = 0, time.monotonic() + _SAVE_SECONDS

    def keep_up(self, at: hl.SolverProgress) -> None:
        if not self.count and at.best is not None and at.best is not self._best:
            self._best = at.best
            if self._is_rewritable:
                self.options.output.save(at.best.with_comments(_UNPROVED))
        elif self._is_rewritable and self._saved < self.count and time.monotonic() > self._save_due:
            self._save(has_ended=False)

    def add(self, found: Found) -> None:
        pattern = found.pattern if isinstance(found, hl.Solution) else found
        if self._first is None:
            self._first = pattern
        elif self.options.file:
            self._others.append(pattern.to_rle())
        self.count += 1
        self._print(pattern, found.as_dict() if isinstance(found, hl.Solution) else {})

    def finish(self, has_ended: bool) -> None:
        if self.count:
            self._save(has_ended)
        elif self._best is not None:
            best = self._best.with_comments(_UNPROVED)
            if self.options.file:
                self.options.output.save(best)
            self._print(best, {"proved": False})

    def _print(self, pattern: hl.Pattern, fields: dict[str, Any]) -> None:
        options = self.options
        if options.as_json:
            record = summary(pattern) | {"rle": cells_text(pattern)}
            print_json(record | ({"proved": True} if options.smallest else {}) | fields)
        elif options.file:
            print(f"{pattern.population:,} cells in {pattern.rule}")
        else:
            print(pattern.to_text(options.format or "rle"), end="")
        print(end="", flush=True)

    def _save(self, has_ended: bool) -> None:
        if (path := self.options.file) and (first := self._first) is not None:
            if self.options.most == 1:
                self.options.output.save(first)
            else:
                first = first if has_ended else first.with_comments(_UNFINISHED)
                files.write_bytes(path, "".join([first.to_rle(), *self._others]).encode())
        self._saved, self._save_due = self.count, time.monotonic() + _SAVE_SECONDS
