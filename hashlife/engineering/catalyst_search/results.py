"""What a search finds, and the last checks on it, which are too rare to need compiling."""

from dataclasses import dataclass, field
from functools import cached_property, reduce
from math import lcm
from operator import or_

from hashlife.analysis.fate import Fate, fate
from hashlife.analysis.history import series
from hashlife.engineering.catalyst_search.candidates import LONGEST_PERIOD, Cells, twins_of
from hashlife.engineering.catalyst_search.plan import Setup
from hashlife.engineering.interaction import first_interaction
from hashlife.engineering.outcomes import sighting
from hashlife.pattern import Pattern, with_cells, with_name
from hashlife.pickles import public
from hashlife.results import Result, in_full

# From the tree: each placement's form, x, y, hit and back; when all are back; and when it is made.
Solution = tuple[tuple[tuple[int, int, int, int, int], ...], int, int | None]


@public
@dataclass(frozen=True, repr=False)
class Placement(Result):
    """One placed catalyst, by its index among those given. `pattern` has its cells at the start.

    It first interacts after `hit` generations, and has first recovered after `back`.
    """

    catalyst: int
    position: tuple[int, int]
    hit: int
    back: int
    pattern: Pattern = field(repr=False)

    def __str__(self) -> str:
        what = self.pattern.name or f"catalyst {self.catalyst}"
        return f"{what} at {in_full(self.position)}, hit at {self.hit}, back at {self.back}"


@public
@dataclass(frozen=True, repr=False)
class Catalysis(Result):
    """A reaction with its catalysts, which are listed in the order in which they are hit.

    After `back` generations they are all whole, and `product` is the rest of the `pattern` then.
    If the search watched for a shape, that is first seen after `made` generations.
    """

    placements: tuple[Placement, ...]
    hit: int
    back: int
    pattern: Pattern = field(repr=False)
    product: Pattern = field(repr=False)
    made: int | None = None

    @cached_property
    def catalysts(self) -> Pattern:
        """All its catalysts, with those that the reaction came with, as they are when `back`."""
        return self.pattern.advance(self.back) - self.product

    @cached_property
    def fate(self) -> Fate:
        """The fate of the whole pattern, worked out when it is first asked for."""
        return fate(self.pattern)

    @cached_property
    def proved(self) -> bool:
        """Whether it is proved to settle with every catalyst still there."""
        if (ash := self.fate.ash) is None:
            return False
        last = max(ash.generation, self.catalysts.generation)
        own, ash = (each.advance(last - each.generation) for each in (self.catalysts, ash))
        times = range(LONGEST_PERIOD)
        return any(map(Pattern.__le__, series(own, times), series(ash, times)))

    def __str__(self) -> str:
        count = self.product.population
        left = {0: "nothing", 1: "1 cell"}.get(count, f"{count} cells")
        made = "" if self.made is None else f"; made at {self.made}"
        return f"{'; '.join(map(str, self.placements))}; leaving {left} at {self.back}{made}"


class Builder:
    """Turns the solutions of one search into results."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.forms = setup, setup.forms
        self.reaction = setup.reaction.shift(*setup.offset)
        self.symmetry = setup.symmetry.shift(*setup.offset)
        self.twins = twins_of(self.forms)
        beat = sum(len(cycle.phases) for cycle in setup.cycles) // max(len(self.forms), 1)
        self.sources = [
            source
            for source, cycle in zip(setup.sources, setup.cycles, strict=False)
            for _ in range(len(cycle.phases) // beat)
        ]
        fixed = (self.drawn(self.forms[form].phases[0], x, y) for form, x, y in setup.fixed)
        self.fixed = reduce(or_, fixed, self.drawn((), 0, 0))
        self.fixed_period = lcm(*(len(self.forms[form].phases) for form, _, _ in setup.fixed))

    def drawn(self, cells: Cells, x: int, y: int) -> Pattern:
        dx, dy = self.setup.offset
        return with_cells(self.reaction, cells).shift(x + dx, y + dy)

    def placements(self, solution: Solution) -> list[Placement]:
        """List the placed catalysts, each followed by its images."""
        listed = []
        for form, x, y, hit, back in solution[0]:
            source, own = self.sources[form], self.drawn(self.forms[form].phases[0], x, y)
            for image in dict.fromkeys(self.symmetry.images(own)):
                left, top, _, _ = image.bounding_box or (0, 0, 0, 0)
                named = with_name(image, self.setup.names[source])
                listed.append(Placement(source, (left, top), hit, back, named))
        return listed

    def period(self, solution: Solution) -> int:
        return lcm(self.fixed_period, *(len(self.forms[each[0]].phases) for each in solution[0]))

    def catalysis(self, solution: Solution) -> Catalysis:
        placements, (_, back, made) = self.placements(solution), solution
        together = reduce(or_, (each.pattern for each in placements), self.fixed)
        whole = with_name(self.reaction | together, None)
        product = whole.advance(back) - together.advance(back % self.period(solution))
        return Catalysis(tuple(placements), placements[0].hit, back, whole, product, made)

    def key(self, solution: Solution) -> object:
        """Return what is equal for solutions that have the same cells."""
        if len(self.symmetry.orientations) == 1:
            return frozenset((self.twins[form], x, y) for form, x, y, _, _ in solution[0])
        return frozenset(tuple(each.pattern.cells()) for each in self.placements(solution))

    def passes(self, solution: Solution) -> bool:
        """Return whether a solution of the tree meets the limits that the tree does not know."""
        earliest, latest = self.setup.first_hit
        if not earliest <= solution[0][0][3] <= latest:
            return False
        return self._stands(solution) and self._is_allowed(solution) and self._makes_it(solution)

    def _stands(self, solution: Solution) -> bool:
        """Return whether the catalysts would leave each other alone, if nothing came."""
        together, period = self.fixed, self.period(solution)
        parts = [each.pattern for each in self.placements(solution)]
        if period == 1:
            together = reduce(or_, parts, together)
            return together.advance(1) == together
        for part in parts:
            if together and first_interaction(together, part, period) is not None:
                return False
            together |= part
        return True

    def _is_allowed(self, solution: Solution) -> bool:
        placed, back, made = solution
        dx, dy = self.setup.offset
        forbidden = [
            [(x + a, y + b) for a, b in cells]
            for form, x, y, _, _ in placed
            for cells in self.forms[form].forbidden
        ]
        if not forbidden:
            return True
        whole = self.catalysis(solution).pattern.shift(-dx, -dy)
        return not sighting(forbidden, max(back, made or 0)).is_seen_in(whole, 0)

    def _makes_it(self, solution: Solution) -> bool:
        """Return whether the objects that are wanted are left in the end, beside the catalysts."""
        outcome = self.setup.outcome
        if not outcome or outcome.objects is None:
            return True
        found = self.catalysis(solution)
        if not found.proved:
            return False
        return outcome.is_left_by(found.fate, found.catalysts, len(self.symmetry.orientations))
