"""Every way for a few gliders to meet, and what comes of each."""

import json
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, islice
from operator import index
from typing import Any, NamedTuple

from hashlife import catalogue
from hashlife.analysis.fate import Fate, fate
from hashlife.analysis.objects import objects
from hashlife.cells.states import common_rule
from hashlife.clusters.names import NAMES
from hashlife.engineering import approaches
from hashlife.engineering.approaches import (
    Approach,
    ApproachJob,
    CollisionSetup,
    Planner,
    Projectile,
)
from hashlife.engineering.ships import glider
from hashlife.errors import InputError, LimitError
from hashlife.files import StrPath
from hashlife.pattern import Pattern, period_of
from hashlife.pickles import public
from hashlife.questions import as_count, on_the_plane, span
from hashlife.results import Result
from hashlife.rules import LIFE, Rule, is_plain, orientations_of, transitions_of
from hashlife.rules.transitions import turned
from hashlife.runtime import checkpoints, executors
from hashlife.runtime.checkpoints import SEARCH_SECONDS
from hashlife.runtime.executors import Workers
from hashlife.runtime.progress import SearchProgress

WITHIN, NOTHING = 16, "nothing"
MOST_SHIPS, LONGEST_WAIT, LONGEST_PERIOD, LARGEST_SIDE = 8, 1000, 120, 200

_LEAD = 8  # generations, at the least, for which a collision's pattern runs before it begins


@public
@dataclass(frozen=True, repr=False)
class Collision(Result):
    """One way to collide. The parts of `pattern` first interact at generation `start`."""

    pattern: Pattern
    start: int
    fate: Fate

    @property
    def proved(self) -> bool:
        """Whether it is proved to settle."""
        return self.fate.proved

    def __str__(self) -> str:
        return f"{one_line(self.pattern)}  {self.fate}"


def one_line(pattern: Pattern) -> str:
    """Return RLE with no header, which does not say where it is."""
    lines = pattern.to_rle().splitlines()
    return "".join(line for line in lines if not line.startswith(("#", "x")))


class CollisionSearch(NamedTuple):
    setup: CollisionSetup
    rule: Rule
    makes: dict[str, int] | None
    cleanly: bool
    corner: tuple[int, int]  # of the target


class CollisionBatch(NamedTuple):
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
    checkpoint: StrPath | None = None,
) -> Iterator[Collision]:
    """Yield each way for so many gliders and a target to meet, once up to symmetry and time.

    They all join one reaction, at most `within` generations after it starts. With `makes`, only
    those are given that leave its objects, and `cleanly` means nothing else. `ship` takes the
    glider's place. A long search uses `jobs` processes, by default one a core, or an executor.
    Given a `checkpoint` file, it saves itself there as it goes, and resumes from there.
    """
    search = plan(gliders, target, within, makes, cleanly, rule, ship)
    return _collisions(run(search, Workers.of(jobs, executor), checkpoint), progress)


def _collisions(
    steps: Generator[CollisionBatch, None, None],
    progress: Callable[[SearchProgress], object] | None,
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
) -> CollisionSearch:
    """Check the arguments of a search, and return them as its workers take them."""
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
    moving = _projectile(glider(rule=rule) if ship is None else ship.with_rule(rule))
    if not moving.period or not moving.period.moves:
        raise InputError(f"the ship is no spaceship of period {LONGEST_PERIOD} or less in {rule}")
    struck = _projectile(target.with_rule(rule).normalized()) if target else None
    symmetries = tuple(orientations_of(rule).values())
    setup = CollisionSetup(transitions_of(rule), symmetries, moving, gliders, struck, index(within))
    x, y, _, _ = (target and target.bounding_box) or (0, 0, 0, 0)
    wanted = None if makes is None else _wanted(makes, rule)
    return CollisionSearch(setup, rule, wanted, cleanly or wanted == {}, (x, y))


def _projectile(pattern: Pattern) -> Projectile:
    if span(pattern) > LARGEST_SIDE:
        raise LimitError(f"a ship or a target is at most {LARGEST_SIDE} cells wide and high")
    period = period_of(pattern, LONGEST_PERIOD).period
    return Projectile(tuple(pattern.normalized().cells()), period)


def _wanted(makes: Pattern | str, rule: Rule) -> dict[str, int]:
    """Return the objects to make. Text is a common name, an apgcode, a bundled name or RLE."""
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


class _Totals(NamedTuple):
    """How far a search has come: the jobs done, the collisions tried, and those found."""

    jobs: int
    tried: int
    found: int
    last: CollisionBatch


