"""The commands for ships, guns, syntheses and conduits."""

from functools import partial

import hashlife as hl
from hashlife.analysis.history import default_limit
from hashlife.cli import options as opt
from hashlife.cli.batch import BATCH, LIMIT, MAX_POPULATION, PatternList, lines
from hashlife.cli.options import command
from hashlife.cli.output import Destination, say
from hashlife.cli.progress import Bar
from hashlife.cli.records import Record, cells_text, pick, print_when, ship_record
from hashlife.cli.sources import Reader, refuse_to_replace
from hashlife.engineering import conduits
from hashlife.numbers import parse_number


@command(BATCH)
def ships(batch: PatternList) -> None:
    """List the spaceships in patterns, with their lanes and timings.

    \b
    Example:
      hashlife ships glider lwss
    """
    batch.ask(_ships)


def _ships(pattern: hl.Pattern) -> tuple[Record, str]:
    found = hl.ships(pattern)
    count = "1 ship" if len(found) == 1 else f"{len(found)} ships"
    return {"ships": [ship_record(ship) for ship in found]}, lines(count, found)


@command(LIMIT, MAX_POPULATION, BATCH)
def gun(limit: int, max_population: int | None, batch: PatternList) -> None:
    """Measure guns, rakes and puffers: the period, the box, and what each fires.

    \b
    Example:
      hashlife gun gosper-gun simkin-gun
    """
    batch.ask(partial(_gun, limit, max_population))


def _gun(limit: int, max_population: int | None, pattern: hl.Pattern) -> tuple[Record, str]:
    found = hl.gun(pattern, limit, max_population=max_population)
    outputs = [
        {"ship": ship_record(each.ship)} | pick(each, "direction", "lane", "spacing")
        for each in found.outputs
    ]
    box = found.bounding_box and found.bounding_box._asdict()
    record: Record = {"period": found.period, "bounding_box": box, "outputs": outputs}
    keys = "proved", "searched", "outgrown", "oscillates", "speed", "displacement"
    return record | pick(found, *keys), str(found)


@command(
    opt.flag("--whole", "Take each pattern as one synthesis, and do not split it."), LIMIT, BATCH
)
def synthesis(whole: bool, limit: int, batch: PatternList) -> None:
    """Check glider syntheses. A sheet of many is split first.

    \b
    Example:
      hashlife synthesis '2bo$obo$b2o3$2b2o$2bobo$2bo!'
    """
    batch.ask(partial(_syntheses, whole, limit))


def _syntheses(whole: bool, limit: int, pattern: hl.Pattern) -> tuple[Record, str]:
    found = [hl.synthesis(pattern, limit)] if whole else hl.syntheses(pattern, limit)
    keys = "valid", "cost", "inputs", "outputs", "names", "start", "lifespan", "proved", "reason"
    record, rows = [], []
    for each in found:
        x, y, _, _ = each.pattern.bounding_box or (0, 0, 0, 0)
        record.append(pick(each, *keys) | {"position": (x, y), "rle": cells_text(each.pattern)})
        rows.append(f"at ({x}, {y}): {each}")
    valid = f"{sum(each.valid for each in found)} of {len(found)} valid" if found else "no gliders"
    return {"syntheses": record}, str(found[0]) if len(found) == 1 else lines(valid, rows)


_COURSE = (
    opt.number("--lane", "Cells to the left of the origin.", None, default=0),
    opt.number("--timing", "When it passes the origin.", None, default=0),
    opt.SAVE,
    opt.FORMAT,
    opt.JSON,
)


@command(opt.argument("direction", "DIRECTION", "NE, NW, SE or SW."), *_COURSE, opt.RULE)
def glider(
    direction: str,
    lane: int,
    timing: int,
    path: str | None,
    format: str | None,
    as_json: bool,
    reader: Reader,
) -> None:
    """Make a glider from its direction, lane and timing. By default it is written as RLE.

    \b
    Example:
      hashlife glider NE --lane 3 --timing 17
    """
    output = Destination("-" if path is None and not as_json else path, format, as_json=as_json)
    output.save_and_report(hl.glider(direction, lane, timing, rule=reader.lone_rule()))


