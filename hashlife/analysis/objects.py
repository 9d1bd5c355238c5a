"""Listing the objects that are in a pattern now."""

from dataclasses import dataclass, field
from functools import cached_property

from hashlife.analysis.identify import kind_of
from hashlife.clusters.decompose import LONGEST_PERIOD, decompose
from hashlife.clusters.figures import Figure, drawn, empty_pattern
from hashlife.clusters.names import NAMES
from hashlife.geometry import Cell
from hashlife.pattern import Pattern
from hashlife.pickles import public
from hashlife.questions import as_count, on_the_plane
from hashlife.results import Result, in_full
from hashlife.runtime.progress import Callback, Reporter

_Plain = tuple[tuple[Cell, ...], tuple[int, ...]]  # A figure, as a pickle can hold it.


@public
@dataclass(frozen=True, repr=False)
class Object(Result):
    """One object of a pattern. Its `kind` is still life, oscillator, spaceship or unknown.

    `pattern` has its cells in place, and `position` is the top-left corner of their box.
    """

    apgcode: str | None
    name: str | None
    kind: str
    period: int | None
    position: tuple[int, int]
    _figure: _Plain = field(repr=False)  # counted from the position
    _nothing: Pattern = field(repr=False)  # under its rule, at its generation
    disturbed: bool = False

    _also_recorded = "proved", "pattern"

    @cached_property
    def pattern(self) -> Pattern:
        return drawn(self._nothing, [(*self.position, Figure(*self._figure))])

    @property
    def proved(self) -> bool:
        """Whether it repeats on its own, and nothing disturbs it in the next generation."""
        return self.period is not None and not self.disturbed

    def __str__(self) -> str:
        what = self.name or self.apgcode or f"unknown, {len(self._figure[0])} cells,"
        text = f"{what} at {in_full(self.position)}"
        return f"{text}, disturbed in the next generation" if self.disturbed else text


def objects(
    pattern: Pattern, limit: int = LONGEST_PERIOD, *, progress: Callback = None
) -> list[Object]:
    """Return each part that repeats on its own, and the rest as unknown, in reading order.

    It looks for periods up to `limit`, or 4096 for ships. They need not last: a block is a block
    even if a glider is about to hit it.
    """
    pattern, limit = on_the_plane(pattern, "a list of objects"), as_count(limit, "a limit")
    reporter = Reporter(progress, pattern.generation, limit)
    parts, found = decompose(pattern, limit, reporter), []
    nothing = empty_pattern(pattern.rule, pattern.generation)  # The objects do not take its name.
    described: dict[int, list[tuple[str, str, int, Cell, _Plain]]] = {}
    for number, (x, y, shape) in enumerate(parts.clusters + parts.disturbed):
        is_disturbed = number >= len(parts.clusters)
        if (own := described.get(id(shape))) is None:
            reporter.reach(0)
            own = described[id(shape)] = [
                (code, kind_of(period), period.generations, *_boxed(figure))
                for figure, period, (code, _) in shape.objects
            ]
        for code, kind, count, (a, b), figure in own:
            found.append(
                Object(
                    code,
                    NAMES.get(code),
                    kind,
                    count,
                    (x + a, y + b),
                    figure,
                    nothing,
                    is_disturbed,
                )
            )
    for x, y, figure in parts.unknown():
        found.append(Object(None, None, "unknown", None, *_boxed(figure, x, y), nothing))
    return sorted(found, key=lambda each: each.position[::-1])


def _boxed(figure: Figure, x: int = 0, y: int = 0) -> tuple[Cell, _Plain]:
    """Return the corner of the box of a figure at (x, y), and the figure counted from there."""
    left, top = figure.cells[0][0], min([b for _, b in figure.cells])
    cells = tuple([(a - left, b - top) for a, b in figure.cells])
    return (x + left, y + top), (cells, figure.states)
