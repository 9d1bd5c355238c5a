"""Every way for a few gliders to meet, and what comes of each."""

import json
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, islice, product
from operator import index
from typing import Any, NamedTuple

from hashlife.analysis.fate import Fate, fate
from hashlife.analysis.ships import direction
from hashlife.cells.states import common_rule
from hashlife.engineering import approaches
from hashlife.engineering.approaches import (
    Approach,
    ApproachJob,
    CollisionSetup,
    Planner,
    Projectile,
)
from hashlife.engineering.outcomes import Outcome, outcome_of
from hashlife.engineering.ships import glider
from hashlife.errors import InputError, LimitError
from hashlife.files import StrPath
from hashlife.pattern import Pattern, period_of, with_cells
from hashlife.pickles import public
from hashlife.questions import as_count, on_the_plane, span
from hashlife.results import Result
from hashlife.rules import LIFE, Rule, is_plain, orientations_of, transitions_of
from hashlife.rules.transitions import Matrix, turned
from hashlife.runtime import checkpoints, executors
from hashlife.runtime.checkpoints import SEARCH_SECONDS
from hashlife.runtime.executors import Workers
from hashlife.runtime.progress import SearchProgress

WITHIN = 16
MOST_SHIPS, LONGEST_WAIT, LONGEST_PERIOD, LARGEST_SIDE = 8, 1000, 120, 200

_LEAD = 8  # generations, at the least, for which a collision's pattern runs before it begins


@public
@dataclass(frozen=True, repr=False)
class Collision(Result):
    """One way to collide. The parts of `pattern` first interact at generation `start`."""

    pattern: Pattern
    start: int
    fate: Fate

    _also_recorded = ("proved",)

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
    outcome: Outcome | None
    directions: tuple[str, ...] | None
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
    by: int | None = None,
    cleanly: bool = False,
    directions: str | Iterable[str] | None = None,
    rule: Rule | str | None = None,
    ship: Pattern | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[SearchProgress], object] | None = None,
    checkpoint: StrPath | None = None,
) -> Iterator[Collision]:
    """Yield each way for so many gliders and a target to meet, once up to symmetry and time.

    They all join one reaction, at most `within` generations after it starts. With `makes`, only
    those are given that leave its objects, or pass through its shape `by` that generation, and
    `cleanly` means nothing else. The gliders go only in the `directions`, and `ship` takes their
    place. A long search uses `jobs` processes, by default one a core, or an executor.
    Given a `checkpoint` file, it saves itself there as it goes, and resumes from there.
    """
    search = plan(gliders, target, within, makes, by, cleanly, directions, rule, ship)
    return each_of(run(search, Workers.of(jobs, executor), checkpoint), progress)


