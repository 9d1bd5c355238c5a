"""Checking the arguments of a search, and turning them into what its workers need."""

import json
from collections.abc import Sequence
from hashlib import md5
from itertools import chain
from operator import index
from typing import NamedTuple

from hashlife.analysis.objects import objects
from hashlife.engineering.catalyst_search import candidates
from hashlife.engineering.catalyst_search.candidates import LONGEST_TIME, Catalyst, Cycle
from hashlife.engineering.catalyst_search.forms import Forms
from hashlife.engineering.catalyst_search.symmetries import Symmetry, symmetry_for
from hashlife.engineering.catalyst_search.tree import (
    MOST_CATALYSTS,
    MOST_FIXED,
    MOST_FORMS,
    SearchTree,
)
from hashlife.engineering.lookout import Lookout
from hashlife.engineering.outcomes import BY, Outcome, as_pattern, outcome_of
from hashlife.errors import InputError, LimitError
from hashlife.geometry import Box, Cell, as_box, grown
from hashlife.pattern import Pattern, tree_of
from hashlife.questions import as_count, on_the_plane, span
from hashlife.rules import beat_of, is_plain, transitions_of
from hashlife.rules.transitions import SYMMETRIES, next_states_of
from hashlife.steppers.circuits import circuit_of

WITHIN, RECOVERY, HOLD = 100, 40, 6

_MOST_PLACES = 2**30  # times the forms. Each has a byte, but few of those are ever touched.
_MIDDLE = 8, 0  # A small reaction around here lies in one tile of a board.


class Limits(NamedTuple):
    """The arguments of `catalysts` that steer it."""

    count_: int = 1
    within: int = WITHIN
    recovery: int = RECOVERY
    hold: int = HOLD
    region: Box | None = None
    first_hit: int | tuple[int, int] | None = None
    symmetry: str | None = None
    transparent: int = 0
    makes: Pattern | str | None = None
    by: int | None = None
    cleanly: bool = False
    in_place: bool = False


class Setup(NamedTuple):
    """A search, moved to near (0, 0). Moving it by `offset` puts it back."""

    reaction: Pattern
    offset: Cell
    cycles: tuple[Cycle, ...]  # those that may be placed, and then those of the fixed catalysts
    sources: tuple[int, ...]  # for each that may be placed, the index of its catalyst
    names: tuple[str | None, ...]  # of the catalysts
    fixed: tuple[tuple[int, int, int], ...]  # the form and frame's corner of each in the reaction
    most: int
    within: int
    hold: int
    first_hit: tuple[int, int]
    transparent: int
    symmetry: Symmetry
    region: Box
    area: Box  # It holds the frame of every placement that can be hit.
    outcome: Outcome | None

    @property
    def forms(self) -> list[Cycle]:
        return candidates.forms_of(self.cycles, beat_of(self.reaction.rule))

    @property
    def digest(self) -> str:
        """It differs for searches that differ."""
        reaction = self.reaction
        start = str(reaction.rule), reaction.generation % 2, list(reaction.cells())
        limits = self[self._fields.index("fixed") :]
        text = json.dumps([start, self.offset, self.cycles, self.sources, limits])
        return md5(text.encode(), usedforsecurity=False).hexdigest()

    def new_tree(self) -> SearchTree:
        rule, parity = self.reaction.rule, self.reaction.generation % 2
        turns, beat = self.symmetry.orientations, beat_of(rule)
        placeable = candidates.forms_of(self.cycles[: len(self.sources)], beat)
        forms = Forms(
            self.cycles,
            len(self.sources),
            candidates.twins_of(self.forms),
            [(SYMMETRIES[each], self.symmetry.shift_after(each)) for each in turns],
            [candidates.images_of(placeable, each) for each in turns],
            next_states_of(transitions_of(rule), parity),
            beat,
        )
        wanted = self.outcome
        lookout = (
            Lookout(wanted.shapes, wanted.shifts) if wanted and wanted.by is not None else None
        )
        return SearchTree(forms, tree_of(self.reaction), circuit_of(rule, parity), lookout, self)


def as_reaction(reaction: Pattern) -> Pattern:
    reaction = on_the_plane(reaction, "a search for catalysts")
    if not is_plain(reaction.rule):
        raise InputError("catalysts need a rule with two states and range 1")
    return reaction


