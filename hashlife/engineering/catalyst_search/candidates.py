"""The catalysts that a search may place, and their tables.

A *cycle* is a catalyst in one orientation, with all its phases in one *frame*: their box, grown by
a cell. A *form* is a cycle together with the phase that it has at time 0.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from hashlife.analysis.history import envelope, series
from hashlife.engineering.lookout import LARGEST_SIDE
from hashlife.errors import InputError, LimitError
from hashlife.geometry import Cell
from hashlife.pattern import Pattern, period_of, with_cells, without_marks
from hashlife.pickles import public
from hashlife.questions import as_count, check_patterns, on_the_plane, span
from hashlife.results import Result
from hashlife.rules import Rule, beat_of, orientations_of
from hashlife.rules.transitions import SYMMETRIES, Matrix, turned

LONGEST_TIME, LONGEST_PERIOD = 10_000, 120
TRANSPARENT_RECOVERY = 100

Cells = tuple[Cell, ...]


@public
@dataclass(frozen=True, repr=False)
class Catalyst(Result):
    """A still life or oscillator for `catalysts` to place, with limits of its own.

    `recovery` takes the place of the search's. The cells of `required` must never change, whether
    they are on or off. No `forbidden` pattern may ever appear with nothing else touching it. Both
    are drawn in place, as `pattern` is. A `transparent` one counts against the search's quota.
    """

    pattern: Pattern
    recovery: int | None = None
    required: Pattern | None = field(default=None, repr=False)
    forbidden: Pattern | Sequence[Pattern] | None = field(default=None, repr=False)
    transparent: bool = False

    def __post_init__(self) -> None:
        if self.forbidden is not None and not isinstance(self.forbidden, Pattern):
            object.__setattr__(self, "forbidden", tuple(self.forbidden))
        check_patterns(self.pattern, *_forbidden_of(self))
        if self.required is not None:
            check_patterns(self.required)
        if self.recovery is not None and as_count(self.recovery, "recovery") > LONGEST_TIME:
            raise InputError(f"recovery is at most {LONGEST_TIME:,}")


def _forbidden_of(catalyst: Catalyst) -> Sequence[Pattern]:
    given = catalyst.forbidden
    return [given] if isinstance(given, Pattern) else given or []


class Cycle(NamedTuple):
    """Its cells are counted from the corner of its frame."""

    phases: tuple[Cells, ...]
    required: tuple[Cells, ...]  # A symmetric catalyst has a choice, of one for each orientation.
    forbidden: tuple[Cells, ...]
    recovery: int
    is_transparent: bool

    def turned(self, matrix: Matrix) -> "Cycle":
        """Return it turned, and in its new frame."""
        left, top = map(min, zip(*(turned(matrix, at) for at in chain(*self.phases)), strict=True))

        def moved(cells: Cells) -> Cells:
            images = (turned(matrix, cell) for cell in cells)
            return tuple(sorted((x - left + 1, y - top + 1) for x, y in images))

        phases, forbidden = tuple(map(moved, self.phases)), sorted(map(moved, self.forbidden))
        required = sorted(map(moved, self.required))
        return self._replace(phases=phases, required=tuple(required), forbidden=tuple(forbidden))

    def later(self, count: int) -> "Cycle":
        return self._replace(phases=self.phases[count:] + self.phases[:count])


def cycle_of(catalyst: Catalyst, like: Pattern, recovery: int, what: str) -> Cycle:
    """Return a catalyst's cycle where it stands, under the rule and background of `like`."""
    pattern = on_the_plane(catalyst.pattern, "a catalyst").with_rule(like.rule)
    pattern = pattern.advance((like.generation - pattern.generation) % beat_of(like.rule))
    period = period_of(pattern, LONGEST_PERIOD).period
    if not pattern or not period or period.moves:
        raise InputError(
            f"{what} is no still life or oscillator of period {LONGEST_PERIOD} or less "
            f"in {like.rule}"
        )
    whole = envelope(pattern, period.generations)
    if span(whole) > LARGEST_SIDE:
        raise LimitError(f"{what} is over {LARGEST_SIDE} cells wide or high")
    required, near = _cells(catalyst.required), set(_cells(whole.dilate()))
    if not near.issuperset(required):
        raise InputError(f"a required cell of {what} is neither its own nor next to one")
    if any(
        span(each | whole) > LARGEST_SIDE
        for each in (with_cells(whole, _cells(one)) for one in _forbidden_of(catalyst))
    ):
        raise LimitError(
            f"{what} and a forbidden pattern are over {LARGEST_SIDE} cells wide or high"
        )
    return Cycle(
        tuple(map(_cells, series(pattern, range(period.generations)))),
        (required,),
        tuple(_cells(each) for each in _forbidden_of(catalyst) if each),
        recovery if catalyst.recovery is None else catalyst.recovery,
        bool(catalyst.transparent),
    )


