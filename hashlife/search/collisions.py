"""Every way for a few gliders to meet, and what comes of each."""

import json
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice
from operator import index
from typing import NamedTuple

from hashlife import catalogue
from hashlife.analysis.checks import as_count, on_the_plane, span
from hashlife.analysis.fate import Fate, fate
from hashlife.analysis.flights import glider, turned
from hashlife.analysis.names import NAMES
from hashlife.analysis.objects import objects
from hashlife.engine.states import common_rule
from hashlife.errors import InputError, LimitError
from hashlife.pattern import Pattern, period_of
from hashlife.results import Result
from hashlife.rules import LIFE, Rule, is_plain, orientations_of, transitions_of
from hashlife.search import executors, ledger
from hashlife.search.approaches import (
    Approach,
    Job,
    Planner,
    Setup,
    Thing,
    can_share_a_birth,
    planner,
)
from hashlife.search.executors import SearchProgress

WITHIN, NOTHING = 16, "nothing"
MOST_SHIPS, LONGEST_WAIT, LONGEST_PERIOD, LARGEST_SIDE = 8, 1000, 120, 200

_LEAD = 8  # generations, at the least, for which a collision's pattern runs before it begins


@dataclass(frozen=True, repr=False)
class Collision(Result):
    """The parts of `pattern` first interact at generation `start`. A target keeps its place."""

    pattern: Pattern
    start: int
    fate: Fate

    @property
    def proved(self) -> bool:
        """Whether it is proved to settle."""
        return self.fate.lifespan is not None

    def __str__(self) -> str:
        return f"{one_line(self.pattern)}  {self.fate}"


def one_line(pattern: Pattern) -> str:
    """RLE with no header, which does not say where it is."""
    return "".join(
        line for line in pattern.to_rle().splitlines() if not line.startswith(("#", "x"))
    )


class Search(NamedTuple):
    setup: Setup
    rule: Rule
    makes: dict[str, int] | None
    cleanly: bool
    corner: tuple[int, int]  # of the target


class Batch(NamedTuple):
    tried: int
    found: list[Collision]


def collisions(
    gliders: int,
    target: Pattern | None = None,
    *,
    within: int = WITHIN,
    makes: Pattern | str | None = None,
    cleanly: bool = False,
    rule: Rule | str | None = None,
    ship: Pattern | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[SearchProgress], object] | None = None,
) -> Iterator[Collision]:
    """Lazily, each way for so many gliders and a target to meet, once up to symmetry and time.

    They all join one reaction, at most `within` generations after it starts. With `makes`, only
    those are given that leave its objects, and `cleanly` means nothing else. `ship` takes the
    glider's place. A long search uses `jobs` processes, by default one a core, or an executor.
    """
    search = plan(gliders, target, within, makes, cleanly, rule, ship)
    return _collisions(
        batches(search, executors.spread_over(jobs, executor, is_long(search))), progress
    )


def _collisions(
    steps: Generator[Batch, None, None], progress: Callable[[SearchProgress], object] | None
) -> Iterator[Collision]:
    tried = found = 0
    with closing(steps):
        for batch in steps:
            tried, found = tried + batch.tried, found + len(batch.found)
            if progress:
                progress(SearchProgress(tried, found))
            yield from batch.found


def plan(
    gliders: int,
    target: Pattern | None,
    within: int,
    makes: Pattern | str | None,
    cleanly: bool,
    rule: Rule | str | None,
    ship: Pattern | None,
) -> Search:
    """Check what was asked for."""
    target, ship = (
        each if each is None else on_the_plane(each, "a collision") for each in (target, ship)
    )
    if rule is None:
        rules = [each.rule for each in (target, ship) if each is not None] or [LIFE]
        rule = common_rule(rules[0], rules[-1])
    rule = on_the_plane(Pattern(None, rule), "a collision").rule
    if not is_plain(rule) or transitions_of(rule) & 1:
        raise InputError("collisions need a rule with two states, range 1 and no B0")
    if not 2 - bool(target) <= (gliders := index(gliders)) <= MOST_SHIPS:
        raise InputError(f"a collision takes 2 to {MOST_SHIPS} gliders, or 1 or more and a target")
    if as_count(within, "within") > LONGEST_WAIT:
        raise LimitError(f"within is at most {LONGEST_WAIT} generations")
    if cleanly and makes is None:
        raise InputError("cleanly needs something to make, which may be `nothing`")
    flier = _thing(glider(rule=rule) if ship is None else ship.with_rule(rule))
    if not flier.period or not any(flier.period[1:]):
        raise InputError(f"the ship is no spaceship of period {LONGEST_PERIOD} or less in {rule}")
    aim = _thing(target.with_rule(rule).normalized()) if target else None
    setup = Setup(
        transitions_of(rule),
        tuple(orientations_of(rule).values()),
        flier,
        gliders,
        aim,
        index(within),
    )
    x, y, _, _ = (target and target.bounding_box) or (0, 0, 0, 0)
    wanted = None if makes is None else _wanted(makes, rule)
    return Search(setup, rule, wanted, cleanly or wanted == {}, (x, y))


def _thing(pattern: Pattern) -> Thing:
    if span(pattern) > LARGEST_SIDE:
        raise LimitError(f"a ship or a target is at most {LARGEST_SIDE} cells wide and high")
    return Thing(tuple(pattern.normalized().cells()), period_of(pattern, LONGEST_PERIOD).period)


