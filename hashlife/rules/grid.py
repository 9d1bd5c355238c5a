"""Bounded grids, as the suffix of a rule names them."""

import re
from typing import NamedTuple

from hashlife.errors import RuleError

LARGEST_SIDE = 2_000_000_000
_SIDE = r"([0-9]+)(\*?)([-+][0-9]+)?"


class Grid(NamedTuple):
    """A bounded grid: P (plane), T (torus), K (Klein bottle), C (cross-surface) or S (sphere).

    A side of 0 is infinite. `axis` is that of the edges which are twisted or shifted: 0 for the top
    and bottom, which run along x, and 1 for the left and right.
    """

    kind: str
    width: int
    height: int
    axis: int = 0
    shift: int = 0

    @property
    def left(self) -> int:
        return -(self.width // 2)

    @property
    def top(self) -> int:
        return -(self.height // 2)

    @property
    def is_finite(self) -> bool:
        return bool(self.width and self.height)

    def has_room(self, width: int, height: int) -> bool:
        return width <= (self.width or width) and height <= (self.height or height)

    def holds(self, box: tuple[int, int, int, int] | None) -> bool:
        x, y, width, height = box or (0, 0, 0, 0)
        across = not self.width or self.left <= x <= self.left + self.width - width
        return across and (not self.height or self.top <= y <= self.top + self.height - height)

    def __str__(self) -> str:
        sides = [str(self.width), str(self.height)]
        if self.kind == "K":
            sides[self.axis] += "*"
        if self.shift:
            sides[self.axis] += f"{self.shift:+}"
        return f":{self.kind}{sides[0] if self.kind == 'S' else ','.join(sides)}"


def parse(text: str) -> Grid | None:
    """Return the grid that follows a rule's colon, or None for the unbounded plane."""
    text = re.sub(r"(?<=^.),", "0,", text.upper()).removesuffix(",")  # A side may be left out.
    match = re.fullmatch(rf"([PTKCS]?)(?:(?<=.){_SIDE}(?:,{_SIDE})?)?", text)
    if not match:
        raise RuleError("a grid is written like :T30,20, with P, T, K, C or S")
    kind, width, x_star, x_shift, height, y_star, y_shift = match.groups("")
    sides = int(width or 0), int(height or width or 0)
    stars, shifts = (x_star, y_star), (int(x_shift or 0), int(y_shift or 0))

    if max(sides) > LARGEST_SIDE:
        raise RuleError(f"a grid's side can be at most {LARGEST_SIDE:,}")
    if 0 in sides and (kind in ("K", "C", "S") or any(shifts)):
        raise RuleError("only a plane, or a torus with no shift, can have an infinite side")
    if kind == "S" and sides[0] != sides[1]:
        raise RuleError("a sphere has one size, as in :S30")
    if all(stars) or (any(stars) and kind != "K"):
        raise RuleError("only a Klein bottle has a twist (*), and on one side only")
    # Reduce each shift modulo its side, keeping its sign.
    reduced = [
        n and abs(n) % side * (1 if n > 0 else -1) for n, side in zip(shifts, sides, strict=True)
    ]
    if all(reduced) or (any(shifts) and kind not in ("T", "K")):
        raise RuleError("only a torus or a Klein bottle has a shift, and on one side only")
    if not any(sides):
        return None

    if kind == "K":
        axis = 0 if stars[0] else 1
        if shifts[1 - axis]:
            raise RuleError("a Klein bottle's shift must be on its twisted (*) side")
        return Grid(kind, *sides, axis, int(bool(reduced[axis]) and sides[axis] % 2 == 0))
    axis = 1 if reduced[1] else 0
    return Grid(kind, *sides, axis, reduced[axis])


def parse_ranged(text: str, radius: int) -> Grid | None:
    """Return a grid for Larger than Life. As in Golly, no side is less than twice the range."""
    found = parse(text) or (Grid(text[0].upper(), 0, 0) if "0" in text else None)
    if found and (found.kind not in "PT" or found.shift):
        raise RuleError("Larger than Life runs only on a plane, or on a torus with no shift")
    return found and Grid(found.kind, max(found.width, 2 * radius), max(found.height, 2 * radius))
