"""The commands that ask what happens on the way. Their docstrings are their help."""

import json
from contextlib import suppress
from typing import Annotated

import typer

import hashlife as hl
from hashlife.analysis.checks import not_found
from hashlife.analysis.history import default_limit
from hashlife.cli import arguments as arg
from hashlife.cli.output import check_output, deliver, summary
from hashlife.cli.progress import ProgressBar, Tally
from hashlife.cli.sources import check_kept, load
from hashlife.pattern import at_generation
from hashlife.rules import has_marks


def series(
    source: arg.Source,
    generations: arg.Generations = None,
    to: arg.Target = None,
    every: arg.Every = None,
    samples: arg.Samples = None,
    log: arg.Log = False,
    window: arg.Window = None,
    rule: arg.RuleText = None,
    rules: arg.Rules = None,
    marks: arg.Marks = True,
    memory: arg.Memory = None,
    threads: arg.Threads = None,
    as_json: arg.AsJson = False,
) -> None:
    """Stream the population and bounding box over time, as CSV.

    \b
    Example:
      hashlife series gosper-gun -g 1e12 --samples 13 --log
    """
    arg.check_span(generations, to, required=True)
    pattern = load(source, rule, rules, memory, marks)
    last = arg.count_from(pattern, generations, to)
    counts, total = arg.sampled(last, every, samples, log)
    with suppress(BrokenPipeError):  # The reader has all that it wants.
        if not as_json:
            print(
                "generation,population,x,y,width,height"
                + (",live" if has_marks(pattern.rule) else "")
            )
        with Tally(total if total < 2**60 else None) as tally:
            for later in hl.series(pattern, counts):
                shown = later.crop(window) if isinstance(window, hl.Box) else later
                with tally.counting():
                    print(json.dumps(summary(shown)) if as_json else _row(shown), flush=True)


def _row(pattern: hl.Pattern) -> str:
    box = pattern.bounding_box or ("", "", 0, 0)
    live = [pattern.live.population] if has_marks(pattern.rule) else []
    return ",".join(map(str, [pattern.generation, pattern.population, *box, *live]))


def envelope(
    source: arg.Source,
    generations: arg.Generations = None,
    to: arg.Target = None,
    stator: Annotated[
        bool, typer.Option("--stator", help="Take the cells that are always alive instead.")
    ] = False,
    rule: arg.RuleText = None,
    rules: arg.Rules = None,
    marks: arg.Marks = True,
    window: arg.Window = None,
    output: arg.Output = None,
    format: arg.OutputFormat = None,
    memory: arg.Memory = None,
    threads: arg.Threads = None,
    stats: arg.ShowStats = False,
    as_json: arg.AsJson = False,
) -> None:
    """Report the cells that are alive at any time on the way.

    \b
    Example:
      hashlife envelope gosper-gun -g 1e9 -o trail.mc
    """
    arg.check_span(generations, to, required=True)
    check_output(output, format, as_json or stats)
    check_kept(source, output, "its stator" if stator else "its envelope")
    pattern = load(source, rule, rules, memory, marks)
    count = arg.count_from(pattern, generations, to)
    with ProgressBar(pattern.generation) as bar:
        cells = (hl.stator if stator else hl.envelope)(pattern, count, progress=bar)
    deliver(
        at_generation(cells, pattern.generation + count), window, output, format, stats, as_json
    )


def when(
    source: arg.Source,
    window: Annotated[object, arg.WINDOW],
    limit: arg.Limit = None,
    rule: arg.RuleText = None,
    rules: arg.Rules = None,
    marks: arg.Marks = True,
    memory: arg.Memory = None,
    threads: arg.Threads = None,
    as_json: arg.AsJson = False,
) -> None:
    """Find the generation at which a box of cells first changes.

    By default it waits for a million generations, or a thousand for each cell of distance if that
    is more.

    \b
    Example:
      hashlife when gosper-gun --window 1000,950,100,100
    """
    if not isinstance(window, hl.Box) or not (window.width and window.height):
        raise typer.BadParameter("the window has no cells to watch")
    pattern = load(source, rule, rules, memory, marks)
    limit = default_limit(pattern, window) if limit is None else limit
    with ProgressBar(pattern.generation) as bar:
        count = hl.first_change(pattern, window, limit, progress=bar)
    generation = None if count is None else pattern.generation + count
    if as_json:
        print(json.dumps({"generation": generation, "searched": limit if count is None else None}))
    else:
        print(not_found("change", limit) if count is None else f"generation {generation}")
