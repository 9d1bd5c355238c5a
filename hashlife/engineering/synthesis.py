"""Checking a glider synthesis, and finding those on a sheet."""

from collections import Counter
from dataclasses import dataclass, field

from hashlife.analysis.fate import Fate, fate
from hashlife.analysis.ships import Ship
from hashlife.clusters.decompose import LONGEST_PERIOD, decompose
from hashlife.clusters.names import listed, names_of, ranked
from hashlife.engineering.interaction import first_interaction
from hashlife.engineering.reactions import reactions
from hashlife.engineering.rewind import check_past, free_flight, rewind
from hashlife.engineering.ships import GLIDER_CELLS, GLIDER_CODE, ships, ships_among
from hashlife.errors import InputError
from hashlife.numbers import LIMIT
from hashlife.pattern import Pattern, period_of, with_cells
from hashlife.pickles import public
from hashlife.questions import DEFAULT_LIMIT, as_count, on_the_plane
from hashlife.results import Result, in_full
from hashlife.runtime.progress import Callback, Reporter

_SOONEST = 4  # generations


@public
@dataclass(frozen=True, repr=False)
class Synthesis(Result):
    """A glider synthesis, and what it makes.

    It is `valid` if its `ships` can come from infinity, and meet. If not, `reason` says why.
    `cost` counts its gliders, and `inputs` its other objects by apgcode. They first interact after
    `start` generations, and settle into `outputs` after `lifespan`. That is `proved` unless the
    result grows or was not seen to settle: see its `fate`.
    """

    pattern: Pattern = field(repr=False)
    valid: bool
    cost: int
    inputs: dict[str, int] | None = field(default=None, hash=False)
    outputs: dict[str, int] | None = field(default=None, hash=False)
    start: int | None = None
    lifespan: int | None = None
    proved: bool = False
    reason: str | None = None
    ships: tuple[Ship, ...] = field(default=(), repr=False)
    fate: Fate | None = field(default=None, repr=False)

    _also_recorded = ("names",)

    @property
    def names(self) -> dict[str, str]:
        """The common name of each object that has one."""
        return names_of(self.inputs, self.outputs)

    def __str__(self) -> str:
        text = "1 glider" if self.cost == 1 else f"{self.cost} gliders"
        text += f" + {listed(self.inputs)}" if self.inputs else ""
        if self.lifespan is not None:
            text += f" -> {listed(self.outputs or {}) or 'nothing'}"
            text += f", from generation {in_full(self.start)} to {in_full(self.lifespan)}"
        elif self.fate:
            text += f", from generation {in_full(self.start)}: {self.fate}"
        return text if self.valid else f"not valid, since {self.reason}: {text}"


def synthesis(
    pattern: Pattern, limit: int = DEFAULT_LIMIT, *, progress: Callback = None
) -> Synthesis:
    """Check that a pattern's gliders can come from infinity, and find what they make.

    It waits for `limit` generations after they first interact.
    """
    pattern, limit = on_the_plane(pattern, "a synthesis"), as_count(limit, "a limit")
    try:
        flight = free_flight(
            _tidied(pattern), Reporter(progress, pattern.generation, LONGEST_PERIOD)
        )
    except InputError as error:
        fleet = ships(pattern)
        cost = len(_gliders(fleet, pattern))
        return Synthesis(pattern, False, cost, reason=str(error), ships=tuple(fleet))
    fleet = ships_among(flight.clusters, pattern)
    gliders, reason = _gliders(fleet, pattern), None
    inputs = ranked(Counter(part.code.text for _, _, part in flight.objects()) - Counter(gliders))
    try:
        check_past(flight, LIMIT)
    except InputError as error:
        reason = str(error)
    if (clash := flight.first_clash()) is None:
        reason = reason or ("its objects never meet" if fleet else "it has no gliders")
        return Synthesis(pattern, False, len(gliders), inputs, reason=reason, ships=tuple(fleet))
    end = fate(pattern, clash + limit, progress=progress)
    outputs = end.growing | (end.untouched or {}) if end.growing else end.census
    fields = len(gliders), inputs, outputs, clash + 1, end.lifespan, end.lifespan is not None
    return Synthesis(pattern, not reason, *fields, reason, tuple(fleet), end)


def _tidied(pattern: Pattern) -> Pattern:
    """Replace what settles at once, such as a label or a pre-block, by what it becomes."""
    rest = decompose(pattern, 0).rest
    if not (rest and (wait := fate(rest, _SOONEST).lifespan)):
        return pattern
    if first_interaction(rest, pattern - rest, wait) is not None:
        return pattern
    return (pattern - rest) | rewind(rest.advance(wait), wait)


def _gliders(fleet: list[Ship], pattern: Pattern) -> list[str]:
    """Return the codes of the gliders. In a rule that lacks Life's glider, every ship is one."""
    has_glider = period_of(with_cells(pattern, GLIDER_CELLS), 4).period == (4, 1, 1)
    return [ship.apgcode for ship in fleet if ship.apgcode == GLIDER_CODE or not has_glider]


def syntheses(
    sheet: Pattern, limit: int = DEFAULT_LIMIT, *, progress: Callback = None
) -> list[Synthesis]:
    """Split a pattern into the reactions that keep to themselves, and check each that has ships."""
    sheet, limit = on_the_plane(sheet, "a synthesis"), as_count(limit, "a limit")
    found = (synthesis(part, limit, progress=progress) for part in reactions(sheet, progress))
    return [each for each in found if each.ships]
