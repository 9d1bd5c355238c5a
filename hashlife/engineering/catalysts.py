"""Finding where still lifes and oscillators can change a reaction, and recover."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain
from math import lcm
from operator import index
from typing import NamedTuple

from hashlife.analysis.fate import Fate, fate
from hashlife.analysis.history import envelope, series
from hashlife.engineering.catalyst_trials import LARGEST_SIDE, MOST_CATALYSTS, CatalystSearch
from hashlife.engineering.interaction import first_interaction
from hashlife.errors import InputError, LimitError
from hashlife.geometry import Box, Cell, grown
from hashlife.pattern import Pattern, at_generation, period_of, tree_of, with_cells
from hashlife.pickles import public
from hashlife.questions import as_count, on_the_plane, span
from hashlife.results import Result, in_full
from hashlife.rules import beat_of, is_plain, orientations_of, transitions_of
from hashlife.rules.transitions import next_states_of, turned
from hashlife.runtime.executors import Workers
from hashlife.runtime.memory import STORE
from hashlife.runtime.progress import SearchProgress
from hashlife.steppers.circuits import circuit_of

WITHIN, RECOVERY, HOLD = 100, 32, 6
LONGEST_TIME, LONGEST_PERIOD, MOST_FOUND = 10_000, 120, 2_000_000

_MOST_PLACES = 2**28  # times the forms, at a byte each
_FIRSTS_IN_A_JOB = 16  # placements of the first catalyst

CatalystForm = tuple[tuple[Cell, ...], ...]  # the phases of a catalyst in one orientation
Spot = tuple[int, int, int, int]  # a form's index, its x and y, and when it is hit
Recovery = tuple[int, list[int]]  # when all the catalysts are back, and when each first was
Solution = tuple[tuple[Spot, ...], Recovery]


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
    """

    placements: tuple[Placement, ...]
    hit: int
    back: int
    pattern: Pattern = field(repr=False)
    product: Pattern = field(repr=False)

    @cached_property
    def fate(self) -> Fate:
        """The fate of the whole pattern, worked out when it is first asked for."""
        return fate(self.pattern)

    @cached_property
    def proved(self) -> bool:
        """Whether it is proved to settle with every catalyst still there."""
        if (ash := self.fate.ash) is None:
            return False
        age = ash.generation - self.pattern.generation
        times = range(LONGEST_PERIOD)
        return all(
            any(map(Pattern.__le__, series(each.pattern.advance(age), times), series(ash, times)))
            for each in self.placements
        )

    def __str__(self) -> str:
        count = self.product.population
        left = {0: "nothing", 1: "1 cell"}.get(count, f"{count} cells")
        return f"{'; '.join(map(str, self.placements))}; leaving {left} at {self.back}"


class CatalystSetup(NamedTuple):
    reaction: Pattern  # with its corner at (0, 0)
    parity: int
    forms: tuple[CatalystForm, ...]
    most: int  # catalysts at a time
    within: int
    recovery: int
    hold: int


class _Candidate(NamedTuple):
    """A catalyst in one orientation and phase."""

    number: int  # among those given
    pattern: Pattern
    period: int


def catalysts(
    reaction: Pattern,
    candidates: Pattern | Iterable[Pattern],
    count: int = 1,
    *,
    within: int = WITHIN,
    recovery: int = RECOVERY,
    hold: int = HOLD,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[SearchProgress], object] | None = None,
) -> list[Catalysis]:
    """Return each way to place up to `count` of the candidates so that all are hit, and recover.

    They are tried in every orientation and phase, wherever they are first hit in the first `within`
    generations. To recover is to be whole and untouched for `hold` generations in a row, starting
    at most `recovery` after being disturbed. A search for several uses `jobs` processes, or an
    executor.
    """
    reaction = on_the_plane(reaction, "a search for catalysts")
    if not is_plain(reaction.rule):
        raise InputError("catalysts need a rule with two states and range 1")
    if not 1 <= (count := index(count)) <= MOST_CATALYSTS:
        raise InputError(f"count must be from 1 to {MOST_CATALYSTS}")
    times = as_count(within, "within"), as_count(recovery, "recovery"), as_count(hold, "hold")
    if max(times) > LONGEST_TIME or not hold:
        raise InputError(
            f"within, recovery and hold are at most {LONGEST_TIME:,}, and hold at least 1"
        )
    given = [candidates] if isinstance(candidates, Pattern) else list(candidates)
    box = reaction.bounding_box or Box(0, 0, 0, 0)
    forms: dict[CatalystForm, _Candidate] = {}
    for number, candidate in enumerate(given):
        for form, pattern in _forms(on_the_plane(candidate, "a catalyst"), reaction, number):
            forms.setdefault(form, _Candidate(number, pattern.shift(box.x, box.y), len(form)))
    workers = Workers.of(jobs, executor)
    if not reaction or not forms:
        return []
    setup = CatalystSetup(
        reaction.normalized(), reaction.generation % 2, tuple(forms), count, *times
    )

    # The first catalyst is placed here. The workers add the others to each of its placements.
    search = _new_search(setup)
    firsts = search.extend(tree_of(setup.reaction), [], count > 1)
    singles: list[Solution] = [((spot,), end) for spot, end in firsts if end]
    spots = [spot for spot, _ in firsts] if count > 1 else []
    work = (spots[at : at + _FIRSTS_IN_A_JOB] for at in range(0, len(spots), _FIRSTS_IN_A_JOB))
    found: dict[frozenset[Spot], Solution] = {}
    tried = 0
    with closing(workers.map(partial(_add_catalysts, setup), work, count > 1)) as batches:
        for trials, solutions in chain([(search.tried, singles)], batches):
            tried += trials
            for placed, end in solutions:  # Those that are hit together come in every order.
                found.setdefault(frozenset(placed), (placed, end))
            if len(found) > MOST_FOUND:
                raise LimitError(f"there are over {MOST_FOUND:,}: lower count, within or recovery")
            if progress:
                progress(SearchProgress(tried, len(found)))
    oriented, ranked = list(forms.values()), sorted(found.values(), key=_sort_key)
    return [each for solution in ranked if (each := _catalysis(reaction, oriented, solution))]


