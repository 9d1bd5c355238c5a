"""The oracle of the backward searches: it runs every filling of some cells at once.

A *batch* maps each cell that may be alive to an array of its state in each filling.
"""

from functools import cache
from itertools import product

import numpy as np

from hashlife.naive.edges import Boundary
from hashlife.naive.laws import two_state_function

AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
MATRICES = [(a, 0, 0, d) for a in (1, -1) for d in (1, -1)]
MATRICES += [(0, b, c, 0) for b in (1, -1) for c in (1, -1)]


def area(x, y, width, height):
    return list(product(range(x, x + width), range(y, y + height)))


def fillings(free, on=()):
    numbers = np.arange(2 ** len(free))
    batch = {cell: np.ones(len(numbers), np.int16) for cell in on}
    return batch | {cell: (numbers >> n & 1).astype(np.int16) for n, cell in enumerate(free)}


@cache
def table_of(rule):
    lives = two_state_function(rule.partition(":")[0])
    return np.array([lives(cells) for cells in product((False, True), repeat=9)], np.int16)


def background(rule, generation):
    table = table_of(rule)
    return int(table[0] and (table[511] or generation % 2))


@cache
def home(cell, rule):
    """The cell of the grid that a cell stands for, or None."""
    if ":" not in rule or (edges := Boundary.read(rule.partition(":")[2])).holds(cell):
        return cell
    return edges.joined_to(cell)


def step(batch, rule, generation):
    now, then = background(rule, generation), background(rule, generation + 1)
    later = {}
    for x, y in {home((x + dx, y + dy), rule) for x, y in batch for dx, dy in AROUND} - {None}:
        near = (batch.get(home((x + dx, y + dy), rule), 0) ^ now for dx, dy in AROUND)
        later[x, y] = table_of(rule)[sum(each << 8 - n for n, each in enumerate(near))] ^ then
    return later


def history(batch, rule, count, start=0):
    batches = [batch]
    for generation in range(start, start + count):
        batches.append(step(batches[-1], rule, generation))
    return batches


def agree(a, b, cells=None):
    """For each filling, whether two batches have the same cells."""
    same = True
    for cell in a.keys() | b.keys() if cells is None else cells:
        same = same & (a.get(cell, 0) == b.get(cell, 0))
    return same


def shifted(batch, dx, dy, rule):
    return {home((x + dx, y + dy), rule) or (x + dx, y + dy): on for (x, y), on in batch.items()}


def cells_of(batch, number):
    return frozenset(cell for cell, states in batch.items() if states[number])


def chosen(batch, is_good):
    return {cells_of(batch, number) for number in np.flatnonzero(is_good)}


def turned(cells, matrix):
    a, b, c, d = matrix
    return [(a * x + b * y, c * x + d * y) for x, y in cells]


def shape(cells):
    left, top = min(cells)
    return frozenset((x - left, y - top) for x, y in cells)
