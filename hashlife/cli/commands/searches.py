"""The commands that search for reactions: collisions, catalysts and slow salvos."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any, TypeVar

import click

import hashlife as hl
from hashlife import catalogue
from hashlife.cli import options as opt
from hashlife.cli.options import Checkpoint, Jobs, command
from hashlife.cli.output import Destination, say
from hashlife.cli.progress import Bar
from hashlife.cli.records import Record, cells_text, fate_record, pick
from hashlife.cli.sources import Reader, refuse_to_replace
from hashlife.clusters.names import NAMES
from hashlife.engineering import collisions as collision_search, slow_salvos as salvo_search
from hashlife.engineering.catalyst_search import plan as catalyst_plan
from hashlife.engineering.catalyst_search.jobs import Search
from hashlife.engineering.catalyst_search.search import as_catalysts
from hashlife.engineering.collisions import one_line
from hashlife.engineering.outcomes import NOTHING
from hashlife.lazy import Record as Options
from hashlife.numbers import parse_number
from hashlife.rules import has_marks
from hashlife.runtime.checkpoints import SEARCH_SECONDS

Found = TypeVar("Found", hl.Catalysis, hl.Collision, hl.Recipe)


class Listing(Options):
    """How a search's results are shown: a line for each as it comes, and perhaps a sheet."""

    path: str | None
    as_json: bool

    def check(self, saving: Checkpoint, *sources: str | None) -> None:
        if self.path == "-":
            raise click.UsageError("standard output has the list, so give -o a file")
        saving.check(self.path)
        for each in filter(None, sources):
            refuse_to_replace(each, Destination(self.path), "a sheet of results")
        Destination(self.path)

    def show(
        self,
        results: Iterable[Found],
        bar: Bar,
        record: Callable[[Found], Record],
        words: Callable[[Found], str],
    ) -> int:
        """Print the results, and return how many. However that ends, save the sheet of them."""
        kept, count = [], 0
        try:
            for each in results:
                if self.path:
                    kept.append(each)
                with bar.counting(0):
                    print(json.dumps(record(each)) if self.as_json else words(each), flush=True)
                count += 1
        finally:
            if self.path and kept:
                Destination(self.path).save(hl.sheet(kept))
        if self.path and not kept:
            say(f"nothing was found, so {self.path} is not written")
        return count


@contextmanager
def _searching(saving: Checkpoint, what: str) -> Iterator[Bar]:
    """Show a search's progress. If it is stopped, say how to resume it."""
    with Bar() as bar:
        try:
            yield bar
        except (KeyboardInterrupt, hl.HashlifeError) as stop:
            if (path := saving.checkpoint) is not None and not isinstance(stop, hl.InputError):
                say(f"{bar.count:,} {what} are saved in {path}; run the command again to resume")
            raise


def _outcome(makes: str | None, reader: Reader) -> hl.Pattern | str | None:
    is_named = makes in (None, NOTHING, *NAMES, *NAMES.values()) and not catalogue.find_file(
        makes or ""
    )
    return makes if is_named else reader.load(makes or "")


_MAKES = (
    opt.option(
        "--makes", "PATTERN", "List only those that leave its objects, or pass through its shape."
    ),
    opt.flag("--cleanly", "With --makes, there must be nothing else."),
)
_BY = opt.number("--by", "With --makes, it must appear by generation N.")
_SEARCH = (
    opt.READER,
    opt.JOBS,
    opt.CHECKPOINT,
    opt.group(
        "listing",
        Listing,
        opt.option(
            "--output -o path", "FILE", "Also save a sheet of them, grouped by what they make."
        ),
        opt.JSON,
    ),
)


