"""Recipes of slow gliders, and building one into a pattern."""

from dataclasses import dataclass, field
from math import lcm
from operator import index

from hashlife.analysis.fate import fate
from hashlife.analysis.history import envelope
from hashlife.analysis.ships import TURNS
from hashlife.clusters.names import listed
from hashlife.engineering.ships import glider
from hashlife.errors import InputError
from hashlife.pattern import Pattern, at_generation, period_of
from hashlife.pickles import public
from hashlife.questions import as_count, check_patterns, on_the_plane
from hashlife.results import Result, in_full
from hashlife.rules import is_plain, transitions_of
from hashlife.rules.transitions import SYMMETRIES, turned

LONGEST_PERIOD = 120

_REACH = 8  # A glider affects no cell that is more lanes than this from its own.
_APART = 14  # Gliders that are so many generations apart never meet, whatever their lanes.


@public
@dataclass(frozen=True, repr=False)
class Recipe(Result):
    """Slow gliders that turn a `target` into a `product`, which stays put. `salvo` builds it.

    Each of the `gliders` is a lane and a timing. Only its remainder by the periods of the targets
    matters, so that is what is given: with blinkers, 0 is an even glider and 1 an odd one. `census`
    counts the objects of the product, and the ships that escape.
    """

    target: Pattern = field(repr=False)
    direction: str
    gliders: tuple[tuple[int, int], ...]
    product: Pattern | None = field(default=None, repr=False)
    census: dict[str, int] | None = field(default=None, hash=False)

    def __post_init__(self) -> None:
        check_patterns(self.target)
        try:
            pairs = tuple((index(lane), index(timing)) for lane, timing in self.gliders)
        except (TypeError, ValueError):
            raise TypeError("give each glider as its lane and timing, as in [(-5, 0)]") from None
        object.__setattr__(self, "gliders", pairs)

    def __str__(self) -> str:
        text = " ".join(f"{in_full(lane)}:{timing}" for lane, timing in self.gliders)
        if self.census is None:
            return text
        box = self.product and self.product.bounding_box
        where = f" at {in_full((box.x, box.y))}" if box else ""
        return f"{text} -> {listed(self.census) or 'nothing'}{where}"


def period_in_place(pattern: Pattern) -> int | None:
    period = period_of(pattern, LONGEST_PERIOD).period
    return period.generations if period and not period.moves else None


def as_target(target: Pattern, direction: str) -> Pattern:
    """Return a target at generation 0, if gliders can come at it from a direction in its rule."""
    target = at_generation(on_the_plane(target, "a slow salvo"), 0)
    if not is_plain(target.rule) or transitions_of(target.rule) & 1:
        raise InputError("slow salvos need a rule with two states, range 1 and no B0")
    glider(direction, rule=target.rule)
    return target


def aim(cells: Pattern, direction: str) -> tuple[range, int]:
    """Return the lanes that pass near some cells, and a timing at which gliders are yet to."""
    a, b, c, d = SYMMETRIES[TURNS[direction.upper()]]
    seen = [turned((a, c, b, d), cell) for cell in cells.cells()]
    lanes = [x - y for x, y in seen]
    return range(min(lanes) - _REACH, max(lanes) + _REACH), 4 * (6 - min(x for x, _ in seen))


def salvo(recipe: Recipe, spacing: int | None = None) -> Pattern:
    """Return a recipe's target with its gliders, by default each as close behind as is safe.

    With a `spacing`, each follows by so many generations, or by the few more that its phase needs.
    """
    if not isinstance(recipe, Recipe):
        raise TypeError(f"expected a Recipe, not {type(recipe).__name__}")
    builder = _Builder(recipe)
    for number, (lane, timing) in enumerate(recipe.gliders):
        builder.add(lane, timing, spacing if spacing is None else as_count(spacing, "spacing"))
        if not builder.works(builder.whole):
            raise InputError(f"glider {number + 1} comes too soon: give a larger spacing, or none")
    return builder.whole


class _Builder:
    """Adds gliders one at a time, and knows what they would make if they were far apart."""

    def __init__(self, recipe: Recipe) -> None:
        self.direction = recipe.direction
        self.whole = as_target(
            recipe.target, recipe.direction
        )  # the target, with the gliders so far
        self.last: int | None = None  # the timing of the last of them
        self.ash = self.whole  # what they leave, as if it had been there from generation 0
        self.ships = 0  # how many they send away
        self.settled = 0  # a generation by which all that is over
        self.touched = self.whole  # the cells that their reactions pass over

    def add(self, lane: int, timing: int, spacing: int | None) -> None:
        if not self.ash or not (period := period_in_place(self.ash)):
            raise InputError("a glider of the recipe has no target that stays put")
        # First try the glider alone on the ash, from just short of it.
        _, clear = aim(envelope(self.ash, period), self.direction)
        trial = clear + (timing - clear) % period
        start = self.ash | self.glider(lane, trial)
        end = fate(start)
        if end.lifespan == 0:
            raise InputError(f"the glider on lane {in_full(lane)} misses its target")
        if end.ash is None or not (next_period := period_in_place(end.ash)):
            raise InputError(f"the glider on lane {in_full(lane)} leaves nothing that stays put")

        beat = lcm(period, next_period)  # Delaying it by this changes nothing.
        safe = trial if self.last is None else max(self._clear_timing(trial), self.last + _APART)
        chosen = safe if self.last is None or spacing is None else self.last + spacing
        chosen += (timing - chosen) % beat

        lag = (trial - timing - end.ash.generation) % next_period
        self.ash = end.ash.advance(lag).with_generation(0)
        self.ships += len(end.ships)
        self.settled = max(self.settled, end.ash.generation + max(chosen, safe) + beat - trial)
        self.touched |= envelope(start, end.ash.generation + next_period)
        if spacing is None:
            chosen = self._brought_forward(lane, chosen, beat)
        self.whole, self.last = self.whole | self.glider(lane, chosen), chosen

    def _clear_timing(self, trial: int) -> int:
        """Return a timing at which a glider reaches no earlier reaction until that is over."""
        _, clear = aim(self.touched, self.direction)
        return max(trial, clear) + self.settled

    def _brought_forward(self, lane: int, timing: int, beat: int) -> int:
        """Return a glider's timing, made earlier a beat at a time for as long as that works."""
        while self.last is not None and timing - beat > self.last:
            if not self.works(self.whole | self.glider(lane, timing - beat), self.whole):
                break
            timing -= beat
        return timing

    def glider(self, lane: int, timing: int) -> Pattern:
        return glider(self.direction, lane, timing, rule=self.whole.rule)

    def works(self, whole: Pattern, before: Pattern | None = None) -> bool:
        """Return whether a pattern ends as it should, and its new glider starts in the clear."""
        if before and (
            whole.population < before.population + 5 or (whole - before).dilate(2) & before
        ):
            return False
        end = fate(whole.advance(self.settled))
        if end.ash is None or len(end.ships) != self.ships:
            return False
        return end.ash == self.ash.advance(end.ash.generation)
