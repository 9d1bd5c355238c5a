"""The neighbourhoods of Larger than Life and HROT, as runs of cells with one weight."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import groupby
from math import isqrt
from typing import NamedTuple

from hashlife.errors import RuleError
from hashlife.rules.transitions import Matrix

_LARGEST_RANGES = {"L": 250, "G": 50, "W": 50}
LARGEST_RANGE = 500


class Run(NamedTuple):
    y: int
    first: int  # x
    last: int
    weight: int = 1


def _within(half_width: int) -> list[tuple[int, int]]:
    return [(-half_width, half_width)]


def _at(*xs: int) -> list[tuple[int, int]]:
    return [(x, x) for x in sorted(set(xs))]


# The spans of row y at range r. Whatever is simplest is said of the centre.
_SPANS: dict[str, Callable[[int, int], list[tuple[int, int]]]] = {
    "M": lambda r, y: _within(r),
    "N": lambda r, y: _within(r - abs(y)),
    "C": lambda r, y: _within(isqrt(r * r + r - y * y)),
    "2": lambda r, y: _within(isqrt(r * r - y * y)),
    "B": lambda r, y: _at(*range(-r + (r + y + 1) % 2, r + 1, 2)),
    "D": lambda r, y: _at(*range(-r + (r + y) % 2, r + 1, 2)),
    "+": lambda r, y: _at(0) if y else _within(r),
    "X": lambda r, y: _at(-y, y),
    "*": lambda r, y: _at(-y, 0, y) if y else _within(r),
    "#": lambda r, y: _within(r) if abs(y) == 1 else _at(-1, 1),
    "H": lambda r, y: [(max(y, 0) - r, min(y, 0) + r)],
    "A": lambda r, y: _at(0, y) if y else _within(r),
    "3": lambda r, y: _at(max(y, 0)) if y else [(-r, 0)],
    "L": lambda r, y: _within(2 * r - y if y >= 0 else 2 * r + 1 + y),
}
_DRAWN = r"(?P<kind>[@W])(?P<digits>[0-9A-F]*)(?P<grid>[HL]?)(?:,(?P<states>[0-9A-F]+)([HL]?))?"


class Shape:
    """`runs` are for a cell whose x + y is even. If it `is_triangular`, odd ones flip them.

    Where the centre `is_weighed`, the rule's counts include its weight. Otherwise any weight that
    the runs give it is only there to make them simpler.
    """

    def __init__(self, radius: int, code: str) -> None:
        if not 1 <= radius <= (largest := _LARGEST_RANGES.get(code[:1], LARGEST_RANGE)):
            raise RuleError(f"the range must be from 1 to {largest} in this neighbourhood")
        self.code, self.state_weights = code, None
        rows = range(-radius, radius + 1)
        if code in _SPANS:
            self.runs = [Run(y, *span) for y in rows for span in _SPANS[code](radius, y)]
        elif code == "G":
            tent = [radius + 1 - abs(x) for x in rows]
            self.runs = list(_runs([a * b for a in tent for b in tent], radius))
        elif (drawn := re.fullmatch(_DRAWN, code)) and not (drawn["states"] and code[0] == "@"):
            self.runs = list(_runs(_weights(drawn["kind"], drawn["digits"], radius), radius))
            self.state_weights = [int(digit, 16) for digit in drawn["states"] or ""] or None
            states = f",{drawn['states']}" * bool(drawn["states"])
            self.code = f"{drawn['kind']}{drawn['digits']}{states}{drawn[5] or drawn['grid']}"
        else:
            raise RuleError(f"after N comes one of {' '.join(_SPANS)} G, or @ or W and hex digits")
        self.is_triangular, self.is_weighed = self.code[-1] == "L", code[0] in "GW"
        self.reach = 2 * radius if code == "L" else radius
        self.centre = sum(w for y, first, last, w in self.runs if not y and first <= 0 <= last)
        self.total = sum((last + 1 - first) * w for _, first, last, w in self.runs)
        self.least = sum((last + 1 - first) * min(w, 0) for _, first, last, w in self.runs)

    @cached_property
    def _cells(self) -> dict[tuple[int, int], int]:
        return {(x, y): w for y, first, last, w in self.runs for x in range(first, last + 1)}

    def keeps(self, matrix: Matrix) -> bool:
        """Whether it is the same when turned or reflected."""
        a, b, c, d = matrix
        if self.is_triangular:
            return matrix == (1, 0, 0, 1)
        cells = self._cells
        return all(cells.get((a * x + b * y, c * x + d * y)) == w for (x, y), w in cells.items())


shape_of = lru_cache(maxsize=16)(Shape)


def _weights(kind: str, digits: str, radius: int) -> list[int]:
    """Of every cell, in reading order."""
    area, length = (2 * radius + 1) ** 2, len(digits)
    if kind == "@":
        if length != area // 4:
            raise RuleError(f"at this range N@ takes {area // 4:,} hex digits, not {length:,}")
        bits = [*map(int, f"{int(digits, 16):0{area - 1}b}")]
        return [*bits[: area // 2], 0, *bits[area // 2 :]]
    if length not in (area, 2 * area):
        raise RuleError(f"at this range NW takes {area:,} or {2 * area:,} digits, not {length:,}")
    width = length // area
    sign = 8 << 4 * (width - 1)
    numbers = (int(digits[at : at + width], 16) for at in range(0, length, width))
    return [sign - number if number & sign else number for number in numbers]


def _runs(weights: list[int], radius: int) -> Iterable[Run]:
    side = 2 * radius + 1
    for y in range(side):
        yield from _row(y - radius, -radius, weights[y * side : (y + 1) * side])


def _row(y: int, x: int, weights: list[int]) -> Iterator[Run]:
    for weight, alike in groupby(weights):
        first, x = x, x + len(list(alike))
        if weight:
            yield Run(y, first, x - 1, weight)
