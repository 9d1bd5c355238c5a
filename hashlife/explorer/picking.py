"""Answers about what the user points at, in words for the page."""

import re
from typing import NamedTuple

from hashlife.analysis.fate import fate
from hashlife.analysis.identify import identify
from hashlife.analysis.objects import Object, objects
from hashlife.engineering.guns import gun
from hashlife.engineering.ships import ships
from hashlife.errors import InputError
from hashlife.geometry import Box, grown
from hashlife.numbers import parse_number
from hashlife.pattern import Pattern
from hashlife.results import in_full
from hashlife.rules import without_grid
from hashlife.runtime.progress import Callback

_RADII = 96, 384, 1536
_RIM = 24  # An object that is this near to a cut may have lost something by it.
_MOST_CELLS = 50_000
_LONGEST_PERIOD = 2000


class Answer(NamedTuple):
    title: str
    words: str
    box: Box | None


def object_at(pattern: Pattern, x: int, y: int, slack: int, progress: Callback) -> Answer | None:
    """That which is nearest to a cell, within `slack`. On a grid, as it would be on the plane."""
    spot = Box(x, y, 1, 1)
    if not (near := pattern.crop(grown(spot, slack))):
        return None
    if slack > _RADII[-1]:
        x, y = next(near.cells())
    else:
        x, y = next(_nearest(near, spot, slack).cells())
    spot, found = Box(x, y, 1, 1), None
    for radius in _RADII:
        part = pattern.crop(grown(spot, radius)).with_rule(without_grid(pattern.rule))
        if found and part.population > _MOST_CELLS:
            break
        listed = objects(part, _LONGEST_PERIOD, progress=progress)
        if not (found := next((each for each in listed if (x, y) in each.pattern), None)):
            return Answer("A mark", f"state {pattern.state_at(x, y)}, with no live cell", spot)
        if found.period and found.pattern == found.pattern.crop(grown(spot, radius - _RIM)):
            return _described(found)
        if not found.period and (answer := _as_gun(part, (x, y), progress)):
            return answer
    assert found
    words = f"{_cells(found.pattern)}, with no period up to {_LONGEST_PERIOD:,}. "
    words += "Make a selection to ask for its fate."
    return Answer("Not periodic", words, found.pattern.bounding_box)


def _nearest(cells: Pattern, spot: Box, most: int) -> Pattern:
    radius = 0
    while not (inner := cells.crop(grown(spot, radius))):
        radius = min(radius + 1 + radius // 4, most)
    return inner


def _described(found: Object) -> Answer:
    what = identify(found.pattern, period=found.period)
    title = (found.name or found.kind).capitalize()
    kind = found.kind * (found.kind not in title.lower())
    facts = [kind, f"period {found.period}" * (found.period != 1), what.speed]
    for ship in ships(found.pattern) if what.speed else ():
        facts.append(f"going {ship.direction}")
        if ship.lane is not None:
            facts.append(f"lane {in_full(ship.lane)}, timing {in_full(ship.timing)}")
    facts += [_cells(found.pattern), found.apgcode]
    return Answer(title, ", ".join(filter(None, facts)), found.pattern.bounding_box)


def _cells(pattern: Pattern) -> str:
    return f"{pattern.population:,} cell{'s' * (pattern.population != 1)}"


def fate_of(pattern: Pattern, progress: Callback) -> str:
    found = fate(pattern, progress=progress)
    if found.growing and (firing := gun(pattern, _LONGEST_PERIOD, progress=progress)).proved:
        return f"it fires for ever: {firing}"
    return str(found).replace("outgrew max_population", "grew too large to follow")


def _as_gun(part: Pattern, cell: tuple[int, int], progress: Callback) -> Answer | None:
    found = gun(part, _LONGEST_PERIOD, max_population=_MOST_CELLS, progress=progress)
    box = found.bounding_box
    return Answer("Gun", str(found), box) if box and cell in part.crop(box) else None


def typed_cell(text: str) -> Box:
    """A comma within a number has no blank after it, and is not the only one."""
    text = text.strip().removeprefix("(").removesuffix(")").strip()
    words = re.split(r"\s*,\s+|\s+,?" if re.search(r"\s", text) else ",", text)
    if len(words) != 2 or re.fullmatch(r"-?\d+,0\d\d", text):
        raise InputError("give x and y, as in 120, -35 or 1e18, 2^40")
    return Box(parse_number(words[0]), parse_number(words[1]), 1, 1)
