"""Arguments and options, each defined once so that it means the same in every command."""

import re
from collections.abc import Callable, Iterable
from os.path import realpath
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, cast

import typer

from hashlife import Box, InputError, Pattern
from hashlife.engine.choice import check_algorithm
from hashlife.engine.threads import set_threads
from hashlife.formats import registry
from hashlife.geometry import as_box
from hashlife.memory import parse_size
from hashlife.numbers import check_generation, format_brief, parse_number

if TYPE_CHECKING:
    from hashlife.pictures.view import Size

T = TypeVar("T")


def size_of(size: object) -> "Size | None":
    """typer would take an option of a tuple type for several words."""
    return cast("Size | None", size)


def check_span(generations: int | None, to: int | None, required: bool = False) -> None:
    if generations is not None and to is not None:
        raise typer.BadParameter("give -g or --to, not both")
    if required and generations is None and to is None:
        raise typer.BadParameter("say how far to go, with -g N or --to N")


def check_workers(jobs: int | None, scheduler: str | None) -> None:
    if jobs is not None and scheduler is not None:
        raise typer.BadParameter("give --jobs or --scheduler, not both")


def check_checkpoint(path: str | None, every_seconds: float | None, output: str | None) -> None:
    if every_seconds is not None and path is None:
        raise typer.BadParameter("--checkpoint-every needs --checkpoint FILE")
    if path == "-" or (path and output and realpath(path) == realpath(output)):
        raise typer.BadParameter("--checkpoint needs a file of its own")


def count_from(pattern: Pattern, generations: int | None, to: int | None) -> int:
    """The generations that -g or --to asks for."""
    target = pattern.generation + (generations or 0) if to is None else to
    check_generation(target)
    if target < pattern.generation:
        now = format_brief(pattern.generation)
        raise InputError(f"the pattern is at generation {now} already, and cannot go back")
    return target - pattern.generation


def sampled(
    last: int, every: int | None, samples: int | None, log: bool, is_plot: bool = False
) -> tuple[Iterable[int], int]:
    """The generations up to `last` that --every, --samples and --log ask for, and their number."""
    from hashlife.analysis.sampling import for_a_plot, spread

    if every and samples:
        raise typer.BadParameter("give --every or --samples, not both")
    if every and log and not is_plot:
        raise typer.BadParameter("--every takes equal steps, so --log would change nothing")
    if samples:
        return spread(last, samples, log), min(samples, max(1, last + 1 - log))
    if not every and (log or is_plot):
        return (counts := for_a_plot(last, log)), len(counts)
    return range(0, last + 1, every or 1), last // (every or 1) + 1


def _as_usage(parse: Callable[[str], T]) -> Callable[[str], T]:
    """Report a value that cannot be read as bad usage."""

    def parser(text: str) -> T:
        try:
            return parse(text)
        except InputError as fault:
            raise typer.BadParameter(str(fault)) from None

    return parser


@_as_usage
def _count(text: str) -> int:
    if (count := parse_number(text)) < 0:
        raise InputError("it cannot be negative")
    return count


@_as_usage
def _positive(text: str) -> int:
    if (count := parse_number(text)) < 1:
        raise InputError("it must be 1 or more")
    return count


@_as_usage
def _integer(text: str) -> int:
    return parse_number(text)


def number(flag: str, help: str, least: int | None = 0, short: str | None = None) -> Any:
    """An option for a whole number, of which the least is 0, 1, or None for any."""
    parser = {None: _integer, 0: _count, 1: _positive}[least]
    return typer.Option(
        *filter(None, (flag, short)), metavar="N", parser=lambda text: parser(str(text)), help=help
    )


@_as_usage
def _window(text: str) -> Box:
    match [parse_number(part) for part in text.split(",")]:
        case x, y, width, height:
            return as_box((x, y, width, height))
    raise InputError("give four numbers, X,Y,W,H, with no commas inside them")


@_as_usage
def _offset(text: str) -> tuple[int, int]:
    match [parse_number(part) for part in text.split(",")]:
        case x, y:
            return x, y
    raise InputError("give two numbers, X,Y, with no commas inside them")


@_as_usage
def _size(text: str) -> "Size":
    from hashlife.pictures.view import as_size

    match [parse_number(side) for side in re.split("[xX\u00d7]", text.removesuffix("px"))]:
        case [side]:
            return as_size(side)[0]
        case [width, height]:
            as_size((width, height))
            return width, height
    raise InputError("give pixels, as in 1024 or 800x600")


@_as_usage
def _format(text: str) -> str:
    registry.by_name(text)
    return text


@_as_usage
def _algorithm(text: str) -> str:
    return check_algorithm(text.lower())


@_as_usage
def _threads(text: str) -> int:
    """It takes effect here, for whichever command has it."""
    set_threads(count := _positive(text))
    return count


@_as_usage
def _seconds(text: str) -> float:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", str(text)) or not float(text):
        raise InputError(f"{text!r} is not a positive number of seconds")
    return float(text)


