"""What can be measured over one period of a periodic pattern."""

from dataclasses import dataclass

from hashlife.core.walks.neighbourhoods import note_neighbourhoods
from hashlife.engine.memory import EMPTY
from hashlife.engine.periods import Period
from hashlife.engine.planes import differing
from hashlife.pattern import Pattern, as_mask, cells_of, tree_of
from hashlife.results import Result, in_full
from hashlife.rules import grid_of, hensel, is_plain, transitions_of
from hashlife.rules.transitions import (
    CENTRE,
    EVERY_CELL,
    MOORE,
    SYMMETRIES,
    background,
    orientations,
)

# Each group, as Catagolue names it, and the symmetries that make it. Larger groups come first.
_GROUPS = [
    ("D8", {"rcw", "flip_x"}),
    ("D4_+", {"flip_x", "flip_y"}),
    ("D4_x", {"swap_xy", "swap_xy_flip"}),
    ("C4", {"rcw"}),
    ("D2_+", {"flip_x"}),
    ("D2_+", {"flip_y"}),
    ("D2_x", {"swap_xy"}),
    ("D2_x", {"swap_xy_flip"}),
    ("C2", {"rot180"}),
    ("C1", set()),
]


@dataclass(frozen=True, repr=False)
class Details(Result):
    """`heat` is the mean number of cells that change in a generation.

    `rotor` and `stator` count the cells that are alive at times and always, and `volatility` is the
    rotor's share. A spaceship has none of these. The rules are None unless the pattern's own has
    two states and range 1, and is isotropic and unbounded.
    """

    min_population: int
    max_population: int
    heat: float
    rotor: int | None
    stator: int | None
    volatility: float | None
    symmetry: str
    min_rule: str | None
    max_rule: str | None

    def __str__(self) -> str:
        facts = [f"population {in_full(self.min_population)} to {in_full(self.max_population)}"]
        facts.append(f"heat {round(self.heat, 2):g}")
        if self.volatility is not None:
            facts.append(f"rotor {in_full(self.rotor)}, stator {in_full(self.stator)}")
            facts.append(f"volatility {self.volatility:.2f}")
        facts.append(f"symmetry {self.symmetry}")
        if self.min_rule:
            facts.append(f"rules {self.min_rule} to {self.max_rule}")
        return ", ".join(facts)


def measure(pattern: Pattern, period: Period) -> Details:
    transitions, moves = transitions_of(pattern.rule), period.dx or period.dy
    least = most = pattern.population
    changes, rotor = 0, as_mask(pattern, EMPTY)
    seen = bytearray(512), bytearray(512)  # Against a dead background, and a live one.
    phase = pattern
    for _ in range(period.generations):
        note_neighbourhoods(tree_of(phase), seen[background(transitions, phase.generation)])
        phase, before = phase.advance(1), phase
        least, most = min(least, phase.population), max(most, phase.population)
        changes += (
            changed := as_mask(rotor, differing(cells_of(before), cells_of(phase)))
        ).population
        rotor = rotor if moves else rotor | changed

    used = {c ^ state * EVERY_CELL for state in (0, 1) for c in range(512) if seen[state][c]}
    used |= {0, EVERY_CELL} if transitions & 1 else {0}  # These decide what the background is.
    has_range = is_plain(pattern.rule) and not grid_of(pattern.rule)
    is_isotropic = has_range and orientations(transitions) == list(SYMMETRIES.values())
    stator = (pattern - rotor).population
    return Details(
        least,
        most,
        changes / period.generations if changes < 1e300 else float("inf"),
        None if moves else rotor.population,
        None if moves else stator,
        None if moves else rotor.population / (rotor.population + stator),
        _symmetry(pattern.normalized()),
        _rule(transitions, used, unused=False) if is_isotropic else None,
        _rule(transitions, used, unused=True) if is_isotropic else None,
    )


def _symmetry(shape: Pattern) -> str:
    kept = {name for name in SYMMETRIES if shape.transform(name).normalized() == shape}
    return next(group for group, needed in _GROUPS if needed <= kept)


def _rule(transitions: int, used: set[int], unused: bool) -> str:
    """The isotropic rule that has the transitions that were used, and is `unused` elsewhere."""
    conditions: dict[int, set[int]] = {0: set(), CENTRE: set()}
    for count in range(9):
        for alike in hensel.classes(count).values() or [frozenset({MOORE if count else 0})]:
            for centre, chosen in conditions.items():
                is_used = any(cells | centre in used for cells in alike)
                if transitions >> (min(alike) | centre) & 1 if is_used else unused:
                    chosen |= alike
    return "B{}/S{}".format(*(hensel.spell(chosen, MOORE, True) for chosen in conditions.values()))
