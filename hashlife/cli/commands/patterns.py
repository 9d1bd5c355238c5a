"""The commands that run, convert and list patterns."""

import sys

import hashlife as hl
from hashlife.cli import options as opt
from hashlife.cli.options import Checkpoint, Span, command
from hashlife.cli.output import Destination, print_json, print_rows, say
from hashlife.cli.progress import Bar
from hashlife.cli.sources import Reader
from hashlife.numbers import format_brief
from hashlife.steppers.step import check_algorithm

_CHECKPOINT_SECONDS = 300.0
_ALGORITHM = opt.option(
    "--algorithm",
    "NAME",
    "hashlife, streamlife or tiles, in place of auto. The answer is the same.",
    lambda text: check_algorithm(text.lower()),
    default="auto",
)


@command(
    opt.SOURCE,
    opt.SPAN,
    opt.output(opt.window(), opt.STATS),
    opt.READER,
    _ALGORITHM,
    opt.CHECKPOINT,
)
def run(
    source: str, span: Span, output: Destination, reader: Reader, algorithm: str, saving: Checkpoint
) -> None:
    """Advance a pattern, and report its population and bounding box.

    \b
    Example:
      hashlife run gosper-gun -g 1e9 -o far.mc
    """
    saving.check(output.path)
    pattern = reader.load(source, output)
    count = span.count_from(pattern)
    if saving.checkpoint is None:
        with Bar(start=pattern.generation) as bar:
            progress = bar if sys.stderr.isatty() else None
            pattern = pattern.advance(count, progress=progress, algorithm=algorithm)
    else:
        seconds = saving.checkpoint_every or _CHECKPOINT_SECONDS
        pattern = _run_saving(pattern, count, saving.checkpoint, seconds, algorithm)
    output.save_and_report(pattern)


def _run_saving(
    start: hl.Pattern, count: int, path: str, seconds: float, algorithm: str
) -> hl.Pattern:
    from hashlife.long_runs import LongRun

    long_run = LongRun(path, start, start.generation + count)
    if long_run.saved is not None:
        say(f"resuming from generation {format_brief(long_run.saved.generation)} in {path}")
    try:
        with Bar(start=start.generation) as bar:
            return long_run.run(seconds, bar, algorithm)
    except (KeyboardInterrupt, hl.MemoryLimitError):
        if long_run.saved is not None:
            reached = format_brief(long_run.saved.generation)
            say(f"generation {reached} is saved in {path}; run the command again to resume")
        raise


@command(
    opt.SOURCE,
    opt.group(
        "output",
        Destination,
        opt.argument("path", "FILE", "Where to save it; - is standard output."),
        opt.FORMAT,
    ),
    opt.READER,
)
def convert(source: str, output: Destination, reader: Reader) -> None:
    """Save a pattern in another format.

    \b
    Example:
      hashlife convert gosper-gun gun.mc.gz
    """
    output.save(reader.load(source, output))


@command(opt.JSON)
def patterns(as_json: bool) -> None:
    """List the bundled patterns.

    \b
    Example:
      hashlife patterns
    """
    bundled = {name: hl.named(name) for name in hl.names()}
    if not as_json:
        print_rows({name: pattern.comments[0] for name, pattern in bundled.items()})
        return
    for name, pattern in bundled.items():
        record = {"name": name, "description": pattern.comments[0], "discoverer": pattern.author}
        print_json(record)