def _sort_key(solution: Solution) -> tuple[int, list[Spot]]:
    placed, _ = solution
    return len(placed), [(hit, y, x, form) for form, x, y, hit in placed]


def _forms(
    candidate: Pattern, reaction: Pattern, number: int
) -> Iterator[tuple[CatalystForm, Pattern]]:
    """Yield each form of a catalyst, in a box from (1, 1), with its first phase as a pattern."""
    rule, beat = reaction.rule, beat_of(reaction.rule)
    candidate = candidate.with_rule(rule)
    candidate = candidate.advance((reaction.generation - candidate.generation) % beat)
    period = period_of(candidate, LONGEST_PERIOD).period
    if not candidate or not period or period.moves:
        raise InputError(
            f"{candidate.name or f'catalyst {number}'} is no still life or oscillator of period "
            f"{LONGEST_PERIOD} or less in {rule}"
        )
    if span(envelope(candidate, period.generations)) > LARGEST_SIDE:
        raise LimitError(f"a catalyst is at most {LARGEST_SIDE} cells wide and high")
    phases = [[*each.cells()] for each in series(candidate.normalized(), range(period.generations))]
    like = at_generation(candidate, reaction.generation)
    for matrix in orientations_of(rule).values():
        images = [[turned(matrix, cell) for cell in phase] for phase in phases]
        left, top = map(min, zip(*chain(*images), strict=True))
        moved = [tuple(sorted((x - left + 1, y - top + 1) for x, y in image)) for image in images]
        if max(chain(*chain(*moved))) > LARGEST_SIDE:  # A hexagonal turn may stretch it.
            raise LimitError(f"a catalyst is at most {LARGEST_SIDE} cells wide and high")
        for first in range(0, len(moved), beat):
            yield (*moved[first:], *moved[:first]), with_cells(like, moved[first])


def _new_search(setup: CatalystSetup) -> CatalystSearch:
    reaction, parity, forms, count, within, recovery, hold = setup
    side = max(max(cell) for form in forms for phase in form for cell in phase) + 2
    area = grown(reaction.bounding_box or Box(0, 0, 0, 0), within + (count + 1) * (side + 2))
    if area.width * area.height * (len(forms) + 6) > _MOST_PLACES:
        raise LimitError("there are too many places to try: crop the reaction, or lower within")
    circuit = circuit_of(reaction.rule, parity)
    next_states = next_states_of(transitions_of(reaction.rule), parity)
    variants = [[list(phase) for phase in form] for form in forms]
    return CatalystSearch(STORE, circuit, next_states, variants, (*area,), (within, recovery, hold))


def _add_catalysts(setup: CatalystSetup, firsts: list[Spot]) -> tuple[int, list[Solution]]:
    """Add to each first placement, depth first. Return the number tried, and the solutions."""
    search, start, found = _new_search(setup), tree_of(setup.reaction), []
    waiting: list[tuple[Spot, ...]] = [(spot,) for spot in firsts]
    while waiting:
        placed = waiting.pop()
        has_more = len(placed) + 1 < setup.most
        for spot, end in search.extend(start, list(placed), has_more):
            if end:
                found.append(((*placed, spot), end))
            if has_more:
                waiting.append((*placed, spot))
    return search.tried, found


def _catalysis(reaction: Pattern, forms: list[_Candidate], solution: Solution) -> Catalysis | None:
    """Return a solution's result, or None if its oscillators would hit each other unprovoked."""
    placed, (back, backs) = solution
    placements, together = [], with_cells(reaction, ())
    period = lcm(*(forms[form].period for form, _, _, _ in placed))
    for (form, x, y, hit), its_back in zip(placed, backs, strict=True):
        number, pattern = forms[form].number, forms[form].pattern.shift(x, y)
        if period > 1 and together and first_interaction(together, pattern, period) is not None:
            return None
        left, top, _, _ = pattern.bounding_box or (0, 0, 0, 0)
        placements.append(Placement(number, (left, top), hit, its_back, pattern))
        together |= pattern
    whole = reaction | together
    product = whole.advance(back) - together.advance(back % period)
    return Catalysis(tuple(placements), placements[0].hit, back, whole, product)
