"""The neighbourhoods of Larger than Life and HROT, as a square of weights."""

import re
from array import array
from collections.abc import Callable
from functools import lru_cache
from math import isqrt

from hashlife.errors import RuleError
from hashlife.rules.transitions import Matrix, turned

_LARGEST_RANGES = {"L": 250, "G": 50, "W": 50}
LARGEST_RANGE = 500


def _within(half_width: int) -> range:
    return range(-half_width, half_width + 1)


# The columns of row y at range r. The centre is included wherever that is simpler.
_COLUMNS: dict[str, Callable[[int, int], range | set[int]]] = {
    "M": lambda r, y: _within(r),
    "N": lambda r, y: _within(r - abs(y)),
    "C": lambda r, y: _within(isqrt(r * r + r - y * y)),
    "2": lambda r, y: _within(isqrt(r * r - y * y)),
    "B": lambda r, y: range(-r + (r + y + 1) % 2, r + 1, 2),
    "D": lambda r, y: range(-r + (r + y) % 2, r + 1, 2),
    "+": lambda r, y: {0} if y else _within(r),
    "X": lambda r, y: {-y, y},
    "*": lambda r, y: {-y, 0, y} if y else _within(r),
    "#": lambda r, y: _within(r) if abs(y) == 1 else {-1, 1},
    "H": lambda r, y: range(max(y, 0) - r, min(y, 0) + r + 1),
    "A": lambda r, y: {0, y} if y else _within(r),
    "3": lambda r, y: {max(y, 0)} if y else range(-r, 1),
    "L": lambda r, y: _within(2 * r - y if y >= 0 else 2 * r + 1 + y),
}
_DRAWN = r"(?P<kind>[@W])(?P<digits>[0-9A-F]*)(?P<grid>[HL]?)(?:,(?P<states>[0-9A-F]+)([HL]?))?"


class Neighbourhood:
    """The weight of each neighbour of a cell, as `rows` that run from -`range` to `range` in x.

    If it `is_triangular`, those are for a cell whose x + y is even, and an odd cell has them upside
    down. If it `is_weighted`, the rule's counts include the centre's weight. Otherwise any weight
    that the centre has is only there to make the sums simpler.
    """

    def __init__(self, radius: int, code: str) -> None:
        largest = _LARGEST_RANGES.get(code[:1], LARGEST_RANGE)
        if not 1 <= radius <= largest:
            raise RuleError(f"the range must be from 1 to {largest} in this neighbourhood")
        self.code, self.state_weights = code, None
        self.range = 2 * radius if code == "L" else radius
        side, ys = 2 * self.range + 1, _within(radius)
        if code in _COLUMNS:
            self.rows = [_row_of_ones(_COLUMNS[code](radius, y), self.range) for y in ys]
        elif code == "G":
            tent = [radius + 1 - abs(y) for y in ys]
            self.rows = [array("h", [a * b for b in tent]) for a in tent]
        elif (drawn := re.fullmatch(_DRAWN, code)) and not (drawn["states"] and code[0] == "@"):
            weights = _weights(drawn["kind"], drawn["digits"], radius)
            self.rows = [weights[at : at + side] for at in range(0, side * side, side)]
            self.state_weights = [int(digit, 16) for digit in drawn["states"] or ""] or None
            states = f",{drawn['states']}" if drawn["states"] else ""
            self.code = f"{drawn['kind']}{drawn['digits']}{states}{drawn[5] or drawn['grid']}"
        else:
            raise RuleError(
                f"after N comes one of {' '.join(_COLUMNS)} G, or @ or W and hex digits"
            )
        self.is_triangular, self.is_weighted = self.code[-1] == "L", code[0] in "GW"
        self.centre = self.rows[radius][self.range]
        self.total = sum(map(sum, self.rows))
        self.negative_total = sum(w for row in self.rows if self.is_weighted for w in row if w < 0)

    def keeps(self, matrix: Matrix) -> bool:
        """Return whether the neighbourhood is the same when turned or reflected."""
        a, _, c, _ = matrix
        if self.is_triangular:
            return matrix == (1, 0, 0, 1)
        radius, side = self.range, len(self.rows)
        square = array("h", b"".join(self.rows))
        for y, row in enumerate(self.rows, -radius):
            # The part of the row that has weights must go to a line of the square with the same.
            packed = row.tobytes()
            first = (len(packed) - len(packed.lstrip(b"\0"))) // row.itemsize
            last = (len(packed.rstrip(b"\0")) - 1) // row.itemsize
            if first > last:
                continue
            ends = [turned(matrix, (x, y)) for x in (first - radius, last - radius)]
            if any(max(abs(x), abs(y)) > radius for x, y in ends):
                return False
            start = (ends[0][1] + radius) * side + ends[0][0] + radius
            line = memoryview(square)[start :: c * side + a][
                : last + 1 - first
            ]  # It copies nothing.
            if line != row[first : last + 1]:
                return False
        return True


neighbourhood_of = lru_cache(maxsize=16)(Neighbourhood)


def _row_of_ones(columns: range | set[int], radius: int) -> "array[int]":
    row = array("h", [0]) * (2 * radius + 1)
    for span in [columns] if isinstance(columns, range) else [range(x, x + 1) for x in columns]:
        row[span.start + radius : span.stop + radius : span.step] = array("h", [1]) * len(span)
    return row


def _weights(kind: str, digits: str, radius: int) -> "array[int]":
    """Return the weight of every cell of a drawn neighbourhood, in reading order."""
    area, length = (2 * radius + 1) ** 2, len(digits)
    if kind == "@":
        if length != area // 4:
            raise RuleError(f"at this range N@ takes {area // 4:,} hex digits, not {length:,}")
        bits = f"{int(digits, 16):0{area - 1}b}"
        return array("h", map(int, f"{bits[: area // 2]}0{bits[area // 2 :]}"))
    if length not in (area, 2 * area):
        raise RuleError(f"at this range NW takes {area:,} or {2 * area:,} digits, not {length:,}")
    width = length // area
    sign = 8 << 4 * (width - 1)
    numbers = (int(digits[at : at + width], 16) for at in range(0, length, width))
    return array("h", [sign - number if number & sign else number for number in numbers])
