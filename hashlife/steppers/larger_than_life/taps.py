"""A rule with a range, as the kernel takes it: a few taps of running sums. See sums.h."""

from array import array
from functools import lru_cache
from itertools import compress, count
from operator import sub
from typing import NamedTuple, TypeAlias

from hashlife.rules.model import Counts, RangedModel
from hashlife.rules.neighbourhood import Neighbourhood
from hashlife.rules.transitions import background

_FEWEST_SAVED = 3  # taps, for which another kind of sum is worth keeping

# Four numbers for each tap: its kind, x, y and factor. Kind 0 is the sum along a row. Kinds 1 to 3
# sum that downward, with a slope of -1 to 1. A drawn neighbourhood may have half a million taps.
Taps: TypeAlias = "array[int]"


class KernelRule(NamedTuple):
    reach: int  # the rule's range, under the kernel's name for it
    weights: bytes  # of each state
    taps: Taps
    odd_taps: Taps  # for the other cells of a triangular grid
    birth: Counts
    survival: Counts
    is_long: bool  # whether 16 bits cannot tell all the counts apart


@lru_cache(maxsize=64)
def kernel_rule(model: RangedModel, parity: int) -> KernelRule:
    """Return the rule for the cells that differ from a generation's background. It has no B0."""
    shape, weights = model.neighbourhood, model.state_weights
    birth, survival = model.birth, model.survival
    least = shape.negative_total * max(weights)
    most = shape.total * max(weights) - least
    if background(model.transitions, parity):
        both = shape.total * sum(weights)  # The count of some cells, plus that of their inverse.
        birth, survival = (tuple((both - b, both - a) for a, b in c) for c in (survival, birth))
    if background(model.transitions, parity + 1):
        birth, survival = (_complement(each, least, most) for each in (birth, survival))
    ends = [least, most, *(end for span in birth + survival for end in span)]
    is_long = max(ends) - min(ends) >= 1 << 16
    return KernelRule(shape.range, weights, *_taps_of(shape), birth, survival, is_long)


def _complement(counts: Counts, least: int, most: int) -> Counts:
    ends = [least - 1, *(end for span in sorted(counts) for end in span), most + 1]
    gaps = zip(ends[::2], ends[1::2], strict=True)
    return tuple((after + 1, before - 1) for after, before in gaps if after + 1 < before)


@lru_cache(maxsize=16)
def _taps_of(shape: Neighbourhood) -> tuple[Taps, Taps]:
    return _taps(shape.rows), _taps(shape.rows[::-1]) if shape.is_triangular else array("h")


def _taps(rows: "list[array[int]]") -> Taps:
    """Return taps that add up to these weights.

    A row needs a tap wherever its weight changes. Such taps that lie in a line, with one factor,
    become two taps of a sum along that line.
    """
    # A margin of zeros at both ends of each row, and below the last, ends every line.
    width, left, top = len(rows[0]) + 3, -(len(rows[0]) // 2) - 2, -(len(rows) // 2)
    factors, taps = array("h"), array("h")
    for row in rows:
        factors.extend([0, *map(sub, [0, *row], [*row, 0]), 0])
    factors.extend([0] * (width + 1))

    for slope in 0, 1, -1:
        step, lines, saved = width + slope, array("i"), 0
        for at in compress(count(), factors):
            if at < step or factors[at - step] != factors[at]:
                end = at + step
                while factors[end] == factors[at]:
                    end += step
                if (length := (end - at) // step) > 2:
                    lines.extend([at, length])
                    saved += length - 2
        if saved < _FEWEST_SAVED:
            continue
        for at, length in zip(lines[::2], lines[1::2], strict=True):
            x, y, factor = left + at % width, top + at // width, factors[at]
            taps.extend([2 + slope, x - slope, y - 1, -factor])
            taps.extend([2 + slope, x + slope * (length - 1), y + length - 1, factor])
            factors[at : at + length * step : step] = array("h", [0]) * length
    for at in compress(count(), factors):
        taps.extend([0, left + at % width, top + at // width, factors[at]])
    return taps
