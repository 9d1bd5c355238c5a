"""Splitting a periodic pattern into as many objects as can run on their own.

Cells that touch in space or time make an *island*. Every live cell's neighbours are in its own
island, so islands can affect each other in one way only: by crowding a dead cell that one of them
alone would bring to life. An object is a set of islands that needs no such help from outside.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from hashlife.analysis.components import Cell
from hashlife.analysis.groups import Group
from hashlife.analysis.trials import split_by_trial
from hashlife.engine.periods import Period
from hashlife.pattern import Pattern
from hashlife.rules import is_plain, transitions_of
from hashlife.rules.transitions import relative_transitions

_AROUND = [(1 - bit % 3, 1 - bit // 3, 1 << bit) for bit in range(9)]
_MOST_TRIES = 1000

# A dead cell between islands: the transitions that it obeys, and each island's bits around it.
_Gap = tuple[int, tuple[tuple[int, int], ...]]


def split(pattern: Pattern, period: Period) -> list[list[Cell]]:
    """The cells of each object."""
    if not is_plain(pattern.rule):
        return split_by_trial(pattern, period)
    cells = list(pattern.cells())
    islands = [Group(n) for n in range(len(cells))]
    crowded = set(_trace_islands(pattern, period, cells, islands))
    leaders = [island.leader() for island in islands]
    numbers = {leader: n for n, leader in enumerate(dict.fromkeys(leaders))}
    if len(numbers) == 1:
        return [cells]
    gaps = {
        _gap(transitions, ((numbers[leaders[island]], bits) for island, bits in neighbours))
        for transitions, neighbours in crowded
    }
    labels = _finest_labels(len(numbers), sorted(gap for gap in gaps if len(gap[1]) > 1))
    objects = defaultdict(list)
    for cell, leader in zip(cells, leaders, strict=True):
        objects[labels[numbers[leader]]].append(cell)
    return list(objects.values())


def is_one_island(pattern: Pattern, period: Period) -> bool:
    cells = list(pattern.cells())
    islands = [Group(n) for n in range(len(cells))]
    deque(_trace_islands(pattern, period, cells, islands), 0)
    return len(islands[0].leader().members) == len(cells)


def _trace_islands(
    pattern: Pattern, period: Period, cells: list[Cell], islands: list[Group[int]]
) -> Iterator[_Gap]:
    """Join the cells, by number, whose futures touch. Yield the gaps between them on the way."""
    by_parity = [relative_transitions(transitions_of(pattern.rule), parity) for parity in (0, 1)]
    pitch = (pattern.bounding_box or (0, 0, 0, 0))[2] + 2 * period.generations + 3
    around = [(dx + pitch * dy, bit) for dx, dy, bit in _AROUND]
    offsets = [offset for offset, _ in around]
    now = {x + pitch * y: n for n, (x, y) in enumerate(cells)}
    parts = {n: {cell} for cell, n in now.items()}
    for _ in range(period.generations):
        transitions, pattern = by_parity[pattern.generation % 2], pattern.advance(1)
        later = {x + pitch * y for x, y in pattern.cells()}
        reaches = {n: {cell + d for cell in part for d in offsets} for n, part in parts.items()}
        for cell in _shared(reaches.values()):
            near = [(now[cell + offset], bit) for offset, bit in around if cell + offset in now]
            if cell in now or cell in later:
                for island, _ in near:
                    islands[island].join(islands[near[0][0]])
            else:
                yield _gap(transitions, near)
        if len(islands[0].leader().members) == len(cells):
            return
        parts = defaultdict(set)
        for island, reach in reaches.items():
            parts[islands[island].leader().members[0]] |= reach & later
        now = {cell: island for island, part in parts.items() for cell in part}
    for n, (x, y) in enumerate(cells):
        islands[n].join(islands[now[x + period.dx + pitch * (y + period.dy)]])


def _shared(sets: Iterable[set[int]]) -> set[int]:
    seen: set[int] = set()
    again: set[int] = set()
    for each in sets:
        again |= seen & each
        seen |= each
    return again


def _gap(transitions: int, neighbours: Iterable[tuple[int, int]]) -> _Gap:
    bits: dict[int, int] = defaultdict(int)
    for island, bit in neighbours:
        bits[island] |= bit
    return transitions, tuple(sorted(bits.items()))


def _finest_labels(count: int, gaps: list[_Gap]) -> list[int]:
    """An object for each island. Where one has a choice of helpers, each choice is tried."""
    best: list[int] = [0] * count
    waiting: list[list[int]] = [list(range(count))]
    tries = 0
    while waiting and tries < _MOST_TRIES:
        labels = waiting.pop()
        needs = list(_needs(labels, gaps))
        if not needs or len(set(labels)) <= len(set(best)):
            best, tries = max(best, labels, key=lambda found: len(set(found))), tries + 1
        elif forced := [(needy, helpers[0]) for needy, helpers in needs if len(helpers) == 1]:
            waiting.append(_merged(labels, forced))
        else:
            waiting += [_merged(labels, [(needs[0][0], helper)]) for helper in needs[0][1]]
    return best


def _needs(labels: list[int], gaps: list[_Gap]) -> Iterator[tuple[int, list[int]]]:
    """Each object that would cause a birth on its own, and the others that are there to stop it."""
    for transitions, islands in gaps:
        bits = dict(_gap(transitions, ((labels[island], own) for island, own in islands))[1])
        for label, neighbours in bits.items():
            if transitions >> neighbours & 1:
                yield label, [other for other in bits if other != label]


def _merged(labels: list[int], pairs: list[tuple[int, int]]) -> list[int]:
    groups = [Group(label) for label in range(len(labels))]
    for first, second in pairs:
        groups[second].join(groups[first])
    return [groups[label].leader().members[0] for label in labels]
