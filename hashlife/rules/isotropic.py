"""Rules of birth and survival, by counts of neighbours and perhaps by their arrangement."""

import re
from functools import cache
from itertools import chain

from hashlife.rules import hensel
from hashlife.rules.model import Model
from hashlife.rules.transitions import CENTRE, HEXAGONAL, MOORE, VON_NEUMANN, tabulate

_NEIGHBOURS = {"": MOORE, "h": HEXAGONAL, "v": VON_NEUMANN}
_CONDITIONS = r"(?:[0-9]-?[ac-gi-rt-uw-z]*)*"
_BIRTH, _SURVIVAL = rf"(?P<birth>{_CONDITIONS})", rf"(?P<survival>{_CONDITIONS})"
_ORDERS = [
    rf"b{_BIRTH}(?:(?:[/_]s?|s){_SURVIVAL})?",
    rf"s{_SURVIVAL}(?:(?:[/_]b?|b){_BIRTH})?",
    rf"{_SURVIVAL}[/_]b?{_BIRTH}",
    rf"{_BIRTH}[/_]s{_SURVIVAL}",
]


def parse(text: str) -> Model | None:
    # To Golly, a lone B or S with no slash labels every count, wherever it stands.
    text = re.sub(rf"^({_CONDITIONS})([bs])(?={_CONDITIONS}[hv]?$)", r"\2\1", text.lower())
    for order in _ORDERS:
        if match := re.fullmatch(order + "(?P<suffix>[hv]?)", text):
            return _model(**match.groupdict(""))
    return None


def _model(birth: str, survival: str, suffix: str) -> Model:
    neighbours = _NEIGHBOURS[suffix]
    born, survives = hensel.parse(birth, neighbours), hensel.parse(survival, neighbours)
    lettered = bool(re.search("[a-z]", birth + survival))
    birth, survival = (hensel.spell(each, neighbours, lettered) for each in (born, survives))
    return Model(
        f"B{birth}/S{survival}{suffix.upper()}",
        tabulate(lambda cells: cells & neighbours in (survives if cells & CENTRE else born)),
        neighbours,
    )


@cache
def classes() -> list[frozenset[int]]:
    """Return the 102 sets of neighbourhoods that differ only by a turn or a reflection."""
    rings = (hensel.classes(n).values() or [frozenset({MOORE if n else 0})] for n in range(9))
    return [
        frozenset(cells | centre for cells in alike)
        for alike in chain(*rings)
        for centre in (0, CENTRE)
    ]


def spell(transitions: int) -> str:
    """Return the text of the isotropic rule that has these transitions."""
    lives = [cells for cells in range(512) if transitions >> cells & 1]
    birth = {cells for cells in lives if not cells & CENTRE}
    survival = {cells & MOORE for cells in lives if cells & CENTRE}
    return f"B{hensel.spell(birth, MOORE, True)}/S{hensel.spell(survival, MOORE, True)}"
