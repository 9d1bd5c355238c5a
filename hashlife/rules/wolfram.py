"""Wolfram's elementary rules, as Golly runs them: rows accumulate downward."""

import re

from hashlife.errors import RuleError
from hashlife.rules.model import Model
from hashlife.rules.transitions import CENTRE, tabulate


def parse(text: str) -> Model | None:
    """Return the rule in which a cell is born from the three above it, and never dies."""
    if not re.fullmatch(r"[wW][0-9]{1,9}", text):
        return None
    number = int(text[1:])
    if number > 254 or number % 2:
        raise RuleError("a Wolfram rule's number must be even, from 0 to 254")
    return Model(f"W{number}", tabulate(lambda cells: cells & CENTRE or number >> (cells >> 6) & 1))
