"""What the dataclasses that answer questions share."""

from dataclasses import fields
from fractions import Fraction
from typing import Any

from hashlife.numbers import format_digits


class Result:
    """Gives a dataclass with `repr=False` the usual one, for numbers of any size."""

    def __repr__(self: Any) -> str:
        shown = (each.name for each in fields(self) if each.repr)
        listed = ", ".join(f"{name}={in_full(getattr(self, name))}" for name in shown)
        return f"{type(self).__name__}({listed})"


def in_full(value: object) -> str:
    """As `repr`, which refuses a number of more than 4,300 digits."""
    match value:
        case int():
            return format_digits(value)
        case Fraction():
            return f"Fraction{in_full((value.numerator, value.denominator))}"
        case dict():
            return f"{{{', '.join(f'{in_full(k)}: {in_full(v)}' for k, v in value.items())}}}"
        case tuple() if type(value) is tuple:
            return f"({', '.join(map(in_full, value))}{',' * (len(value) == 1)})"
    return repr(value)