Source = Annotated[
    str,
    typer.Argument(
        metavar="PATTERN",
        help="A file, - for standard input, a bundled name, an apgcode or a line of RLE.",
    ),
]
Sources = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[PATTERN]...",
        help="Files, bundled names, apgcodes or lines of RLE. Default: a list on standard input.",
    ),
]
Generations = Annotated[
    int | None,
    typer.Option(
        "--generations",
        "-g",
        metavar="N",
        parser=_count,
        help="Advance by N generations: 1000, 1,000, 1e9, 10^9 or 2^30.",
    ),
]
Target = Annotated[
    int | None, typer.Option("--to", metavar="N", parser=_count, help="Advance to generation N.")
]
RuleText = Annotated[
    str | None,
    typer.Option(
        "--rule", metavar="RULE", help="Use this rule, or .rule file, in place of the pattern's."
    ),
]
Rules = Annotated[
    str | None, typer.Option("--rules", metavar="FOLDER", help="Look for rule files here first.")
]
Marks = Annotated[
    bool,
    typer.Option(
        "--marks/--no-marks",
        help="Keep the marks of a History or Super file, as by default, or take its live cells.",
        show_default=False,
    ),
]
Colour = Annotated[
    str | None,
    typer.Option("--colour", "--color", metavar="COLOUR", help="Draw the pattern in this colour."),
]
Under = Annotated[
    list[str] | None,
    typer.Option("--under", metavar="COLOUR:PATTERN", help="Lay another pattern under it."),
]
Over = Annotated[
    list[str] | None,
    typer.Option("--over", metavar="COLOUR:PATTERN", help="Lay another pattern over it."),
]
WINDOW = typer.Option(
    "--window", metavar="X,Y,W,H", parser=_window, help="Look only at this box of cells."
)
SHIFT = typer.Option(
    "--shift", metavar="X,Y", parser=_offset, help="Move the second pattern by this."
)
Window = Annotated[object | None, WINDOW]
Output = Annotated[
    str | None,
    typer.Option("--output", "-o", metavar="FILE", help="Save the result; - is standard output."),
]
Picture = Annotated[
    str, typer.Option("--output", "-o", metavar="FILE", help="Save the result in this file.")
]
PictureSize = Annotated[
    object | None,
    typer.Option(
        "--size", metavar="PIXELS", parser=_size, help="The longer side, or both, as in 800x600."
    ),
]
Frames = Annotated[
    int | None, typer.Option("--frames", metavar="N", parser=_positive, help="Draw N frames.")
]
Step = Annotated[
    int | None,
    typer.Option("--step", metavar="K", parser=_positive, help="Generations between frames."),
]
OutputFormat = Annotated[
    str | None,
    typer.Option(
        "--format",
        metavar="FORMAT",
        parser=_format,
        help=f"One of {registry.NAMES}. Default: by the file's name, or rle.",
    ),
]
Memory = Annotated[
    int | None,
    typer.Option(
        "--memory",
        metavar="SIZE",
        parser=_as_usage(parse_size),
        help="Cap the engine's memory, as in 500M or 4G. Default: half of the machine's.",
    ),
]
Threads = Annotated[
    int | None,
    typer.Option(
        "--threads",
        metavar="N",
        parser=_threads,
        help="Use up to N threads in a step. Default: every usable core.",
    ),
]
Algorithm = Annotated[
    str,
    typer.Option(
        "--algorithm",
        metavar="NAME",
        parser=_algorithm,
        help="hashlife, streamlife or tiles, in place of auto. The answer is the same.",
        show_default=False,
    ),
]
CheckpointFile = Annotated[
    str | None,
    typer.Option(
        "--checkpoint",
        metavar="FILE",
        help="Save progress in this file, and resume from it.",
    ),
]
CheckpointEvery = Annotated[
    float | None,
    typer.Option(
        "--checkpoint-every",
        metavar="SECONDS",
        parser=_seconds,
        help="Time between checkpoints. Default: 300, or 10 in a search.",
    ),
]
Every = Annotated[
    int | None,
    typer.Option("--every", metavar="K", parser=_positive, help="Look at every Kth generation."),
]
Samples = Annotated[
    int | None,
    typer.Option("--samples", metavar="M", parser=_positive, help="Look at M generations in all."),
]
Log = Annotated[
    bool, typer.Option("--log", help="Space the samples in equal ratios, and give a plot log axes.")
]
MaxNodes = Annotated[
    int | None,
    typer.Option(
        "--max-nodes",
        metavar="N",
        parser=_count,
        help="Give up on a pattern that needs more nodes. Default: 10 times its own + 50,000.",
    ),
]
Limit = Annotated[
    int | None,
    typer.Option(
        "--limit", metavar="N", parser=_count, help="Search no further than N generations."
    ),
]
MaxPopulation = Annotated[
    int | None,
    typer.Option(
        "--max-population",
        metavar="N",
        parser=_count,
        help="Give up on a pattern that grows past N cells. Default: 10 times its own + 100,000.",
    ),
]
KnownPeriod = Annotated[
    int | None,
    typer.Option("--period", metavar="N", parser=_positive, help="Check this period, in one jump."),
]
Soups = Annotated[
    int,
    typer.Option("--soups", "-n", metavar="N", parser=_count, help="Search N soups, as in 1e6."),
]
FirstSoup = Annotated[
    int | None,
    typer.Option("--start", metavar="N", parser=_count, help="Begin at soup N, and not at 0."),
]
Jobs = Annotated[
    int | None,
    typer.Option(
        "--jobs", "-j", metavar="N", min=1, max=1024, help="Use N processes, which share --memory."
    ),
]
Scheduler = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Use the Dask cluster at this address."),
]
ShowStats = Annotated[
    bool, typer.Option("--stats", help="Also report nodes, memory, collections and time.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]
