"""What happens on the way to a generation. Every count of generations here is from now.

A layered step logs each cell that changes, at any time, as part of its memoised result.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from hashlife.core.walks import algebra
from hashlife.errors import InputError
from hashlife.geometry import Box, as_box
from hashlife.numbers import LIMIT, check_coordinates, format_brief
from hashlife.pattern import Pattern, as_mask, changes_of, tree_of, with_only_walls, without_marks
from hashlife.questions import DEFAULT_LIMIT, as_count, check_patterns, span
from hashlife.runtime.memory import STORE
from hashlife.runtime.progress import Callback

_SLOWEST_SIGNAL = 1000  # in generations for each cell


def series(
    pattern: Pattern, generations: Iterable[int], *, progress: Callback = None
) -> Iterator[Pattern]:
    """Yield `pattern.advance(n)` for each n of a rising sequence. Each goes on from the last."""
    check_patterns(pattern)
    if isinstance(generations, int):
        raise TypeError("a series takes a sequence of generations, such as range(100)")
    return _series(pattern, iter(generations), progress)


def _series(pattern: Pattern, counts: Iterator[int], progress: Callback) -> Iterator[Pattern]:
    done = 0
    for value in counts:
        if (count := as_count(value, "generations")) < done:
            pair = f"{format_brief(count)} follows {format_brief(done)}"
            raise InputError(f"the generations of a series must rise, but {pair}")
        pattern, done = pattern.advance(count - done, progress=progress), count
        yield pattern


def envelope(pattern: Pattern, generations: int, *, progress: Callback = None) -> Pattern:
    """Return the cells that are alive at any generation from now to so many later, inclusive.

    The result has two states. Under Generations and Investigator, any state but 0 counts.
    """
    check_patterns(pattern)
    count, present = as_count(generations, "generations"), tree_of(without_marks(pattern))
    _, changed = changes_of(with_only_walls(pattern), count, progress)
    return as_mask(pattern, algebra.union(present, changed))


def stator(pattern: Pattern, generations: int, *, progress: Callback = None) -> Pattern:
    """Return the cells that are alive at every generation from now to so many later, inclusive.

    The result has two states. Under Generations and Investigator, a cell must keep its state.
    """
    check_patterns(pattern)
    count, present = as_count(generations, "generations"), tree_of(without_marks(pattern))
    _, changed = changes_of(with_only_walls(pattern), count, progress, present)
    return as_mask(pattern, algebra.difference(present, changed))


def first_change(
    pattern: Pattern, region: Box | Pattern, limit: int | None = None, *, progress: Callback = None
) -> int | None:
    """Return the generations until a cell of the region changes, or None if none does by `limit`.

    The region is a box, or the cells of a pattern. The default limit is a million, or a
    thousand for each cell of the width of pattern and region together, if that is more.
    """
    check_patterns(pattern)
    pattern = with_only_walls(pattern)
    mask = _region(pattern, region)
    limit = default_limit(pattern, mask) if limit is None else as_count(limit, "a limit")
    start = pattern.generation
    report = progress and (lambda so_far: progress(replace(so_far, target=start + limit)))

    # The jumps double until one holds a change. Then they halve, to close in on it.
    jump, is_found = 1, False
    while mask and jump and (left := start + limit - pattern.generation):
        jump = min(jump, 1 << left.bit_length() - 1)
        later, changed = changes_of(pattern, jump, report, tree_of(mask))
        if algebra.intersection(changed, tree_of(mask)):
            is_found = True
        else:
            pattern = later
        jump = jump // 2 if is_found else 2 * jump
    return pattern.generation + 1 - start if is_found else None


def default_limit(pattern: Pattern, region: Box | Pattern) -> int:
    """Return enough generations for a slow signal to cross from the pattern to the region."""
    crossing = _SLOWEST_SIGNAL * span(pattern | _region(pattern, region))
    return min(max(DEFAULT_LIMIT, crossing), LIMIT - 1 - pattern.generation)


def _region(pattern: Pattern, region: Box | Pattern) -> Pattern:
    if isinstance(region, Pattern):
        return as_mask(pattern, tree_of(region))
    x, y, width, height = as_box(region)
    check_coordinates(x, y, width // 2, height // 2)
    return as_mask(pattern, algebra.rectangle(STORE, x, y, width, height))
