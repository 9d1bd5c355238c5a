"""The commands that help to put patterns together. Their docstrings are their help."""

import json
from typing import Annotated

import typer

import hashlife as hl
from hashlife.analysis.checks import not_found
from hashlife.analysis.history import default_limit
from hashlife.cli import arguments as arg
from hashlife.cli.output import check_output, deliver, say
from hashlife.cli.progress import ProgressBar
from hashlife.cli.sources import check_kept, load, rule_of


def glider(
    direction: Annotated[str, typer.Argument(metavar="DIRECTION", help="NE, NW, SE or SW.")],
    lane: Annotated[int, arg.number("--lane", "Cells to the left of the origin.", None)] = 0,
    timing: Annotated[int, arg.number("--timing", "When it passes the origin.", None)] = 0,
    rule: arg.RuleText = None,
    output: arg.Output = None,
    format: arg.OutputFormat = None,
    as_json: arg.AsJson = False,
) -> None:
    """Make a glider from its direction, lane and timing. By default it is written as RLE.

    \b
    Example:
      hashlife glider NE --lane 3 --timing 17
    """
    output = "-" if output is None and not as_json else output
    check_output(output, format, as_json)
    found = hl.glider(direction, lane, timing, rule=rule_of(rule or "B3/S23", None))
    deliver(found, None, output, format, False, as_json)


def rewind(
    source: arg.Source,
    generations: Annotated[
        int, arg.number("--generations", "Go back by N generations.", short="-g")
    ],
    output: arg.Output = None,
    format: arg.OutputFormat = None,
    rule: arg.RuleText = None,
    rules: arg.Rules = None,
    marks: arg.Marks = True,
    memory: arg.Memory = None,
    threads: arg.Threads = None,
    as_json: arg.AsJson = False,
) -> None:
    """Move ships back and oscillators to an earlier phase, unless they would have met.

    \b
    Example:
      hashlife rewind glider -g 100 -o -
    """
    check_output(output, format, as_json)
    pattern = load(source, rule, rules, memory, marks, output, format)
    with ProgressBar(pattern.generation) as bar:
        earlier = hl.rewind(pattern, generations, progress=bar)
    deliver(earlier, None, output, format, False, as_json)


def interact(
    first: arg.Source,
    second: arg.Source,
    shift: Annotated[object | None, arg.SHIFT] = None,
    limit: arg.Limit = None,
    rule: arg.RuleText = None,
    rules: arg.Rules = None,
    marks: arg.Marks = True,
    memory: arg.Memory = None,
    threads: arg.Threads = None,
    as_json: arg.AsJson = False,
) -> None:
    """Find after how many generations two patterns first interact.

    By default it waits for a million generations, or a thousand for each cell of distance if that
    is more.

    \b
    Example:
      hashlife interact glider block --shift 1e12,1e12
    """
    a, b = (load(source, rule, rules, memory, marks) for source in (first, second))
    b = b.shift(*shift) if isinstance(shift, tuple) else b
    limit = default_limit(a, b) if limit is None else limit
    with ProgressBar(a.generation) as bar:
        count = hl.first_interaction(a, b, limit, progress=bar)
    generation = None if count is None else a.generation + count
    if as_json:
        print(json.dumps({"generation": generation, "searched": limit if count is None else None}))
    else:
        print(not_found("interaction", limit) if count is None else f"generation {generation}")


def rule_range(
    source: arg.Source,
    generations: arg.Generations = None,
    to: arg.Target = None,
    rule: arg.RuleText = None,
    rules: arg.Rules = None,
    marks: arg.Marks = True,
    memory: arg.Memory = None,
    threads: arg.Threads = None,
    as_json: arg.AsJson = False,
) -> None:
    """Find the least and greatest isotropic rules in which a reaction runs just the same.

    \b
    Example:
      hashlife rule-range r-pentomino -g 10
    """
    arg.check_span(generations, to, required=True)
    pattern = load(source, rule, rules, memory, marks)
    with ProgressBar(pattern.generation) as bar:
        least, most = hl.rule_range(pattern, arg.count_from(pattern, generations, to), progress=bar)
    print(json.dumps({"min_rule": least, "max_rule": most}) if as_json else f"{least} to {most}")


def metafy(
    source: arg.Source,
    on: Annotated[str, typer.Option("--on", metavar="PATTERN", help="The tile for a live cell.")],
    off: Annotated[str, typer.Option("--off", metavar="PATTERN", help="The tile for a dead one.")],
    pitch: Annotated[int, arg.number("--pitch", "From one tile to the next.", 1)] = 2048,
    inverse: Annotated[
        bool, typer.Option("--inverse", help="Read the cells back from a pattern of tiles.")
    ] = False,
    window: arg.Window = None,
    output: arg.Output = None,
    format: arg.OutputFormat = None,
    rule: arg.RuleText = None,
    rules: arg.Rules = None,
    marks: arg.Marks = True,
    memory: arg.Memory = None,
    as_json: arg.AsJson = False,
) -> None:
    """Put a tile in place of each cell of a pattern's box, or of a --window.

    \b
    Example:
      hashlife metafy glider --on pulsar --off block --pitch 16 -o -
    """
    check_output(output, format, as_json)
    for each in source, on, off:
        check_kept(each, output, "what is made of it")
    pattern, *tiles = (load(each, rule, rules, memory, marks) for each in (source, on, off))
    on_tile, off_tile = tiles
    if inverse:
        if not (result := hl.unmetafy(pattern, on_tile, off_tile, pitch)):
            say(f"warning: no tile is on; is {pitch} the right --pitch?")
        deliver(result, window, output, format, False, as_json)
    else:
        box = window if isinstance(window, hl.Box) else None
        result = hl.metafy(pattern, on_tile, off_tile, pitch, box=box)
        deliver(result, None, output, format, False, as_json)
