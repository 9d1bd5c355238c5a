"""Arguments and options, each defined once so that it means the same in every command.

Options that belong together reach a command as one value, such as a `Reader` or a `Span`.
"""

import re
from collections.abc import Callable, Iterable
from functools import wraps
from os.path import realpath
from typing import TYPE_CHECKING, Any

import click

from hashlife import Box, InputError, Pattern
from hashlife.cli.output import Destination
from hashlife.cli.sources import Reader
from hashlife.formats import registry
from hashlife.geometry import as_box
from hashlife.lazy import Record
from hashlife.numbers import check_generation, format_brief, parse_number
from hashlife.runtime.memory import parse_size
from hashlife.runtime.threads import MOST_THREADS

if TYPE_CHECKING:
    from hashlife.runtime.executors import Workers

Decorator = Callable[[Callable[..., None]], Callable[..., None]]


class _Argument(click.Argument):
    """An argument with a line of help, as an option has."""

    def __init__(self, names: list[str], description: str, **settings: Any) -> None:
        super().__init__(names, **settings)
        self.description = description


class _Command(click.Command):
    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        rows = [(p.metavar or "", p.description) for p in self.params if isinstance(p, _Argument)]
        if rows:
            with formatter.section("Arguments"):
                formatter.write_dl(rows)
        super().format_options(context, formatter)


def command(*parameters: Decorator) -> Callable[[Callable[..., None]], click.Command]:
    """Make a function a command with these arguments and options. Its docstring is its help."""

    def decorate(function: Callable[..., None]) -> click.Command:
        sentence = (function.__doc__ or "").partition(".")[0]  # click would cut it short.
        return click.command(cls=_Command, short_help=f"{sentence}.")(_all(parameters)(function))

    return decorate


def _all(decorators: Iterable[Decorator]) -> Decorator:
    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        for each in reversed(list(decorators)):
            function = each(function)
        return function

    return decorate


def group(name: str, kind: Any, *options: Decorator) -> Decorator:
    """Return options whose values reach a command together, as a record of that `kind`."""

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        @wraps(function)
        def gathered(**values: Any) -> None:
            own = {key: values.pop(key) for key in kind.__annotations__ if key in values}
            function(**values, **{name: kind(**own)})

        return _all(options)(gathered)

    return decorate


def argument(name: str, metavar: str, help: str, **settings: Any) -> Decorator:
    return click.argument(name, cls=_Argument, description=help, metavar=metavar, **settings)


def option(
    names: str, metavar: str, help: str, parse: Callable[[str], Any] = str, **settings: Any
) -> Decorator:
    """Return an option with a value. If `parse` raises `InputError`, that is bad usage."""
    return click.option(*names.split(), metavar=metavar, help=help, type=parse, **settings)


def flag(names: str, help: str) -> Decorator:
    return click.option(*names.split(), is_flag=True, help=help)


def number(
    names: str, help: str, least: int | None = 0, most: int | None = None, **settings: Any
) -> Decorator:
    """Return an option for a whole number. `least` is 0, 1, or None for no bound."""

    def parse(text: object) -> int:
        value = parse_number(str(text))
        if least is not None and value < least:
            raise InputError("it must be 1 or more" if least else "it cannot be negative")
        if most is not None and value > most:
            raise InputError(f"it can be at most {most}")
        return value

    return option(names, "N", help, parse, show_default="default" in settings, **settings)


def parse_box(text: str) -> Box:
    match [parse_number(part) for part in text.split(",")]:
        case x, y, width, height:
            return as_box((x, y, width, height))
    raise InputError("give four numbers, X,Y,W,H, with no commas inside them")


def _format(text: str) -> str:
    registry.by_name(text)
    return text


def parse_seconds(text: str) -> float:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or not float(text):
        raise InputError(f"{text!r} is not a positive number of seconds")
    return float(text)


class Span(Record):
    """How far to advance a pattern."""

    generations: int | None
    to: int | None

    def __post_init__(self) -> None:
        if self.generations is not None and self.to is not None:
            raise click.UsageError("give -g or --to, not both")

    def require(self) -> None:
        if self.generations is None and self.to is None:
            raise click.UsageError("say how far to go, with -g N or --to N")

    def count_from(self, pattern: Pattern) -> int:
        """Return the generations to advance a pattern by."""
        target = pattern.generation + (self.generations or 0) if self.to is None else self.to
        check_generation(target)
        if target < pattern.generation:
            now = format_brief(pattern.generation)
            raise InputError(f"the pattern is at generation {now} already, and cannot go back")
        return target - pattern.generation


