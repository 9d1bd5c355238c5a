"""What the formats' headers share: the rule, the generation, and where the cells go."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from hashlife.errors import InputError
from hashlife.formats.reading import Reading
from hashlife.numbers import check_generation, parse_digits, parse_number
from hashlife.rules import LIFE, Rule, is_rule

if TYPE_CHECKING:
    from lark import Token

BOUNDARY_STATE = 6
BOUNDARY_CAUSE = (
    "state 6 kills its neighbours, so the live cells alone would evolve differently; "
    "to load them anyway, name a rule"
)
_MARKED = re.compile(r"(.*?)(history|super)\s*+(:.*)?", re.IGNORECASE | re.DOTALL | re.ASCII)
_STATES = {"history": 7, "super": 26}


class FileRule(NamedTuple):
    """The rule to run a file under, and how many states its cells have. Odd states are alive."""

    rule: Rule
    states: int = 2


def read_rule(reading: Reading, tokens: list[Token]) -> FileRule:
    """The caller's rule, or else the one that the tokens agree on."""
    states = 2
    rules: list[Rule] = []
    for token in tokens:
        text = str(token).strip()
        if (marked := _MARKED.fullmatch(text)) and not is_rule(text):
            text, states = marked[1] + (marked[3] or ""), _STATES[marked[2].lower()]
        if not reading.given_rule:
            with reading.blame(token):
                rules.append(Rule(text))
                if rules[-1] != rules[0]:
                    raise InputError(f"the rule is both {rules[0]} and {rules[-1]}; name one")
    rule = reading.given_rule or (rules[0] if rules else LIFE)
    if states > 2:
        reading.warn(
            f"the marks of {tokens[-1].strip()} were dropped; its live cells run as {rule}"
        )
    return FileRule(rule, states)


def read_integer(reading: Reading, token: Token | None) -> int:
    if token is None:
        return 0
    with reading.blame(token):
        return parse_digits(token)


def read_generation(reading: Reading, token: Token | None) -> int:
    if token is None:
        return 0
    with reading.blame(token):
        generation = parse_number(token)
        if generation < 0:
            raise InputError("a generation cannot be negative")
        check_generation(generation)
    return generation
