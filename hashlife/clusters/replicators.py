"""Proving that a pattern has a replicator at work in it.

A *replicator* is a part that, run alone, turns into two or more exact copies of itself and nothing
else. A ship or a puffer can be built around one, but then its copies are soon destroyed. So the
proof also finds all of a distant generation of those copies, undisturbed, in the whole pattern.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from hashlife.clusters.figures import Figure, figures_in, near, reach_of
from hashlife.clusters.shapes import LARGEST_REMEMBERED
from hashlife.pattern import Pattern, is_inverted
from hashlife.rules import Rule

CODE = "zz_REPLICATOR"  # Catagolue's
UNDISTURBED = 1000  # generations, at least

_FIRST_AGE, _LAST_AGE = 1000, 60_000
_MOST_CELLS = 20_000
_LONGEST_PERIOD = 256
_MOST_COPIES = 16
_MOST_TRIED = 32  # shapes at one age, commonest first


def has_replicator(pattern: Pattern) -> bool:
    """Return whether a replicator is found, at any of a few ages. False proves nothing."""
    age, now = _FIRST_AGE, pattern
    while age <= _LAST_AGE and now.population <= _MOST_CELLS:
        now = now.advance(pattern.generation + age - now.generation)
        for copies in _descendants(now):
            whole = now.advance(copies.generation - now.generation)
            if whole & copies.dilate(now.rule.range) == copies:
                return True
        age = age * 3 // 2
    return False


def _descendants(now: Pattern) -> Iterator[Pattern]:
    """Yield the copies that each replicator of a pattern would make, if it were alone."""
    if now.population > _MOST_CELLS:
        return
    parts = figures_in(now, near(now, 2 * reach_of(now.rule)))
    counts = Counter(figure for _, _, figure in parts if len(figure.cells) <= LARGEST_REMEMBERED)
    for figure, count in counts.most_common(_MOST_TRIED):
        if count > 1 and (time := _time_to_copy(figure, now.rule, now.generation % 2)):
            copies = figure.pattern(now.rule, now.generation).advance(time)
            yield from (copies.shift(x, y) for x, y, each in parts if each == figure)


@lru_cache(maxsize=4096)
def _time_to_copy(figure: Figure, rule: Rule, parity: int) -> int | None:
    """Return a time, no less than `UNDISTURBED`, at which a figure is only copies of itself."""
    start = now = figure.pattern(rule, parity)
    for time in range(1, _LONGEST_PERIOD + 1):
        now = now.advance(1)
        if not 0 < now.population <= _MOST_COPIES * start.population or now == start:
            return None
        if _is_copies(now, start):
            while time < UNDISTURBED:
                time *= 2
            return time if _is_copies(start.advance(time), start) else None
    return None


def _is_copies(whole: Pattern, part: Pattern) -> bool:
    """Return whether a pattern is two or more copies of a part, and nothing else."""
    count, rest = divmod(whole.population, part.population)
    if rest or not 2 <= count <= _MOST_COPIES or is_inverted(whole) != is_inverted(part):
        return False
    x, y = next(part.cells())
    for _ in range(count):
        left, top = next(whole.cells())
        copy = part.shift(left - x, top - y).with_generation(whole.generation)
        if not copy <= whole:
            return False
        whole -= copy
    return True
