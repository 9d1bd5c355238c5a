"""Searching for slow salvos: gliders from one direction, each of which waits for the last's ash.

The search is breadth first over *targets*, which are patterns that stay where they are. Each shape
of target is hit once in every way, by a worker, and the *strikes* that come of that are moved to
wherever else the shape turns up. A checkpoint holds the strikes, and resuming replays the search.
"""

import json
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from hashlib import md5
from itertools import accumulate, product
from math import lcm
from operator import index
from typing import Any, NamedTuple

from hashlife.analysis.fate import fate
from hashlife.analysis.history import envelope, series
from hashlife.analysis.ships import TURNS
from hashlife.engineering.outcomes import Outcome, outcome_of
from hashlife.engineering.salvos import LONGEST_PERIOD, Recipe, aim, as_target, period_in_place
from hashlife.engineering.ships import glider
from hashlife.errors import InputError, LimitError
from hashlife.files import StrPath
from hashlife.geometry import Cell
from hashlife.pattern import Pattern, with_cells
from hashlife.questions import as_count, span
from hashlife.rules.transitions import SYMMETRIES, turned
from hashlife.runtime import checkpoints, executors
from hashlife.runtime.executors import Workers
from hashlife.runtime.progress import SearchProgress

MOST_GLIDERS, LARGEST_SIDE, LONGEST_REACTION = 64, 500, 10_000
SPARE_CELLS = 24  # by which a target may outgrow the first, by default

_SHAPES_IN_A_JOB = 4

Cells = tuple[Cell, ...]


class SalvoSearch(NamedTuple):
    target: Pattern
    gliders: int
    direction: str
    outcome: Outcome | None
    max_population: int


class Strike(NamedTuple):
    """What one glider does to a target. `product` stays, and is as if it had been there at 0."""

    lane: int
    timing: int
    product: Cells
    period: int  # of the product
    census: dict[str, int]
    ships: tuple[tuple[str, str], ...]  # the apgcode and direction of each that escapes
    is_wanted: bool


Strikes = tuple[int, list[Strike]]  # the number tried on one shape, and those that are of any use


class _Target(NamedTuple):
    shape: Cells
    corner: Cell
    gliders: tuple[tuple[int, int], ...]  # that made it
    beat: int  # the least common multiple of the periods on the way


def slow_salvos(
    target: Pattern,
    gliders: int,
    *,
    direction: str = "SE",
    makes: Pattern | str | None = None,
    cleanly: bool = False,
    max_population: int | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[SearchProgress], object] | None = None,
    checkpoint: StrPath | None = None,
) -> Iterator[Recipe]:
    """Yield a shortest recipe for each thing that up to so many slow gliders make of a target.

    With `makes`, only those are given that leave its objects, or pass through its shape, and
    `cleanly` means nothing else. Ash is hit again only if no ship has escaped from it, and it has
    at most `max_population` cells, by default 24 more than the target. A long search uses `jobs`
    processes or an executor, and can save itself in a `checkpoint` file.
    """
    search = plan(target, gliders, direction, makes, cleanly, max_population)
    return run(search, Workers.of(jobs, executor), checkpoint, progress=progress)


def plan(
    target: Pattern,
    gliders: int,
    direction: str,
    makes: Pattern | str | None,
    cleanly: bool,
    max_population: int | None,
) -> SalvoSearch:
    target = as_target(target, direction)
    if not 1 <= (gliders := index(gliders)) <= MOST_GLIDERS:
        raise InputError(f"a search takes 1 to {MOST_GLIDERS} gliders")
    if span(target) > LARGEST_SIDE:
        raise LimitError(f"a target is at most {LARGEST_SIDE} cells wide and high")
    if not target or not period_in_place(target):
        raise InputError(f"the target must stay put, with a period of {LONGEST_PERIOD} or less")
    usual = target.population + SPARE_CELLS
    most = usual if max_population is None else as_count(max_population, "max_population")
    outcome = outcome_of(makes, None, cleanly, target)
    return SalvoSearch(target, gliders, direction.upper(), outcome, most)


def run(
    search: SalvoSearch,
    workers: Workers,
    path: StrPath | None,
    every_seconds: float = checkpoints.SEARCH_SECONDS,
    progress: Callable[[SearchProgress], object] | None = None,
) -> Generator[Recipe, None, None]:
    known = _Strikebook(search, workers, path, every_seconds)
    start, period = search.target, period_in_place(search.target) or 1
    x, y, _, _ = start.bounding_box or (0, 0, 0, 0)
    targets = [_Target(tuple(start.normalized().cells()), (x, y), (), period)]
    reached = {_key(start, period)}
    listed: set[object] = {(_key(start, period), ())}
    tried = 0
    for left in reversed(range(search.gliders)):
        following: list[_Target] = []
        before = tried
        with closing(known.strikes([each.shape for each in targets])) as answers:
            for done, (target, (count, strikes)) in enumerate(
                zip(targets, answers, strict=True), 1
            ):
                for strike in strikes:
                    goes_on = left and _is_a_target(search, strike)
                    if not (goes_on or strike.is_wanted):
                        continue
                    made = with_cells(start, strike.product).shift(*target.corner)
                    recipe, beat = _recipe(search, target, strike, made)
                    key = _key(made, strike.period)
                    if strike.is_wanted and (key, strike.ships) not in listed:
                        listed.add((key, strike.ships))
                        yield recipe
                    if goes_on and key not in reached:
                        reached.add(key)
                        x, y, _, _ = made.bounding_box or (0, 0, 0, 0)
                        shape = tuple(made.normalized().cells())
                        following.append(_Target(shape, (x, y), recipe.gliders, beat))
                tried += count
                if progress:
                    this_round = (tried - before) * len(targets) / done
                    growth = len(following) / done
                    total = before + sum(this_round * growth**power for power in range(left + 1))
                    progress(SearchProgress(tried, len(listed) - 1, round(total)))
        targets = following


