"""The commands that search backward, with a SAT solver."""

import re
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import click

import hashlife as hl
from hashlife import files
from hashlife.cli import options as opt
from hashlife.cli.options import command
from hashlife.cli.output import print_json, say
from hashlife.cli.progress import Bar
from hashlife.cli.records import cells_text
from hashlife.cli.solutions import Found, Solving
from hashlife.cli.sources import Reader, is_same_file
from hashlife.geometry import grown
from hashlife.lazy import Record
from hashlife.numbers import parse_number
from hashlife.pattern import without_marks
from hashlife.rules import has_marks
from hashlife.solver import lls
from hashlife.solver.completions import MARKED_OFF
from hashlife.solver.grids import box_for
from hashlife.solver.parents import MARGIN, NOWHERE, ORPHAN_MARGIN, ancestor_of_box
from hashlife.solver.rules import Rules, range_of
from hashlife.solver.statement import Symmetry

_RUN = (
    opt.option("--timeout", "SECONDS", "Give up after so long.", opt.parse_seconds),
    opt.number("--jobs -j", "Split a hard problem among N processes.", 1, 1024),
    opt.SAVE,
    opt.FORMAT,
    opt.JSON,
)
_ONE = opt.group("solving", Solving, *_RUN)
_MANY = opt.group(
    "solving",
    Solving,
    opt.number("--count -n", "Find up to N. Default: 1.", 1),
    opt.flag("--all every", "Find them all."),
    opt.flag("--smallest", "Find them in order of population."),
    *_RUN,
)
_BACK = opt.number("--generations -g", "Go back N generations.", 1, default=1)
_MAX_RULE = opt.option("--max-rule", "RULE", "Try every isotropic rule from --rule up to this.")


@command(
    opt.SOURCE,
    _BACK,
    opt.number("--margin", "Look up to N cells outside its bounding box.", default=MARGIN),
    _MANY,
    opt.READER,
)
def parents(source: str, generations: int, margin: int, solving: Solving, reader: Reader) -> None:
    """Find a pattern that becomes exactly this one.

    If there is none within the margin, it goes on to ask whether there is none at all.

    \b
    Example:
      hashlife parents glider -g 2 --smallest
    """
    solving.protect(source)
    pattern = reader.load(source)

    def search(**settings: Any) -> Iterable[Found]:
        return hl.parents(
            pattern, generations, margin=margin, smallest=solving.smallest, **settings
        )

    started = time.monotonic()
    if solving.show(search, "within the margin"):
        return
    if solving.timeout:
        left = solving.timeout - (time.monotonic() - started)
        solving = solving.replace(timeout=round(max(left, 0.1), 1))
    box = grown(without_marks(pattern).bounding_box or NOWHERE, max(margin, ORPHAN_MARGIN))
    orphan = None
    try:
        with Bar() as bar, suppress(hl.LimitError):
            orphan = hl.is_orphan(pattern, box, generations=generations, **solving.settings(bar))
    finally:
        verdict = "and none at all" if orphan else "but a larger margin may have one"
        solving.say_none(f"there is none within a margin of {margin}, {verdict}", orphan=orphan)


@command(
    opt.SOURCE,
    opt.option("--window", "X,Y,W,H", "Ask about this box. Default: its own.", opt.parse_box),
    _BACK,
    _ONE,
    opt.READER,
)
def is_orphan(
    source: str, window: hl.Box | None, generations: int, solving: Solving, reader: Reader
) -> None:
    """Prove that a pattern is a Garden of Eden: nothing at all gives its box those cells.

    If something does, -o saves that.

    \b
    Example:
      hashlife is-orphan pulsar
    """
    solving.protect(source)
    with Bar() as bar:
        found = ancestor_of_box(reader.load(source), window, generations, **solving.settings(bar))
    if found is not None:
        solving.output.save(found)
    if solving.as_json:
        print_json({"orphan": found is None, "rle": None if found is None else cells_text(found)})
    elif solving.path != "-":
        what = "an orphan: nothing at all" if found is None else "no orphan: something"
        print(f"{what} gives the box those cells")
    elif found is None:
        say("it is an orphan, so there is nothing to write")


