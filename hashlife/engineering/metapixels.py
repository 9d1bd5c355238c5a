"""Replacing each cell of a pattern by a tile, and back. Each distinct square is converted once."""

from collections.abc import Callable
from dataclasses import dataclass, field
from operator import index

from hashlife.cells.states import common_rule
from hashlife.core.walks import algebra
from hashlife.errors import InputError, LimitError
from hashlife.geometry import Box, as_box
from hashlife.pattern import Pattern, as_mask, cells_of, with_cells, with_tree, without_marks
from hashlife.questions import check_patterns, span
from hashlife.rules import Rule
from hashlife.runtime.memory import STORE

_MOST_LEVELS = 300


def metafy(
    pattern: Pattern, on: Pattern, off: Pattern, pitch: int = 2048, *, box: Box | None = None
) -> Pattern:
    """Return a pattern with the tile `on` for each live cell of a box, and `off` for each dead one.

    The tile of cell (x, y) is shifted by (x * pitch, y * pitch). The box is by default the bounding
    box. The result has the tiles' rule and generation.
    """
    pitch = _check(pattern, on, off, pitch)
    if (pattern := without_marks(pattern)).rule.states > 2:
        raise InputError("two tiles stand for two states: choose cells with `live` or `select`")
    box = as_box(box or pattern.bounding_box or (0, 0, 0, 0))
    live = pattern.crop(box)
    dead = as_mask(live, algebra.rectangle(STORE, *box)) - live
    whole = _spread(live, on, pitch) | _spread(dead, off, pitch)
    return with_tree(Pattern(None, whole.rule), cells_of(whole), whole.generation)


def unmetafy(
    pattern: Pattern, on: Pattern, off: Pattern, pitch: int = 2048, *, rule: Rule | str = "B3/S23"
) -> Pattern:
    """Undo `metafy`: return a live cell for each tile that is more like `on` than `off`."""
    pitch = _check(pattern, on, off, pitch)
    if not (differences := (on ^ off).bounding_box):
        raise InputError("the two tiles are the same, so nothing can be read from them")
    x, y, width, height = differences
    x, y = x + (width - pitch) // 2, y + (height - pitch) // 2
    whole, on, off = (each.shift(-x, -y) for each in (pattern, on, off))
    on, off = on.crop(Box(0, 0, pitch, pitch)), off.crop(Box(0, 0, pitch, pitch))
    live, dead = Pattern.from_cells([(0, 0)], rule), Pattern(None, rule)

    def read(square: Pattern) -> Pattern:
        return live if (square ^ on).population < (square ^ off).population else dead

    return _Rescaler(read, dead, pitch, 1).apply(whole)


def _check(pattern: Pattern, on: Pattern, off: Pattern, pitch: int) -> int:
    check_patterns(pattern, on, off)
    common_rule(on.rule, off.rule)
    if (pitch := index(pitch)) < 1:
        raise InputError("a pitch must be 1 or more")
    if span(on | off) > max(span(on), span(off)) + pitch // 2:
        raise InputError("the two tiles must lie in the same place: shift one of them")
    return pitch


def _spread(cells: Pattern, tile: Pattern, pitch: int) -> Pattern:
    return _Rescaler(lambda _: tile, with_cells(tile, ()), 1, pitch).apply(cells)


@dataclass
class _Rescaler:
    """A map that converts each occupied square of side `before` into one of side `after`."""

    convert: Callable[[Pattern], Pattern]
    empty: Pattern
    before: int
    after: int
    known: dict[tuple[int, Pattern], Pattern] = field(default_factory=dict)

    def apply(self, whole: Pattern) -> Pattern:
        x, y, width, height = whole.bounding_box or (0, 0, 0, 0)
        furthest = max(-x, -y, x + width, y + height) // self.before + 1
        if (level := furthest.bit_length()) > _MOST_LEVELS:
            raise LimitError(f"metapixels must lie within 2^{_MOST_LEVELS} of the origin")
        moved = whole.shift(self.before << level, self.before << level)
        return self.block(moved, level + 1).shift(-self.after << level, -self.after << level)

    def block(self, cells: Pattern, level: int) -> Pattern:
        """Convert a block that has its corner at (0, 0), and 2^level squares on a side."""
        if not cells or not level:
            return self.convert(cells) if cells else self.empty
        if (found := self.known.get((level, cells))) is None:
            found, half, side = self.empty, self.before << level - 1, self.after << level - 1
            for x, y in (0, 0), (1, 0), (0, 1), (1, 1):
                part = cells.crop(Box(x * half, y * half, half, half)).shift(-x * half, -y * half)
                found |= self.block(part, level - 1).shift(x * side, y * side)
            self.known[level, cells] = found
        return found
