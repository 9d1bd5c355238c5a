"""Statistics over one period of a periodic pattern, and the rules in which a pattern works."""

from dataclasses import dataclass, replace
from functools import reduce
from operator import and_

from hashlife.analysis.neighbourhoods import note_neighbourhoods
from hashlife.cells.planes import differing
from hashlife.errors import InputError
from hashlife.pattern import Pattern, as_mask, cells_of, reoriented, tree_of, with_only_walls
from hashlife.pickles import public
from hashlife.questions import as_count, check_patterns
from hashlife.results import Result, in_full
from hashlife.rules import (
    Rule,
    beat_of,
    grid_of,
    is_hexagonal,
    is_plain,
    isotropic,
    orientations_of,
    transitions_of,
    turns_of,
)
from hashlife.rules.transitions import EVERY_CELL, SYMMETRIES, background
from hashlife.runtime.memory import EMPTY
from hashlife.runtime.progress import Callback, Reporter
from hashlife.steppers.periods import Period, prime_factors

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
_HEXAGONAL_MIRRORS = {2: "D2_x", 4: "D4_x", 6: "D6", 12: "D12"}  # By the size of the group.


@public
@dataclass(frozen=True, repr=False)
class Details(Result):
    """The statistics of a still life, oscillator or spaceship over one period.

    `heat` is the mean number of cells that change in a generation. `rotor` and `stator` count the
    cells that change and that are always alive. `volatility` is the rotor's share of both, and
    `strict_volatility` the share that has the full period. A spaceship has none of those four.
    `mod` is the generations until it recurs in any orientation. The rules are None unless
    `rule_range` accepts the pattern.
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
    mod: int | None = None
    strict_volatility: float | None = None

    def __str__(self) -> str:
        fields = [f"population {in_full(self.min_population)} to {in_full(self.max_population)}"]
        fields.append(f"heat {round(self.heat, 2):g}")
        if self.volatility is not None:
            fields.append(f"rotor {in_full(self.rotor)}, stator {in_full(self.stator)}")
            fields.append(f"volatility {self.volatility:.2f}")
        if self.strict_volatility is not None:
            fields.append(f"strict volatility {self.strict_volatility:.2f}")
        if self.mod is not None:
            fields.append(f"mod {self.mod}")
        fields.append(f"symmetry {self.symmetry}")
        if self.min_rule:
            fields.append(f"rules {self.min_rule} to {self.max_rule}")
        return ", ".join(fields)


def measure(pattern: Pattern, period: Period, reporter: Reporter) -> Details:
    """Return the details of a periodic pattern, by stepping through one period."""
    count, used, phase = period.generations, _UsedTransitions(pattern.rule), pattern
    least = most = pattern.population
    changes, rotor, mod = 0, as_mask(pattern, EMPTY), count
    images = {reoriented(pattern, name).normalized() for name in turns_of(pattern.rule)}

    # A cell has the full period unless it repeats after count / p generations, for some prime p.
    # So for each p, a copy runs that far ahead, paired with the cells in which it has differed.
    ahead = [(pattern.advance(count // p), rotor) for p in prime_factors(count) if not period.moves]
    for time in range(1, count + 1):
        reporter.reach(time)
        used.note(phase)
        ahead = [(copy.advance(1), cells | _differing(rotor, phase, copy)) for copy, cells in ahead]
        phase, before = phase.advance(1), phase
        least, most = min(least, phase.population), max(most, phase.population)
        changes += (changed := _differing(rotor, before, phase)).population
        if not period.moves:
            rotor |= changed
        is_candidate = time < mod and not count % time and not time % beat_of(pattern.rule)
        if is_candidate and phase.normalized() in images:
            mod = time

    heat = changes / count if changes < 1e300 else float("inf")
    symmetry = _symmetry(pattern.normalized())
    min_rule, max_rule = used.rules() if used.has_range else (None, None)
    found = Details(least, most, heat, None, None, None, symmetry, min_rule, max_rule, mod)
    if period.moves:
        return found
    total = rotor.population + (stator := (pattern - rotor).population)
    strict = reduce(and_, (cells for _, cells in ahead), rotor).population
    found = replace(found, rotor=rotor.population, stator=stator)
    return replace(found, volatility=rotor.population / total, strict_volatility=strict / total)


def _differing(like: Pattern, first: Pattern, second: Pattern) -> Pattern:
    return as_mask(like, differing(cells_of(first), cells_of(second)))


def rule_range(pattern: Pattern, generations: int, *, progress: Callback = None) -> tuple[str, str]:
    """Return the least and greatest isotropic rules in which a pattern runs the same so long."""
    check_patterns(pattern)
    pattern, count = with_only_walls(pattern), as_count(generations, "generations")
    used, reporter = _UsedTransitions(pattern.rule), Reporter(progress, pattern.generation, count)
    if not used.has_range:
        raise InputError(
            "a range of rules needs an isotropic two-state rule of range 1, and no grid"
        )
    earlier = pattern
    for time in range(count):
        reporter.reach(time)
        used.note(pattern)
        pattern = pattern.advance(1)
        may_repeat = time % 2 and pattern.population == earlier.population
        if may_repeat and pattern.normalized() == earlier.normalized():
            break
        if time and (time + 1).bit_count() == 1:  # This is Brent's cycle detection.
            earlier = pattern
    return used.rules()


class _UsedTransitions:
    """A record of the neighbourhoods that have occurred in a pattern's run."""

    def __init__(self, rule: Rule) -> None:
        self.transitions = transitions_of(rule)
        self.seen = bytearray(512), bytearray(512)  # Against a dead background, and a live one.
        is_isotropic = orientations_of(rule) == SYMMETRIES
        self.has_range = is_plain(rule) and not grid_of(rule) and is_isotropic

    def note(self, phase: Pattern) -> None:
        seen = self.seen[background(self.transitions, phase.generation)]
        note_neighbourhoods(tree_of(phase), seen)

    def rules(self) -> tuple[str, str]:
        used = {
            c ^ state * EVERY_CELL for state in (0, 1) for c in range(512) if self.seen[state][c]
        }
        used |= {0, EVERY_CELL} if self.transitions & 1 else {0}  # These decide the background.
        least, greatest = (_rule(self.transitions, used, unused) for unused in (False, True))
        return least, greatest


def _symmetry(shape: Pattern) -> str:
    kept = {name for name in turns_of(shape.rule) if reoriented(shape, name).normalized() == shape}
    if is_hexagonal(shape.rule):
        is_mirrored = any("swap_xy" in name for name in kept)
        return _HEXAGONAL_MIRRORS[len(kept)] if is_mirrored else f"C{len(kept)}"
    return next(group for group, needed in _GROUPS if needed <= kept)


def _rule(transitions: int, used: set[int], unused: bool) -> str:
    """Return the isotropic rule that keeps the used transitions, and gives `unused` elsewhere."""
    free = sum(1 << cells for alike in isotropic.classes() if not alike & used for cells in alike)
    return isotropic.spell(transitions | free if unused else transitions & ~free)