@command(
    opt.SOURCE,
    opt.option(
        "--unknown", "PATTERN", "Its cells are free. Default: those in LifeHistory's state 2."
    ),
    opt.number(
        "--margin", "The dead cells within N of the live ones are free, unless they are red."
    ),
    opt.number("--period", "The whole must have this period.", 1, default=1),
    _MANY,
    opt.READER,
)
def completions(
    source: str,
    unknown: str | None,
    margin: int | None,
    period: int,
    solving: Solving,
    reader: Reader,
) -> None:
    """Finish a partial still life or oscillator.

    \b
    Example:
      hashlife completions '4o!' --margin 3 --smallest
    """
    if unknown is not None and margin is not None:
        raise click.UsageError("give --unknown or --margin, not both")
    solving.protect(source, unknown)
    pattern = reader.load(source)
    free = None if unknown is None else reader.load(unknown)
    if margin is not None:
        free = pattern.live.dilate(margin) - pattern.live
        if has_marks(pattern.rule):
            free -= pattern.select(MARKED_OFF)

    def search(**settings: Any) -> Iterable[Found]:
        return hl.completions(pattern, free, period=period, smallest=solving.smallest, **settings)

    if not solving.show(search, "completions"):
        solving.say_none("there is no completion in those cells")


@command(
    opt.SOURCE,
    opt.number("--generations -g", "It must run the same so long. Default: its period.", 1),
    opt.number("--margin", "New cells may lie within N of the old.", default=MARGIN),
    _ONE,
    opt.READER,
)
def smallest_stator(
    source: str, generations: int | None, margin: int, solving: Solving, reader: Reader
) -> None:
    """Give an oscillator or a reaction as few still cells as can be.

    \b
    Example:
      hashlife smallest-stator xp2_g0k053z11
    """
    solving.protect(source)
    pattern = reader.load(source)
    solving.replace(smallest=True).show(
        lambda **settings: [hl.smallest_stator(pattern, generations, margin=margin, **settings)], ""
    )


def _numbers(count: int) -> Callable[[str], tuple[int, ...]]:
    def parse(text: str) -> tuple[int, ...]:
        if len(parts := text.split(",")) != count:
            raise hl.InputError(f"give {count} numbers, with commas between them")
        return tuple(map(parse_number, parts))

    return parse


def _rules(reader: Reader, greatest: str | None) -> Rules:
    if reader.rule and lls.is_partial(reader.rule):
        if greatest is not None:
            raise click.UsageError("a partial rule has its own greatest, so give no --max-rule")
        return reader.rule
    return reader.lone_rule() if greatest is None else (reader.lone_rule(), greatest)


@command(
    opt.argument("width", "WIDTH", "Of the box.", type=int),
    opt.argument("height", "HEIGHT", "Of the box.", type=int),
    opt.argument("period", "PERIOD", "Its exact period.", type=int),
    opt.option("--displacement", "DX,DY", "How far it moves in a period.", _numbers(2)),
    opt.option("--symmetry", "NAME", "Such as C2, D2_+1 or glide."),
    opt.number("--max-population", "It has at most N cells."),
    _MAX_RULE,
    _MANY,
    opt.RULE,
)
def find_periodic(
    width: int,
    height: int,
    period: int,
    displacement: tuple[int, int] | None,
    max_rule: str | None,
    solving: Solving,
    reader: Reader,
    **limits: Any,
) -> None:
    """Search a box for a still life, an oscillator or a spaceship.

    \b
    Example:
      hashlife find-periodic 7 6 4 --displacement 2,0 --smallest
    """
    limits |= {"rule": _rules(reader, max_rule), "smallest": solving.smallest}

    def search(**settings: Any) -> Iterable[Found]:
        return hl.find_periodic(width, height, period, displacement or (0, 0), **limits, **settings)

    if not solving.show(search, "in that box"):
        solving.say_none("there is none in that box")


def _population(text: str) -> tuple[int, int | None, list[int]]:
    """Return the least and most cells of a text such as `<=11 0 2`, and its generations."""
    if not (
        match := re.fullmatch(r"\s*(<=|>=|<|>|=|)\s*([0-9]{1,9})((?:\s+[0-9]{1,9})*)\s*", text)
    ):
        raise hl.InputError("write it like '<=11', '>20' or '=15', and then any generations")
    number = int(match[2])
    if match[1] == "<" and not number:
        raise hl.InputError("no population is under 0")
    bounds = {
        "<=": (0, number),
        "<": (0, number - 1),
        ">=": (number, None),
        ">": (number + 1, None),
    }
    return *bounds.get(match[1], (number, number)), [*map(int, match[3].split())] or [0]


def _text_of(path: str) -> str:
    with click.open_file(path, "rb") as file:
        return files.read_text(file, path)


