"""Reading the part of a rule before any grid: its canonical text and its table."""

import base64
import re

from hashlife.errors import RuleError
from hashlife.rules import hensel, names
from hashlife.rules.table import (
    CENTRE,
    HEXAGONAL,
    MOORE,
    NE,
    NW,
    SE,
    SW,
    VON_NEUMANN,
    E,
    N,
    S,
    W,
    tabulate,
)

_NEIGHBOURS = {"": MOORE, "h": HEXAGONAL, "v": VON_NEUMANN}
_BIRTH = r"(?P<birth>(?:[0-9]-?[ac-gi-rt-uw-z]*)*)"
_SURVIVAL = _BIRTH.replace("birth", "survival")
_ORDERS = [
    rf"b{_BIRTH}(?:(?:[/_]s?|s){_SURVIVAL})?",
    rf"s{_SURVIVAL}(?:(?:[/_]b?|b){_BIRTH})?",
    rf"{_SURVIVAL}[/_]b?{_BIRTH}",
    rf"{_BIRTH}[/_]s{_SURVIVAL}",
]

# By the length of a MAP rule: the cells that spell an index into it, from the high bit down.
_MAP_CELLS = {
    86: (NW, N, NE, W, CENTRE, E, SW, S, SE),
    22: (S, SE, W, CENTRE, E, NW, N),
    6: (N, W, CENTRE, E, S),
}

_REFUSED = {
    r"g[0-9]+b.*|[^/]*/[^/]*/[cg]?[0-9]+[hv]?": "Generations rules have more than two states",
    r"r[0-9]+[,b].*|[0-9]+(,[0-9]+){4}": "Larger than Life rules look beyond the nearest cells",
    r".*(history|super)": "it has more than two states; name its base rule",
    r".*investigator": "it has more than two states",
    r"[0-9]+": "write it as in B3/S23, to say which counts are for birth",
}


def parse(text: str) -> tuple[str, int]:
    """`text` has no blanks."""
    if text[:3].upper() == "MAP":
        return _parse_map(text[3:].removesuffix("=="))
    text = (names.look_up(text) or text).lower()
    if re.fullmatch(r"w[0-9]{1,9}", text):
        return _parse_wolfram(int(text[1:]))
    # A Generations rule with two states is an ordinary one.
    text = re.sub(r"^g2(?=b)|^([^/]*/[^/]*)/[cg]?2(?=[hv]?$)", r"\1", text)
    for order in _ORDERS:
        if match := re.fullmatch(order + "(?P<suffix>[hv]?)", text):
            return _parse_conditions(**match.groupdict(""))
    for form, cause in _REFUSED.items():
        if re.fullmatch(form, text):
            raise RuleError(cause)
    raise RuleError(
        "it is not a known name, nor written like B3/S23, B2-a/S12, B2/S34H, W30 or MAP...; "
        "rule tables and rules with more than two states cannot be run"
    )


def _parse_conditions(birth: str, survival: str, suffix: str) -> tuple[str, int]:
    neighbours = _NEIGHBOURS[suffix]
    born, survives = hensel.parse(birth, neighbours), hensel.parse(survival, neighbours)
    lettered = bool(re.search("[a-z]", birth + survival))
    text = f"B{hensel.spell(born, lettered)}/S{hensel.spell(survives, lettered)}{suffix.upper()}"
    return text, tabulate(
        lambda cells: cells & neighbours in (survives if cells & CENTRE else born)
    )


def _parse_wolfram(number: int) -> tuple[str, int]:
    """Rows accumulate downward: a cell is born from the three above it, and never dies."""
    if number > 254 or number % 2:
        raise RuleError("a Wolfram rule's number must be even, from 0 to 254")
    return f"W{number}", tabulate(lambda cells: cells & CENTRE or number >> (cells >> 6) & 1)


def _parse_map(code: str) -> tuple[str, int]:
    if len(code) not in _MAP_CELLS or not re.fullmatch(r"[A-Za-z0-9+/]+", code):
        raise RuleError("a two-state MAP rule has 86, 22 or 6 base64 characters, and nothing more")
    bits = "".join(f"{byte:08b}" for byte in base64.b64decode(code + "=="))
    order = _MAP_CELLS[len(code)][::-1]

    def next_state(cells: int) -> bool:
        return bits[sum(1 << place for place, cell in enumerate(order) if cells & cell)] == "1"

    return f"MAP{code}", tabulate(next_state)