def _cells(pattern: Pattern | None) -> Cells:
    if pattern and span(pattern) > LARGEST_SIDE + 2:
        raise LimitError(f"required or forbidden cells lie at most {LARGEST_SIDE} apart")
    return tuple(without_marks(pattern).cells()) if pattern else ()


def placeable_cycles(
    catalysts: Sequence[Catalyst], like: Pattern, recovery: int, quota: int
) -> dict[Cycle, int]:
    """Return each distinct cycle that may be placed, with the index of its catalyst.

    With a quota, a catalyst that has no limits of its own may also be placed as a transparent one.
    """
    cycles: dict[Cycle, int] = {}
    slow: list[tuple[Cycle, int]] = []
    for number, catalyst in enumerate(catalysts):
        cycle = cycle_of(catalyst, like, recovery, catalyst.pattern.name or f"catalyst {number}")
        is_plain = catalyst.recovery is None and not any(cycle.required)
        if not cycle.is_transparent:
            cycles = dict.fromkeys(_orientations(cycle, like.rule), number) | cycles
        if quota and is_plain and recovery < TRANSPARENT_RECOVERY:
            slow.append(
                (cycle._replace(recovery=TRANSPARENT_RECOVERY, is_transparent=True), number)
            )
        elif quota and cycle.is_transparent:
            slow.append((cycle, number))
    ordered = dict(sorted(cycles.items(), key=lambda item: item[1]))
    for cycle, number in slow:
        for each in _orientations(cycle, like.rule):
            ordered.setdefault(each, number)
    return ordered


def _orientations(cycle: Cycle, rule: Rule) -> list[Cycle]:
    """Return a cycle's orientations. Those that differ only in their required cells become one."""
    choices: dict[Cycle, set[Cells]] = {}
    for matrix in orientations_of(rule).values():
        image = cycle.turned(matrix)
        if max(chain(*chain(*image.phases))) > LARGEST_SIDE:  # A hexagonal turn may stretch it.
            raise LimitError(f"a catalyst is at most {LARGEST_SIDE} cells wide and high")
        least = min(forms_of([image], beat_of(rule)))  # So any phase gives the same cycle.
        choices.setdefault(least._replace(required=()), set()).update(least.required)
    return [each._replace(required=tuple(sorted(required))) for each, required in choices.items()]


def forms_of(cycles: Iterable[Cycle], beat: int) -> list[Cycle]:
    """Return the forms of some cycles, each as a cycle that starts with its phase."""
    return [cycle.later(n) for cycle in cycles for n in range(0, len(cycle.phases), beat)]


def twins_of(forms: Sequence[Cycle]) -> list[int]:
    """Return, for each form, the index of the first that has the same cells."""
    firsts: dict[tuple[Cells, ...], int] = {}
    return [firsts.setdefault(form.phases, number) for number, form in enumerate(forms)]


def images_of(forms: Sequence[Cycle], orientation: str) -> list[int]:
    """Return, for each form, the index of the one that it turns into."""
    numbers = {form: number for number, form in enumerate(forms)}
    return [numbers[form.turned(SYMMETRIES[orientation])] for form in forms]
