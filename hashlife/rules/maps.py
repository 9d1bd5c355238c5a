"""MAP rules, which spell out every transition in base64."""

import base64
import re

from hashlife.errors import RuleError
from hashlife.rules.model import Model
from hashlife.rules.transitions import CENTRE, NE, NW, SE, SW, E, N, S, W, tabulate

# By the length of the code: the cells that spell an index into it, from the high bit down.
_CELLS = {
    86: (NW, N, NE, W, CENTRE, E, SW, S, SE),
    22: (S, SE, W, CENTRE, E, NW, N),
    6: (N, W, CENTRE, E, S),
}


def parse(text: str) -> Model | None:
    if text[:3].upper() != "MAP":
        return None
    code = text[3:].removesuffix("==")
    if len(code) not in _CELLS or not re.fullmatch(r"[A-Za-z0-9+/]+", code):
        raise RuleError("a two-state MAP rule has 86, 22 or 6 base64 characters, and nothing more")
    data = base64.b64decode(code + "==")
    bits = "".join(f"{byte:08b}" for byte in data)
    order = _CELLS[len(code)][::-1]

    def next_state(cells: int) -> bool:
        return bits[sum(1 << place for place, cell in enumerate(order) if cells & cell)] == "1"

    # The last character has four bits to spare, and encoding again clears them.
    return Model("MAP" + base64.b64encode(data).decode().rstrip("="), tabulate(next_state))
