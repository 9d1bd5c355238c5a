"""A rule's canonical text, read as a function of nine cells in reading order."""

import base64
import re
from collections.abc import Callable
from functools import cache, lru_cache

CellFunction = Callable[[tuple[bool, ...]], bool]

_COMPASS = ["nw", "n", "ne", "w", "c", "e", "sw", "s", "se"]
_RINGS = {"": "n ne e se s sw w nw", "H": "n e se s w nw", "V": "n e s w"}
_MAP_ORDERS = {86: "nw n ne w c e sw s se", 22: "s se w c e nw n", 6: "n w c e s"}

# Hensel's letters. Each has one example, as the ring of neighbours, clockwise from the north.
_LETTERS = """
    1c 01000000  1e 10000000
    2a 11000000  2c 01010000  2e 10100000  2i 10001000  2k 10010000  2n 01000100
    3a 11100000  3c 01010100  3e 10101000  3i 11000001  3j 11000010  3k 10100100
    3n 11010000  3q 11000100  3r 11001000  3y 10010100
    4a 11110000  4c 01010101  4e 10101010  4i 11011000  4j 11001010  4k 11010010  4n 11010001
    4q 11100100  4r 11101000  4t 11001001  4w 11000110  4y 11010100  4z 11001100
"""


@lru_cache(maxsize=64)
def two_state_function(text: str, in_reading_order: bool = False) -> CellFunction:
    """Return a rule as a function. With more states, a hexagonal MAP is `in_reading_order`."""
    orders = _MAP_ORDERS | ({22: "nw n w c e s se"} if in_reading_order else {})
    return cache(lambda cells: _lives(text, dict(zip(_COMPASS, cells, strict=True)), orders))


def neighbours(text: str) -> list[int]:
    """Return which of the nine cells are neighbours under a rule."""
    places = _MAP_ORDERS[len(text) - 3] if text[:3] == "MAP" else _RINGS.get(text[-1], _RINGS[""])
    return [_COMPASS.index(place) for place in places.split() if place != "c"]


def _lives(text: str, cells: dict[str, bool], orders: dict[int, str]) -> bool:
    def spelt(places: str) -> str:
        return "".join("01"[cells[place]] for place in places.split())

    if text.startswith("MAP"):
        at = int(spelt(orders[len(text) - 3]), 2)
        return bool(base64.b64decode(text[3:] + "==")[at // 8] << at % 8 & 128)
    if text.startswith("W"):
        return cells["c"] or bool(int(text[1:]) >> int(spelt("nw n ne"), 2) & 1)
    birth, survival, shape = re.findall(r"B(.*)/S(.*?)([HV]?)$", text)[0]
    ring = spelt(_RINGS[shape])
    for count, minus, letters in re.findall(r"(\d)(-?)([a-z]*)", survival if cells["c"] else birth):
        if int(count) == ring.count("1"):
            return not letters or (_letter(ring) in letters) != bool(minus)
    return False


def _letter(ring: str) -> str:
    if 2 * ring.count("1") > len(ring):  # It has the letter of its negative.
        ring = ring.translate(str.maketrans("01", "10"))
    if len(ring) == 6:  # By the longest gap between live cells, going round the hexagon.
        gap = max(map(len, (ring + ring).split("1")))
        return "pmo"[gap - 2 if ring.count("1") == 2 else gap - 1]
    turns = [ring[n:] + ring[:n] for n in (0, 2, 4, 6)]
    images = {*turns, *(turn[0] + turn[:0:-1] for turn in turns)}
    examples: list[tuple[str, str]] = re.findall(r"\d([a-z]) ([01]+)", _LETTERS)
    return next(letter for letter, example in examples if example in images)