@command(
    opt.SOURCE,
    opt.number("--generations -g", "Go back by N generations.", required=True),
    opt.output(),
    opt.READER,
)
def rewind(source: str, generations: int, output: Destination, reader: Reader) -> None:
    """Move ships back and oscillators to an earlier phase, unless they would have met.

    \b
    Example:
      hashlife rewind glider -g 100 -o -
    """
    pattern = reader.load(source, output)
    with Bar(start=pattern.generation) as bar:
        earlier = hl.rewind(pattern, generations, progress=bar)
    output.save_and_report(earlier)


def _offset(text: str) -> tuple[int, int]:
    match [parse_number(part) for part in text.split(",")]:
        case x, y:
            return x, y
    raise hl.InputError("give two numbers, X,Y, with no commas inside them")


@command(
    opt.SOURCE,
    opt.argument("other", "OTHER", "The second pattern."),
    opt.option("--shift", "X,Y", "Move the second pattern by this.", _offset, default="0,0"),
    opt.LIMIT,
    opt.READER,
    opt.JSON,
)
def interact(
    source: str,
    other: str,
    shift: tuple[int, int],
    limit: int | None,
    reader: Reader,
    as_json: bool,
) -> None:
    """Find after how many generations two patterns first interact.

    By default it waits for a million generations, or a thousand for each cell of distance if that
    is more.

    \b
    Example:
      hashlife interact glider block --shift 1e12,1e12
    """
    a, b = reader.load(source), reader.load(other).shift(*shift)
    limit = default_limit(a, b) if limit is None else limit
    with Bar(start=a.generation) as bar:
        count = hl.first_interaction(a, b, limit, progress=bar)
    print_when(a.generation, count, limit, "interaction", as_json)


@command(
    opt.SOURCE,
    opt.option("--on", "PATTERN", "The tile for a live cell.", required=True),
    opt.option("--off", "PATTERN", "The tile for a dead one.", required=True),
    opt.number("--pitch", "Cells from one tile to the next.", 1, default=2048),
    opt.flag("--inverse", "Read the cells back from a pattern of tiles."),
    opt.output(opt.window()),
    opt.READER,
)
def metafy(
    source: str, on: str, off: str, pitch: int, inverse: bool, output: Destination, reader: Reader
) -> None:
    """Put a tile in place of each cell of a pattern's box, or of a --window.

    \b
    Example:
      hashlife metafy glider --on pulsar --off block --pitch 16 -o -
    """
    for each in source, on, off:
        refuse_to_replace(each, output, "what is made of it")
    pattern, on_tile, off_tile = map(reader.load, (source, on, off))
    if not inverse:
        cells = hl.metafy(pattern, on_tile, off_tile, pitch, box=output.window)
        output.window = None  # It was a box of tiles, and not of the result's cells.
    elif not (cells := hl.unmetafy(pattern, on_tile, off_tile, pitch)):
        say(f"warning: no tile is on; is {pitch} the right --pitch?")
    output.save_and_report(cells)


@command(
    opt.SOURCE,
    opt.argument("direction", "DIRECTION", "A point of the compass, such as E or NW."),
    *_COURSE,
    opt.READER,
)
def ship(
    source: str,
    direction: str,
    lane: int,
    timing: int,
    path: str | None,
    format: str | None,
    as_json: bool,
    reader: Reader,
) -> None:
    """Put any spaceship on a lane, with a timing. By default it is written as RLE.

    \b
    Example:
      hashlife ship lwss E --lane 3 --timing 17
    """
    output = Destination("-" if path is None and not as_json else path, format, as_json=as_json)
    output.save_and_report(hl.ship(reader.load(source, output), direction, lane, timing))


@command(
    opt.number("--limit", "The output must appear within N generations.", default=conduits.LIMIT),
    BATCH,
)
def conduit(limit: int, batch: PatternList) -> None:
    """Measure conduits and reflectors: what goes in and out, the delay and the repeat time.

    \b
    Example:
      hashlife conduit '11b2o5b2o$11b2o5b2o2$15b2o$15b2o5$5bo$5bobo$5b3o$7bo!'
    """
    batch.ask(partial(_conduit, limit))


def _conduit(limit: int, pattern: hl.Pattern) -> tuple[Record, str]:
    found = hl.conduit(pattern, limit)
    return found.as_dict(), str(found)
