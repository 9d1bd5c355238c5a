"""The messages between the page and Python. A number that may be large goes as a string."""

from typing import Any, NamedTuple

from hashlife.errors import InputError
from hashlife.geometry import Box, as_box
from hashlife.numbers import format_digits, parse_digits

Fields = dict[str, Any]


class Message(NamedTuple):
    """JSON fields and binary data. A getter raises `InputError` for a missing or mistyped field."""

    fields: Fields
    data: bytes = b""

    def has(self, key: str) -> bool:
        return bool(self.fields.get(key))

    def text(self, key: str) -> str:
        return _text(self.fields.get(key), key)

    def number(self, key: str) -> int:
        return _number(self.fields.get(key), key)

    def numbers(self, key: str) -> list[int]:
        if not isinstance(values := self.fields.get(key), list):
            raise InputError(f"the request has no list of {key}")
        return [_number(value, key) for value in values]

    def box(self, key: str) -> Box | None:
        if not self.has(key):
            return None
        if len(numbers := self.numbers(key)) != 4:
            raise InputError(f"the request's {key} is no box")
        return as_box(Box(*numbers))


def _text(value: object, key: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"the request has no {key}")
    return value.encode(errors="replace").decode()  # JavaScript's text may hold half a character.


def _number(value: object, key: str) -> int:
    if type(value) is int:
        return value
    if not ((digits := _text(value, key)).isascii() and digits.removeprefix("-").isdigit()):
        raise InputError(f"the request's {key} is no whole number")
    return parse_digits(digits)


def encode_box(box: Box | None) -> list[str] | None:
    return box and [format_digits(number) for number in box]
