"""What makes a pattern grow linearly, and what it emits.

At a late time, the pattern is parted into *free* objects, which repeat on their own and are still
there much later, and the rest, its *engine*. Some periods on, the engine is the same again, in the
same place or not, and what it has emitted is the difference between the two censuses.
"""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from math import lcm

from hashlife.analysis.ash import Cluster, Shape, as_cluster
from hashlife.analysis.checks import span
from hashlife.analysis.components import Cell, components, group_cells, part_of
from hashlife.analysis.history import stator
from hashlife.core.walks import algebra
from hashlife.pattern import Pattern, tree_of
from hashlife.rules import is_triangular

MAX_POPULATION = 1_000_000

# Most objects hold together at 2. Close gliders part at 1, and a Cordership needs more.
_DISTANCES = 2, 1, 4, 8, 16, 32
_LONGEST_PERIOD = 400
_SHORTEST_HORIZON = 512
_LARGEST_ENGINE = 10_000


def classify(pattern: Pattern, start: int, period: int) -> tuple[str, dict[str, Fraction] | None]:
    """The kind of a pattern whose population has a linear law, and its output in a generation."""
    if is_triangular(pattern.rule):  # Its objects have no apgcodes.
        return "other", None
    horizon = _SHORTEST_HORIZON + 2 * period + 4 * min(span(pattern), _LARGEST_ENGINE)
    age = start + horizon
    found: tuple[str, dict[str, Fraction] | None] = "unknown", None
    for laps in 2, 12:  # The population may repeat sooner than the engine, so it gets a second try.
        lag = laps * lcm(period, 2)
        if found[0] not in ("unknown", "other"):
            break
        if pattern.advance(age + 2 * lag + horizon).population > MAX_POPULATION:
            break
        parts = [parted(pattern.advance(age + n * lag), horizon) for n in range(3)]
        (before, _), (census, engine), (after, next_engine) = parts
        emitted = _gained(census, after)
        is_steady = emitted == _gained(before, census) and min(emitted.values(), default=0) > 0
        found = "other", None
        if is_steady and engine.population == next_engine.population:
            ranked = sorted(emitted.items(), key=lambda item: (-item[1], item[0]))
            rates = {code: Fraction(count, lag) for code, count in ranked}
            found = _kind(engine, next_engine, rates), rates
    return found


def _gained(first: list[Cluster], second: list[Cluster]) -> Counter[str]:
    """The change in the count of each object. Only shapes that differ need to be split."""
    before, after = (Counter(each.shape for each in clusters) for clusters in (first, second))
    gains: Counter[str] = Counter()
    for shape in before | after:
        if change := after[shape] - before[shape]:
            for part in shape.objects:
                gains[part.code.text] += change
    return Counter({code: change for code, change in gains.items() if change})


def _kind(engine: Pattern, later: Pattern, emits: dict[str, Fraction]) -> str:
    """There may be several engines, which go different ways. One that stays is a gun."""
    if engine == later:
        return "gun"
    are_ships = [code.startswith(("xq", "ov_q")) for code in emits]
    stays_in_part = set(components(engine, 8)) & set(components(later, 8))
    if any(are_ships) and stays_in_part and engine.normalized() != later.normalized():
        return "other"
    return "rake" if all(are_ships) else "puffer"


def parted(now: Pattern, horizon: int) -> tuple[list[Cluster], Pattern]:
    """The free clusters, and the engine."""
    futures = {t: set(now.advance(t).cells()) for t in (1, horizon // 3, horizon // 2 + 1, horizon)}
    untouched = {0: set(stator(now, horizon).cells())}  # A still life must be there all along.
    free: list[Cluster] = []
    for distance in (each * now.rule.range for each in _DISTANCES):
        engine: list[Cell] = []
        for cells in group_cells(tree_of(now), algebra.thicken(tree_of(now), distance)):
            cluster = as_cluster(cells, now, _LONGEST_PERIOD)
            times = untouched if cluster and cluster.shape.period == (1, 0, 0) else futures
            if cluster and all(_is_in(future, cluster, t) for t, future in times.items()):
                free.append(cluster)
            else:
                engine += cells
        now = part_of(now, engine)
    return free, now


def _is_in(future: set[Cell], cluster: Cluster, time: int) -> bool:
    return all((cluster.x + x, cluster.y + y) in future for x, y in _after(cluster.shape, time))


@lru_cache(maxsize=1000)
def _after(shape: Shape, time: int) -> list[Cell]:
    return list(shape.pattern().advance(time).cells())
