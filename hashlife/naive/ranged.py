"""Larger than Life and HROT, read from the canonical text, and counted a neighbour at a time."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache

from hashlife.naive.edges import Boundary, Cell

_FIELDS = r"R(\d+),C(\d+),(?:M(\d),)?S(.*?),B(.*?)(?:,N(.*))?$"
_WEIGHTS: dict[str, Callable[[int, int, int], int]] = {
    "M": lambda x, y, r: True,
    "N": lambda x, y, r: abs(x) + abs(y) <= r,
    "C": lambda x, y, r: x * x + y * y <= r * r + r,
    "2": lambda x, y, r: x * x + y * y <= r * r,
    "B": lambda x, y, r: (x + y) % 2 == 1,
    "D": lambda x, y, r: (x + y) % 2 == 0,
    "+": lambda x, y, r: x * y == 0,
    "X": lambda x, y, r: abs(x) == abs(y),
    "*": lambda x, y, r: x * y == 0 or abs(x) == abs(y),
    "#": lambda x, y, r: 1 in (abs(x), abs(y)),
    "H": lambda x, y, r: abs(x - y) <= r,
    "A": lambda x, y, r: x * y == 0 or x == y,
    "3": lambda x, y, r: x == 0 > y or y == 0 > x or x == y > 0,
    "L": lambda x, y, r: abs(x) <= (2 * r - y if y >= 0 else 2 * r + 1 + y),
    "G": lambda x, y, r: (r + 1 - abs(x)) * (r + 1 - abs(y)),
}


@lru_cache(maxsize=64)
def _neighbourhood(r: int, code: str, middle: int) -> dict[Cell, int]:
    """Return the weight of each offset from a cell whose coordinates have an even sum."""
    width = 2 * r if code == "L" else r
    square = [(x, y) for y in range(-r, r + 1) for x in range(-width, width + 1)]
    digits = code[1:].split(",")[0].rstrip("HL")
    if code[0] == "W":
        size = len(digits) // len(square)
        bits = [f"{int(each, 16):0{4 * size}b}" for each in re.findall("." * size, digits)]
        signed = (int(each[1:], 2) * (-1) ** int(each[0]) for each in bits)
        return dict(zip(square, signed, strict=True))
    if code[0] == "@":
        square.remove((0, 0))
        drawn = map(int, f"{int(digits, 16):0{len(square)}b}")
        return dict(zip(square, drawn, strict=True)) | {(0, 0): middle}
    weights = {(x, y): int(_WEIGHTS[code](x, y, r)) for x, y in square}
    return weights | {(0, 0): middle + (weights[0, 0] if code == "G" else 0)}


def _counts(text: str) -> Callable[[int], bool]:
    spans = re.findall(r"(\d+)(?:(?:-|\.\.)(\d+))?", text)
    return lambda count: any(int(least) <= count <= int(most or least) for least, most in spans)


def ranged_step(cells: Mapping[Cell, int], rule: str, generation: int) -> dict[Cell, int]:
    text, _, suffix = rule.partition(":")
    radius, number, middle, survival, birth, code = re.findall(_FIELDS, text)[0]
    states, code = max(int(number), 2), code or "M"
    survives, is_born = _counts(survival), _counts(birth)
    weights = _neighbourhood(int(radius), code, int(middle or 0))
    digits = code.partition(",")[2].rstrip("HL") or "01".ljust(states, "0")
    state_weights = [int(digit, 16) for digit in digits]

    edges = Boundary.read(suffix) if suffix else None
    cells = {cell: n for cell, n in cells.items() if n and (not edges or edges.holds(cell))}
    corner = edges.left + edges.top if edges else 0
    sums: Counter[Cell] = Counter(dict.fromkeys(cells, 0))
    for (x, y), state in cells.items():
        for (dx, dy), weight in weights.items():
            for way in (1, -1) if code[-1] == "L" else (1,):
                cell = x - dx, y - way * dy
                counter = cell if not edges or edges.holds(cell) else edges.joined_to(cell)
                if counter and (code[-1] != "L" or (sum(counter) - corner) % 2 == (way < 0)):
                    sums[counter] += weight * (state_weights[state] - state_weights[0])

    # The sums are what these cells add to the count of empty space, or take from a full plane's.
    empty, full = (sum(weights.values()) * state_weights[state] for state in (0, 1))
    now, then = (
        is_born(empty) and (survives(full) or g % 2 == 1) for g in (generation, generation + 1)
    )
    later = {}
    for cell, total in sums.items():
        state, count = cells.get(cell, 0) ^ now, full - total if now else empty + total
        is_alive = survives(count) if state == 1 else state == 0 and is_born(count)
        later[cell] = (1 if is_alive else state and (state + 1) % states) ^ then
    return {cell: state for cell, state in later.items() if state}
