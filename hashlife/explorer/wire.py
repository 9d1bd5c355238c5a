"""What the page and Python say to each other. A number that may be large goes as its digits."""

from typing import Any, NamedTuple

from hashlife.errors import InputError
from hashlife.geometry import Box, as_box
from hashlife.numbers import format_digits, parse_digits

Facts = dict[str, Any]


class Message(NamedTuple):
    """Anything that is missing, or of another type, is an `InputError`."""

    facts: Facts
    data: bytes = b""

    def has(self, key: str) -> bool:
        return bool(self.facts.get(key))

    def text(self, key: str) -> str:
        return _checked(self.facts.get(key), key)

    def number(self, key: str) -> int:
        return _number(self.facts.get(key), key)

    def numbers(self, key: str) -> list[int]:
        if not isinstance(values := self.facts.get(key), list):
            raise InputError(f"the request has no list of {key}")
        return [_number(value, key) for value in values]

    def box(self, key: str) -> Box | None:
        if not self.has(key):
            return None
        if len(numbers := self.numbers(key)) != 4:
            raise InputError(f"the request's {key} is no box")
        return as_box(Box(*numbers))


def _checked(value: object, key: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"the request has no {key}")
    return value.encode(errors="replace").decode()  # JavaScript's text may hold half a character.


def _number(value: object, key: str) -> int:
    if type(value) is int:
        return value
    if not ((digits := _checked(value, key)).isascii() and digits.removeprefix("-").isdigit()):
        raise InputError(f"the request's {key} is no whole number")
    return parse_digits(digits)


def spelt(box: Box | None) -> list[str] | None:
    return box and [format_digits(number) for number in box]
