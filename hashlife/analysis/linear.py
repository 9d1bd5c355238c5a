"""Naming the parts of a pattern that grow linearly, as Catagolue does, and counting the rest.

The pattern is parted into free objects and *engines*. Each engine is run alone, for the law of its
population, and far ahead they must all still add up to the whole. So the answer is checked, as
`growth`'s is, and not proved.
"""

from collections import Counter
from functools import reduce
from hashlib import md5
from itertools import pairwise
from operator import or_
from typing import NamedTuple

from hashlife.analysis.ash import Ash, Cluster
from hashlife.analysis.components import Cell, components
from hashlife.analysis.emission import parted
from hashlife.analysis.history import series
from hashlife.engine.memory import STORE
from hashlife.numbers import LIMIT
from hashlife.pattern import Pattern, Progress

_MOST_TRIES = 3
_MOST_CELLS = 40_000
_WOBBLE = 2000  # cells, by which the last population may be off a straight line
_MOST_ENGINES = 32
_ENGINES_APART = 64
_SHORTEST_HORIZON, _LONGEST_HORIZON = 1024, 8192
_SAMPLES = 768, 1536, 4096, 16_384  # Each finds periods up to a third of itself.
_FAR = 1 << 32
_MOST_WORK = 20_000_000  # for a far jump, which may turn chaotic on the way


class Growing(NamedTuple):
    codes: Counter[str]
    untouched: Counter[str]


class _UnexplainedError(Exception):
    pass


def explain(history: list[Pattern]) -> Growing | None:
    """`history` is a pattern at ages that double. The first that looks regular are tried."""
    slopes = [
        (after.population - before.population) / (after.generation - before.generation)
        for before, after in pairwise(history)
    ]
    if len(slopes) < 3 or slopes[-1] <= 0 or history[-1].generation + _FAR >= LIMIT:
        return None
    if abs(slopes[-1] - slopes[-2]) * (history[-1].generation - history[-2].generation) > _WOBBLE:
        return None
    regular: list[Pattern] = []
    for slope, now in zip(slopes[-2::-1], history[-2:0:-1], strict=True):
        if abs(slope - slopes[-1]) > slopes[-1] / 4:
            break
        regular.insert(0, now)
    for now in regular[::2][:_MOST_TRIES]:
        try:
            if now.population <= _MOST_CELLS:
                return _explain(now, now.generation - history[0].generation)
        except _UnexplainedError:
            pass
    return None


def _explain(now: Pattern, age: int) -> Growing:
    horizon = min(max(age, _SHORTEST_HORIZON), _LONGEST_HORIZON)
    free, rest = parted(now, horizon)
    try:
        ash, engines, futures = _independent(now, free, rest)
    except _UnexplainedError:  # An object may help an engine, and come to no harm.
        near = rest.dilate(_ENGINES_APART // 2)
        free = [each for each in free if (each.x, each.y) not in near]
        ash, engines, futures = _independent(now, free, now - Ash(now, free).at(0))

    codes: Counter[str] = Counter()
    output: set[Cell] = set()
    for engine, future in zip(engines, futures, strict=True):
        period, populations = _law(engine, future.population)
        codes[_code(period, populations)] += 1
        output |= _output(engine, period, age + horizon)
    return Growing(
        codes,
        Counter(
            part.code.text
            for x, y, part in ash.objects()
            if not all((x + a, y + b) in output for a, b in part.cells)
        ),
    )


def _independent(
    now: Pattern, free: list[Cluster], rest: Pattern
) -> tuple[Ash, list[Pattern], list[Pattern]]:
    """The ash, the engines and their far futures, if those add up to the future of the whole."""
    ash, engines = Ash(now, free), list(components(rest, _ENGINES_APART))
    if not 0 < len(engines) <= _MOST_ENGINES:
        raise _UnexplainedError
    futures = [_far_ahead(engine) for engine in engines]
    if reduce(or_, futures, ash.at(_FAR)) != _far_ahead(now):
        raise _UnexplainedError
    return ash, engines, futures


def _far_ahead(pattern: Pattern) -> Pattern:
    def watch(_: Progress) -> None:
        if STORE.work > began + _MOST_WORK:
            raise _UnexplainedError

    began = STORE.work
    return pattern.advance(_FAR, progress=watch, algorithm="hashlife")


def _law(engine: Pattern, far_population: int) -> tuple[int, list[int]]:
    """The least lag at which the gain in population has that period, and three periods of it."""
    counts: list[int] = []
    phases = series(engine, range(_SAMPLES[-1]))
    for size in _SAMPLES:
        counts += (next(phases).population for _ in range(len(counts), size))
        for p in range(1, size // 3 + 1):
            laps, phase = divmod(_FAR, p)
            gain = counts[phase + p] - counts[phase]
            if counts[phase] + laps * gain == far_population and all(
                counts[t] + counts[t + 2 * p] == 2 * counts[t + p] for t in range(size - 2 * p)
            ):
                if gain <= 0:
                    raise _UnexplainedError
                return p, counts[: 3 * p]
    raise _UnexplainedError


def _code(p: int, counts: list[int]) -> str:
    gains = [counts[t + p] - counts[t] for t in range(p)]
    q = next(q for q in range(1, p + 1) if gains[q:] + gains[:q] == gains)
    m0, m1, m2 = (sum((counts[t + q] - counts[t]) ** n for t in range(p)) for n in (1, 2, 3))
    return f"yl{p}_{q}_{m0}_{md5(f'{m1}#{m2}'.encode(), usedforsecurity=False).hexdigest()}"


def _output(engine: Pattern, period: int, age: int) -> set[Cell]:
    """The cells that there would be, had the engine run just as it does now since before `age`."""
    cells = list(engine.cells())
    for lag in 2 * period, 24 * period:  # The population may repeat sooner than the engine.
        later = set(engine.advance(lag).cells())
        for dx, dy in sorted((x - cells[0][0], y - cells[0][1]) for x, y in later):
            if all((x + dx, y + dy) in later for x, y in cells):
                laps = age // lag + 1
                return set(engine.advance(laps * lag).shift(-laps * dx, -laps * dy).cells())
    if parted(engine.advance(2 * period + _SHORTEST_HORIZON), _SHORTEST_HORIZON)[0]:
        raise _UnexplainedError
    return set()  # It stretches something, and emits nothing.
