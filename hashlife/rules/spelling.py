"""Finding the family of a rule, from the part of its text before any grid."""

import re

from hashlife.errors import RuleError
from hashlife.rules import generations, isotropic, maps, marks, names, wolfram
from hashlife.rules.model import Model

_FAMILIES = marks.parse, generations.parse, maps.parse, wolfram.parse, isotropic.parse

_REFUSED = {
    r"r[0-9]+[,b].*|[0-9]+(,[0-9]+){4}": "Larger than Life rules look beyond the nearest cells",
    r"[0-9]+": "write it as in B3/S23, to say which counts are for birth",
}


def parse(text: str) -> Model:
    """`text` has no blanks."""
    text = names.look_up(text) or text
    for family in _FAMILIES:
        if model := family(text):
            return model
    for form, cause in _REFUSED.items():
        if re.fullmatch(form, text.lower()):
            raise RuleError(cause)
    raise RuleError(
        "it is not a known name, nor written like B3/S23, B2-a/S12, B2/S34H, W30, MAP..., "
        "345/2/4 or LifeHistory; rule tables cannot be run"
    )
