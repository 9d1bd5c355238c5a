"""Finding when boxes that move together pass boxes that stand still.

Each set is a bounding volume hierarchy, so that most pairs of boxes are never tried.
"""

from collections.abc import Iterator
from functools import cached_property
from math import inf

from hashlife.steppers.periods import Period

Edges = tuple[int, int, int, int]  # left, top, right and bottom, all inside

# The least and the greatest lane, x and y. A cell's lane does not change as it moves.
_Extent = tuple[int, int, int, int, int, int]


def encounters(
    moving: list[Edges], still: list[Edges], reach: int, velocity: Period, since: int
) -> Iterator[range]:
    """Yield, for each pair of a moving and a still box that meet, when they are within reach."""
    a, b = _BoxTree(_extents(moving, 0, velocity)), _BoxTree(_extents(still, reach, velocity))
    return _meetings(a, b, velocity, since)


def _extents(boxes: list[Edges], margin: int, velocity: Period) -> list[_Extent]:
    _, dx, dy = velocity
    extents = []
    for left, top, right, bottom in boxes:
        left, top, right, bottom = left - margin, top - margin, right + margin, bottom + margin
        least = (left if dy > 0 else right) * dy - (bottom if dx > 0 else top) * dx
        greatest = (left + right) * dy - (top + bottom) * dx - least
        extents.append((least, left, top, greatest, right, bottom))
    return sorted(extents)


class _BoxTree:
    """A node of the hierarchy: some boxes in order of their lanes, and the extent of them all."""

    def __init__(self, extents: list[_Extent]) -> None:
        self.extents = extents
        columns = list(zip(*extents, strict=True))
        self.least, self.greatest = [*map(min, columns[:3])], [*map(max, columns[3:])]

    @cached_property
    def halves(self) -> "tuple[_BoxTree, _BoxTree]":
        middle = len(self.extents) // 2
        return _BoxTree(self.extents[:middle]), _BoxTree(self.extents[middle:])


def _meetings(moving: _BoxTree, still: _BoxTree, velocity: Period, since: int) -> Iterator[range]:
    first, last = since, inf
    for axis, speed in enumerate((0, velocity.dx, velocity.dy)):
        near = (still.least[axis] - moving.greatest[axis]) * velocity.generations
        far = (still.greatest[axis] - moving.least[axis]) * velocity.generations
        if speed < 0:
            near, far, speed = -far, -near, -speed
        if speed:
            first, last = max(first, -(-near // speed)), min(last, far // speed)
        elif not near <= 0 <= far:
            return
    if first > last:
        return
    if len(moving.extents) > len(still.extents):
        for half in moving.halves:
            yield from _meetings(half, still, velocity, since)
    elif len(still.extents) > 1:
        for half in still.halves:
            yield from _meetings(moving, half, velocity, since)
    else:
        yield range(first, int(last) + 1)
