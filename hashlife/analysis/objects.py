"""What is in a pattern now."""

from dataclasses import dataclass, field

from hashlife.analysis.ash import Cluster
from hashlife.analysis.checks import Callback, Reporter, as_count, on_the_plane
from hashlife.analysis.figures import Figure, drawn
from hashlife.analysis.flights import Ship, as_ship
from hashlife.analysis.identify import kind_of
from hashlife.analysis.names import NAMES
from hashlife.analysis.stock import LONGEST_PERIOD, take_stock
from hashlife.pattern import Pattern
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
    pattern: Pattern = field(repr=False)

    @property
    def proved(self) -> bool:
        """Whether it is proved to repeat on its own. What is unknown is not proved not to."""
        return self.period is not None

    def __str__(self) -> str:
        what = self.name or self.apgcode or f"unknown, {self.pattern.population} cells,"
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
    stock, found = take_stock(pattern, limit, reporter), []
    for x, y, shape in stock.clusters:
        reporter.reach(0)
        for figure, period, (code, _) in shape.objects:
            place = _place(pattern, x, y, figure)
            found.append(Object(code, NAMES.get(code), kind_of(period), period[0], *place))
    found += [Object(None, None, "unknown", None, *_place(pattern, *at)) for at in stock.unknown]
    return sorted(found, key=lambda each: each.position[::-1])


def _place(whole: Pattern, x: int, y: int, figure: Figure) -> tuple[tuple[int, int], Pattern]:
    corner = x + figure.cells[0][0], y + min([b for _, b in figure.cells])
    return corner, drawn(whole, [(x, y, figure)])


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