@command(
    opt.argument("gliders", "GLIDERS", "How many gliders.", type=int),
    opt.option("--target", "PATTERN", "Aim them at this."),
    opt.number(
        "--within",
        "All must join the reaction within N generations of its start.",
        default=collision_search.WITHIN,
    ),
    *_MAKES,
    _BY,
    opt.option("--directions", "SE,NW", "Let them go only these ways."),
    opt.option("--ship", "PATTERN", "Use this in the glider's place."),
    *_SEARCH,
)
def collisions(
    gliders: int,
    target: str | None,
    within: int,
    makes: str | None,
    cleanly: bool,
    by: int | None,
    directions: str | None,
    ship: str | None,
    reader: Reader,
    jobs: Jobs,
    saving: Checkpoint,
    listing: Listing,
) -> None:
    """List every distinct way for a few gliders to meet, with its fate.

    \b
    Example:
      hashlife collisions 2 --makes eater --cleanly
    """
    listing.check(saving, target, makes, ship)
    target_pattern, ship_pattern = (reader.load(each) if each else None for each in (target, ship))
    rule = reader.lone_rule() if reader.rule else None
    ways = None if directions is None else directions.replace(",", " ").split()
    wanted = _outcome(makes, reader), by, cleanly
    search = collision_search.plan(
        gliders, target_pattern, within, *wanted, ways, rule, ship_pattern
    )
    seconds = saving.checkpoint_every or SEARCH_SECONDS
    steps = collision_search.run(search, jobs.workers(reader), saving.checkpoint, seconds)
    with _searching(saving, "collisions") as bar, closing(steps):
        found = listing.show(collision_search.each_of(steps, bar.of_search), bar, _collision, str)
    tried = f"{bar.count:,} collisions"
    say(tried if makes is None else f"{found:,} of {tried} make it")


def _collision(found: hl.Collision) -> Record:
    record = {"rle": cells_text(found.pattern)} | pick(found, "start", "proved")
    return record | {"fate": fate_record(found.fate)}


def _span(text: str) -> tuple[int, int]:
    match [parse_number(part) for part in text.split("-")]:
        case [latest]:
            return 0, latest
        case earliest, latest:
            return earliest, latest
    raise hl.InputError("give a generation, or two with a - between them")


@command(
    opt.SOURCE,
    opt.argument(
        "candidates",
        "[CATALYST]...",
        "Still lifes or oscillators to place. Default: the standard catalysts. standard:NAME is "
        "one of those, with its limits, and PATTERN@N has a recovery of its own. In LifeHistory, "
        "marked cells must never change.",
        nargs=-1,
    ),
    opt.number("--count count_", "Place up to N at a time.", 1, default=1),
    opt.number("--within", "They must be hit within N generations.", default=catalyst_plan.WITHIN),
    opt.number(
        "--recovery", "They must be back N generations after that.", default=catalyst_plan.RECOVERY
    ),
    opt.number(
        "--hold", "They must then stay whole for N generations.", 1, default=catalyst_plan.HOLD
    ),
    opt.option("--first-hit", "[N-]N", "The first must be hit in these generations.", _span),
    opt.option("--region", "X,Y,W,H", "They must lie in this box.", opt.parse_box),
    opt.option("--symmetry", "NAME", "Give the whole this symmetry, such as C2_1 or D4_+4."),
    opt.number("--transparent", "Let up to N be slow to come back.", default=0),
    *_MAKES,
    _BY,
    opt.flag("--in-place", "With --makes, it must appear just where its file has it."),
    opt.flag("--lasting", "List only those that are there for good."),
    *_SEARCH,
)
def catalysts(
    source: str,
    candidates: tuple[str, ...],
    makes: str | None,
    lasting: bool,
    reader: Reader,
    jobs: Jobs,
    saving: Checkpoint,
    listing: Listing,
    **limits: Any,
) -> None:
    """List the places where a reaction hits catalysts that recover.

    \b
    Example:
      hashlife catalysts glider eater --within 8 --lasting
    """
    listing.check(saving, source, makes, *candidates)
    reaction = reader.load(source)
    given = [catalyst for each in candidates for catalyst in _catalysts(each, reader)]
    steering = catalyst_plan.Limits(makes=_outcome(makes, reader), **limits)
    setup = catalyst_plan.plan(
        reaction, as_catalysts(given if candidates else None, reaction), steering
    )
    seconds = saving.checkpoint_every or SEARCH_SECONDS
    with _searching(saving, "placements") as bar:
        search = Search(setup, jobs.workers(reader), saving.checkpoint, seconds, bar.of_search)
        bar.count = search.position.tried
        with closing(hl.Catalyses(search)) as found:
            results = (each for each in found if not lasting or each.proved)
            count = listing.show(
                results, bar, _catalysis, lambda each: f"{one_line(each.pattern)}  {each}"
            )
    say(f"{count:,} of {bar.count:,} placements {'last' if lasting else 'recover'}")


