"""Recipes of slow gliders, and building one into a pattern."""

from dataclasses import dataclass, field
from math import lcm

from hashlife.analysis.fate import fate
from hashlife.analysis.history import envelope
from hashlife.analysis.ships import TURNS
from hashlife.clusters.names import listed
from hashlife.engineering.ships import glider
from hashlife.errors import InputError
from hashlife.pattern import Pattern, period_of
from hashlife.pickles import public
from hashlife.questions import as_count
from hashlife.results import Result, in_full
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
        self.direction, self.whole = recipe.direction, recipe.target.with_generation(0)
        self.timing: int | None = None  # of the last glider
        self.ash = self.whole  # as if it had been there from generation 0
        self.settled = 0  # when it is
        self.ships = 0  # how many have escaped by then

    def add(self, lane: int, timing: int, spacing: int | None) -> None:
        if not self.ash or not (period := period_in_place(self.ash)):
            raise InputError("a glider of the recipe has no target that stays put")
        _, clear = aim(envelope(self.ash, period), self.direction)
        first = clear + (timing - clear) % period
        end = fate(self.ash | self.glider(lane, first))
        if end.lifespan == 0:
            raise InputError(f"the glider on lane {in_full(lane)} misses its target")
        if end.ash is None or not (after := period_in_place(end.ash)):
            raise InputError(f"the glider on lane {in_full(lane)} leaves nothing that stays put")
        beat, last = lcm(period, after), self.timing
        safe = first if last is None else max(first + self.settled, last + _APART)
        chosen = safe if last is None or spacing is None else last + spacing
        chosen += (timing - chosen) % beat
        self.ash = end.ash.advance((first - timing - end.ash.generation) % after).with_generation(0)
        self.ships += len(end.ships)
        self.settled = max(self.settled, end.ash.generation + max(chosen, safe) + beat - first)
        while last is not None and spacing is None and chosen - beat > last:
            if not self.works(self.whole | self.glider(lane, chosen - beat), self.whole):
                break
            chosen -= beat
        self.whole, self.timing = self.whole | self.glider(lane, chosen), chosen

    def glider(self, lane: int, timing: int) -> Pattern:
        return glider(self.direction, lane, timing, rule=self.whole.rule)

    def works(self, whole: Pattern, before: Pattern | None = None) -> bool:
        """Return whether a pattern ends as it should, and its new glider starts in the clear."""
        if before and (
            whole.population < before.population + 5 or (whole - before).dilate(2) & before
        ):
            return False
        end = fate(whole)
        if end.ash is None or len(end.ships) != self.ships:
            return False
        return end.ash == self.ash.advance(end.ash.generation)
