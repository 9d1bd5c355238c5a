"""What a pattern is: a still life, an oscillator or a spaceship."""

from dataclasses import dataclass
from itertools import pairwise
from math import gcd

from hashlife.analysis.details import Details, measure
from hashlife.clusters import apgcodes
from hashlife.clusters.names import NAMES
from hashlife.errors import InputError
from hashlife.geometry import grown
from hashlife.numbers import format_brief
from hashlife.pattern import Pattern, cells_of, with_only_walls, with_tree
from hashlife.pickles import public
from hashlife.questions import DEFAULT_LIMIT, as_count, check_patterns, not_found, population_bound
from hashlife.results import Result
from hashlife.rules import grid_of, position_matters
from hashlife.runtime.progress import Callback, Reporter
from hashlife.steppers.periods import Period, PeriodSearch, check_period, find_period


@public
@dataclass(frozen=True, repr=False)
class Identity(Result):
    """The result of `identify`. Its `kind` is empty, still life, oscillator, spaceship or unknown.

    An unknown pattern does not recur within `searched` generations, or after the given period,
    which is then `refuted`. It is `outgrown` if `max_population` ended the search before `limit`.
    If it has grown, `advice` names the function to try next.
    """

    kind: str
    period: int | None = None
    displacement: tuple[int, int] | None = None
    speed: str | None = None
    apgcode: str | None = None
    name: str | None = None
    details: Details | None = None
    searched: int | None = None
    outgrown: bool = False
    advice: str | None = None
    refuted: int | None = None

    def __str__(self) -> str:
        if self.refuted is not None:
            return f"unknown, not back after {format_brief(self.refuted)} generations"
        if self.searched is not None:
            text = f"unknown, {not_found('period', self.searched, self.outgrown)}"
            return f"{text}; it has grown, so try `{self.advice}`" if self.advice else text
        fields = [self.kind]
        if self.period != 1:
            fields.append(f"period {self.period}")
        if self.speed:
            fields.append(f"{self.speed}, displacement {self.displacement}")
        if self.apgcode:
            fields.append(f"{self.apgcode} ({self.name})" if self.name else self.apgcode)
        return ", ".join(fields) + (f"; {self.details}" if self.details else "")


def identify(
    pattern: Pattern,
    limit: int = DEFAULT_LIMIT,
    *,
    details: bool = False,
    max_population: int | None = None,
    period: int | None = None,
    progress: Callback = None,
) -> Identity:
    """Find the least period, up to `limit`, with which the pattern as it is now comes back.

    The search ends early if the pattern grows past `max_population`, by default ten times its
    population plus 100,000. `details` takes a step for each generation of the period. A
    `period` that is known is checked in one jump, in place of the search.
    """
    check_patterns(pattern)
    limit = as_count(limit, "a limit")
    pattern = with_only_walls(pattern)
    cells, rule, generation = cells_of(pattern), pattern.rule, pattern.generation
    if period is not None and not (limit := as_count(period, "a period")):
        raise InputError("a period must be 1 or more")
    reporter = Reporter(progress, generation, limit)
    reporter.reach(0)
    if period is not None:
        if not (found := check_period(cells, rule, generation, limit, progress and reporter.reach)):
            return Identity("unknown", searched=0, refuted=limit)
    else:
        most = population_bound(pattern, max_population)
        search = find_period(cells, rule, generation, limit, most, progress and reporter.reach)
        if not (found := search.period):
            searched, advice = search.cleared, _advice(pattern, search)
            return Identity("unknown", searched=searched, outgrown=searched < limit, advice=advice)
    code = None
    if not position_matters(rule):
        code = apgcodes.encode(cells, rule, generation, found).text
    is_empty = not pattern and found.generations == 1
    return Identity(
        "empty" if is_empty else kind_of(found),
        found.generations,
        (found.dx, found.dy),
        speed(found),
        code,
        NAMES.get(code or ""),
        measure(pattern, found, reporter) if details and not is_empty else None,
    )


def _advice(pattern: Pattern, search: PeriodSearch) -> str | None:
    """Return which of `gun`, `growth` and `fate` is likely to explain a pattern that has grown."""
    if search.last is None or grid_of(pattern.rule) or not (box := pattern.bounding_box):
        return None
    later, home = with_tree(pattern, search.last, search.cleared), grown(box, 16)
    # A gun grows slowly and steadily, and stays active where it began. A puffer leaves ash there.
    if later.population >= 4 * search.cleared or later.crop(home) == later.advance(6).crop(home):
        return "growth"
    counts = [pattern.advance(search.cleared * n // 4).population for n in range(1, 4)]
    gains = [b - a for a, b in pairwise([*counts, later.population])]
    return "gun" if max(gains) - min(gains) <= max(gains) // 3 + 2 * pattern.population else "fate"


def kind_of(period: Period) -> str:
    return "spaceship" if period.moves else "oscillator" if period.generations > 1 else "still life"


def speed(period: Period) -> str | None:
    """Return a ship's speed in lowest terms, as in c/4 diagonal, 2c/5 orthogonal or (2,1)c/6."""
    if not period.moves:
        return None
    common = gcd(*period)
    slow, fast = sorted([abs(period.dx) // common, abs(period.dy) // common])
    light = f"c/{period.generations // common}" if period.generations > common else "c"
    if 0 < slow < fast:
        return f"({fast},{slow}){light}"
    return f"{fast if fast > 1 else ''}{light} {'diagonal' if slow else 'orthogonal'}"
