"""MAP rules, which spell out every transition in base64."""

import re
from binascii import a2b_base64, b2a_base64

from hashlife.errors import RuleError
from hashlife.rules.model import Model
from hashlife.rules.transitions import CENTRE, NE, NW, SE, SW, E, N, S, W, tabulate

Orders = dict[int, tuple[int, ...]]

# By the length of the code: the cells that spell an index into it, from the high bit down.
TWO_STATES: Orders = {
    86: (NW, N, NE, W, CENTRE, E, SW, S, SE),
    22: (S, SE, W, CENTRE, E, NW, N),
    6: (N, W, CENTRE, E, S),
}
MORE_STATES: Orders = TWO_STATES | {22: (NW, N, W, CENTRE, E, S, SE)}


def parse(text: str, orders: Orders = TWO_STATES) -> Model | None:
    """Return the model of a MAP rule whose cells are in one of these orders."""
    if text[:3].upper() != "MAP":
        return None
    code = text[3:].removesuffix("==")
    if len(code) not in orders or not re.fullmatch(r"[A-Za-z0-9+/]+", code):
        raise RuleError("a MAP rule has 86, 22 or 6 base64 characters")
    bits = "".join(f"{byte:08b}" for byte in a2b_base64(code + "=="))
    order = orders[len(code)][::-1]

    def next_state(cells: int) -> bool:
        return bits[sum(1 << place for place, cell in enumerate(order) if cells & cell)] == "1"

    model = Model("", tabulate(next_state), sum(order) & ~CENTRE)
    return model.replace(text=spell(model, TWO_STATES))


def spell(model: Model, orders: Orders) -> str:
    """Return the MAP spelling of a model. The four spare bits of its last character are 0."""
    order = next(cells for cells in orders.values() if sum(cells) == model.neighbours | CENTRE)
    neighbourhoods = [0]
    for cell in reversed(order):
        neighbourhoods += [others | cell for others in neighbourhoods]
    bits = "".join(str(model.transitions >> cells & 1) for cells in neighbourhoods)
    return "MAP" + b2a_base64(int(bits, 2).to_bytes(len(bits) // 8), newline=False).decode().rstrip(
        "="
    )
