"""Finding the family of a rule, from the part of its text before any grid."""

import re

from hashlife.errors import RuleError
from hashlife.rules import isotropic, maps, names, wolfram
from hashlife.rules.model import Model

_FAMILIES = maps.parse, wolfram.parse, isotropic.parse

_REFUSED = {
    r"g[0-9]+b.*|[^/]*/[^/]*/[cg]?[0-9]+[hv]?": "Generations rules have more than two states",
    r"r[0-9]+[,b].*|[0-9]+(,[0-9]+){4}": "Larger than Life rules look beyond the nearest cells",
    r".*(history|super)": "it has more than two states; name its base rule",
    r".*investigator": "it has more than two states",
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
        "it is not a known name, nor written like B3/S23, B2-a/S12, B2/S34H, W30 or MAP...; "
        "rule tables and rules with more than two states cannot be run"
    )