def _catalysts(text: str, reader: Reader) -> list[hl.Catalyst]:
    if text.startswith("standard:"):
        known = {catalogue.letters_of(name): each for name, each in hl.standard_catalysts().items()}
        if not (catalyst := known.get(catalogue.letters_of(text.partition(":")[2]))):
            raise hl.InputError(
                f"{text}: the standard catalysts are {', '.join(hl.standard_catalysts())}"
            )
        return [catalyst]
    limited = re.fullmatch(r"(.+)@([0-9]{1,9})", text)
    source, recovery = (limited[1], int(limited[2])) if limited else (text, None)
    return [
        hl.Catalyst(each, recovery, each.select(3, 4) if has_marks(each.rule) else None)
        for each in reader.load_all((source,))
    ]


def _catalysis(found: hl.Catalysis) -> Record:
    placements = [
        pick(each, "catalyst", "position", "hit", "back") | {"rle": cells_text(each.pattern)}
        for each in found.placements
    ]
    texts = {"rle": cells_text(found.pattern), "product": cells_text(found.product)}
    return {"placements": placements} | pick(found, "hit", "back", "made") | texts


_DIRECTION = opt.option(
    "--direction", "WAY", "The gliders go NE, NW, SE or SW.", default="SE", show_default=True
)


@command(
    opt.SOURCE,
    opt.argument("gliders", "GLIDERS", "Use up to so many gliders.", type=int),
    _DIRECTION,
    *_MAKES,
    opt.number("--max-population", "Hit no ash of over N cells. Default: 24 more than the target."),
    *_SEARCH,
)
def salvos(
    source: str,
    gliders: int,
    direction: str,
    makes: str | None,
    cleanly: bool,
    max_population: int | None,
    reader: Reader,
    jobs: Jobs,
    saving: Checkpoint,
    listing: Listing,
) -> None:
    """List what slow gliders can turn a target into, with a shortest recipe for each.

    \b
    Example:
      hashlife salvos block 2 --makes block --cleanly
    """
    listing.check(saving, source, makes)
    wanted = _outcome(makes, reader), cleanly
    search = salvo_search.plan(reader.load(source), gliders, direction, *wanted, max_population)
    seconds = saving.checkpoint_every or SEARCH_SECONDS
    with _searching(saving, "collisions") as bar:
        recipes = salvo_search.run(
            search, jobs.workers(reader), saving.checkpoint, seconds, bar.of_search
        )
        with closing(recipes):
            count = listing.show(recipes, bar, hl.Recipe.as_dict, str)
    say(f"{count:,} recipes, from {bar.count:,} collisions")


def _gliders(text: str) -> tuple[tuple[int, int], ...]:
    pairs = (each.partition(":") for each in text.replace(",", " ").split())
    return tuple((parse_number(lane), parse_number(timing or "0")) for lane, _, timing in pairs)


@command(
    opt.SOURCE,
    opt.option(
        "--gliders",
        "RECIPE",
        "Each LANE:TIMING in turn, as `salvos` prints them.",
        _gliders,
        required=True,
    ),
    _DIRECTION,
    opt.number("--spacing", "Put N generations between them. Default: as few as is safe."),
    opt.SAVE,
    opt.FORMAT,
    opt.JSON,
    opt.READER,
)
def salvo(
    source: str,
    gliders: tuple[tuple[int, int], ...],
    direction: str,
    spacing: int | None,
    path: str | None,
    format: str | None,
    as_json: bool,
    reader: Reader,
) -> None:
    """Build a slow salvo: a target, with a recipe's gliders on their way. By default as RLE.

    \b
    Example:
      hashlife salvo block --gliders '-4:0 -4:0'
    """
    output = Destination("-" if path is None and not as_json else path, format, as_json=as_json)
    refuse_to_replace(source, output, "its salvo")
    output.save_and_report(hl.salvo(hl.Recipe(reader.load(source), direction, gliders), spacing))
