"""What several questions share: checks on their arguments, and the limit of a search."""

from operator import index

from hashlife.engine.periods import default_max_population
from hashlife.errors import InputError
from hashlife.numbers import check_generation, format_brief
from hashlife.pattern import Pattern

DEFAULT_LIMIT = 1_000_000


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


def span(pattern: Pattern) -> int:
    """The longer side of the bounding box."""
    return max((pattern.bounding_box or (0, 0, 0, 0))[2:])


def population_bound(pattern: Pattern, max_population: int | None) -> int:
    if max_population is None:
        return default_max_population(pattern.population, pattern.rule)
    return as_count(max_population, "max_population")


def not_found(
    what: str, generations: int, outgrown: bool = False, bound: str = "population"
) -> str:
    """How every search says that it ran out."""
    text = f"{what} not found within {format_brief(generations)} generations"
    return f"{text}; then it outgrew max_{bound}" if outgrown else text
