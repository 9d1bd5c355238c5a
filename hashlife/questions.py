"""What several questions share: checks on their arguments, and the limit of a search."""

from operator import index

from hashlife.errors import InputError, LimitError
from hashlife.numbers import check_generation, format_brief
from hashlife.pattern import Pattern, with_only_walls
from hashlife.rules import position_matters
from hashlife.steppers.periods import default_max_population

DEFAULT_LIMIT = 1_000_000
MAX_POPULATION = 5_000_000  # for a question that lists every object


def check_patterns(*patterns: object) -> None:
    for pattern in patterns:
        if not isinstance(pattern, Pattern):
            advice = "try Pattern(text), or hashlife.named(name)"
            raise TypeError(f"expected a Pattern, not {type(pattern).__name__}; {advice}")


def on_the_plane(pattern: Pattern, what: str) -> Pattern:
    """Check that a pattern can be cut into objects, and return it with no marks but walls."""
    check_patterns(pattern)
    if position_matters(pattern.rule):
        raise InputError(
            f"{what} needs the unbounded plane of squares, which {pattern.rule} is not"
        )
    if pattern.population > MAX_POPULATION:
        raise LimitError(f"{what} takes at most {MAX_POPULATION:,} cells: crop the pattern first")
    return with_only_walls(pattern)


def as_count(value: int, what: str) -> int:
    """Check and return a whole number of generations or cells."""
    if (count := index(value)) < 0:
        raise InputError(f"{what} cannot be negative")
    check_generation(count)
    return count


def span(pattern: Pattern) -> int:
    """Return the longer side of the bounding box."""
    box = pattern.bounding_box
    return max(box.width, box.height) if box else 0


def population_bound(pattern: Pattern, max_population: int | None) -> int:
    if max_population is None:
        return default_max_population(pattern.population, pattern.rule)
    return as_count(max_population, "max_population")


def not_found(
    what: str, generations: int, outgrown: bool = False, bound: str = "population"
) -> str:
    """Return the message of a search that reached its limit."""
    text = f"{what} not found within {format_brief(generations)} generations"
    return f"{text}; then it outgrew max_{bound}" if outgrown else text
