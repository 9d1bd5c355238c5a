"""What is in a pattern now."""

from dataclasses import dataclass, field
from functools import cached_property

from hashlife.analysis.ash import Cluster
from hashlife.analysis.checks import Callback, Reporter, as_count, on_the_plane
from hashlife.analysis.figures import Figure, drawn
from hashlife.analysis.flights import Ship, as_ship
from hashlife.analysis.identify import kind_of
from hashlife.analysis.names import NAMES
from hashlife.analysis.stock import LONGEST_PERIOD, take_stock
from hashlife.pattern import Pattern, with_cells
from hashlife.results import Result, in_full


@dataclass(frozen=True, repr=False)
class Object(Result):
    """`kind` is still life, oscillator, spaceship or unknown.

    `pattern` has its cells in place, and `position` is the top-left corner of their box.
    """

    apgcode: str | None
    name: str | None
    kind: str
    period: int | None
    position: tuple[int, int]
    _figure: Figure = field(repr=False)  # counted from the position
    _nothing: Pattern = field(repr=False)  # under its rule, at its generation

    @cached_property
    def pattern(self) -> Pattern:
        return drawn(self._nothing, [(*self.position, self._figure)])

    @property
    def proved(self) -> bool:
        """Whether it is proved to repeat on its own. What is unknown is not proved not to."""
        return self.period is not None

    def __str__(self) -> str:
        what = self.name or self.apgcode or f"unknown, {len(self._figure.cells)} cells,"
        return f"{what} at {in_full(self.position)}"


def objects(
    pattern: Pattern, limit: int = LONGEST_PERIOD, *, progress: Callback = None
) -> list[Object]:
    """Each part that repeats on its own, and the rest as unknown, in reading order.

    It looks for oscillators with periods up to `limit`. They need not last: a block is a block even
    if a glider is about to hit it.
    """
    pattern, limit = on_the_plane(pattern, "a list of objects"), as_count(limit, "a limit")
    reporter = Reporter(progress, pattern, limit)
    stock, nothing, found = take_stock(pattern, limit, reporter), with_cells(pattern, ()), []
    described: dict[int, list[tuple[str, str, int, tuple[int, int], Figure]]] = {}
    for x, y, shape in stock.clusters:
        if (parts := described.get(id(shape))) is None:
            reporter.reach(0)
            parts = described[id(shape)] = [
                (code, kind_of(period), period.generations, *_boxed(figure))
                for figure, period, (code, _) in shape.objects
            ]
        for code, kind, count, (a, b), figure in parts:
            found.append(
                Object(code, NAMES.get(code), kind, count, (x + a, y + b), figure, nothing)
            )
    for x, y, figure in stock.unknown:
        found.append(Object(None, None, "unknown", None, *_boxed(figure, x, y), nothing))
    return sorted(found, key=lambda each: each.position[::-1])


def _boxed(figure: Figure, x: int = 0, y: int = 0) -> tuple[tuple[int, int], Figure]:
    """The corner of the box of a figure at (x, y), and the figure counted from there."""
    left, top = figure.cells[0][0], min([b for _, b in figure.cells])
    cells = tuple([(a - left, b - top) for a, b in figure.cells])
    return (x + left, y + top), Figure(cells, figure.states)


def ships(pattern: Pattern, *, progress: Callback = None) -> list[Ship]:
    """The spaceships that nothing disturbs yet, in reading order."""
    pattern = on_the_plane(pattern, "a list of ships")
    reporter = Reporter(progress, pattern, 0)
    return ships_among(take_stock(pattern, 0, reporter).clusters, pattern, reporter)


def ships_among(
    clusters: list[Cluster], pattern: Pattern, reporter: Reporter | None = None
) -> list[Ship]:
    found = []
    for x, y, shape in clusters:
        if shape.period.dx or shape.period.dy:
            found += [as_ship(part, x, y, 0, pattern) for part in shape.objects]
            if reporter:
                reporter.reach(0)
    return sorted(found, key=lambda ship: ship.position[::-1])
