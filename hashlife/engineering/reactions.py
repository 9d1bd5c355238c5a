"""Splitting a sheet into the reactions that keep to themselves."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache, reduce
from itertools import accumulate
from operator import or_

from hashlife.analysis.fate import fate
from hashlife.clusters.crowds import interacting, union
from hashlife.clusters.decompose import decompose
from hashlife.clusters.figures import Figure, drawn, figures_in, near, reach_of, trails
from hashlife.clusters.groups import Group
from hashlife.clusters.shapes import LARGEST_REMEMBERED, SHORT_WINDOW, cut
from hashlife.engineering.interaction import first_interaction
from hashlife.geometry import Cell
from hashlife.pattern import Pattern, with_cells
from hashlife.questions import population_bound, span
from hashlife.rules import Rule
from hashlife.runtime.progress import Callback, Reporter

_SHORTEST_WINDOW = 8
_LONGEST_TRAIL = 4096  # generations. Past that, a few parts are followed with no trails.
_MOST_PARTS = 8  # to follow closely, which takes the square of their number. More halve the window.

Owners = dict[Cell, Group[Cell]]  # For each cell now, the sheet's cells that it has come from.


def reactions(sheet: Pattern, progress: Callback) -> list[Pattern]:
    """Return the parts of a sheet that never interact with each other, in reading order.

    Its objects are followed, in windows that grow with the time, until the sheet has settled or a
    glider could have crossed it. Only those whose trails touch in a window need a closer look.
    """
    end = 4 * span(sheet) + 512
    lifespan = fate(sheet, end, progress=progress).lifespan
    end = min(end, (lifespan or end) + _SHORTEST_WINDOW)
    reporter, most = Reporter(progress, sheet.generation, end), population_bound(sheet, None)
    groups = [Group(*cells) for cells in _starting_parts(sheet)]
    now, owners = sheet, {cell: group for group in groups for cell in group.members}
    while (age := now.generation - sheet.generation) < end and now.population <= most:
        window = max(_SHORTEST_WINDOW, 1 << age.bit_length() >> 2)
        now, owners = now.advance(window, progress=reporter.of_steps), _follow(now, owners, window)
    if lifespan is not None:  # The parts of a slow oscillator may not have met yet.
        for cluster in decompose(now).clusters:
            for each in cluster.split() if cluster.shape.period.generations > SHORT_WINDOW else ():
                reduce(Group.join, {owners[cell] for cell in each.cells()})
    found = [sheet & with_cells(sheet, group.members) for group in groups if group.members]
    return sorted(found, key=lambda part: next(part.cells())[::-1])


def _starting_parts(sheet: Pattern) -> list[list[Cell]]:
    """Return the cells of each ship, of each cluster that stays, and of each unknown part."""
    parts = decompose(sheet, 0)
    clusters = parts.clusters + parts.disturbed
    found = [
        one.cells() for each in clusters for one in (each.split() if each.shape.moves else [each])
    ]
    return found + [[(x + a, y + b) for a, b in each.cells] for x, y, each in parts.unknown()]


def _follow(now: Pattern, owners: Owners, window: int) -> Owners:
    """Return the owners of a pattern's cells a window later, joining any that interact."""
    if window > _LONGEST_TRAIL:
        whole = _by_owner(owners, owners)
        if len(whole) <= _MOST_PARTS:
            apart = [now & with_cells(now, cells) for cells in whole.values()]
            return _follow_closely(list(whole), apart, window)
    later = Owners()
    for x, y, figure, shape in cut(now, trails(now, window), SHORT_WINDOW):
        parts = _by_owner(owners, ((x + a, y + b) for a, b in figure.cells))
        if len(parts) == 1:
            later |= dict.fromkeys(_future(now, x, y, figure, window), *parts)
            continue
        close = drawn(now, [(x, y, figure)])
        apart = [close & with_cells(now, cells) for cells in parts.values()]
        if shape and _keep_apart(apart, shape.period.generations):  # As a salvo does, for ever.
            later |= _left_alone(list(parts), apart, window)
        elif len(parts) <= _MOST_PARTS or window <= _SHORTEST_WINDOW:
            later |= _follow_closely(list(parts), apart, window)
        elif passing := _passing(close, window):
            later |= _follow(passing, owners, window) | _follow(close - passing, owners, window)
        else:
            half = window // 2
            later |= _follow(close.advance(half), _follow(close, owners, half), half)
    return later


def _keep_apart(parts: list[Pattern], count: int) -> bool:
    """Return whether some parts do not interact in the next few generations."""
    for _ in range(count):
        whole, parts = reduce(or_, parts).advance(1), [part.advance(1) for part in parts]
        if whole != reduce(or_, parts) or whole.population != sum(p.population for p in parts):
            return False
    return True


def _passing(whole: Pattern, window: int) -> Pattern | None:
    """Return those pieces of a pattern that fly on through a window, untouched by the rest."""
    cells = set(whole.advance(window).cells())
    pieces = figures_in(whole, near(whole, reach_of(whole.rule)))
    futures = ((piece, _future(whole, *piece, window)) for piece in pieces)
    passing = drawn(
        whole,
        [p for p, future in futures if future and p[:2] not in future and cells.issuperset(future)],
    )
    is_apart = passing != whole and first_interaction(passing, whole - passing, window) is None
    return passing if is_apart else None


def _by_owner(owners: Owners, cells: Iterable[Cell]) -> dict[Group[Cell], list[Cell]]:
    parts = defaultdict(list)
    for cell in cells:
        parts[owners[cell].leader()].append(cell)
    return parts


def _future(now: Pattern, x: int, y: int, figure: Figure, window: int) -> list[Cell]:
    """Return the cells that a figure at (x, y) has a window later, if it is left alone."""
    advance = _advanced if len(figure.cells) <= LARGEST_REMEMBERED else _advanced.__wrapped__
    return [(x + a, y + b) for a, b in advance(figure, now.rule, now.generation % 2, window)]


@lru_cache(maxsize=4096)
def _advanced(figure: Figure, rule: Rule, parity: int, window: int) -> list[Cell]:
    return list(figure.pattern(rule, parity).advance(window).cells())


def _follow_closely(groups: list[Group[Cell]], parts: list[Pattern], count: int) -> Owners:
    """Do as `_follow` does for a few parts, from one interaction to the next."""
    while count and (time := _first_interaction(parts, count)):
        parts = [part.advance(time - 1) for part in parts]
        joined = interacting(parts)
        groups = [reduce(Group.join, (groups[n] for n in numbers)) for numbers in joined]
        parts, count = [union(parts, numbers).advance(1) for numbers in joined], count - time
    return _left_alone(groups, parts, count)


def _left_alone(groups: list[Group[Cell]], parts: list[Pattern], count: int) -> Owners:
    """Return the owners of the cells that some parts have later, if they do not interact."""
    later = (part.advance(count) for part in parts)
    return {cell: group for group, part in zip(groups, later, strict=True) for cell in part.cells()}


def _first_interaction(parts: list[Pattern], count: int) -> int | None:
    """Return when any two of some parts first interact, if that is within `count` generations."""
    first = None
    for part, earlier in zip(parts[1:], accumulate(parts, or_), strict=False):
        if (time := first_interaction(part, earlier, first or count)) is not None:
            first = max(time, 1)
    return first
