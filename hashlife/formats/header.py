"""What the formats' headers share: the rule, the generation, and where the cells go."""

import re
from typing import NamedTuple

from lark import Token

from hashlife.core import algebra, queries
from hashlife.core.store import Tree
from hashlife.errors import InputError
from hashlife.formats.source import Source
from hashlife.numbers import check_generation, format_brief, parse_digits, parse_number
from hashlife.rules import LIFE, Rule, is_rule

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


def read_rule(source: Source, tokens: list[Token]) -> FileRule:
    """The caller's rule, or else the one that the tokens agree on."""
    states = 2
    rules: list[Rule] = []
    for token in tokens:
        text = str(token).strip()
        if (marked := _MARKED.fullmatch(text)) and not is_rule(text):
            text, states = marked[1] + (marked[3] or ""), _STATES[marked[2].lower()]
        if not source.given_rule:
            with source.blame(token):
                rules.append(Rule(text))
                if rules[-1] != rules[0]:
                    raise InputError(f"the rule is both {rules[0]} and {rules[-1]}; name one")
    rule = source.given_rule or (rules[0] if rules else LIFE)
    if states > 2:
        source.warn(f"the marks of {tokens[-1].strip()} were dropped; its live cells run as {rule}")
    return FileRule(rule, states)


def read_integer(source: Source, token: Token | None) -> int:
    if token is None:
        return 0
    with source.blame(token):
        return parse_digits(token)


def read_generation(source: Source, token: Token | None) -> int:
    if token is None:
        return 0
    with source.blame(token):
        generation = parse_number(token)
        if generation < 0:
            raise InputError("a generation cannot be negative")
        check_generation(generation)
    return generation


def default_corner(rule: Rule, width: int, height: int) -> tuple[int, int]:
    """Where Golly puts cells that come with no position: at (0, 0), or in the middle of a grid."""
    if not (grid := rule._grid):
        return 0, 0
    if 0 < width <= (grid.width or width) and 0 < height <= (grid.height or height):
        return -(width // 2), -(height // 2)
    return grid.left, grid.top


def check_fits(rule: Rule, width: int, height: int) -> None:
    grid = rule._grid
    if grid and (width > (grid.width or width) or height > (grid.height or height)):
        size = f"{format_brief(width)} x {format_brief(height)}"
        raise InputError(f"the pattern is {size}, which does not fit the grid {grid}")


def centred_on_grid(tree: Tree, rule: Rule) -> Tree:
    """Place cells that came with no position that suits the grid."""
    if not rule._grid or not (box := queries.bounding_box(tree)):
        return tree
    x, y, width, height = box
    check_fits(rule, width, height)
    left, top = default_corner(rule, width, height)
    return algebra.shift(tree, left - x, top - y)
