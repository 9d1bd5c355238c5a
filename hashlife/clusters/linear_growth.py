"""Naming the parts of a pattern that grow linearly, as Catagolue does, and counting the rest.

The pattern is sorted into free objects and *engines*: guns, puffers and the like. Each engine is
run alone, to find how its population grows. Far in the future, the engines and the free objects
must still add up to the whole pattern. So the answer is checked, as `growth`'s is, and not proved.
"""

from collections import Counter
from contextlib import suppress
from functools import reduce
from hashlib import md5
from itertools import accumulate, pairwise, repeat
from operator import or_
from typing import NamedTuple

from hashlife.clusters.engines import find_engine, shift_within
from hashlife.clusters.figures import parts_of
from hashlife.clusters.flight import Flight
from hashlife.geometry import Cell
from hashlife.numbers import LIMIT
from hashlife.pattern import Pattern, with_cells
from hashlife.questions import span
from hashlife.runtime.progress import OverworkedError, limit_work

_MOST_CELLS = 40_000
_TOLERANCE = 2000  # cells, by which the last population may be off a straight line
_MOST_ENGINES = 32
_ENGINES_APART = 64  # cells. Closer engines count as one.
_MARGINS = 0, 32, 128, 500  # around an engine, within which it may need the objects
_SHORTEST_HORIZON, _LONGEST_HORIZON = 1024, 8192  # generations for which a free object must last
_SAMPLES = 768, 1536, 4096, 16_384  # Each finds periods up to a third of itself.
_SLOWEST, _LONGEST_PAST = 16, 1 << 20  # generations, for a cell of distance and in all
_LEAST_FAR = 1 << 32
_FAR_FOR_A_CELL = 1 << 24  # Parts that close in on each other any faster will have met by then.
_MOST_WORK = 20_000_000  # for a far jump, which may turn chaotic on the way


class Growing(NamedTuple):
    codes: Counter[str]
    untouched: Pattern
    checked: int  # generations from the start


class _UnexplainedError(Exception):
    """This generation of the pattern does not split into engines and free objects."""


def explain(history: list[Pattern]) -> Growing | None:
    """Return the codes of what grows in a pattern, and the rest, if it grows linearly.

    `history` is the pattern at ages that double. Up to three of those that look regular are tried.
    """
    slopes = [
        (after.population - before.population) / (after.generation - before.generation)
        for before, after in pairwise(history)
    ]
    if len(slopes) < 3 or slopes[-1] <= 0:
        return None
    if (
        abs(slopes[-1] - slopes[-2]) * (history[-1].generation - history[-2].generation)
        > _TOLERANCE
    ):
        return None
    regular: list[Pattern] = []
    for slope, now in zip(slopes[-2::-1], history[-2:0:-1], strict=True):
        if abs(slope - slopes[-1]) > slopes[-1] / 4:
            break
        if now.population <= _MOST_CELLS:
            regular.insert(0, now)
    for now in dict.fromkeys([*regular[:3:2], *regular[-1:]]):
        with suppress(_UnexplainedError, OverworkedError):
            return _explain(now, now.generation - history[0].generation, span(history[0]))
    return None


def _explain(now: Pattern, age: int, first_span: int) -> Growing:
    """Split one generation. An object counts as output if an engine would have left it there."""
    horizon = min(max(age, _SHORTEST_HORIZON), _LONGEST_HORIZON)
    far = max(_LEAST_FAR, _FAR_FOR_A_CELL << span(now).bit_length())
    if now.generation + far >= LIMIT // 4:
        raise _UnexplainedError
    ash, engines = _independent(now, horizon)
    futures = [_far_ahead(engine, far) for engine in engines]
    if reduce(or_, futures, ash.at(far)) != _far_ahead(now, far):
        raise _UnexplainedError

    codes: Counter[str] = Counter()
    output: set[Cell] = set()
    for engine, future in zip(engines, futures, strict=True):
        period, populations = _law(engine, far, future.population)
        codes[_yl_code(period, populations)] += 1
        output |= _output(engine, period, age + horizon + min(_SLOWEST * first_span, _LONGEST_PAST))
    objects = ([(x + a, y + b) for a, b in part.figure.cells] for x, y, part in ash.objects())
    others = (cell for cells in objects if not output.issuperset(cells) for cell in cells)
    return Growing(codes, now & with_cells(now, others), age + far)


def _independent(now: Pattern, horizon: int) -> tuple[Flight, list[Pattern]]:
    """Return the free objects and the engines. Each engine grows until it works on its own."""
    (free, core), later = find_engine(now, horizon), now.advance(2 * horizon)
    for margin in _MARGINS:
        near = core.dilate(margin)
        ash = Flight(now, [each for each in free if (each.x, each.y) not in near])
        engines = parts_of(now - ash.at(0), max(2 * margin, _ENGINES_APART))
        futures = (engine.advance(2 * horizon) for engine in engines)
        if 0 < len(engines) <= _MOST_ENGINES and reduce(or_, futures, ash.at(2 * horizon)) == later:
            return ash, engines
    raise _UnexplainedError


def _far_ahead(pattern: Pattern, far: int) -> Pattern:
    return pattern.advance(far, progress=limit_work(_MOST_WORK), algorithm="hashlife")


def vanishes(samples: list[int], weights: tuple[int, ...], lag: int, first: int = 0) -> bool:
    """Return whether a weighted sum of samples, a lag apart, is 0 everywhere from the `first` on.

    With the weights 1, -2, 1, that says that they lie on a line in each phase of the lag.
    """
    return not any(
        sum(weight * samples[at + n * lag] for n, weight in enumerate(weights))
        for at in range(first, len(samples) - lag * (len(weights) - 1))
    )


def _law(engine: Pattern, far: int, far_population: int) -> tuple[int, list[int]]:
    """Return the period of an engine's linear growth, and its populations over three periods."""
    counts: list[int] = []
    phases = accumulate(repeat(1), Pattern.advance, initial=engine)
    for size in _SAMPLES:
        counts += (next(phases).population for _ in range(len(counts), size))
        for p in range(1, size // 3 + 1):
            laps, phase = divmod(far, p)
            gain = counts[phase + p] - counts[phase]
            if counts[phase] + laps * gain == far_population and vanishes(counts, (1, -2, 1), p):
                if gain <= 0:
                    raise _UnexplainedError
                return p, counts[: 3 * p]
    raise _UnexplainedError


def _yl_code(p: int, counts: list[int]) -> str:
    """Return Catagolue's code for growth of period p. docs/analysis.md explains its parts."""
    gains = [counts[t + p] - counts[t] for t in range(p)]
    q = next(q for q in range(1, p + 1) if gains[q:] + gains[:q] == gains)
    m0, m1, m2 = (sum((counts[t + q] - counts[t]) ** n for t in range(p)) for n in (1, 2, 3))
    return f"yl{p}_{q}_{m0}_{md5(f'{m1}#{m2}'.encode(), usedforsecurity=False).hexdigest()}"


def _output(engine: Pattern, period: int, age: int) -> set[Cell]:
    """Return the cells that there would be, had the engine run as it does now for `age` more."""
    for lag in 2 * period, 24 * period:  # The population may repeat sooner than the engine.
        if shift := shift_within(engine, engine.advance(lag)):
            laps = age // lag + 1
            return set(engine.advance(laps * lag).shift(-laps * shift[0], -laps * shift[1]).cells())
    if find_engine(engine.advance(2 * period + _SHORTEST_HORIZON), _SHORTEST_HORIZON)[0]:
        raise _UnexplainedError
    return set()  # It stretches something, and emits nothing.
