"""Sorting a pattern, as it is now, into clusters that repeat on their own and the unknown rest.

Most clusters are found as in `ash.py`, by their trails over a short window. Four looks follow:

- Ever longer windows, around whatever moves or does not repeat, find slow oscillators. Such a one
  replaces any clusters inside it, as a glider loop does its reflectors.
- What is still unknown gives up each piece that repeats and that nothing disturbs yet.
- Without the ships among those, an oscillator that they are about to hit may be seen to repeat.
- What is left then may be part of a ship that is loosely knit, as a Cordership is.
"""

from collections.abc import Iterable
from typing import NamedTuple

from hashlife.analysis.ash import Ash, Cluster, Shape, shapes_in
from hashlife.analysis.checks import Reporter, population_bound
from hashlife.analysis.encounters import reach_of
from hashlife.analysis.figures import Figure, drawn, figures_in
from hashlife.analysis.history import envelope
from hashlife.core.store.store import Tree
from hashlife.core.walks import algebra
from hashlife.geometry import Box, grown
from hashlife.pattern import Pattern, as_mask, tree_of

LONGEST_PERIOD = 100_000  # that is looked for by default

_WINDOW = 16  # It holds the period of all the common objects.
_LARGEST_FLOTILLA = 2000  # cells. A longer stream is quicker to take apart by distance.
_MOST_EFFORT = 2**29  # restless cells times the generations of a window
_MARGIN = 64  # around the pattern. What goes further is taken to have left for good.
SHIP_GAPS, SHIP_PERIOD = (2, 4, 8, 16, 32), 400  # of a loosely knit ship
_SHIP_SIDE, _SHIP_CELLS = 256, 20_000
_MOST_LOOSE = 500  # distinct unknown parts. More than that are chaos, and no fleet.

Placed = tuple[int, int, Figure]


class Stock(NamedTuple):
    clusters: list[Cluster]
    unknown: list[Placed]
    is_loose: bool  # whether some clusters are close enough to disturb each other later


def take_stock(pattern: Pattern, limit: int = 0, reporter: Reporter | None = None) -> Stock:
    """`limit` is the longest period of an oscillator to look for."""
    reporter = reporter or Reporter(None, pattern, limit)
    trails = _near(envelope(pattern, _WINDOW, progress=reporter.of_steps), reach_of(pattern.rule))
    clusters, unknown = [], []
    for x, y, figure, shape in shapes_in(pattern, trails, _WINDOW):
        reporter.reach(0)
        if shape and not (len(figure.cells) > _LARGEST_FLOTILLA and _moves(shape)):
            clusters.append(Cluster(x, y, shape))
        else:
            unknown.append((x, y, figure))
    rest = drawn(pattern, unknown)
    if limit > _WINDOW:
        restless = rest | _drawn(pattern, (each for each in clusters if _moves(each.shape)))
        clusters, rest = _replaced(clusters, rest, _slow(pattern, restless, limit, reporter))
    if not rest:
        return Stock(clusters, [], False)
    pieces = _pieces(rest, reporter)
    clusters, rest = clusters + pieces, rest - _drawn(pattern, pieces)
    unknown = figures_in(rest, trails)
    if len({id(figure) for _, _, figure in unknown}) > _MOST_LOOSE:
        return Stock(clusters, unknown, True)
    around = pattern & rest.dilate(_SHIP_SIDE)
    free = clusters if limit > _WINDOW else pieces  # The others are far off for one window.
    if rest and (passing := around & _drawn(pattern, (c for c in free if _moves(c.shape)))):
        targets = _targets(around - passing, rest, limit, reporter)
        clusters, rest = _replaced(clusters, rest, targets)
    for gap in SHIP_GAPS:
        clusters, rest = _replaced(clusters, rest, _loose_ships(around, rest, gap, reporter))
    return Stock(clusters, figures_in(rest, trails), True)


def _near(pattern: Pattern, distance: int) -> Tree:
    """A region that connects the cells within this distance of each other."""
    return algebra.thicken(tree_of(pattern), distance)


def _moves(shape: Shape) -> bool:
    return bool(shape.period.dx or shape.period.dy)


def _drawn(like: Pattern, clusters: Iterable[Cluster]) -> Pattern:
    return drawn(like, [(x, y, shape.figure) for x, y, shape in clusters])


def _replaced(
    clusters: list[Cluster], rest: Pattern, larger: list[Cluster]
) -> tuple[list[Cluster], Pattern]:
    if not larger:
        return clusters, rest
    taken = {(x + a, y + b) for x, y, shape in larger for a, b in shape.figure.cells}
    return [each for each in clusters if each[:2] not in taken] + larger, rest - _drawn(
        rest, larger
    )