class Sampling(Record):
    """Which generations of a run to look at."""

    every: int | None
    samples: int | None
    log: bool

    def up_to(self, last: int, is_plot: bool = False) -> tuple[Iterable[int], int]:
        """Return the generations up to `last`, and their number."""
        from hashlife.analysis.sampling import for_a_plot, spread

        if self.every and self.samples:
            raise click.UsageError("give --every or --samples, not both")
        if self.every and self.log and not is_plot:
            raise click.UsageError("--every takes equal steps, so --log would change nothing")
        if self.samples:
            count = min(self.samples, max(1, last) if self.log else last + 1)
            return spread(last, self.samples, self.log), count
        if not self.every and (self.log or is_plot):
            return (counts := for_a_plot(last, self.log)), len(counts)
        return range(0, last + 1, self.every or 1), last // (self.every or 1) + 1


class Checkpoint(Record):
    """Where long work is saved as it goes, and how often."""

    checkpoint: str | None
    checkpoint_every: float | None

    def check(self, output: str | None = None) -> None:
        """Refuse bad usage. `output` is the file that the command will write."""
        path = self.checkpoint
        if self.checkpoint_every is not None and path is None:
            raise click.UsageError("--checkpoint-every needs --checkpoint FILE")
        if path == "-" or (path and output and realpath(path) == realpath(output)):
            raise click.UsageError("--checkpoint needs a file of its own")


class Jobs(Record):
    """Where the many jobs of a batch or a search are done."""

    jobs: int | None
    scheduler: str | None

    def __post_init__(self) -> None:
        if self.jobs is not None and self.scheduler is not None:
            raise click.UsageError("give --jobs or --scheduler, not both")

    def workers(self, reader: Reader) -> "Workers":
        from hashlife.runtime.executors import Workers

        return Workers(self.jobs, None, self.scheduler, reader.memory)


SOURCE = argument(
    "source",
    "PATTERN",
    "A file, - for standard input, a bundled name, an apgcode or a line of RLE.",
)
JSON = flag("--json as_json", "Print JSON, one object a line.")
STATS = flag("--stats", "Also report nodes, memory, collections and time.")
LIMIT = number("--limit", "Search no further than N generations.")
FORMAT = option(
    "--format", "FORMAT", f"One of {registry.NAMES}. Default: by the file's name, or rle.", _format
)
SAVE = option("--output -o path", "FILE", "Save the result; - is standard output.")


def window(**settings: Any) -> Decorator:
    return option("--window", "X,Y,W,H", "Look only at this box of cells.", parse_box, **settings)


def output(*more: Decorator) -> Decorator:
    """Return the options that say how a pattern is saved and reported."""
    return group("output", Destination, SAVE, FORMAT, *more, JSON)


_RULES = (
    option("--rule", "RULE", "Use this rule, or .rule file, in place of the pattern's or Life."),
    option("--rules", "FOLDER", "Look for rule files here first."),
)
_LIMITS = (
    option(
        "--memory",
        "SIZE",
        "Cap the engine's memory, as in 500M or 4G. Default: half of the machine's.",
        parse_size,
    ),
    number("--threads", "Use up to N threads in a step. Default: every core.", 1, MOST_THREADS),
)
_MARKS = click.option(
    "--marks/--no-marks",
    default=True,
    help="Keep the marks of a History or Super file, as by default, or take its live cells.",
)
RULE = group("reader", Reader, *_RULES, *_LIMITS)
READER = group("reader", Reader, *_RULES, _MARKS, *_LIMITS)
SPAN = group(
    "span",
    Span,
    number("--generations -g", "Advance by N generations: 1000, 1,000, 1e9, 10^9 or 2^30."),
    number("--to", "Advance to generation N."),
)
SAMPLING = group(
    "sampling",
    Sampling,
    number("--every", "Look at every Nth generation.", 1),
    number("--samples", "Look at N generations in all.", 1),
    flag("--log", "Space the samples in equal ratios, and give a plot log axes."),
)
CHECKPOINT = group(
    "saving",
    Checkpoint,
    option("--checkpoint", "FILE", "Save progress in this file, and resume from it."),
    option(
        "--checkpoint-every",
        "SECONDS",
        "Time between checkpoints. Default: 300, or 10 in a search.",
        parse_seconds,
    ),
)
PROCESSES = number("--jobs -j", "Use N processes, which share --memory.", 1, 1024)
JOBS = group(
    "jobs",
    Jobs,
    PROCESSES,
    option("--scheduler", "ADDRESS", "Use the Dask cluster at this address."),
)
