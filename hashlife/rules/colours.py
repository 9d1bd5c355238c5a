"""The `@COLORS` section of a rule file."""

import re
from typing import NamedTuple

from hashlife import lazy

RGB = tuple[int, ...]

_SECTION = lazy.regex(r"(?m)^[^\S\n]*+@COLORS\b.*((?:\n(?![^\S\n]*+@).*)*+)")
_LINE = lazy.regex(r"(?m)^[^\S\n]*+([0-9]{1,9}(?:[ \t,]+[0-9]{1,9}){3,5})(?![0-9])")


class Recolouring(NamedTuple):
    """A rule file with no transitions, which gives colours to the rule of its name."""

    text: str
    is_embedded: bool  # Whether it came inside a pattern's file, and so is saved with the pattern.


def read(text: str, states: int) -> dict[int, RGB]:
    """Return the colour of each state that a rule file gives one.

    A line has a state and its colour, or else the colours of the first and the last live state.
    """
    colours: dict[int, RGB] = {}
    for section in _SECTION.findall(text.replace("\r", "\n")):
        for line in _LINE.findall(section):
            numbers = [*map(int, re.findall("[0-9]+", line))]
            if len(numbers) == 6:
                colours |= _gradient(numbers[:3], numbers[3:], states)
            else:
                colours[numbers[0]] = tuple(numbers[1:4])
    return {n: tuple(min(c, 255) for c in colour) for n, colour in colours.items() if n < states}


def _gradient(first: list[int], last: list[int], states: int) -> dict[int, RGB]:
    ends, steps = list(zip(first, last, strict=True)), max(states - 2, 1)
    return {
        state: tuple(int(a + (b - a) * (state - 1) / steps + 0.5) for a, b in ends)
        for state in range(1, states)
    }
