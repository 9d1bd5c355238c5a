"""Progress bars, which appear on a terminal once a command has taken a second."""

import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self, TypeVar

from hashlife import Progress
from hashlife.cli.output import megabytes
from hashlife.numbers import format_brief

if TYPE_CHECKING:
    import rich.progress

T = TypeVar("T")

_DELAY_SECONDS = 1.0
_REDRAW_SECONDS = 0.2


class ProgressBar:
    """A context manager, and the `progress` callback of a run from generation `start`."""

    def __init__(self, start: int) -> None:
        self._start = start
        self._due = time.monotonic() + _DELAY_SECONDS
        self._bar: rich.progress.Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar:
            self._bar.stop()

    def __call__(self, report: Progress) -> None:
        if not self._bar:
            finished = report.generation == report.target
            if finished or time.monotonic() < self._due or not sys.stderr.isatty():
                return
            self._bar = _new_bar()
        self._bar.update(
            self._bar.task_ids[0],
            completed=(report.generation - self._start) / (report.target - self._start),
            description=f"generation {format_brief(report.generation)}",
            held=f"{report.nodes:,} nodes, {megabytes(report.memory_bytes)}",
        )
        self._bar.start()


class SoupBar:
    """A context manager that shows how a census goes, and its finds, if anyone is there to see."""

    def __init__(self, done: int, total: int) -> None:
        self._began, self._done_before, self._total = time.monotonic(), done, total
        self._bar: rich.progress.Progress | None = None
        self._finds: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar:
            self._bar.stop()

    def show(self, done: int, finds: list[str]) -> None:
        if not sys.stderr.isatty():
            return
        self._finds += finds
        if (seconds := time.monotonic() - self._began) < _DELAY_SECONDS:
            return
        self._bar = self._bar or _new_bar()
        self._bar.update(
            self._bar.task_ids[0],
            completed=done / self._total,
            description=f"{done:,} soups",
            held=f"{(done - self._done_before) / seconds:,.0f} a second",
        )
        self._bar.start()
        for find in self._finds:
            self._bar.console.print(
                f"found {find}", markup=False, highlight=False, emoji=False, soft_wrap=True
            )
        self._finds = []


class Tally:
    """A context manager that counts the lines of output. `total` may be unknown."""

    def __init__(self, total: int | None) -> None:
        self.count = 0
        self._total = total
        self._bar: rich.progress.Progress | None = None
        self._drawing = threading.Lock()
        self._finished = threading.Event()
        self._last_line = time.monotonic()
        self._thread = threading.Thread(target=self._keep_drawing, daemon=True)

    def __enter__(self) -> Self:
        is_being_typed = self._total is None and sys.stdin.isatty()
        if sys.stderr.isatty() and not is_being_typed:
            self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._finished.set()
        with self._drawing:
            if self._bar:
                self._bar.stop()

    @contextmanager
    def counting(self) -> Iterator[None]:
        """Print a line inside this. If it goes to the terminal, the bar makes way for a while."""
        with self._drawing:
            if sys.stdout.isatty():
                self._last_line = time.monotonic()
                if self._bar:
                    self._bar.stop()
                    self._bar = None
            yield
            self.count += 1

    def over(self, things: Iterable[T]) -> Iterator[T]:
        """Count things that are not printed."""
        for thing in things:
            self.count += 1
            yield thing

    def _keep_drawing(self) -> None:
        while not self._finished.wait(_REDRAW_SECONDS):
            with self._drawing:
                if (
                    time.monotonic() > self._last_line + _DELAY_SECONDS
                    and not self._finished.is_set()
                ):
                    self._bar = self._bar or _new_bar(self._total)
                    done = f"{self.count:,} done" if self.count else "working"
                    self._bar.update(self._bar.task_ids[0], completed=self.count, description=done)
                    self._bar.start()


def _new_bar(total: int | None = 1) -> "rich.progress.Progress":
    from rich import console, progress

    bar = progress.Progress(
        progress.BarColumn(bar_width=None),
        progress.TaskProgressColumn(),
        "{task.description}",
        "[dim]{task.fields[held]}",
        progress.TimeElapsedColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("", total=total, held="")
    return bar
