"""Rules of birth and survival, by counts of neighbours and perhaps by their arrangement."""

import re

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