class Conditions(Record):
    """The options that add to a problem, with the letters of Logic Life Search."""

    symmetry: tuple[list[Symmetry], ...]
    asymmetry: tuple[list[Symmetry], ...]
    change: tuple[tuple[int, int], ...]
    population: tuple[tuple[int, int | None, list[int]], ...]
    max_change: int | None
    max_decay: int | None
    max_growth: int | None

    def add_to(self, problem: hl.Problem) -> None:
        for each in (each for group in self.symmetry for each in group):
            problem.require_symmetry(*each)
        for each in (each for group in self.asymmetry for each in group):
            problem.forbid_symmetry(*each)
        for times in self.change:
            problem.require_change(*times)
        for limit in self.population:
            problem.limit_population(*limit)
        problem.limit_change(self.max_change, self.max_decay, self.max_growth)


@command(
    opt.argument("source", "[FILE]", "A search file of Logic Life Search, or -.", required=False),
    opt.option("--box", "W,H,G", "In place of a file: a free box, for G generations.", _numbers(3)),
    opt.group(
        "conditions",
        Conditions,
        opt.option(
            "--require-symmetry -s symmetry",
            "WORDS",
            "Such as D4+, 'p3 x1' or 'p2 RE| y1'.",
            lls.parse_symmetry,
            multiple=True,
        ),
        opt.option(
            "--forbid-symmetry -a asymmetry",
            "WORDS",
            "A symmetry that must fail.",
            lls.parse_symmetry,
            multiple=True,
        ),
        opt.option(
            "--change -c", "T,T", "These generations must differ.", _numbers(2), multiple=True
        ),
        opt.option(
            "--population -p",
            "BOUND",
            "Such as '<=11', or '>20 0 1' for a sum.",
            _population,
            multiple=True,
        ),
        opt.number("--max-change", "At most N cells may differ from generation 0."),
        opt.number("--max-decay", "At most N of its cells may be dead."),
        opt.number("--max-growth", "At most N others may be alive."),
    ),
    opt.option("--background", "FILE", "A search file that repeats outside."),
    opt.option("--background-offset", "X,Y,T", "Start the background here.", _numbers(3)),
    opt.option("--dimacs", "FILE", "Only write the clauses, for another solver."),
    opt.option("--answer", "FILE", "Read what that solver printed, in place of solving."),
    _MAX_RULE,
    _MANY,
    opt.RULE,
)
def solve(
    source: str | None,
    box: tuple[int, int, int] | None,
    conditions: Conditions,
    background: str | None,
    background_offset: tuple[int, int, int] | None,
    dimacs: str | None,
    answer: str | None,
    max_rule: str | None,
    solving: Solving,
    reader: Reader,
) -> None:
    """Solve any problem of cells over time, as Logic Life Search does.

    \b
    Example:
      hashlife solve --box 4,4,2 -s p2 -c 0,1 -p '>=6'
    """
    if (source is None) == (box is None):
        raise click.UsageError("give a FILE or --box, and not both")
    if (dimacs or answer) and (solving.smallest or solving.most != 1):
        raise click.UsageError("another solver finds any one solution")
    if dimacs and (answer or solving.path or solving.as_json):
        raise click.UsageError("--dimacs solves nothing, so it takes no --answer, -o or --json")
    solving.protect(source, background, answer)
    rules = _rules(reader, max_rule)
    outside: dict[str, Any] = {"background": background and _text_of(background)}
    outside["background_offset"] = background_offset or (0, 0, 0)
    if box:
        problem = hl.Problem(box_for(*box[:2], range_of(rules)[0]), box[2], rules, **outside)
    else:
        problem = hl.Problem.from_lls(_text_of(source or ""), rules, name=source, **outside)
    conditions.add_to(problem)

    def search(**settings: Any) -> Iterable[Found]:
        if answer:
            return filter(None, [problem.solution_from_dimacs(_text_of(answer))])
        return problem.solutions(smallest=solving.smallest, **settings)

    if dimacs == "-":
        print(problem.to_dimacs(), end="")
    elif dimacs:
        if any(is_same_file(each, dimacs) for each in (source, background) if each):
            raise hl.InputError(f"{dimacs} is the input: name another file")
        files.write_bytes(dimacs, problem.to_dimacs().encode())
    elif not solving.show(search, "solutions"):
        solving.say_none("that solver found no solution" if answer else "there is no solution")