def plan(reaction: Pattern, catalysts: Sequence[Catalyst], limits: Limits) -> Setup:
    reaction = as_reaction(reaction)
    if not 1 <= (most := index(limits.count_)) <= MOST_CATALYSTS:
        raise InputError(f"count must be from 1 to {MOST_CATALYSTS}")
    within, hold = as_count(limits.within, "within"), as_count(limits.hold, "hold")
    recovery = as_count(limits.recovery, "recovery")
    if max(within, recovery, hold) > LONGEST_TIME or not hold:
        raise InputError(
            f"within, recovery and hold are at most {LONGEST_TIME:,}, and hold at least 1"
        )
    if limits.by is not None:
        within = min(within, as_count(limits.by, "by"))
    quota = min(as_count(limits.transparent, "transparent"), most)
    placeable = candidates.placeable_cycles(catalysts, reaction, recovery, quota)

    symmetry = symmetry_for(reaction, limits.symmetry)
    for image in symmetry.images(reaction)[1:]:
        reaction |= image
    x, y, width, height = reaction.bounding_box or (0, 0, 0, 0)
    dx, dy = _MIDDLE[0] - x - width // 2, _MIDDLE[1] - y - height // 2
    side = 2 + max(chain([0], *(chain(*chain(*cycle.phases)) for cycle in placeable)))
    area = grown(Box(x + dx, y + dy, width, height), within + (most + 1) * (side + 2))
    forms = len(candidates.forms_of(placeable, beat_of(reaction.rule)))
    if forms > MOST_FORMS:
        raise LimitError(f"the catalysts have over {MOST_FORMS:,} orientations and phases")
    if (area.width + 64) * (area.height + 64) * (forms + 1) > _MOST_PLACES:
        raise LimitError("there are too many places to try: crop the reaction, or lower within")

    reaction = reaction.shift(dx, dy)
    usual_by = max(BY, within + recovery)
    outcome = outcome_of(limits.makes, limits.by, limits.cleanly, reaction, usual_by)
    if limits.in_place:
        if not (outcome and limits.makes and (made := as_pattern(limits.makes, reaction.rule))):
            raise InputError("in_place needs a pattern to make")
        if span(made.shift(dx, dy) | reaction) > 2 * LONGEST_TIME:
            raise InputError("what is to be made in place lies out of the reaction's reach")
        outcome = outcome.at([each.shift(dx, dy) for each in symmetry.images(made)], usual_by)
    fixed_cycles, fixed = _fixed_catalysts(reaction, recovery, forms)
    return Setup(
        reaction=reaction,
        offset=(-dx, -dy),
        cycles=(*placeable, *fixed_cycles),
        sources=tuple(placeable.values()),
        names=tuple(each.pattern.name for each in catalysts),
        fixed=fixed,
        most=most,
        within=within,
        hold=hold,
        first_hit=_window(limits.first_hit, within),
        transparent=quota,
        symmetry=symmetry.shift(dx, dy),
        region=area if limits.region is None else _part_of(area, as_box(limits.region), dx, dy),
        area=area,
        outcome=outcome,
    )


def _window(first_hit: int | tuple[int, int] | None, within: int) -> tuple[int, int]:
    if first_hit is None:
        return 0, within
    if not isinstance(first_hit, tuple | list):
        first_hit = 0, first_hit
    earliest, latest = (as_count(each, "first_hit") for each in first_hit)
    if earliest > min(latest, within):
        raise InputError("first_hit is (earliest, latest), and the earliest cannot be past within")
    return earliest, min(latest, within)


def _part_of(area: Box, region: Box, dx: int, dy: int) -> Box:
    """Return the part of the area that a region covers, once the region is moved."""
    xs = [min(max(x + dx - area.x, 0), area.width) for x in (region.x, region.x + region.width)]
    ys = [min(max(y + dy - area.y, 0), area.height) for y in (region.y, region.y + region.height)]
    return Box(area.x + xs[0], area.y + ys[0], xs[1] - xs[0], ys[1] - ys[0])


def _fixed_catalysts(
    reaction: Pattern, recovery: int, first_form: int
) -> tuple[list[Cycle], tuple[tuple[int, int, int], ...]]:
    """Return the cycles and places of a reaction's still lifes and oscillators.

    If it has nothing else, as when an oscillator's sparks are to be changed, none is a catalyst.
    """
    parts = objects(reaction, candidates.LONGEST_PERIOD)
    staying = [each for each in parts if each.proved and each.kind != "spaceship"]
    if len(staying) == len(parts):
        return [], ()
    if len(staying) > MOST_FIXED:
        raise LimitError(f"a reaction may come with at most {MOST_FIXED} catalysts: crop it")
    cycles, places = [], []
    for each in staying:
        cycle = candidates.cycle_of(Catalyst(each.pattern), reaction, recovery, "a fixed catalyst")
        left, top = map(min, zip(*chain(*cycle.phases), strict=True))
        cycles.append(cycle.turned(SYMMETRIES["identity"]))
        places.append((first_form, left - 1, top - 1))
        first_form += len(cycle.phases) // beat_of(reaction.rule)
    return cycles, tuple(places)
