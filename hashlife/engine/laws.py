"""A rule with a range, as the kernel takes it: a few taps of running sums. See kernels/sums.h."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from hashlife.rules.model import Counts, Model
from hashlife.rules.shapes import Run, Shape
from hashlife.rules.transitions import background

_FEWEST_SAVED = 3  # taps, for which another kind of sum is worth keeping


class Tap(NamedTuple):
    """Kind 0 is the sum along a row. Kinds 1 to 3 sum that downward, with a slope of -1 to 1."""

    kind: int
    x: int
    y: int
    factor: int


class Law(NamedTuple):
    reach: int
    weights: bytes  # of each state
    taps: tuple[Tap, ...]
    odd_taps: tuple[Tap, ...]  # for the other cells of a triangular grid
    birth: Counts
    survival: Counts
    is_long: bool  # whether 16 bits cannot tell all the counts apart


@lru_cache(maxsize=64)
def law_of(model: Model, parity: int) -> Law:
    """For the cells that differ from the background, so it has no B0."""
    assert model.ranged
    shape, weights, birth, survival = model.ranged
    least, crowd = shape.least * max(weights), shape.total * weights[1]
    if background(model.transitions, parity):
        birth, survival = (tuple((crowd - b, crowd - a) for a, b in c) for c in (survival, birth))
    if background(model.transitions, parity + 1):
        birth, survival = (_others(each, least, crowd - least) for each in (birth, survival))
    most = (shape.total - shape.least) * max(weights)
    ends = [least, most, *(end for span in birth + survival for end in span)]
    is_long = max(ends) - min(ends) >= 1 << 16
    return Law(shape.reach, weights, *_taps_of(shape), birth, survival, is_long)


def _others(counts: Counts, least: int, most: int) -> Counts:
    ends = [least - 1, *(end for span in sorted(counts) for end in span), most + 1]
    gaps = zip(ends[::2], ends[1::2], strict=True)
    return tuple((after + 1, before - 1) for after, before in gaps if after + 1 < before)


@lru_cache(maxsize=16)
def _taps_of(shape: Shape) -> tuple[tuple[Tap, ...], tuple[Tap, ...]]:
    flipped = (run._replace(y=-run.y) for run in shape.runs)
    return _taps(shape.runs), _taps(flipped) if shape.is_triangular else ()


def _taps(runs: Iterable[Run]) -> tuple[Tap, ...]:
    """Each run has two ends. Ends that lie in a line, with one factor, become the ends of that."""
    factors: Counter[tuple[int, int]] = Counter()
    for y, first, last, weight in runs:
        factors[y, last] += weight
        factors[y, first - 1] -= weight
    ends, taps = {place: factor for place, factor in factors.items() if factor}, []
    for slope in 0, 1, -1:
        lines = []
        for (y, x), factor in ends.items():
            if ends.get((y - 1, x - slope)) != factor:
                length = 1
                while ends.get((y + length, x + slope * length)) == factor:
                    length += 1
                lines += [(x, y, length, factor)] * (length > 2)
        if sum(length - 2 for _, _, length, _ in lines) < _FEWEST_SAVED:
            continue
        for x, y, length, factor in lines:
            taps.append(Tap(2 + slope, x - slope, y - 1, -factor))
            taps.append(Tap(2 + slope, x + slope * (length - 1), y + length - 1, factor))
            for n in range(length):
                del ends[y + n, x + slope * n]
    return (*taps, *(Tap(0, x, y, factor) for (y, x), factor in ends.items()))