def _wanted(makes: Pattern | str, rule: Rule) -> dict[str, int]:
    """Text is a common name, an apgcode, a bundled name or a pattern."""
    if makes == NOTHING:
        return {}
    if isinstance(makes, str):
        if code := next((code for code, name in NAMES.items() if makes in (code, name)), None):
            return {code: 1}
        is_name = catalogue.find_file(makes) or makes.replace("-", " ").replace(" ", "").isalpha()
        makes = catalogue.named(makes) if is_name else Pattern(makes, rule)
    codes = [each.apgcode for each in objects(on_the_plane(makes, "an outcome").with_rule(rule))]
    if None in codes:
        raise InputError("what a collision makes must be still lifes, oscillators or spaceships")
    return dict(Counter(filter(None, codes)))


def is_long(search: Search) -> bool:
    return search.setup.ships + bool(search.setup.target) > 2


def batches(
    search: Search, spread: executors.Spread[Job, Batch], done: int = 0
) -> Generator[Batch, None, None]:
    """One for each job, but for those that are `done`."""
    return spread(partial(_try_all, search), islice(planner(search.setup).jobs(), done, None))


def _try_all(search: Search, job: Job) -> Batch:
    plans, tried, found = planner(search.setup), 0, []
    for tried, approach in enumerate(plans.children(*job, plans.size), 1):  # noqa: B007
        pattern, start = _drawn(search, plans, approach)
        if _is_wanted(search, end := fate(pattern)):
            found.append(Collision(pattern, start, end))
        executors.sweep_up()
    return Batch(tried, found)


def _is_wanted(search: Search, end: Fate) -> bool:
    if search.makes is None:
        return True
    if end.census is None and not end.growing:
        return False
    left, wanted = (
        Counter(end.census or end.growing) + Counter(end.untouched),
        Counter(search.makes),
    )
    return left == wanted if search.cleanly else left >= wanted


def _drawn(search: Search, plans: Planner, approach: Approach) -> tuple[Pattern, int]:
    """The pattern a little before it begins, and when it does."""
    target = search.setup.target
    if not target:
        cells = [cell for piece in approach for cell in plans.cells(piece, -_LEAD)]
        return Pattern.from_cells(cells, search.rule).normalized(), _LEAD + plans.first_hit(
            approach
        )
    if not target.period:
        cells = [cell for piece in approach for cell in plans.cells(piece, 0)]
        return Pattern.from_cells(cells, search.rule).shift(*search.corner), plans.first_hit(
            approach
        )
    (aim,) = (piece for piece in approach if plans.forms[piece.form].is_target)
    for lead in range(_LEAD, _LEAD + target.period.generations):
        for matrix in search.setup.symmetries:
            image = [turned(matrix, cell) for cell in plans.cells(aim, -lead)]
            left, top = map(min, zip(*image, strict=True))
            if {(x - left, y - top) for x, y in image} == set(target.cells):
                cells = [
                    turned(matrix, cell) for each in approach for cell in plans.cells(each, -lead)
                ]
                pattern = Pattern.from_cells(cells, search.rule).shift(-left, -top)
                return pattern.shift(*search.corner), lead + plans.first_hit(approach)
    raise AssertionError("every form of the target is a turn of one of its phases")


class Record:
    """How far a search has come. Given a path, it goes on from that checkpoint, and saves to it."""

    def __init__(self, search: Search, path: str | None, every_seconds: float) -> None:
        self.path, self.every_seconds, self.due = path, every_seconds, 0.0
        setup = search.setup
        asked = [
            str(search.rule),
            setup.ship,
            setup.ships,
            setup.target,
            setup.within,
            *search[2:5],
        ]
        self.rule, self.asked = search.rule, json.loads(json.dumps(asked))
        saved = None if path is None else ledger.load(path, "collisions", [1, 2])
        if saved and saved["search"] != self.asked:
            raise InputError(f"{path} is the checkpoint of another search, and is left alone")
        if saved and saved["version"] == 1 and can_share_a_birth(setup.transitions):
            saved = None  # It passed over some collisions. Those that it has are found again.
        self.jobs: int = saved["jobs"] if saved else 0
        self.tried: int = saved["tried"] if saved else 0
        self.found: list[tuple[str, int, int, int]] = saved["found"] if saved else []
        self.count = len(self.found)

    def earlier(self) -> Iterator[Collision]:
        for text, x, y, start in self.found:
            pattern = Pattern(text, self.rule).shift(x, y)
            yield Collision(pattern, start, fate(pattern))

    def add(self, batch: Batch) -> None:
        found = [
            (one_line(each.pattern), *(each.pattern.bounding_box or (0, 0))[:2], each.start)
            for each in (batch.found if self.path else ())
        ]
        self.jobs, self.tried, self.count = (
            self.jobs + 1,
            self.tried + batch.tried,
            self.count + len(batch.found),
        )
        self.found += found
        if time.monotonic() >= self.due:
            self.save()

    def save(self) -> None:
        if self.path is not None:
            facts = {"search": self.asked, "jobs": self.jobs, "tried": self.tried}
            ledger.save(self.path, "collisions", 2, facts | {"found": self.found[: self.count]})
            self.due = time.monotonic() + self.every_seconds
