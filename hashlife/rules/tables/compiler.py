"""Compiling a table's cases: into a decision diagram, or into a scan if that would be vast."""

from collections.abc import Iterable
from math import prod

from hashlife.errors import LimitError
from hashlife.rules.tables.builder import TOO_INTRICATE, build
from hashlife.rules.tables.diagram import Diagram
from hashlife.rules.tables.lines import Case, StateSet, Symmetry
from hashlife.rules.tables.scan import Scan

# Which tables are scanned must not change, since their digests depend on it.
_MOST_SCANNED = 50_000  # cases
_WORK_TO_TRY, _WORK_A_CASE = 1_000_000, 100
_MOST_WORK = 50_000_000
_MOST_WAYS = 1_000_000  # under `permute`, which cannot be scanned


def compiled(listed: Iterable[Case], states: int, symmetry: Symmetry) -> Diagram | Scan:
    """Return the diagram of these cases, or a `Scan` of them if the diagram would be vast."""
    cases = _without_repeats(listed) if symmetry.permutes else list(listed)
    can_scan = len(cases) <= _MOST_SCANNED and not symmetry.permutes
    most_work = _WORK_TO_TRY + _WORK_A_CASE * len(cases) if can_scan else _MOST_WORK
    try:
        return build(cases, states, symmetry, most_work)
    except LimitError:
        if not can_scan:
            raise
    return Scan(cases, states, symmetry)


def _without_repeats(cases: Iterable[Case]) -> list[Case]:
    """Drop the repeats that `permute` makes of a case, and refuse a vast table early.

    The measure of a table's size is the number of ways in which its cases can be partly matched.
    """
    firsts: dict[tuple[StateSet, tuple[StateSet, ...]], Case] = {}
    ways = 0
    for case in cases:
        if firsts.setdefault((case.centre, case.sets), case) is case:
            ways += prod(case.sets.count(each) + 1 for each in set(case.sets))
            if ways > _MOST_WAYS:
                raise LimitError(TOO_INTRICATE)
    return list(firsts.values())
