"""Finding the family of a rule, from the part of its text before any grid."""

import re
from contextlib import suppress
from functools import lru_cache

from hashlife.errors import RuleError
from hashlife.rules import generations, isotropic, maps, marks, names, ranged, wolfram
from hashlife.rules.model import Model

_FAMILIES = marks.parse, ranged.parse, generations.parse, maps.parse, wolfram.parse, isotropic.parse


@lru_cache(maxsize=1024)
def parse(text: str) -> Model | None:
    """Return the model of a spelling or a common name, which has no blanks. It finds no table."""
    text = names.look_up(text) or text
    for family in _FAMILIES:
        if model := family(text):
            return model
    if re.fullmatch("[0-9]+", text):
        raise RuleError("write it as in B3/S23, to say which counts are for birth")
    return None


@lru_cache(maxsize=1024)
def is_formula(text: str) -> bool:
    """Return whether a text spells a rule out, or is Life. No file can override such a text."""
    base = re.sub(rf"(?i)(?<=.)({'|'.join(marks.NUMBERS)})$", "", text)
    with suppress(RuleError):
        return base.lower() == "life" or (not names.is_name(base) and bool(parse(text)))
    return False