def each_of(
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
    by: int | None,
    cleanly: bool,
    directions: str | Iterable[str] | None,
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
    outcome = outcome_of(makes, by, cleanly, Pattern(None, rule))
    moving = _projectile(glider(rule=rule) if ship is None else ship.with_rule(rule))
    if not moving.period or not moving.period.moves:
        raise InputError(f"the ship is no spaceship of period {LONGEST_PERIOD} or less in {rule}")
    struck = _projectile(target.with_rule(rule).normalized()) if target else None
    symmetries = tuple(orientations_of(rule).values())
    setup = CollisionSetup(transitions_of(rule), symmetries, moving, gliders, struck, index(within))
    x, y, _, _ = (target and target.bounding_box) or (0, 0, 0, 0)
    if directions is not None:
        given = [directions] if isinstance(directions, str) else directions
        directions = tuple(sorted({str(each).upper() for each in given}))
        velocity = moving.period.dx, moving.period.dy
        ways = sorted({direction(*turned(matrix, velocity)) for matrix in symmetries})
        if not directions or not set(directions) <= set(ways):
            raise InputError(f"the directions are some of {', '.join(ways)}")
    return CollisionSearch(setup, rule, outcome, directions, (x, y))


def _projectile(pattern: Pattern) -> Projectile:
    if span(pattern) > LARGEST_SIDE:
        raise LimitError(f"a ship or a target is at most {LARGEST_SIDE} cells wide and high")
    period = period_of(pattern, LONGEST_PERIOD).period
    return Projectile(tuple(pattern.normalized().cells()), period)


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
    setup, rule, asked = search.setup, search.rule, _as_saved(search)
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


def _as_saved(search: CollisionSearch) -> list[Any]:
    """Return what tells a search's checkpoint from another's."""
    setup, rule, outcome, directions, corner = search
    objects, arrangement, shapes, by, cleanly, _ = outcome or Outcome(None, (), (), None, False)
    asked = [
        str(rule),
        setup.ship,
        setup.ships,
        setup.target,
        setup.within,
        objects,
        cleanly,
        corner,
    ]
    if arrangement or by is not None or directions:  # Older checkpoints have none of these.
        asked.append([arrangement, shapes, by, directions])
    return asked


def _load(path: StrPath, asked: list[Any], setup: CollisionSetup) -> dict[str, Any] | None:
    saved = checkpoints.load(path, "collisions", [1, 2])
    asked = json.loads(json.dumps(asked))
    if saved and saved["search"] != asked:
        if saved["search"] == asked[:-1] and asked[-1][1:] == [[], None, None]:
            return None  # In version 0.1 a constellation's objects could lie anywhere. Start again.
        raise InputError(f"{path} is the checkpoint of another search, and is left alone")
    if saved and saved["version"] == 1 and approaches.can_share_a_birth(setup.transitions):
        return None  # Version 1 missed some collisions in such a rule, so start again.
    return saved


def _try_all(search: CollisionSearch, job: ApproachJob) -> CollisionBatch:
    planner, outcome, tried, found = approaches.planner(search.setup), search.outcome, 0, []
    if search.directions and not _turns(search, planner, job.approach):
        return CollisionBatch(0, [])
    before = Pattern.from_cells(planner.cells(job.approach, 0), search.rule)
    hit = planner.first_hit(job.approach) if len(job.approach) > len(planner.root) else None
    for approach in planner.children(job.approach, job.time, planner.size):
        if search.directions and not _drawn(search, planner, approach):
            continue
        tried += 1
        executors.sweep_up()
        if outcome and outcome.objects is not None:
            joining = with_cells(before, planner.cells(approach[len(job.approach) :], 0))
            if not outcome.may_be_made_by(before | joining):
                continue
        pattern, lead = _drawn(search, planner, approach) or (before, 0)
        start = lead + (hit if hit and hit <= job.time else planner.first_hit(approach))
        if outcome and not outcome.is_seen_in(pattern, start):
            continue
        end = fate(pattern)
        if not outcome or outcome.objects is None or outcome.is_left_by(end):
            found.append(Collision(pattern, start, end))
    return CollisionBatch(tried, found)


def _turns(search: CollisionSearch, planner: Planner, approach: Approach) -> list[Matrix]:
    """Return the symmetries after which an approach's ships go in the directions asked for."""
    forms = (planner.forms[piece.form] for piece in approach)
    velocities = [form.period[1:] for form in forms if form.period and not form.is_target]
    return [
        matrix
        for matrix in search.setup.symmetries
        if not search.directions
        or all(direction(*turned(matrix, each)) in search.directions for each in velocities)
    ]


def _drawn(
    search: CollisionSearch, planner: Planner, approach: Approach
) -> tuple[Pattern, int] | None:
    """Return a collision's pattern a little before it begins, and how long before time 0.

    Its target is as it was given. It is None if the ships cannot then go in the directions.
    """
    target, turns = search.setup.target, _turns(search, planner, approach)

    def drawn(matrix: Matrix, lead: int) -> Pattern:
        return Pattern.from_cells(
            [turned(matrix, at) for at in planner.cells(approach, -lead)], search.rule
        )

    if not target:
        return (drawn(turns[0], _LEAD).normalized(), _LEAD) if turns else None
    (piece,) = (each for each in approach if planner.forms[each.form].is_target)
    leads = range(_LEAD, _LEAD + target.period.generations) if target.period else [0]
    for lead, matrix in product(leads, turns):
        image = [turned(matrix, cell) for cell in planner.cells([piece], -lead)]
        left, top = map(min, zip(*image, strict=True))
        if {(x - left, y - top) for x, y in image} == set(target.cells):
            return drawn(matrix, lead).shift(search.corner[0] - left, search.corner[1] - top), lead
    return None
