"""Descriptions, for the page, of what the user clicks on or selects."""

import re
from typing import NamedTuple

from hashlife.analysis.fate import fate
from hashlife.analysis.identify import identify
from hashlife.analysis.objects import Object, objects
from hashlife.engineering.guns import gun
from hashlife.engineering.ships import ships
from hashlife.errors import InputError
from hashlife.geometry import Box, grown, is_inside
from hashlife.numbers import parse_number
from hashlife.pattern import Pattern
from hashlife.results import in_full
from hashlife.rules import without_grid
from hashlife.runtime.progress import Callback

_RADII = 96, 384, 1536  # of the ever larger boxes that are searched around a click
_MARGIN = 24  # An object that is this near to the edge of a box may have been cut by it.
_MOST_CELLS = 50_000
_LONGEST_PERIOD = 2000


class Description(NamedTuple):
    title: str
    text: str
    box: Box | None


def object_at(
    pattern: Pattern, x: int, y: int, tolerance: int, progress: Callback
) -> Description | None:
    """Describe the object nearest to a cell, within `tolerance`. A bounded grid is ignored."""
    spot = Box(x, y, 1, 1)
    if not (near := pattern.crop(grown(spot, tolerance))):
        return None
    radius = tolerance if tolerance > _RADII[-1] else 0  # From afar, any near cell will do.
    while not (nearest := near.crop(grown(spot, radius))):
        radius = min(radius + 1 + radius // 4, tolerance)
    x, y = next(nearest.cells())
    spot, found = Box(x, y, 1, 1), None
    for radius in _RADII:
        part = pattern.crop(grown(spot, radius)).with_rule(without_grid(pattern.rule))
        if found and part.population > _MOST_CELLS:
            break
        listed = objects(part, _LONGEST_PERIOD, progress=progress)
        if not (found := next((each for each in listed if (x, y) in each.pattern), None)):
            return Description("A mark", f"state {pattern.state_at(x, y)}, with no live cell", spot)
        if found.period and found.pattern == found.pattern.crop(grown(spot, radius - _MARGIN)):
            return _described(found)
        if not found.period:
            firing = gun(part, _LONGEST_PERIOD, max_population=_MOST_CELLS, progress=progress)
            if (box := firing.bounding_box) and is_inside((x, y), box):
                return Description("Gun", str(firing), box)
    assert found
    text = f"{_cells(found.pattern)}, with no period up to {_LONGEST_PERIOD:,}. "
    text += "Make a selection to ask for its fate."
    return Description("Not periodic", text, found.pattern.bounding_box)


def _described(found: Object) -> Description:
    speed = identify(found.pattern, period=found.period).speed
    title = (found.name or found.kind).capitalize()
    kind = None if found.kind in title.lower() else found.kind
    fields = [kind, None if found.period == 1 else f"period {found.period}", speed]
    for ship in ships(found.pattern) if speed else ():
        fields.append(f"going {ship.direction}")
        if ship.lane is not None:
            fields.append(f"lane {in_full(ship.lane)}, timing {in_full(ship.timing)}")
    fields += [_cells(found.pattern), found.apgcode]
    return Description(title, ", ".join(filter(None, fields)), found.pattern.bounding_box)


def _cells(pattern: Pattern) -> str:
    return "1 cell" if pattern.population == 1 else f"{pattern.population:,} cells"


def fate_of(pattern: Pattern, progress: Callback) -> str:
    found = fate(pattern, progress=progress)
    if found.growing and (firing := gun(pattern, _LONGEST_PERIOD, progress=progress)).proved:
        return f"it fires for ever: {firing}"
    return str(found).replace("outgrew max_population", "grew too large to follow")


def typed_cell(text: str) -> Box:
    """Parse "x, y". The numbers may have commas too, if a blank comes between them."""
    text = text.strip().removeprefix("(").removesuffix(")").strip()
    words = re.split(r"\s*,\s+|\s+,?" if re.search(r"\s", text) else ",", text)
    if len(words) != 2 or re.fullmatch(r"-?\d+,0\d\d", text):
        raise InputError("give x and y, as in 120, -35 or 1e18, 2^40")
    return Box(parse_number(words[0]), parse_number(words[1]), 1, 1)