def _slow(pattern: Pattern, restless: Pattern, limit: int, reporter: Reporter) -> list[Cluster]:
    """The oscillators that the restless cells are parts of."""
    stage = grown(pattern.bounding_box or Box(0, 0, 0, 0), _MARGIN * pattern.rule.range)
    found: list[Cluster] = []
    window, most = _WINDOW, population_bound(pattern, None)
    while restless and window < limit and restless.population * 4 * window <= _MOST_EFFORT:
        window = min(4 * window, limit)
        if pattern.advance(window // 2, progress=reporter.of_steps).population > most:
            break
        paths = envelope(pattern, window, progress=reporter.of_steps).crop(grown(stage, 1))
        trails = _near(paths, reach_of(pattern.rule))
        restless -= drawn(pattern, figures_in(restless, trails, tree_of(paths - paths.crop(stage))))
        more = []
        for x, y, _, shape in shapes_in(pattern, trails, window, tree_of(restless)):
            reporter.reach(window)
            if shape and not _moves(shape):
                more.append(Cluster(x, y, shape))
        found, restless = _replaced(found, restless, more)
    return found


def _targets(calm: Pattern, rest: Pattern, limit: int, reporter: Reporter) -> list[Cluster]:
    """The oscillators that the rest are parts of, in a pattern whose ships have been taken away."""
    trails = _near(envelope(calm, _WINDOW, progress=reporter.of_steps), reach_of(calm.rule))
    shapes = shapes_in(calm, trails, _WINDOW, tree_of(rest))
    found = [Cluster(x, y, shape) for x, y, _, shape in shapes if shape and not _moves(shape)]
    rest -= _drawn(calm, found)
    return _replaced(found, rest, _slow(calm, rest, limit, reporter))[0]


def _pieces(rest: Pattern, reporter: Reporter) -> list[Cluster]:
    """A piece with nothing in reach is not disturbed. One that is closer must be seen not to be."""
    found, crowds = [], []
    near = _near(rest, reach_of(rest.rule))
    for x, y, figure, shape in shapes_in(rest, near, _WINDOW):
        reporter.reach(0)
        if shape and len(figure.cells) <= _LARGEST_FLOTILLA:
            found.append(Cluster(x, y, shape))
        else:
            crowds.append((x, y, figure))
    for x, y, figure in crowds:
        crowd = drawn(rest, [(x, y, figure)])
        parts = list(shapes_in(crowd, _near(crowd, rest.rule.range), _WINDOW))
        close = [Cluster(a, b, shape) for a, b, _, shape in parts if shape]
        if len(close) == len(parts) and _have_just_met(crowd, close):
            found += close
        elif close:
            spoiled = _spoiled(crowd, _drawn(crowd, close))
            found += [each for each in close if each[:2] not in spoiled]
        reporter.reach(0)
    return found


def _have_just_met(crowd: Pattern, clusters: list[Cluster]) -> bool:
    if not any(_moves(each.shape) for each in clusters):
        return len(clusters) == 1
    return Ash(crowd, clusters).at(-_WINDOW).advance(_WINDOW) == crowd


def _spoiled(crowd: Pattern, pieces: Pattern) -> set[tuple[int, int]]:
    """The first cells of the pieces that the others disturb in the next generation."""
    reach, placed = crowd.rule.range, figures_in(pieces, _near(pieces, crowd.rule.range))
    alone: dict[Figure, Figure] = {}
    for _, _, figure in placed:
        if figure not in alone:
            later = figure.pattern(crowd.rule, crowd.generation).advance(1)
            alone[figure] = Figure.of(later, later.cells())
    later = crowd.advance(1)
    apart = drawn(later, [(x, y, alone[figure]) for x, y, figure in placed])
    wrong = as_mask(crowd, tree_of(later ^ (apart | (crowd - pieces).advance(1)))).dilate(reach)
    hit = figures_in(pieces, _near(pieces, reach), tree_of(pieces & wrong))
    return {(x, y) for x, y, _ in hit}


def _loose_ships(pattern: Pattern, rest: Pattern, gap: int, reporter: Reporter) -> list[Cluster]:
    found = []
    near = _near(pattern, gap * pattern.rule.range) if rest else tree_of(rest)
    for x, y, figure, shape in shapes_in(pattern, near, SHIP_PERIOD, tree_of(rest), _SHIP_CELLS):
        reporter.reach(0)
        if shape and _moves(shape):
            period, dx, dy = shape.period
            if drawn(pattern, [(x + dx, y + dy, figure)]) <= pattern.advance(period):
                found.append(Cluster(x, y, shape))
    return found
