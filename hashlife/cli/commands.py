"""The commands. Their docstrings are their help."""

import json
from typing import Annotated

import typer

import hashlife as hl
from hashlife.cli import arguments as arg
from hashlife.cli.output import check_output, deliver, print_rows, save, say
from hashlife.cli.progress import ProgressBar
from hashlife.cli.sources import check_kept, load
from hashlife.numbers import format_brief

_CHECKPOINT_SECONDS = 300.0


def run(
    source: arg.Source,
    generations: arg.Generations = None,
    to: arg.Target = None,
    rule: arg.RuleText = None,
    rules: arg.Rules = None,
    marks: arg.Marks = True,
    window: arg.Window = None,
    output: arg.Output = None,
    format: arg.OutputFormat = None,
    memory: arg.Memory = None,
    threads: arg.Threads = None,
    algorithm: arg.Algorithm = "auto",
    checkpoint: arg.CheckpointFile = None,
    checkpoint_every: arg.CheckpointEvery = None,
    stats: arg.ShowStats = False,
    as_json: arg.AsJson = False,
) -> None:
    """Advance a pattern, and report its population and bounding box.

    \b
    Example:
      hashlife run gosper-gun -g 1e9 -o far.mc
    """
    arg.check_span(generations, to)
    arg.check_checkpoint(checkpoint, checkpoint_every, output)
    check_output(output, format, as_json or stats)
    if window:
        check_kept(source, output, "a window")
    pattern = load(source, rule, rules, memory, marks, output, format)
    target = pattern.generation + arg.count_from(pattern, generations, to)
    if checkpoint is None:
        with ProgressBar(pattern.generation) as bar:
            pattern = pattern.advance(
                target - pattern.generation, progress=bar, algorithm=algorithm
            )
    else:
        pattern = _run_saving(
            pattern, target, checkpoint, checkpoint_every or _CHECKPOINT_SECONDS, algorithm
        )
    deliver(pattern, window, output, format, stats, as_json)


def _run_saving(
    start: hl.Pattern, target: int, path: str, every_seconds: float, algorithm: str
) -> hl.Pattern:
    from hashlife.search.checkpoint import Checkpoint

    checkpoint = Checkpoint(path, start, target)
    if checkpoint.saved is not None:
        say(f"resuming from generation {format_brief(checkpoint.saved.generation)} in {path}")
    try:
        with ProgressBar(start.generation) as bar:
            return checkpoint.run(every_seconds, bar, algorithm)
    except (KeyboardInterrupt, hl.MemoryLimitError):
        if checkpoint.saved is not None:
            reached = format_brief(checkpoint.saved.generation)
            say(f"generation {reached} is saved in {path}; run the command again to resume")
        raise


def convert(
    source: arg.Source,
    output: Annotated[
        str, typer.Argument(metavar="FILE", help="Where to save it; - is standard output.")
    ],
    format: arg.OutputFormat = None,
    rule: arg.RuleText = None,
    rules: arg.Rules = None,
    marks: arg.Marks = True,
    memory: arg.Memory = None,
) -> None:
    """Save a pattern in another format.

    \b
    Example:
      hashlife convert gosper-gun gun.mc.gz
    """
    check_output(output, format)
    save(load(source, rule, rules, memory, marks, output, format), output, format)


def patterns(as_json: arg.AsJson = False) -> None:
    """List the bundled patterns.

    \b
    Example:
      hashlife patterns
    """
    bundled = {name: hl.named(name) for name in hl.names()}
    if not as_json:
        print_rows([(name, pattern.comments[0]) for name, pattern in bundled.items()])
        return
    for name, pattern in bundled.items():
        facts = {"name": name, "description": pattern.comments[0], "discoverer": pattern.author}
        print(json.dumps(facts))
