"""The progress bar, which appears on a terminal once a run has taken a second."""

import sys
import time
from typing import TYPE_CHECKING, Self

from hashlife import Progress
from hashlife.cli.output import megabytes
from hashlife.numbers import format_brief

if TYPE_CHECKING:
    import rich.progress

_DELAY_SECONDS = 1.0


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


def _new_bar() -> "rich.progress.Progress":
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
    bar.add_task("", total=1, held="")
    return bar
