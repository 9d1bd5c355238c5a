"""Taking a census: one batch of soups, and many batches on many cores."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from functools import partial
from operator import index
from typing import NamedTuple

from hashlife.analysis.fate import fate
from hashlife.clusters import replicators
from hashlife.clusters.compiled.settling import settle_soups
from hashlife.clusters.names import ranked
from hashlife.clusters.settling import known_shapes
from hashlife.errors import InputError, LimitError
from hashlife.files import StrPath
from hashlife.messages import warn
from hashlife.pattern import Pattern
from hashlife.rules import Rule, base_of, grid_of, states_of
from hashlife.runtime import executors
from hashlife.runtime.checkpoints import SEARCH_SECONDS, saving
from hashlife.runtime.executors import Workers
from hashlife.runtime.memory import STORE
from hashlife.soups import checkpoint, hashsoup
from hashlife.soups.result import MOST_SAMPLES, Census, Soup, longest_of, whole_seed
from hashlife.steppers.circuits import circuit_of, runs_on_tiles

MAX_SOUPS = 10**30

_TRIAL_SOUPS = 20  # The first soups run one by one, to see whether the rule suits a census.
_UNSETTLED_TO_WARN, _UNSETTLED_TO_REFUSE = 3, 10  # of those
_FEW_SOUPS = 2000  # So many are done before other processes could start.
_SMALLEST_SHARE = 100  # soups, to which the last batches shrink
_BATCH_SECONDS = 0.5
_QUEUED_EACH = 8  # batches for each worker


class SoupBatch(NamedTuple):
    empty: Census  # It gives the seed, the rule and the symmetry.
    numbers: range
    shortest: int  # A lifespan below this cannot be among the longest.


def census(
    seed: str,
    soups: int,
    symmetry: str = "C1",
    rule: Rule | str = "B3/S23",
    start: int = 0,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[Census], object] | None = None,
    checkpoint: StrPath | None = None,
) -> Census:
    """Count what so many of Catagolue's soups leave, from the one with number `start`.

    The counts are the sum of `fate` over `hashsoup(f"{seed}{number}")`. It uses `jobs` processes,
    by default one for each core, or else an executor. `progress` gets the census so far. Given a
    `checkpoint` file, it saves itself there as it goes, and resumes from there.
    """
    workers = Workers.of(jobs, executor)
    with closing(take(seed, soups, symmetry, rule, start, workers, checkpoint)) as steps:
        found = next(steps)
        for found in steps:
            if progress:
                progress(found)
    return found


def take(
    seed: str,
    soups: int,
    symmetry: str,
    rule: Rule | str,
    start: int,
    workers: Workers,
    path: StrPath | None,
    every_seconds: float = SEARCH_SECONDS,
) -> Generator[Census, None, None]:
    """Yield a census as it starts, which may be from a checkpoint, and then after each batch."""
    found, numbers = _empty_census(seed, symmetry, rule), _numbered(start, soups)
    if path is not None and (saved := checkpoint.load(path)):
        checkpoint.check_resumes(saved, found, numbers, path)
        found = saved
    else:
        hashsoup.check_symmetry(symmetry, found.rule)
    yield found
    with closing(_extend(found, numbers[found.soups :], workers)) as steps:
        if path is None:
            yield from steps
        else:
            yield from saving(found, steps, partial(checkpoint.save, path), every_seconds)


def _empty_census(seed: str, symmetry: str, rule: Rule | str) -> Census:
    if grid_of(rule := Rule(rule)):
        raise InputError("a census is of the unbounded plane; on a grid, ask each soup's fate")
    if (more := states_of(rule)) and more.family not in ("generations", "table"):
        rule = base_of(rule)  # A soup has no marks.
    seed, symmetry = hashsoup.check_seed(seed), hashsoup.check_symmetry(symmetry)
    return Census(seed, rule, symmetry, mirrored=hashsoup.needs_mirror(rule))


def _numbered(start: int, soups: int) -> range:
    if min(start := index(start), soups := index(soups)) < 0:
        raise InputError("the number of soups, and that of the first, cannot be negative")
    if start + soups > MAX_SOUPS:
        raise LimitError("soups are numbered up to 10^30")
    return range(start, start + soups)


def _extend(found: Census, numbers: range, workers: Workers) -> Generator[Census, None, None]:
    """Add these soups in order, and yield the sum after each batch."""
    empty = Census(found.seed, found.rule, found.symmetry, mirrored=found.mirrored)
    size, trial_seconds = 1, 0.0
    while numbers and found.soups < _TRIAL_SOUPS:
        more, seconds = count(SoupBatch(empty, numbers[:1], _shortest(found)))
        found, numbers, trial_seconds = found + more, numbers[1:], trial_seconds + seconds
        size = int(found.soups * _BATCH_SECONDS / trial_seconds) + 1
        _check_trial(found, len(numbers[: 1 << 60]) * trial_seconds / found.soups)
        yield found

    is_long = bool(numbers[_FEW_SOUPS:])
    worker_count = workers.count(is_long)

    def batches(left: range) -> Iterator[SoupBatch]:
        """Yield the batches. They shrink towards the end, so that the workers finish together."""
        while left:
            share = (left.stop - left.start) // (2 * worker_count) if worker_count > 1 else size
            taken = min(size, max(share, _SMALLEST_SHARE))
            yield SoupBatch(empty, left[:taken], _shortest(found))
            left = left[taken:]

    with closing(workers.map(count, batches(numbers), is_long, _QUEUED_EACH)) as results:
        for more, seconds in results:
            size = int(more.soups * min(_BATCH_SECONDS / seconds, 8)) + 1
            yield (found := found + more)


def _check_trial(found: Census, seconds_left: float) -> None:
    """Refuse a rule, or warn of it, if too many of its first soups do not settle."""
    if len(found.unsettled) < _UNSETTLED_TO_WARN:
        return
    summary = f"{len(found.unsettled)} of its first {found.soups} soups did not settle"
    if len(found.unsettled) >= _UNSETTLED_TO_REFUSE:
        example = f"hashsoup/{found.symmetry}/{whole_seed(found, found.unsettled[0])}"
        raise InputError(
            f"{found.rule} looks explosive: {summary}, and a census needs most to. To see one, "
            f"give {example} as the PATTERN of run or fate, with this --rule"
        )
    if found.soups == _TRIAL_SOUPS and seconds_left > 60:
        cost = f"at that rate the rest take {seconds_left / 3600:,.2f} hours of one core"
        warn(f"{found.rule} is slow: {summary}; {cost}", stacklevel=4)


def _shortest(found: Census) -> int:
    return found.longest[-1][1] if len(found.longest) == MOST_SAMPLES else 0


def count(batch: SoupBatch) -> tuple[Census, float]:
    """Return the census of one batch, and the seconds that it took."""
    began, (empty, numbers, shortest) = time.perf_counter(), batch
    seed, rule = empty.seed or "", empty.rule

    def soup(number: int) -> Pattern:
        return hashsoup.soup_of(f"{seed}{number}", empty.symmetry, rule, empty.mirrored)

    # The compiled loop settles most soups. `fate` takes those that it gives up.
    clusters, ages, given_up = (
        settle_soups(
            STORE,
            circuit_of(rule, 0),
            known_shapes(rule, 0),
            hashsoup.layout(empty.symmetry, f"{seed}0", empty.mirrored),
            lambda number: hashsoup.bits_of(f"{seed}{number}"),
            numbers,
            MOST_SAMPLES,
        )
        if runs_on_tiles(rule)
        else ([], [], list(numbers))
    )
    objects: Counter[str] = Counter()
    samples: dict[str, set[int]] = defaultdict(set)
    for cluster, times, soups in clusters:
        for part in cluster.shape.objects:
            objects[part.code.text] += times
            samples[part.code.text].update(soups)

    unsettled: list[Soup] = []
    lives: list[tuple[Soup, int]] = []
    for number in given_up:
        if runs_on_tiles(rule) and replicators.has_replicator(soup(number)):
            objects[replicators.CODE] += 1
            samples[replicators.CODE].add(number)
            continue
        found = fate(soup(number))
        if found.lifespan is not None:
            lives.append((number, found.lifespan))
        elif not found.growing:
            unsettled.append(number)
        for counts in found.census, found.growing, found.untouched:
            objects.update(counts or {})
            for code in counts or ():
                samples[code].add(number)
        executors.sweep_up()

    # The loop knows only an age by which each soup had settled. Few can be among the longest-lived.
    lives = longest_of(lives)
    for age, number in sorted((each for each in ages if each[0] >= shortest), reverse=True):
        if len(lives) == MOST_SAMPLES and age < lives[-1][1]:
            break
        lives = longest_of([*lives, (number, fate(soup(number)).lifespan or 0)])
    executors.sweep_up()

    objects_in_order = ranked(objects)
    result = replace(
        empty,
        soups=len(numbers),
        objects=objects_in_order,
        samples={code: [*sorted(samples[code])[:MOST_SAMPLES]] for code in objects_in_order},
        unsettled=unsettled,
        longest=lives,
        ranges=((seed, numbers.start, numbers.stop),),
    )
    return result, time.perf_counter() - began