def _is_a_target(search: SalvoSearch, strike: Strike) -> bool:
    return not strike.ships and 0 < len(strike.product) <= search.max_population


def _key(pattern: Pattern, period: int) -> Cells:
    """Return what is equal for all the phases of a pattern that stays put."""
    return min(tuple(phase.cells()) for phase in series(pattern, range(period)))


def _recipe(
    search: SalvoSearch, target: _Target, strike: Strike, made: Pattern
) -> tuple[Recipe, int]:
    """Move a strike to where its target stands. Return the whole recipe, and its beat."""
    a, b, c, d = SYMMETRIES[TURNS[search.direction]]
    x, y = turned((a, c, b, d), target.corner)  # as a glider that goes south-east sees it
    beat = lcm(target.beat, strike.period)
    gliders = *target.gliders, (strike.lane + x - y, (strike.timing - 4 * x) % beat)
    return Recipe(search.target, search.direction, gliders, made, strike.census), beat


class _Strikebook:
    """The strikes on each shape of target. They are worked out once, and saved."""

    def __init__(
        self, search: SalvoSearch, workers: Workers, path: StrPath | None, every_seconds: float
    ) -> None:
        self.search, self.workers, self.path, self.every_seconds = (
            search,
            workers,
            path,
            every_seconds,
        )
        self.known: dict[Cells, Strikes] = {}
        asked = [str(search.target.rule), list(search.target.cells()), *search[1:]]
        self.digest = md5(json.dumps(asked).encode(), usedforsecurity=False).hexdigest()
        if path is not None and (saved := checkpoints.load(path, "salvos", [1])):
            if saved["search"] != self.digest:
                raise InputError(f"{path} is the checkpoint of another search, and is left alone")
            for shape, (count, strikes) in saved["strikes"]:
                self.known[_pairs(shape)] = (
                    count,
                    [
                        Strike(lane, timing, _pairs(made), period, census, _pairs(ships), is_wanted)
                        for lane, timing, made, period, census, ships, is_wanted in strikes
                    ],
                )

    def strikes(self, shapes: list[Cells]) -> Generator[Strikes, None, None]:
        """Yield the strikes on each shape. New shapes are worked on in batches, ahead of need."""
        new = [shape for shape in dict.fromkeys(shapes) if shape not in self.known]
        jobs = (new[at : at + _SHAPES_IN_A_JOB] for at in range(0, len(new), _SHAPES_IN_A_JOB))
        work = self.workers.map(partial(_strike_all, self.search), jobs, len(new) > 16)
        counts = accumulate(work, self._add, initial=len(self.known))
        saved = checkpoints.saving(next(counts), counts, self._save, self.every_seconds)
        with closing(work), closing(saved):
            for shape in shapes:
                while shape not in self.known:
                    next(saved)  # This adds a batch to `known`, and saves it if that is due.
                yield self.known[shape]

    def _add(self, count: int, batch: dict[Cells, Strikes]) -> int:
        self.known |= batch
        return count + len(batch)

    def _save(self, _: int) -> None:
        if self.path is not None:
            fields = {"search": self.digest, "strikes": list(self.known.items())}
            checkpoints.save(self.path, "salvos", 1, fields)


def _pairs(items: list[list[Any]]) -> Any:
    return tuple(map(tuple, items))


def _strike_all(search: SalvoSearch, shapes: list[Cells]) -> dict[Cells, Strikes]:
    return {shape: _strikes(search, with_cells(search.target, shape)) for shape in shapes}


def _strikes(search: SalvoSearch, target: Pattern) -> Strikes:
    period = period_in_place(target) or 1
    lanes, clear = aim(envelope(target, period), search.direction)
    tried, found = 0, []
    for lane, timing in product(lanes, range(clear, clear + period)):
        flier = glider(search.direction, lane, timing, rule=target.rule).with_rule(target.rule)
        whole = target | flier
        end = fate(whole, LONGEST_REACTION)
        executors.sweep_up()
        tried += 1
        if not end.lifespan or end.ash is None or not (after := period_in_place(end.ash)):
            continue
        made = end.ash.advance(-end.ash.generation % after)
        ships = tuple(sorted((each.apgcode, each.direction) for each in end.ships))
        is_wanted = not search.outcome or search.outcome.is_made_by(whole, end)
        strike = Strike(
            lane, timing, tuple(made.cells()), after, end.census or {}, ships, is_wanted
        )
        if is_wanted or _is_a_target(search, strike):
            found.append(strike)
    return tried, found
