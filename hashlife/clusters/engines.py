"""What makes a pattern grow linearly, and what it emits.

At a late time, the pattern is sorted into *free* objects, which repeat on their own and are still
there much later, and the rest, its *engine*. Some periods on, the engine is the same again, in the
same place or not, and what it has emitted is the difference between the two censuses.
"""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from math import lcm

from hashlife.clusters.decompose import LOOSE_PERIOD, decompose
from hashlife.clusters.figures import parts_of
from hashlife.clusters.shapes import Cluster, Shape, together
from hashlife.core.walks import algebra
from hashlife.geometry import Cell
from hashlife.pattern import Pattern, changes_of, tree_of, with_tree
from hashlife.questions import span
from hashlife.rules import is_triangular, without_grid

MAX_POPULATION = 1_000_000

_SHORTEST_HORIZON = 512
_LARGEST_ENGINE = 10_000


def classify(pattern: Pattern, start: int, period: int) -> tuple[str, dict[str, Fraction] | None]:
    """Return the kind of a pattern that grows linearly, and its output in a generation."""
    if is_triangular(pattern.rule):  # Its objects have no apgcodes.
        return "other", None
    horizon = horizon_for(pattern, period)
    age = start + horizon
    found: tuple[str, dict[str, Fraction] | None] = "unknown", None
    for laps in 2, 12:  # The population may repeat sooner than the engine, so it gets a second try.
        lag = laps * lcm(period, 2)
        if found[0] not in ("unknown", "other"):
            break
        if pattern.advance(age + 2 * lag + horizon).population > MAX_POPULATION:
            break
        parts = [find_engine(pattern.advance(age + n * lag), horizon) for n in range(3)]
        (before, _), (census, engine), (after, next_engine) = parts
        emitted = _gained(census, after)
        is_steady = emitted == _gained(before, census) and min(emitted.values(), default=0) > 0
        found = "other", None
        if is_steady and engine.population == next_engine.population:
            ranked = sorted(emitted.items(), key=lambda item: (-item[1], item[0]))
            rates = {code: Fraction(count, lag) for code, count in ranked}
            found = _kind(engine, next_engine, rates), rates
    return found


def horizon_for(pattern: Pattern, period: int) -> int:
    """Return how long an object must last, for it to be no part of a pattern's engine."""
    return _SHORTEST_HORIZON + 2 * period + 4 * min(span(pattern), _LARGEST_ENGINE)


def shift_within(part: Pattern, later: Pattern) -> Cell | None:
    """Return a shift that takes all of a part to cells of a later pattern, if there is one."""
    cells, targets = list(part.cells()), set(later.cells())
    shifts = sorted((x - cells[0][0], y - cells[0][1]) for x, y in targets)
    return next((s for s in shifts if all((x + s[0], y + s[1]) in targets for x, y in cells)), None)


def _gained(first: list[Cluster], second: list[Cluster]) -> Counter[str]:
    """Return the change in the count of each object. Only shapes that differ need to be split."""
    before, after = (Counter(each.shape for each in clusters) for clusters in (first, second))
    gains: Counter[str] = Counter()
    for shape in before | after:
        if change := after[shape] - before[shape]:
            for part in shape.objects:
                gains[part.code.text] += change
    return Counter({code: change for code, change in gains.items() if change})


def _kind(engine: Pattern, later: Pattern, emits: dict[str, Fraction]) -> str:
    """Return gun, rake, puffer or other. There may be several engines, going different ways."""
    if engine == later:
        return "gun"
    are_ships = [code.startswith(("xq", "ov_q")) for code in emits]
    stays_in_part = set(parts_of(engine, 8)) & set(parts_of(later, 8))
    if any(are_ships) and stays_in_part and engine.normalized() != later.normalized():
        return "other"
    return "rake" if all(are_ships) else "puffer"


def find_engine(now: Pattern, horizon: int) -> tuple[list[Cluster], Pattern]:
    """Return the clusters that are still there `horizon` generations later, and the rest."""
    futures = {t: set(now.advance(t).cells()) for t in (1, horizon // 3, horizon // 2 + 1, horizon)}
    changed = changes_of(now, horizon, watched=tree_of(now))[1]
    untouched = {0: set(with_tree(now, algebra.difference(tree_of(now), changed)).cells())}

    def lasts(cluster: Cluster) -> bool:
        x, y, shape = cluster
        times = (
            untouched if shape.period == (1, 0, 0) else futures
        )  # A still life must never change.
        return all(
            (x + a, y + b) in cells for t, cells in times.items() for a, b in _after(shape, t)
        )

    free: list[Cluster] = []
    for cluster in decompose(now.with_rule(without_grid(now.rule)), LOOSE_PERIOD).clusters:
        free += [cluster] if lasts(cluster) else filter(lasts, cluster.split())
    return free, now - together(now, free)


@lru_cache(maxsize=1000)
def _after(shape: Shape, time: int) -> list[Cell]:
    return list(shape.pattern().advance(time).cells())
