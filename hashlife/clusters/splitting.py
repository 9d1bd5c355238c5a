"""Splitting a periodic pattern into as many objects as can run on their own.

Cells that touch in space or time make an *island*. Every live cell's neighbours are in its own
island, so islands can affect each other in one way only: by crowding a dead cell that one of them
alone would bring to life. An object is a set of islands that needs no such help from outside.

That reasoning needs two states and range 1. In other rules, parts are run on their own as a trial.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from hashlife.clusters.compiled.islands import trace
from hashlife.clusters.figures import parts_of
from hashlife.clusters.groups import Group
from hashlife.geometry import Cell
from hashlife.pattern import Pattern
from hashlife.rules import is_plain, transitions_of
from hashlife.rules.transitions import next_states_of, relative_transitions
from hashlife.steppers.periods import Period

_MOST_TRIES = 1000
_DISTANCES = 1, 2, 4  # times the rule's range
_MOST_STEPS = 100_000

# A dead cell between islands: the transitions that it obeys, and each island's bits around it.
_Gap = tuple[int, tuple[tuple[int, int], ...]]


def split(pattern: Pattern, period: Period) -> list[list[Cell]]:
    """Return the cells of each object."""
    if not is_plain(pattern.rule):
        return _split_by_trial(pattern, period)
    cells = list(pattern.cells())
    leaders, crowded = trace(cells, _next_states(pattern), period.generations)
    numbers = {leader: n for n, leader in enumerate(dict.fromkeys(leaders))}
    if len(numbers) == 1:
        return [cells]
    transitions = transitions_of(pattern.rule)
    by_parity = [relative_transitions(transitions, pattern.generation + n) for n in (0, 1)]
    gaps = {
        _gap(by_parity[parity], [(numbers[n], 1 << bit) for bit, n in enumerate(near) if n >= 0])
        for parity, *near in set(crowded)
    }
    labels = _finest_labels(len(numbers), sorted(gap for gap in gaps if len(gap[1]) > 1))
    objects = defaultdict(list)
    for cell, leader in zip(cells, leaders, strict=True):
        objects[labels[numbers[leader]]].append(cell)
    return list(objects.values())


def is_one_island(pattern: Pattern, period: Period) -> bool:
    return len(set(trace(list(pattern.cells()), _next_states(pattern), period.generations)[0])) == 1


def _next_states(pattern: Pattern) -> bytes:
    return next_states_of(transitions_of(pattern.rule), pattern.generation % 2)


def _gap(transitions: int, neighbours: Iterable[tuple[int, int]]) -> _Gap:
    bits: dict[int, int] = defaultdict(int)
    for island, bit in neighbours:
        bits[island] |= bit
    return transitions, tuple(sorted(bits.items()))


def _finest_labels(count: int, gaps: list[_Gap]) -> list[int]:
    """Return the object of each island. Where one has a choice of helpers, each choice is tried."""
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
    """Yield each object that would cause a birth on its own, and the others that prevent it."""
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


def _split_by_trial(pattern: Pattern, period: Period) -> list[list[Cell]]:
    """Take out each part that neither touches nor needs the rest, the closest knit first."""
    objects, steps = [], 0
    for distance in _DISTANCES:
        for part in parts_of(pattern, distance * pattern.rule.range):
            steps += period.generations
            if part != pattern and steps <= _MOST_STEPS and _is_free(part, pattern, period):
                objects.append(list(part.cells()))
                pattern -= part
    return [*objects, list(pattern.cells())]


def _is_free(part: Pattern, whole: Pattern, period: Period) -> bool:
    start, rest = part, whole - part
    for _ in range(period.generations):
        part, rest, whole = part.advance(1), rest.advance(1), whole.advance(1)
        if part.dilate(part.rule.range) & rest or part | rest != whole:
            return False
    return part == start.shift(period.dx, period.dy)
