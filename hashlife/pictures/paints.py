"""Which cells of a picture get which colour: Golly's for states, or else the user's."""

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from PIL import ImageColor

from hashlife.cells import planes
from hashlife.core.walks import algebra
from hashlife.errors import InputError
from hashlife.geometry import Box
from hashlife.pattern import Pattern, as_mask, cells_of, tree_of, without_marks
from hashlife.questions import check_patterns
from hashlife.rules import Rule, background_colour_of, colours_of, has_marks, is_ranged, states_of
from hashlife.rules.colours import RGB

ColouredPatterns = Iterable[tuple[Pattern, str]]

INK = "#14213d"
GOLLYS_BACKGROUND = 0x30, 0x30, 0x30

_PALETTES = {  # from state 1
    "history": "00ff00 000080 d8ffd8 ff0000 ffff00 606060",
    "super": """00ff00 0000a0 ffd8ff ff0000 ffff00 606060 ff69b4 800080 00bfff 004080 40e0d0 008040
        ffffff ff6347 fa8072 db7093 ffa500 f5deb3 00ffff c0c0c0 c0ff80 ffb6c1 00ff7f 010101
        ff007f""",
    "investigator": """00ec5b 00c0fe fe0000 fefefe 4b4b4b ef29fe 400080 fee600 968000 82c800 007828
        fe8c00 8c4600 0000fe c0c0c0 808080 fe708c ae00a8 00987f 00493b""",
}
_BRIGHTEST = 0.5  # relative luminance, for a contrast of about 2 with white
_GAMMA = 2.2


class Fill(NamedTuple):
    """Cells that are drawn in one colour."""

    cells: Pattern
    colour: RGB


class Style(NamedTuple):
    """The user's colours: one for the pattern, and other patterns to go under and over it."""

    colour: RGB | None = None
    under: tuple[Fill, ...] = ()
    over: tuple[Fill, ...] = ()

    @staticmethod
    def of(colour: str | None, under: ColouredPatterns, over: ColouredPatterns) -> "Style":
        return Style(None if colour is None else _rgb(colour), _checked(under), _checked(over))

    def crop(self, box: Box) -> "Style":
        under = tuple(Fill(cells.crop(box), colour) for cells, colour in self.under)
        over = tuple(Fill(cells.crop(box), colour) for cells, colour in self.over)
        return Style(self.colour, under, over)

    def all_cells(self, pattern: Pattern) -> Pattern:
        """Return the cells of the pattern, and of those under and over it."""
        return union(pattern, self.under + self.over)

    def is_plain(self, pattern: Pattern) -> bool:
        return pattern.rule.states == 2 and not any(self) and not self.paper(pattern)

    def paper(self, pattern: Pattern) -> RGB | None:
        """Return the background that goes with a rule file's colours, if those are used."""
        return None if self.colour else background_colour_of(pattern.rule)

    def fills(self, pattern: Pattern) -> list[Fill]:
        """Return what to draw, from the bottom up."""
        own = [Fill(without_marks(pattern), self.colour or _rgb(INK))]
        if self.paper(pattern):
            own = state_fills(pattern)
        elif pattern.rule.states > 2 and not self.colour:
            own = [Fill(cells, darkened(colour)) for cells, colour in state_fills(pattern)]
        return [*self.under, *own, *self.over]


def union(pattern: Pattern, fills: Iterable[Fill]) -> Pattern:
    trees = (tree_of(fill.cells) for fill in fills)
    return as_mask(pattern, reduce(algebra.union, trees, tree_of(pattern)))


def state_fills(pattern: Pattern) -> list[Fill]:
    """Return each state in Golly's colour. Live cells come last, so that they show from afar."""
    parts, are_marks = planes.by_state(cells_of(pattern)), has_marks(pattern.rule)
    order = sorted(parts, key=lambda state: (state % 2, state) if are_marks else (0, -state))
    return [Fill(as_mask(pattern, parts[n]), colour_of(pattern.rule, n)) for n in order]


def colour_of(rule: Rule, state: int) -> RGB:
    if colour := colours_of(rule).get(state):
        return colour
    if (more := states_of(rule)) and more.family in _PALETTES:
        return _rgb("#" + _PALETTES[more.family].split()[state - 1])
    share = (state - 1) / max(rule.states - 2, 1)
    return 255, int(255 * (1 - share if is_ranged(rule) else share) + 0.5), 0


def darkened(colour: RGB) -> RGB:
    """Return a colour darkened if it would be lost on white. Golly's suit a dark background."""
    shares = zip((0.2126, 0.7152, 0.0722), colour, strict=True)
    luminance = sum(share * (channel / 255) ** _GAMMA for share, channel in shares)
    factor = (_BRIGHTEST / max(luminance, _BRIGHTEST)) ** (1 / _GAMMA)
    return tuple(round(channel * factor) for channel in colour)


def _checked(given: ColouredPatterns) -> tuple[Fill, ...]:
    pairs = list(given)
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise TypeError('under and over are each a list of pairs, as in [(pattern, "red")]')
    check_patterns(*(cells for cells, _ in pairs))
    return tuple(Fill(cells, _rgb(colour)) for cells, colour in pairs)


def _rgb(colour: str) -> RGB:
    try:
        return tuple(min(channel, 255) for channel in ImageColor.getrgb(colour)[:3])
    except (ValueError, TypeError, AttributeError):
        raise InputError(f"{colour!r} is not a colour, such as 'red' or '#ffcc00'") from None
