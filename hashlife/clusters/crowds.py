"""Finding clusters in a *crowd*: cells that are within reach of each other, and do not repeat.

Distance cannot part a crowd, so time does. Its islands of touching cells are run apart, and joined
as they interact. Any group that forms on the way may be a cluster, or may lack only the sparks that
it would shed. Once some clusters have been taken out, what is left is tried again.
"""

from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import product
from operator import or_

from hashlife.cells.planes import differing
from hashlife.clusters.figures import Figure, parts_of, reach_of
from hashlife.clusters.groups import Group
from hashlife.clusters.shapes import LARGEST_REMEMBERED, SHORT_WINDOW, Cluster, as_cluster, together
from hashlife.pattern import Pattern, as_mask, cells_of, period_of, tree_of
from hashlife.rules import Rule
from hashlife.runtime.memory import EMPTY

_LARGEST_FOLLOWED = 500  # cells. In a larger crowd, only single islands are tried.
_GENERATIONS_FOLLOWED = 8


def clusters_in(crowd: Figure, whole: Pattern) -> list[Cluster]:
    """Return the clusters in a crowd of a pattern. They may be about to disturb each other."""
    find = _clusters_in if len(crowd.cells) <= LARGEST_REMEMBERED else _clusters_in.__wrapped__
    return find(crowd, whole.rule, whole.generation % 2)


@lru_cache(maxsize=4096)
def _clusters_in(figure: Figure, rule: Rule, parity: int) -> list[Cluster]:
    found: list[Cluster] = []
    left = figure.pattern(rule, parity)
    while left:
        candidates = [each for group in _groups(left) if (each := _completed(group, left))]
        # A still island may be part of an oscillator, which shows once the ships have gone.
        best = [each for each in candidates if each.shape.moves] or candidates
        taken: set[tuple[int, int]] = set()
        for each in sorted(best, key=lambda each: -len(each.shape.figure.cells)):
            if taken.isdisjoint(each.cells()):
                taken.update(each.cells())
                found.append(each)
        if not taken:
            break
        left -= together(left, found)
    return found


def _groups(crowd: Pattern) -> Iterator[Pattern]:
    """Yield the parts of a crowd that may repeat."""
    yield from parts_of(crowd, reach_of(crowd.rule))
    yield from (starts := parts_of(crowd, crowd.rule.range))
    parts = starts
    for _ in range(_GENERATIONS_FOLLOWED if crowd.population <= _LARGEST_FOLLOWED else 0):
        if len(groups := interacting(parts)) < 2:
            return
        starts, parts = ([union(of, group) for group in groups] for of in (starts, parts))
        yield from (start for start, group in zip(starts, groups, strict=True) if group[1:])
        parts = [part.advance(1) for part in parts]


def _completed(group: Pattern, crowd: Pattern) -> Cluster | None:
    """Return a group as a cluster. A ship may take in cells of the crowd that are its sparks."""
    if cluster := as_cluster(list(group.cells()), group, SHORT_WINDOW):
        return cluster
    later = group.advance(SHORT_WINDOW)
    period = period_of(later, SHORT_WINDOW).period
    if not period or not period.moves:
        return None
    laps, phase = divmod(-SHORT_WINDOW, period.generations)
    ship = later.advance(phase).shift(laps * period.dx, laps * period.dy)
    if not group <= ship <= crowd or ship != crowd & ship.dilate(crowd.rule.range):
        return None
    return as_cluster(list(ship.cells()), crowd, SHORT_WINDOW)


def union(parts: list[Pattern], numbers: list[int]) -> Pattern:
    return reduce(or_, (parts[number] for number in numbers))


def interacting(parts: list[Pattern]) -> list[list[int]]:
    """Return the numbers of some parts, grouped by which interact in the next generation."""
    apart, shared = parts[0].advance(1), as_mask(parts[0], EMPTY).advance(1)
    for later in (part.advance(1) for part in parts[1:]):
        apart, shared = apart | later, shared | as_mask(later, tree_of(apart & later))
    whole = reduce(or_, parts).advance(1)
    wrong = shared | as_mask(whole, differing(cells_of(whole), cells_of(apart)))
    groups = [Group(number) for number in range(len(parts))]
    if wrong:
        near = wrong.dilate(reach := whole.rule.range).with_generation(parts[0].generation)
        owners = {cell: groups[n] for n, part in enumerate(parts) for cell in (part & near).cells()}
        for x, y in wrong.cells():
            around = product(range(x - reach, x + reach + 1), range(y - reach, y + reach + 1))
            reduce(Group.join, {owners[cell] for cell in around if cell in owners})
    return [sorted(group.members) for group in groups if group.members]


def is_disturbed(cluster: Cluster, whole: Pattern) -> bool:
    """Return whether the next generation of a pattern spoils one of its clusters.

    It does if a cell of the cluster's next phase is missing or shared, or if a cell appears beside
    it that neither it nor the rest would have made alone.
    """
    own, reach = together(whole, [cluster]), whole.rule.range
    around = whole & own.dilate(3 * reach)
    alone, others, both = own.advance(1), (around - own).advance(1), around.advance(1)
    if not alone <= both or alone & others:
        return True
    return bool((both - alone - others) & own.dilate(reach).with_generation(both.generation))
