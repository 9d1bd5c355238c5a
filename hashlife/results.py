"""What the dataclasses that answer questions share."""

from dataclasses import fields
from numbers import Rational
from typing import Any, ClassVar

from hashlife.geometry import Box
from hashlife.numbers import format_digits


class Result:
    """The base of a dataclass with `repr=False`. Its `repr` allows numbers of any size."""

    _also_recorded: ClassVar[tuple[str, ...]] = ()  # properties that `as_dict` adds to the fields

    def __repr__(self: Any) -> str:
        shown = (each.name for each in fields(self) if each.repr)
        listed = ", ".join(f"{name}={in_full(getattr(self, name))}" for name in shown)
        return f"{type(self).__name__}({listed})"

    def as_dict(self: Any) -> dict[str, Any]:
        """Return a plain record, for JSON or pandas. A pattern becomes RLE with its position."""
        names = [each.name for each in fields(self) if not each.name.startswith("_")]
        return {name: _plain(getattr(self, name)) for name in (*names, *self._also_recorded)}


def _plain(value: Any) -> Any:
    match value:
        case None | bool() | int() | float() | str():
            return value
        case Result():
            return value.as_dict()
        case dict():
            return {key: _plain(each) for key, each in value.items()}
        case Box():
            return value._asdict()
        case tuple() | list():
            return [_plain(each) for each in value]
    return value.with_comments().to_rle() if hasattr(value, "to_rle") else str(value)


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
