"""Splitting a periodic pattern into as many objects as can run on their own.

Cells that touch in space or time make an *island*. Every live cell's neighbours are in its own
island, so islands can affect each other in one way only: by crowding a dead cell that one of them
alone would bring to life. An object is a set of islands that needs no such help from outside.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from hashlife.analysis.components import Cell
from hashlife.pattern import Pattern
from hashlife.periodicity import Period
from hashlife.rules.table import relative_table

_AROUND = [(1 - bit % 3, 1 - bit // 3, 1 << bit) for bit in range(9)]
_MOST_TRIES = 1000

# A dead cell between islands: the table that it obeys, and each island's bits of its neighbourhood.
_Gap = tuple[int, frozenset[tuple[int, int]]]


class _Sets:
    """Disjoint sets."""

    def __init__(self) -> None:
        self.parents: dict[Hashable, Hashable] = {}

    def find(self, item: Hashable) -> Hashable:
        while (parent := self.parents.get(item, item)) != item:
            self.parents[item] = item = self.parents.get(parent, parent)
        return item

    def join(self, first: Hashable, second: Hashable) -> None:
        self.parents[self.find(first)] = self.find(second)


def split(pattern: Pattern, period: Period) -> list[list[Cell]]:
    """The cells of each object."""
    cells = list(pattern.cells())
    islands = _Sets()
    crowded = list(_trace_islands(pattern, period, islands))
    numbers = {root: n for n, root in enumerate({islands.find((0, *c)): 0 for c in cells})}
    gaps: dict[_Gap, None] = {}
    for table, neighbours in crowded if len(numbers) > 1 else ():
        bits: dict[int, int] = defaultdict(int)
        for neighbour, bit in neighbours:
            bits[numbers[islands.find(neighbour)]] |= bit
        if len(bits) > 1:
            gaps[table, frozenset(bits.items())] = None

    labels = _finest_labels(len(numbers), list(gaps))
    objects = defaultdict(list)
    for cell in cells:
        objects[labels[numbers[islands.find((0, *cell))]]].append(cell)
    return list(objects.values())


def _trace_islands(
    pattern: Pattern, period: Period, islands: _Sets
) -> Iterator[tuple[int, list[tuple[Hashable, int]]]]:
    """Join each (phase, x, y) to those it touches. Yield the dead cells with several neighbours."""
    tables = [relative_table(pattern.rule._table, parity) for parity in (0, 1)]
    now = set(pattern.cells())
    for x, y in now:
        islands.join((period.generations, x + period.dx, y + period.dy), (0, x, y))
    for phase in range(period.generations):
        table, pattern = tables[pattern.generation % 2], pattern.advance(1)
        later = set(pattern.cells())
        around: dict[Cell, list[tuple[Hashable, int]]] = defaultdict(list)
        for x, y in now:
            for dx, dy, bit in _AROUND:
                around[x - dx, y - dy].append(((phase, x, y), bit))
        for cell, neighbours in around.items():
            if cell in now or cell in later:
                for neighbour, _ in neighbours:
                    islands.join(neighbour, (phase + (cell in later), *cell))
            elif len(neighbours) > 1:
                yield table, neighbours
        now = later


def _finest_labels(count: int, gaps: list[_Gap]) -> list[Hashable]:
    """An object for each island. Where one has a choice of helpers, each choice is tried."""
    best: list[Hashable] = [0] * count
    waiting: list[list[Hashable]] = [list(range(count))]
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


def _needs(labels: list[Hashable], gaps: list[_Gap]) -> Iterator[tuple[Hashable, list[Hashable]]]:
    """Each object that would cause a birth on its own, and the others that are there to stop it."""
    for table, islands in gaps:
        bits: dict[Hashable, int] = defaultdict(int)
        for island, neighbours in islands:
            bits[labels[island]] |= neighbours
        for label, neighbours in bits.items():
            if table >> neighbours & 1:
                yield label, [other for other in bits if other != label]


def _merged(labels: list[Hashable], pairs: list[tuple[Hashable, Hashable]]) -> list[Hashable]:
    sets = _Sets()
    for pair in pairs:
        sets.join(*pair)
    return [sets.find(label) for label in labels]
