"""Generations: a cell that does not survive fades through more states, and blocks births."""

import re

from hashlife.errors import RuleError
from hashlife.rules import isotropic, maps
from hashlife.rules.model import ExtraStates, Model, MultistateModel

MOST_STATES = 256

_NUMBER = r"(?P<number>[0-9]+)"
_SPELLINGS = [
    rf"(?P<base>map.{{6}}|map.{{22}}|map.{{86}})(?:==)?/[cg]?{_NUMBER}(?P<suffix>)",
    rf"g{_NUMBER}(?P<base>b.*)(?P<suffix>)",
    rf"(?!map)(?P<base>[^/_]*[/_][^/_]*|b[^/_]*s[^/_]*)[/_][cg]?{_NUMBER}(?P<suffix>[hv]?)",
]


def parse(text: str) -> Model | None:
    found = (re.fullmatch(spelling, text, re.IGNORECASE | re.ASCII) for spelling in _SPELLINGS)
    if not (match := next(filter(None, found), None)):
        return None
    two_states, number = match["base"] + match["suffix"], int(match["number"])
    if not (base := maps.parse(two_states, maps.MORE_STATES) or isotropic.parse(two_states)):
        return None
    if not 2 <= number <= MOST_STATES:
        raise RuleError(f"a Generations rule has from 2 to {MOST_STATES} states")
    if number == 2:
        return base
    if base.transitions & 1:
        raise RuleError("a Generations rule cannot have B0")
    if base.text.startswith("MAP"):
        text = f"{maps.spell(base, maps.MORE_STATES)}/{number}"
    else:
        text = re.sub(r"B(.*)/S(.*?)([HV]?)$", rf"\2/\1/{number}\3", base.text)
    states = ExtraStates("generations", number, base.text)
    return MultistateModel(text, base.transitions, base.neighbours, states=states)
