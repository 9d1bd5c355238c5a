"""What the dataclasses that answer questions share."""

from dataclasses import fields
from numbers import Rational
from typing import Any

from hashlife.numbers import format_digits


class Result:
    """A base that gives a dataclass with `repr=False` a `repr` that allows numbers of any size."""

    def __repr__(self: Any) -> str:
        shown = (each.name for each in fields(self) if each.repr)
        listed = ", ".join(f"{name}={in_full(getattr(self, name))}" for name in shown)
        return f"{type(self).__name__}({listed})"


def in_full(value: object) -> str:
    """Return `repr(value)`, but without its limit of 4,300 digits on numbers."""
    match value:
        case int():
            return format_digits(value)
        case Rational():
            return f"Fraction{in_full((value.numerator, value.denominator))}"
        case dict():
            return f"{{{', '.join(f'{in_full(k)}: {in_full(v)}' for k, v in value.items())}}}"
        case tuple() if type(value) is tuple:
            listed = ", ".join(map(in_full, value))
            return f"({listed},)" if len(value) == 1 else f"({listed})"
    return repr(value)
