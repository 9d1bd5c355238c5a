"""Checks on the arguments that several questions share."""

from operator import index

from hashlife.errors import InputError
from hashlife.numbers import check_generation, format_brief
from hashlife.pattern import Pattern


def check_patterns(*patterns: object) -> None:
    for pattern in patterns:
        if not isinstance(pattern, Pattern):
            raise TypeError(f"expected a Pattern, not {type(pattern).__name__}; try Pattern(text)")


def as_count(value: int, what: str) -> int:
    """A whole number of generations or cells."""
    if (count := index(value)) < 0:
        raise InputError(f"{what} cannot be negative")
    check_generation(count)
    return count


def not_found(what: str, generations: int) -> str:
    """How every search says that it ran out."""
    return f"{what} not found within {format_brief(generations)} generations"
