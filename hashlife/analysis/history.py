"""What happens on the way to a generation, from the marks that a layered step leaves."""

from collections.abc import Callable

from hashlife.analysis.checks import as_count, check_patterns
from hashlife.evolution import Changes
from hashlife.pattern import Pattern, Progress

Callback = Callable[[Progress], object] | None


def envelope(pattern: Pattern, generations: int, *, progress: Callback = None) -> Pattern:
    """The cells that are alive at any of the generations from now to so many later, inclusive."""
    check_patterns(pattern)
    pattern._advance(as_count(generations, "generations"), progress, changes := Changes())
    return pattern | pattern._with_tree(changes.found)
