"""The commands that ask what patterns are, and what happens to them on the way."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from functools import partial

import click

import hashlife as hl
from hashlife.analysis.history import default_limit
from hashlife.cli import options as opt
from hashlife.cli.batch import BATCH, LIMIT, MAX_POPULATION, PatternList, lines
from hashlife.cli.options import Sampling, Span, command
from hashlife.cli.output import Destination, summary
from hashlife.cli.progress import Bar
from hashlife.cli.records import Record, cells_text, fate_record, pick, print_when
from hashlife.cli.sources import Reader, refuse_to_replace
from hashlife.clusters.decompose import LONGEST_PERIOD
from hashlife.rules import has_marks


@command(
    opt.flag("--details", "Also measure heat, volatility, symmetry and rule range."),
    opt.number("--period", "Check this period, in one jump.", 1),
    LIMIT,
    MAX_POPULATION,
    BATCH,
)
def identify(
    details: bool, period: int | None, limit: int, max_population: int | None, batch: PatternList
) -> None:
    """Say whether patterns are still lifes, oscillators or spaceships.

    \b
    Example:
      hashlife identify lwss 'bo$2bo$3o!' --details
    """
    batch.ask(partial(_identity, limit, max_population, details, period))


def _identity(
    limit: int, max_population: int | None, details: bool, period: int | None, pattern: hl.Pattern
) -> tuple[Record, str]:
    found = hl.identify(
        pattern, limit, details=details, max_population=max_population, period=period
    )
    return asdict(found), str(found)


@command(LIMIT, MAX_POPULATION, BATCH)
def fate(limit: int, max_population: int | None, batch: PatternList) -> None:
    """Find when patterns settle, and count what they leave.

    \b
    Example:
      hashlife fate r-pentomino acorn
    """
    batch.ask(partial(_fate, limit, max_population))


def _fate(limit: int, max_population: int | None, pattern: hl.Pattern) -> tuple[Record, str]:
    found = hl.fate(pattern, limit, max_population=max_population)
    return fate_record(found), str(found)


@command(
    LIMIT,
    opt.number(
        "--max-nodes",
        "Give up on a pattern that needs more nodes. Default: 10 times its own + 50,000.",
    ),
    BATCH,
)
def growth(limit: int, max_nodes: int | None, batch: PatternList) -> None:
    """Find the exact law that populations come to follow.

    \b
    Example:
      hashlife growth gosper-gun puffer-train max
    """
    batch.ask(partial(_growth, limit, max_nodes))


def _growth(limit: int, max_nodes: int | None, pattern: hl.Pattern) -> tuple[Record, str]:
    found = hl.growth(pattern, limit, max_nodes=max_nodes)
    keys = "degree", "period", "rate", "start", "checked", "kind", "emits", "names", "polynomials"
    return pick(found, *keys, "searched", "outgrown") | {"proved": False}, str(found)


@command(opt.number("--limit", "Look for periods up to N.", default=LONGEST_PERIOD), BATCH)
def objects(limit: int, batch: PatternList) -> None:
    """List the still lifes, oscillators and spaceships that are in patterns now.

    \b
    Example:
      hashlife objects '2o3b3o$2o!'
    """
    batch.ask(partial(_objects, limit, batch.as_json))


def _objects(limit: int, as_json: bool, pattern: hl.Pattern) -> tuple[Record, str]:
    found = hl.objects(pattern, limit)
    if as_json:
        keys = "apgcode", "name", "kind", "period", "position", "proved", "disturbed"
        records = [pick(each, *keys) | {"rle": cells_text(each.pattern)} for each in found]
        return {"objects": records}, ""
    counts = Counter(each.name or each.apgcode or "unknown" for each in found).most_common()
    return {}, lines(", ".join(f"{n} {name}" for name, n in counts) or "no objects", found)


@command(opt.SOURCE, opt.SPAN, opt.SAMPLING, opt.window(), opt.READER, opt.JSON)
def series(
    source: str,
    span: Span,
    sampling: Sampling,
    window: hl.Box | None,
    reader: Reader,
    as_json: bool,
) -> None:
    """Stream the population and bounding box over time, as CSV.

    \b
    Example:
      hashlife series gosper-gun -g 1e12 --samples 13 --log
    """
    span.require()
    pattern = reader.load(source)
    counts, total = sampling.up_to(span.count_from(pattern))
    with suppress(BrokenPipeError), Bar(total) as bar:  # Whoever reads has all that it wants.
        if not as_json:
            live = ",live" if has_marks(pattern.rule) else ""
            print(f"generation,population,x,y,width,height{live}")
        for later in hl.series(pattern, counts):
            shown = later.crop(window) if window else later
            with bar.counting():
                print(json.dumps(summary(shown)) if as_json else _row(shown), flush=True)


def _row(pattern: hl.Pattern) -> str:
    box = pattern.bounding_box or ("", "", 0, 0)
    live = [pattern.live.population] if has_marks(pattern.rule) else []
    return ",".join(map(str, [pattern.generation, pattern.population, *box, *live]))


@command(
    opt.SOURCE,
    opt.SPAN,
    opt.flag("--stator", "Take the cells that are always alive instead."),
    opt.output(opt.window(), opt.STATS),
    opt.READER,
)
def envelope(source: str, span: Span, stator: bool, output: Destination, reader: Reader) -> None:
    """Report the cells that are alive at any time on the way.

    \b
    Example:
      hashlife envelope gosper-gun -g 1e9 -o trail.mc
    """
    span.require()
    refuse_to_replace(source, output, "its stator" if stator else "its envelope")
    pattern = reader.load(source)
    count = span.count_from(pattern)
    with Bar(start=pattern.generation) as bar:
        cells = (hl.stator if stator else hl.envelope)(pattern, count, progress=bar)
    output.save_and_report(cells.with_generation(pattern.generation + count))


@command(opt.SOURCE, opt.window(required=True), opt.LIMIT, opt.READER, opt.JSON)
def when(source: str, window: hl.Box, limit: int | None, reader: Reader, as_json: bool) -> None:
    """Find the generation at which a box of cells first changes.

    By default it waits for a million generations, or a thousand for each cell of distance if that
    is more.

    \b
    Example:
      hashlife when gosper-gun --window 1000,950,100,100
    """
    if not (window.width and window.height):
        raise click.UsageError("the window has no cells to watch")
    pattern = reader.load(source)
    limit = default_limit(pattern, window) if limit is None else limit
    with Bar(start=pattern.generation) as bar:
        count = hl.first_change(pattern, window, limit, progress=bar)
    print_when(pattern.generation, count, limit, "change", as_json)


@command(opt.SOURCE, opt.SPAN, opt.READER, opt.JSON)
def rule_range(source: str, span: Span, reader: Reader, as_json: bool) -> None:
    """Find the least and greatest isotropic rules in which a reaction runs just the same.

    \b
    Example:
      hashlife rule-range r-pentomino -g 10
    """
    span.require()
    pattern = reader.load(source)
    with Bar(start=pattern.generation) as bar:
        least, most = hl.rule_range(pattern, span.count_from(pattern), progress=bar)
    print(json.dumps({"min_rule": least, "max_rule": most}) if as_json else f"{least} to {most}")
