"""Rules with more than two states, each as a function of nine states in reading order."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from hashlife.naive.laws import neighbours, two_state_function

Around = tuple[int, ...]
StateFunction = Callable[[Around], int]
Base = Callable[[Callable[[int], bool]], bool]  # The base rule, told which states are alive.

_DYING = {1: 2, 3: 4, 5: 4, 7: 8, 9: 10, 11: 12}
_KILLERS, _EGGS, _CATALYSTS = {2, 3, 6, 7, 14, 16}, {8, 9, 12, 13, 14}, {15, 16}
_ALIVE_FOR_ALL = {1, 2, 4, 6, 8, 10, 12, 15, 16}
_ALIVE_FOR = {0: {17, 19}, 1: {18, 20}}
_SWAPS = {6: 7, 7: 6, 10: 11, 11: 10, 12: 13, 13: 12, 19: 20, 20: 19}


@lru_cache(maxsize=64)
def state_function(text: str) -> StateFunction:
    if marked := re.fullmatch(r"(.*)(History|Super|Investigator)", text):
        base_text = "B3/S23" if marked[1] == "Life" else marked[1]
    else:
        rest, number, shape = re.findall(r"(.*)/([0-9]+)([HV]?)$", text)[0]
        base_text = rest if rest[:3] == "MAP" else "B{1}/S{0}".format(*rest.split("/")) + shape
    lives, places = two_state_function(base_text, in_reading_order=True), neighbours(base_text)
    is_inverted = lives((False,) * 9)

    def next_state(cells: Around) -> int:
        def base(is_alive: Callable[[int], bool]) -> bool:
            return lives(tuple(is_alive(state) != is_inverted for state in cells)) != is_inverted

        near = {cells[place] for place in places}
        if not marked:
            return _generations(cells[4], base, int(number))
        return (_investigator if marked[2] == "Investigator" else _super)(cells[4], base, near)

    return cache(next_state)


def _generations(state: int, base: Base, number: int) -> int:
    if state <= 1 and base(lambda each: each == 1):
        return 1
    return state and (state + 1) % number


def _super(state: int, base: Base, near: set[int]) -> int:
    """Return the next state under Super, or under History, which is its first seven states."""
    alive = {each for each in near if each % 2}
    if state == 6:
        return 6
    if 6 in near and (state in (7, 8) or state >= 13):
        return 0
    if not (6 in near and state % 2) and base(lambda each: each % 2 == 1):
        return state if state % 2 else {4: 3, 8: 7}.get(state) or _newborn(alive)
    if state % 2:
        return _DYING.get(state, 0)
    if state == 14:
        return 0
    if state == 16 and (alive or 14 in near):
        return 14
    if state == 24 and (alive or near & {14, 18}):
        return 18
    following = {18: 22, 20: 18, 22: 20}.get(state)
    return following if following is not None and following in near else state


def _newborn(alive: set[int]) -> int:
    """Return the state of a cell that is born among live neighbours in these states."""
    for colour in alive:
        others = alive - {colour}
        if (
            (colour >= 9 and not others)
            or (colour >= 13 and others == {3})
            or (colour in (9, 11) and others == {7})
        ):
            return colour
    return 13 if alive and all(each == 7 or each >= 13 for each in alive) else 1


def _investigator(state: int, base: Base, near: set[int]) -> int:
    if state >= 2:
        return _SWAPS.get(state, state)
    if state == 1 and near & _KILLERS:
        return 0
    if state == 0 and near & _EGGS:
        return 1
    if state == 0 and near & _CATALYSTS and 1 not in near:
        return 0
    return int(base(lambda each: each in _ALIVE_FOR_ALL | _ALIVE_FOR[state]))
