"""Clusters: sets of cells that repeat when they are run on their own."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import gcd, inf
from typing import NamedTuple

from hashlife.clusters import apgcodes, splitting
from hashlife.clusters.encounters import Edges
from hashlife.clusters.figures import Figure, drawn, figures_in
from hashlife.core.store.store import Tree
from hashlife.geometry import Cell
from hashlife.pattern import Pattern, cells_of, envelope_of, period_of
from hashlife.rules import Rule
from hashlife.steppers.periods import Period

SHORT_WINDOW = 16  # generations. It holds the period of all the common objects.
LARGEST_REMEMBERED = 200  # cells

Velocity = Period  # So far in so many generations, whether or not anything repeats then.


class Part(NamedTuple):
    """One object of a cluster."""

    figure: Figure
    period: Period
    code: apgcodes.Code


@dataclass(frozen=True)
class Shape:
    """What all copies of a cluster share. Its first cell is at the origin."""

    figure: Figure
    rule: Rule
    parity: int  # of its generation
    period: Period

    def pattern(self) -> Pattern:
        return self.figure.pattern(self.rule, self.parity)

    @property
    def moves(self) -> bool:
        return self.period.moves

    @cached_property
    def velocity(self) -> Velocity:
        common = gcd(*self.period)
        return Velocity(*(n // common for n in self.period))

    @cached_property
    def edges(self) -> Edges:
        """A box that holds it at all times, if the box moves steadily along with it."""
        generations, dx, dy = self.period
        whole = self.pattern()
        covered = whole if self.period == (1, 0, 0) else envelope_of(whole, generations)
        x, y, width, height = covered.bounding_box or (0, 0, 0, 0)
        right, bottom = x + width - 1 - min(dx, 0), y + height - 1 - min(dy, 0)
        return x - max(dx, 0), y - max(dy, 0), right, bottom

    @cached_property
    def objects(self) -> list[Part]:
        whole, parts = self.pattern(), []
        if len(self.figure.cells) * self.period.generations <= apgcodes.MAX_CELLS:
            parts = splitting.split(whole, self.period)
        if len(parts) < 2:
            return [_as_part(whole, self.period)]
        alone = (Figure.of(whole, cells).pattern(self.rule, self.parity) for cells in parts)
        return [
            _as_part(part, period_of(part, self.period.generations).period or self.period)
            for part in alone
        ]


def _as_part(part: Pattern, period: Period) -> Part:
    code = apgcodes.encode(cells_of(part), part.rule, part.generation, period)
    return Part(Figure.of(part, part.cells()), period, code)


class Cluster(NamedTuple):
    """A shape, with its first cell at (x, y)."""

    x: int
    y: int
    shape: Shape

    @property
    def edges(self) -> Edges:
        left, top, right, bottom = self.shape.edges
        return self.x + left, self.y + top, self.x + right, self.y + bottom

    def cells(self) -> list[Cell]:
        return [(self.x + a, self.y + b) for a, b in self.shape.figure.cells]

    def split(self) -> "list[Cluster]":
        """Return a cluster for each of its objects."""
        found = []
        for figure, period, _ in self.shape.objects:
            x, y = figure.cells[0]
            moved = figure._replace(cells=tuple([(a - x, b - y) for a, b in figure.cells]))
            shape = Shape(moved, self.shape.rule, self.shape.parity, period)
            found.append(Cluster(self.x + x, self.y + y, shape))
        return found


def together(like: Pattern, clusters: Iterable[Cluster]) -> Pattern:
    """Return the cells of some clusters, with a pattern's rule and generation."""
    return drawn(like, [(x, y, shape.figure) for x, y, shape in clusters])


def as_cluster(cells: list[Cell], whole: Pattern, window: int) -> Cluster | None:
    """Return some cells of a pattern as a cluster, if they repeat within `window` generations."""
    x, y = min(cells)
    shape = _shape_of(Figure.of(whole, cells, x, y), whole, window)
    return Cluster(x, y, shape) if shape else None


def cut(
    whole: Pattern, region: Tree, window: int, seeds: Tree | None = None, most_cells: float = inf
) -> Iterator[tuple[int, int, Figure, Shape | None]]:
    """Yield the parts that `figures_in` gives, each with its shape if it repeats within `window`.

    A part of more than `most_cells` is not tried.
    """
    shapes: dict[int, Shape | None] = {}
    for x, y, figure in figures_in(whole, region, seeds):
        if id(figure) not in shapes:
            is_small = len(figure.cells) <= most_cells
            shapes[id(figure)] = _shape_of(figure, whole, window) if is_small else None
        yield x, y, figure, shapes[id(figure)]


def _shape_of(figure: Figure, whole: Pattern, window: int) -> Shape | None:
    find = _find_shape if len(figure.cells) <= LARGEST_REMEMBERED else _find_large_shape
    return find(figure, whole.rule, whole.generation % 2, window)


@lru_cache(maxsize=4096)
def _find_shape(figure: Figure, rule: Rule, parity: int, window: int) -> Shape | None:
    period = period_of(figure.pattern(rule, parity), window).period
    return period and Shape(figure, rule, parity, period)


_find_large_shape = lru_cache(maxsize=2)(_find_shape.__wrapped__)  # Steps often retry the last.
