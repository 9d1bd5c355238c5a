"""Splitting a periodic pattern into as many objects as can run on their own.

Cells that touch in space or time make an *island*. Every live cell's neighbours are in its own
island, so islands can affect each other in one way only: by crowding a dead cell that one of them
alone would bring to life. An object is a set of islands that needs no such help from outside.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from hashlife.analysis.components import Cell
from hashlife.pattern import Pattern
from hashlife.periodicity import Period
from hashlife.rules.table import relative_table

_AROUND = [(1 - bit % 3, 1 - bit // 3, 1 << bit) for bit in range(9)]
_MOST_TRIES = 1000

# A dead cell between islands: the table that it obeys, and each island's bits of its neighbourhood.
_Gap = tuple[int, tuple[tuple[int, int], ...]]


class _Sets:
    """Disjoint sets of the numbers below a count."""

    def __init__(self, count: int) -> None:
        self._parents = list(range(count))
        self.count = count

    def find(self, item: int) -> int:
        """The number that stands for an item's set."""
        parents = self._parents
        while (parent := parents[item]) != item:
            parents[item] = item = parents[parent]
        return item

    def join(self, first: int, second: int) -> None:
        if (first := self.find(first)) != (second := self.find(second)):
            self._parents[first] = second
            self.count -= 1


def split(pattern: Pattern, period: Period) -> list[list[Cell]]:
    """The cells of each object."""
    cells = list(pattern.cells())
    islands = _Sets(len(cells))
    crowded = set(_trace_islands(pattern, period, cells, islands))
    if islands.count == 1:
        return [cells]
    roots = [islands.find(n) for n in range(len(cells))]
    numbers = {root: n for n, root in enumerate(dict.fromkeys(roots))}
    gaps = {
        _gap(table, ((numbers[islands.find(island)], bits) for island, bits in neighbours))
        for table, neighbours in crowded
    }
    labels = _finest_labels(len(numbers), sorted(gap for gap in gaps if len(gap[1]) > 1))
    objects = defaultdict(list)
    for cell, root in zip(cells, roots, strict=True):
        objects[labels[numbers[root]]].append(cell)
    return list(objects.values())


def _trace_islands(
    pattern: Pattern, period: Period, cells: list[Cell], islands: _Sets
) -> Iterator[_Gap]:
    """Join the cells, by number, whose futures touch. Yield the gaps between them on the way."""
    tables = [relative_table(pattern.rule._table, parity) for parity in (0, 1)]
    now = {cell: n for n, cell in enumerate(cells)}
    for _ in range(period.generations):
        table, pattern = tables[pattern.generation % 2], pattern.advance(1)
        later = set(pattern.cells())
        touched: dict[Cell, int] = {}
        dead: dict[Cell, list[tuple[int, int]]] = defaultdict(list)
        for (x, y), island in now.items():
            island = islands.find(island)
            for dx, dy, bit in _AROUND:
                if (cell := (x - dx, y - dy)) not in now and cell not in later:
                    dead[cell].append((island, bit))
                elif (other := touched.setdefault(cell, island)) != island:
                    islands.join(island, other)
        if islands.count == 1:
            return
        gaps = (_gap(table, neighbours) for neighbours in dead.values() if len(neighbours) > 1)
        yield from (gap for gap in gaps if len(gap[1]) > 1)
        now = {cell: touched[cell] for cell in later}
    for n, (x, y) in enumerate(cells):
        islands.join(n, now[x + period.dx, y + period.dy])


def _gap(table: int, neighbours: Iterable[tuple[int, int]]) -> _Gap:
    bits: dict[int, int] = defaultdict(int)
    for island, bit in neighbours:
        bits[island] |= bit
    return table, tuple(sorted(bits.items()))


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
    for table, islands in gaps:
        bits = dict(_gap(table, ((labels[island], own) for island, own in islands))[1])
        for label, neighbours in bits.items():
            if table >> neighbours & 1:
                yield label, [other for other in bits if other != label]


def _merged(labels: list[int], pairs: list[tuple[int, int]]) -> list[int]:
    sets = _Sets(len(labels))
    for pair in pairs:
        sets.join(*pair)
    return [sets.find(label) for label in labels]
