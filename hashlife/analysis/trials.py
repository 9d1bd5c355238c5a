"""Splitting a periodic pattern under any rule, by running its parts on their own."""

from hashlife.analysis.components import MAX_DISTANCE, Cell, components
from hashlife.engine.periods import Period
from hashlife.pattern import Pattern

_DISTANCES = 1, 2, 4  # times the rule's range
_MOST_STEPS = 100_000


def split_by_trial(pattern: Pattern, period: Period) -> list[list[Cell]]:
    """Take out each part that neither touches nor needs the rest, the closest knit first."""
    objects, steps = [], 0
    for distance in _DISTANCES:
        for part in list(components(pattern, min(distance * pattern.rule.range, MAX_DISTANCE))):
            steps += period.generations
            if part != pattern and steps <= _MOST_STEPS and _is_free(part, pattern, period):
                objects.append(list(part.cells()))
                pattern -= part
    return [*objects, list(pattern.cells())]


def _is_free(part: Pattern, whole: Pattern, period: Period) -> bool:
    start, rest = part, whole - part
    for _ in range(period.generations):
        part, rest, whole = part.advance(1), rest.advance(1), whole.advance(1)
        if part.dilate(part.rule.range) & rest or part | rest != whole:
            return False
    return part == start.shift(period.dx, period.dy)
