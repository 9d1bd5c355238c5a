"""Which cells of a picture get which colour: Golly's for states, and the user's for layers."""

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
from hashlife.rules import Rule, colours_of, has_marks, is_ranged, states_of

RGB = tuple[int, ...]
Layers = Iterable[tuple[Pattern, str]]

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


class Coat(NamedTuple):
    cells: Pattern
    colour: RGB


class Style(NamedTuple):
    """What the user asked for: one colour for the pattern, and fixed layers around it."""

    colour: RGB | None = None
    under: tuple[Coat, ...] = ()
    over: tuple[Coat, ...] = ()

    @staticmethod
    def of(colour: str | None, under: Layers, over: Layers) -> "Style":
        below, above = (tuple(_coat(*layer) for layer in _pairs(each)) for each in (under, over))
        return Style(None if colour is None else _rgb(colour), below, above)

    def crop(self, box: Box) -> "Style":
        under, over = (
            tuple(Coat(cells.crop(box), colour) for cells, colour in coats) for coats in self[1:]
        )
        return self._replace(under=under, over=over)

    def whole(self, pattern: Pattern) -> Pattern:
        """All the cells that a picture of the pattern has."""
        layers = (tree_of(coat.cells) for coat in self.under + self.over)
        return as_mask(pattern, reduce(algebra.union, layers, tree_of(pattern)))

    def are_plain(self, pattern: Pattern) -> bool:
        return pattern.rule.states == 2 and not any(self)

    def coats(self, pattern: Pattern) -> list[Coat]:
        """For white paper, from the bottom up."""
        own = [Coat(without_marks(pattern), self.colour or _rgb(INK))]
        if pattern.rule.states > 2 and not self.colour:
            own = [Coat(cells, darkened(colour)) for cells, colour in state_coats(pattern)]
        return [*self.under, *own, *self.over]


def state_coats(pattern: Pattern) -> list[Coat]:
    """In Golly's colours. Live cells come last, so that they show from afar."""
    parts, are_marks = planes.by_state(cells_of(pattern)), has_marks(pattern.rule)
    order = sorted(parts, key=lambda state: (state % 2, state) if are_marks else (0, -state))
    return [Coat(as_mask(pattern, parts[n]), colour_of(pattern.rule, n)) for n in order]


def colour_of(rule: Rule, state: int) -> RGB:
    if colour := colours_of(rule).get(state):
        return colour
    if (more := states_of(rule)) and more.family in _PALETTES:
        return _rgb("#" + _PALETTES[more.family].split()[state - 1])
    share = (state - 1) / max(rule.states - 2, 1)
    return 255, int(255 * (1 - share if is_ranged(rule) else share) + 0.5), 0


def darkened(colour: RGB) -> RGB:
    """Golly's background is dark, and its palest colours would be lost on paper."""
    shares = zip((0.2126, 0.7152, 0.0722), colour, strict=True)
    luminance = sum(share * (channel / 255) ** _GAMMA for share, channel in shares)
    factor = (_BRIGHTEST / max(luminance, _BRIGHTEST)) ** (1 / _GAMMA)
    return tuple(round(channel * factor) for channel in colour)


def _pairs(layers: Layers) -> Layers:
    listed = list(layers)
    if not all(isinstance(layer, tuple | list) and len(layer) == 2 for layer in listed):
        raise TypeError('layers are a list of pairs, as in [(pattern, "red")]')
    return listed


def _coat(cells: Pattern, colour: str) -> Coat:
    check_patterns(cells)
    return Coat(cells, _rgb(colour))


def _rgb(colour: str) -> RGB:
    try:
        return tuple(min(channel, 255) for channel in ImageColor.getrgb(colour)[:3])
    except (ValueError, TypeError, AttributeError):
        raise InputError(f"{colour!r} is not a colour, such as 'red' or '#ffcc00'") from None
