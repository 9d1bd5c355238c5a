"""What a pattern is: a still life, an oscillator or a spaceship."""

from dataclasses import dataclass
from math import gcd

from hashlife.analysis.checks import (
    DEFAULT_LIMIT,
    as_count,
    check_patterns,
    not_found,
    population_bound,
)
from hashlife.analysis.details import Details, measure
from hashlife.analysis.names import NAMES
from hashlife.engine import apgcodes
from hashlife.engine.periods import Period, find_period
from hashlife.pattern import Pattern, cells_of, with_only_walls
from hashlife.results import Result


@dataclass(frozen=True, repr=False)
class Identity(Result):
    """`kind` is empty, still life, oscillator, spaceship or unknown.

    If it is unknown, the pattern does not come back within `searched` generations. If it was
    `outgrown`, `max_population` ended the search, and not `limit`.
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

    def __str__(self) -> str:
        if self.searched is not None:
            return f"unknown, {not_found('period', self.searched, self.outgrown)}"
        facts = [self.kind]
        if self.period != 1:
            facts.append(f"period {self.period}")
        if self.speed:
            facts.append(f"{self.speed}, displacement {self.displacement}")
        if self.apgcode:
            facts.append(f"{self.apgcode} ({self.name})" if self.name else self.apgcode)
        return ", ".join(facts) + (f"; {self.details}" if self.details else "")


def identify(
    pattern: Pattern,
    limit: int = DEFAULT_LIMIT,
    *,
    details: bool = False,
    max_population: int | None = None,
) -> Identity:
    """Find the least period, up to `limit`, with which the pattern as it is now comes back.

    The search ends early if the pattern grows past `max_population`, by default ten times its
    population plus 100,000. `details` takes a step for each generation of the period.
    """
    check_patterns(pattern)
    limit = as_count(limit, "a limit")
    pattern = with_only_walls(pattern)
    cells, rule, generation = cells_of(pattern), pattern.rule, pattern.generation
    period, cleared = find_period(
        cells, rule, generation, limit, population_bound(pattern, max_population)
    )
    if not period:
        return Identity("unknown", searched=cleared, outgrown=cleared < limit)
    generations, dx, dy = period
    kind = "spaceship" if dx or dy else "oscillator" if generations > 1 else "still life"
    code = (
        apgcodes.encode(cells, rule, generation, period).text if apgcodes.has_codes(rule) else None
    )
    return Identity(
        kind if pattern else "empty",
        generations,
        (dx, dy),
        speed(period),
        code,
        NAMES.get(code or ""),
        measure(pattern, period) if details and pattern else None,
    )


def speed(period: Period) -> str | None:
    """In lowest terms, as in c/4 diagonal, 2c/5 orthogonal or (2,1)c/6."""
    if not (period.dx or period.dy):
        return None
    common = gcd(*period)
    slow, fast = sorted([abs(period.dx) // common, abs(period.dy) // common])
    light = f"c/{period.generations // common}" if period.generations > common else "c"
    if 0 < slow < fast:
        return f"({fast},{slow}){light}"
    return f"{fast if fast > 1 else ''}{light} {'diagonal' if slow else 'orthogonal'}"