def run(
    search: CollisionSearch,
    workers: Workers,
    path: StrPath | None,
    every_seconds: float = SEARCH_SECONDS,
) -> Generator[CollisionBatch, None, None]:
    """Yield a batch for each job. Given a checkpoint's path, the first has all that was saved."""
    setup, rule, makes, cleanly, corner = search
    asked = [str(rule), setup.ship, setup.ships, setup.target, setup.within, makes, cleanly, corner]
    saved = (path is not None and _load(path, asked, setup)) or {"jobs": 0, "tried": 0, "found": []}
    found: list[tuple[str, int, int, int]] = saved["found"]  # The RLE, corner and start of each.
    earlier = [(Pattern(text, rule).shift(x, y), start) for text, x, y, start in found]
    resumed = CollisionBatch(
        saved["tried"], [Collision(each, start, fate(each)) for each, start in earlier]
    )

    def add(totals: _Totals, batch: CollisionBatch) -> _Totals:
        for each in batch.found:
            x, y, _, _ = each.pattern.bounding_box or (0, 0, 0, 0)
            found.append((one_line(each.pattern), x, y, each.start))
        return _Totals(totals.jobs + 1, totals.tried + batch.tried, len(found), batch)

    def save(totals: _Totals) -> None:
        """Save whole jobs only. An interrupted `add` may have put more in `found`."""
        fields = {"search": asked, "jobs": totals.jobs, "tried": totals.tried}
        checkpoints.save(path or "", "collisions", 2, fields | {"found": found[: totals.found]})

    jobs = islice(approaches.planner(setup).jobs(), saved["jobs"], None)
    is_long = setup.ships + bool(setup.target) > 2
    with closing(workers.map(partial(_try_all, search), jobs, is_long)) as batches:
        if path is None:
            yield from batches
            return
        yield resumed
        first = _Totals(saved["jobs"], resumed.tried, len(found), resumed)
        running = accumulate(batches, add, initial=first)
        with closing(checkpoints.saving(next(running), running, save, every_seconds)) as later:
            yield from (totals.last for totals in later)


def _load(path: StrPath, asked: list[Any], setup: CollisionSetup) -> dict[str, Any] | None:
    saved = checkpoints.load(path, "collisions", [1, 2])
    if saved and saved["search"] != json.loads(json.dumps(asked)):
        raise InputError(f"{path} is the checkpoint of another search, and is left alone")
    if saved and saved["version"] == 1 and approaches.can_share_a_birth(setup.transitions):
        return None  # Version 1 missed some collisions in such a rule, so start again.
    return saved


def _try_all(search: CollisionSearch, job: ApproachJob) -> CollisionBatch:
    planner, tried, found = approaches.planner(search.setup), 0, []
    for approach in planner.children(job.approach, job.time, planner.size):
        tried += 1
        pattern, lead = _drawn(search, planner, approach)
        if _is_wanted(search, end := fate(pattern)):
            found.append(Collision(pattern, lead + planner.first_hit(approach), end))
        executors.sweep_up()
    return CollisionBatch(tried, found)


def _is_wanted(search: CollisionSearch, end: Fate) -> bool:
    if search.makes is None:
        return True
    if end.census is None and not end.growing:
        return False
    left = Counter(end.census or end.growing) + Counter(end.untouched)
    wanted = Counter(search.makes)
    return left == wanted if search.cleanly else left >= wanted


def _drawn(search: CollisionSearch, planner: Planner, approach: Approach) -> tuple[Pattern, int]:
    """Return a collision's pattern a little before it begins, and how long before time 0."""
    if not (target := search.setup.target):
        pattern = Pattern.from_cells(planner.cells(approach, -_LEAD), search.rule)
        return pattern.normalized(), _LEAD
    if not target.period:
        pattern = Pattern.from_cells(planner.cells(approach, 0), search.rule)
        return pattern.shift(*search.corner), 0
    # Find the time and the orientation in which the target is as it was given.
    (piece,) = (each for each in approach if planner.forms[each.form].is_target)
    for lead in range(_LEAD, _LEAD + target.period.generations):
        for matrix in search.setup.symmetries:
            image = [turned(matrix, cell) for cell in planner.cells([piece], -lead)]
            left, top = map(min, zip(*image, strict=True))
            if {(x - left, y - top) for x, y in image} == set(target.cells):
                cells = [turned(matrix, cell) for cell in planner.cells(approach, -lead)]
                pattern = Pattern.from_cells(cells, search.rule).shift(-left, -top)
                return pattern.shift(*search.corner), lead
    raise AssertionError("every form of the target is a turn of one of its phases")
