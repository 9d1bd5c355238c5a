"""The progress bar, which appears on a terminal once a command has taken a second."""

import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self, TypeVar

from hashlife.cli.output import megabytes
from hashlife.numbers import format_brief

if TYPE_CHECKING:
    import rich.progress

    from hashlife import Progress, SearchProgress

T = TypeVar("T")

_DELAY_SECONDS = 1.0
_REDRAW_SECONDS = 0.2


class Bar:
    """A context manager that draws a bar from a thread of its own.

    It shows a `count` out of a `total`, which may be unknown. It is also a `progress` callback for
    a run from generation `start`.
    """

    def __init__(self, total: int | None = None, start: int = 0) -> None:
        self.count, self.total, self.start = 0, total, start
        self.words, self.detail = "", ""
        self._notes: list[str] = []
        self._bar: rich.progress.Progress | None = None
        self._drawing, self._finished = threading.Lock(), threading.Event()
        self._last_line = time.monotonic()

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            threading.Thread(target=self._keep_drawing, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._finished.set()
        with self._drawing:
            self._hide()

    def __call__(self, at: "Progress") -> None:
        self.count, self.total = at.generation - self.start, at.target - self.start
        self.words = f"generation {format_brief(at.generation)}"
        self.detail = f"{at.nodes:,} nodes, {megabytes(at.memory_bytes)}"

    def of_search(self, at: "SearchProgress") -> None:
        """The `progress` callback for a search."""
        self.count, self.total = at.tried, at.total
        of = f" of about {at.total:.2g}" if at.total else ""
        self.words, self.detail = f"{at.tried:,} tried{of}", f"{at.found:,} found"

    def note(self, line: str) -> None:
        """Show a line above the bar, if anyone is there to see it."""
        if sys.stderr.isatty():
            self._notes.append(line)

    @contextmanager
    def counting(self, more: int = 1) -> Iterator[None]:
        """Count a line that is printed inside this. On a terminal, the bar makes way for it."""
        with self._drawing:
            if sys.stdout.isatty():
                self._last_line = time.monotonic()
                self._hide()
            yield
            self.count += more

    def over(self, things: Iterable[T]) -> Iterator[T]:
        """Count things that are not printed."""
        for thing in things:
            self.count += 1
            yield thing

    def _hide(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    def _keep_drawing(self) -> None:
        while not self._finished.wait(_REDRAW_SECONDS):
            with self._drawing:
                is_due = time.monotonic() > self._last_line + _DELAY_SECONDS
                if is_due and not self._finished.is_set():
                    self._draw()

    def _draw(self) -> None:
        self._bar = bar = self._bar or _new_bar()
        words = self.words or (f"{self.count:,} done" if self.count else "working")
        share = min(self.count, self.total) / self.total if self.total else None
        bar.update(
            bar.task_ids[0],
            total=self.total and 1,
            completed=share,
            description=words,
            detail=self.detail,
        )
        bar.start()
        while self._notes:
            bar.console.print(
                self._notes.pop(0), markup=False, highlight=False, emoji=False, soft_wrap=True
            )


def _new_bar() -> "rich.progress.Progress":
    from rich import console, progress

    bar = progress.Progress(
        progress.BarColumn(bar_width=None),
        progress.TaskProgressColumn(),
        "{task.description}",
        "[dim]{task.fields[detail]}",
        progress.TimeElapsedColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("", total=None, detail="")
    return bar
