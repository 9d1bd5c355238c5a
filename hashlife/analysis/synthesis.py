"""Checking a glider synthesis, and finding those on a sheet."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from hashlife.analysis.checks import (
    DEFAULT_LIMIT,
    Callback,
    Reporter,
    as_count,
    on_the_plane,
    population_bound,
    span,
)
from hashlife.analysis.components import Cell
from hashlife.analysis.encounters import reach_of
from hashlife.analysis.fate import Fate, fate, listed, ranked
from hashlife.analysis.figures import Figure, drawn, figures_in
from hashlife.analysis.flights import GLIDER_CELLS, GLIDER_CODE, Ship
from hashlife.analysis.groups import Group
from hashlife.analysis.history import envelope
from hashlife.analysis.interaction import first_interaction
from hashlife.analysis.names import NAMES
from hashlife.analysis.objects import ships, ships_among
from hashlife.analysis.rewind import check_past, free_flight, rewind
from hashlife.analysis.stock import LONGEST_PERIOD, take_stock
from hashlife.core.walks import algebra
from hashlife.errors import InputError
from hashlife.numbers import LIMIT
from hashlife.pattern import Pattern, period_of, tree_of, with_cells
from hashlife.results import Result, in_full

_SHORTEST_WINDOW = 8
_SOONEST = 4  # generations


@dataclass(frozen=True, repr=False)
class Synthesis(Result):
    """It is `valid` if its `ships` can come from infinity, and meet. If not, `reason` says why.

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

    @property
    def names(self) -> dict[str, str]:
        """The common name of each object that has one."""
        codes = [*(self.inputs or ()), *(self.outputs or ())]
        return {code: NAMES[code] for code in codes if code in NAMES}

    def __str__(self) -> str:
        text = f"{self.cost} glider{'s' * (self.cost != 1)}"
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
        flight = free_flight(_tidied(pattern), Reporter(progress, pattern, LONGEST_PERIOD))
    except InputError as fault:
        fleet = ships(pattern)
        cost = len(_gliders(fleet, pattern))
        return Synthesis(pattern, False, cost, reason=str(fault), ships=tuple(fleet))
    fleet = ships_among(flight.clusters, pattern)
    gliders, reason = _gliders(fleet, pattern), None
    inputs = ranked(Counter(part.code.text for _, _, part in flight.objects()) - Counter(gliders))
    try:
        check_past(flight, LIMIT)
    except InputError as fault:
        reason = str(fault)
    if (clash := flight.first_clash()) is None:
        reason = reason or ("its objects never meet" if fleet else "it has no gliders")
        return Synthesis(pattern, False, len(gliders), inputs, reason=reason, ships=tuple(fleet))
    end = fate(pattern, clash + limit, progress=progress)
    outputs = end.growing | (end.untouched or {}) if end.growing else end.census
    facts = len(gliders), inputs, outputs, clash + 1, end.lifespan, end.lifespan is not None
    return Synthesis(pattern, not reason, *facts, reason, tuple(fleet), end)


def _tidied(pattern: Pattern) -> Pattern:
    """What settles at once and untouched, as a label or a pre-block does, as if it always had."""
    rest = drawn(pattern, take_stock(pattern).unknown)
    if not (rest and (wait := fate(rest, _SOONEST).lifespan)):
        return pattern
    if first_interaction(rest, pattern - rest, wait) is not None:
        return pattern
    return (pattern - rest) | rewind(rest.advance(wait), wait)


def _gliders(fleet: list[Ship], pattern: Pattern) -> list[str]:
    """Their codes. In a rule that lacks Life's glider, every ship counts as one."""
    has_glider = period_of(with_cells(pattern, GLIDER_CELLS), 4).period == (4, 1, 1)
    return [ship.apgcode for ship in fleet if ship.apgcode == GLIDER_CODE or not has_glider]


def syntheses(
    sheet: Pattern, limit: int = DEFAULT_LIMIT, *, progress: Callback = None
) -> list[Synthesis]:
    """Split a pattern into the reactions that keep to themselves, and check each that has ships."""
    sheet, limit = on_the_plane(sheet, "a synthesis"), as_count(limit, "a limit")
    found = (synthesis(part, limit, progress=progress) for part in _reactions(sheet, progress))
    return [each for each in found if each.ships]


def _reactions(sheet: Pattern, progress: Callback) -> list[Pattern]:
    """Cells are of one reaction if what they become is ever within reach.

    They are followed, in windows that grow with the time, until the sheet has settled or a glider
    could have crossed it.
    """
    end = 4 * span(sheet) + 512
    end = min(end, (fate(sheet, end, progress=progress).lifespan or end) + _SHORTEST_WINDOW)
    reporter, most = Reporter(progress, sheet, end), population_bound(sheet, None)
    first = {cell: Group(cell) for cell in sheet.cells()}
    now, groups = sheet, first
    while (age := now.generation - sheet.generation) < end and now.population <= most:
        window = max(_SHORTEST_WINDOW, age // 32 * 2)
        trails = algebra.thicken(tree_of(envelope(now, window)), reach_of(sheet.rule))
        futures: dict[Figure, list[Cell]] = {}
        later: dict[Cell, Group[Cell]] = {}
        for x, y, figure in figures_in(now, trails):
            group = groups[x, y]
            for other in {groups[x + a, y + b] for a, b in figure.cells}:
                group = group.join(other)
            if figure not in futures:
                futures[figure] = [
                    *figure.pattern(now.rule, now.generation).advance(window).cells()
                ]
            later.update({(x + a, y + b): group for a, b in futures[figure]})
        now, groups = now.advance(window, progress=reporter.of_steps), later
    parts = defaultdict(list)
    for cell, group in first.items():
        parts[group.leader()].append(cell)
    return [drawn(sheet, [(0, 0, Figure.of(sheet, cells))]) for cells in parts.values()]
