"""Sorting a pattern, as it is now, into clusters and the unknown rest.

Each step groups the cells in some way, and runs each group alone to see whether it repeats. A
cluster that is found later takes the place of any smaller ones inside it.

1. Cells are grouped by their trails over a short window. That finds nearly everything.
2. Ever longer windows, around whatever moves or is unknown, find slow oscillators and ships.
3. The rest is grouped by distance, and crowds are taken apart: see crowds.py.
4. With the ships taken away, 1 and 2 are tried again, for what those are about to hit.
5. Wider distances find ships that are loosely knit, as a Cordership is. The last try is
   the whole pattern.
"""

from typing import NamedTuple

from hashlife.clusters import crowds
from hashlife.clusters.figures import Placed, drawn, figures_in, near, reach_of, trails
from hashlife.clusters.shapes import SHORT_WINDOW, Cluster, as_cluster, cut, together
from hashlife.core.store.store import Tree
from hashlife.geometry import Box, grown
from hashlife.pattern import Pattern, envelope_of, tree_of
from hashlife.questions import population_bound
from hashlife.runtime.progress import Reporter

LONGEST_PERIOD = 100_000  # of an oscillator, by default
LONGEST_SHIP_PERIOD = 4096
LOOSE_GAPS, LOOSE_PERIOD = (2, 4, 8, 16, 32), 400  # of a loosely knit ship

_LARGEST_FLOTILLA = 2000  # cells. A longer stream is quicker to take apart by distance.
_MOST_EFFORT = 2**29  # restless cells times the generations of a window
_MARGIN = 64  # around the pattern. What goes further is no part of an oscillator.
_WIDE_GAPS = 32, 128  # Parts this far apart are tried for any period that a ship may have.
_LOOSE_SIDE, _LOOSE_CELLS = 256, 20_000
_MOST_UNKNOWN = 500  # distinct parts. More than that are chaos, and steps 4 and 5 are left out.


class Decomposition(NamedTuple):
    clusters: list[Cluster]  # Nothing disturbs these in the next generation.
    disturbed: list[Cluster]  # These would repeat on their own, but are spoiled by then.
    rest: Pattern
    trails: Tree  # of the first step
    is_crowded: bool  # Whether some clusters are close enough to disturb each other soon.

    def unknown(self) -> list[Placed]:
        """Return the parts of the rest."""
        return figures_in(self.rest, self.trails) if self.rest else []

    @property
    def is_clean(self) -> bool:
        """Whether the pattern is all clusters, of which none is disturbed."""
        return not (self.rest or self.disturbed)


def decompose(
    pattern: Pattern,
    limit: int = LONGEST_PERIOD,
    reporter: Reporter | None = None,
    for_ships: bool = False,
) -> Decomposition:
    """Return the clusters of a pattern on the plane. Long periods are sought up to `limit`.

    `for_ships` leaves slow oscillators in the rest, so that the ships inside them are found.
    """
    reporter = reporter or Reporter(None, pattern.generation, limit)
    search = _Decomposer(pattern, limit, reporter, for_ships)
    paths = trails(pattern, SHORT_WINDOW, search.reporter.of_steps)
    search.group_by(paths)
    if limit > SHORT_WINDOW:
        search.add(search.slow_clusters(pattern, search.rest if for_ships else search.restless()))
    if not search.rest:
        return Decomposition(search.clusters, [], search.rest, paths, False)

    settled = len(search.clusters) if limit <= SHORT_WINDOW else 0
    in_crowds, reach = [], reach_of(pattern.rule)
    for x, y, crowd in search.group_by(near(search.rest, reach)):
        search.reporter.reach(0)
        found = crowds.clusters_in(crowd, pattern)
        in_crowds += [Cluster(x + a, y + b, shape) for a, b, shape in found]
    search.add_close(in_crowds)
    unknown = {id(figure) for _, _, figure in figures_in(search.rest, paths)}
    if 0 < len(unknown) <= _MOST_UNKNOWN:
        around = pattern & search.rest.dilate(_LOOSE_SIDE)
        search.look_behind(around, search.ships(settled) & around)
        for gap in LOOSE_GAPS:
            search.look_for_loose_ships(around, gap, LOOSE_PERIOD)
        if limit > LOOSE_PERIOD and pattern.population <= _LOOSE_CELLS:
            search.look_for_wide_ships(min(limit, LONGEST_SHIP_PERIOD))
    # A block that is about to be hit is a block, but a row of three beside chaos is no blinker.
    unexplained = search.rest - together(pattern, search.disturbed)
    chaos = drawn(pattern, figures_in(search.rest, near(search.rest, reach), tree_of(unexplained)))
    disturbed = [each for each in search.disturbed if each[:2] not in chaos]
    return Decomposition(search.clusters, disturbed, chaos, paths, True)


class _Decomposer:
    """The `clusters` found so far, and the `rest`.

    A `disturbed` cluster stays in the rest, since it may be part of a larger one.
    """

    def __init__(self, pattern: Pattern, limit: int, reporter: Reporter, for_ships: bool) -> None:
        self.pattern, self.limit, self.reporter = pattern, limit, reporter
        self.for_ships = for_ships
        self.clusters: list[Cluster] = []
        self.disturbed: list[Cluster] = []
        self.rest = pattern

    def ships(self, first: int = 0) -> Pattern:
        return together(self.pattern, (each for each in self.clusters[first:] if each.shape.moves))

    def restless(self) -> Pattern:
        """Return the cells that may be parts of something with a longer period."""
        return self.rest | self.ships()

    def group_by(self, region: Tree) -> list[Placed]:
        """Take the parts of the rest that soon repeat, and return the others."""
        others = []
        for x, y, figure, shape in cut(self.rest, region, SHORT_WINDOW):
            self.reporter.reach(0)
            if shape and not (shape.moves and len(figure.cells) > _LARGEST_FLOTILLA):
                self.clusters.append(Cluster(x, y, shape))
            else:
                others.append((x, y, figure))
        self.rest = drawn(self.pattern, others)
        return others

    def add(self, larger: list[Cluster]) -> None:
        """Take some clusters out of the rest, in place of any smaller ones inside them."""
        if larger:
            self.clusters = _outside(self.clusters, larger) + larger
            self.disturbed = _outside(self.disturbed, larger)
            self.rest -= together(self.pattern, larger)

    def add_close(self, found: list[Cluster]) -> None:
        """Add some clusters that are so close to other cells that they may be disturbed."""
        calm: list[Cluster] = []
        disturbed: list[Cluster] = []
        for each in found:
            (disturbed if crowds.is_disturbed(each, self.pattern) else calm).append(each)
        self.add(calm)
        if disturbed:
            self.rest |= together(self.pattern, disturbed)
            self.clusters = _outside(self.clusters, disturbed)
            self.disturbed = _outside(self.disturbed, disturbed) + disturbed

    def slow_clusters(self, scene: Pattern, restless: Pattern) -> list[Cluster]:
        """Return the clusters with long periods that the restless cells of a scene are parts of."""
        stage = grown(scene.bounding_box or Box(0, 0, 0, 0), _MARGIN * scene.rule.range)
        found: list[Cluster] = []
        window, most, progress = SHORT_WINDOW, population_bound(scene, None), self.reporter.of_steps
        while restless and window < self.limit and restless.population * 4 * window <= _MOST_EFFORT:
            window = min(4 * window, self.limit)
            if scene.advance(window // 2, progress=progress).population > most:
                break
            paths = envelope_of(scene, window, progress)
            unknown = restless & self.rest if window <= LONGEST_SHIP_PERIOD else restless - restless
            if not unknown:  # No ship is left to find, so far trails do not matter.
                paths = paths.crop(grown(stage, 1))
            region = near(paths, reach_of(scene.rule))
            leaving = figures_in(restless, region, tree_of(paths - paths.crop(stage)))
            restless -= drawn(scene, leaving) - unknown
            more = []
            for x, y, _, shape in cut(scene, region, window, tree_of(restless)):
                self.reporter.reach(window)
                if shape and (not shape.moves or shape.period.generations > SHORT_WINDOW):
                    more.append(Cluster(x, y, shape))
            found, restless = _outside(found, more) + more, restless - together(scene, more)
        return [each for each in found if each.shape.moves or not self.for_ships]

    def look_behind(self, scene: Pattern, ships: Pattern) -> None:
        """Find the clusters that some ships are passing, or are about to hit."""
        if ships:
            calm = scene - ships
            region = trails(calm, SHORT_WINDOW, self.reporter.of_steps)
            parts = cut(calm, region, SHORT_WINDOW, tree_of(self.rest))
            self.add_close([Cluster(x, y, shape) for x, y, _, shape in parts if shape])
            self.add_close(self.slow_clusters(calm, self.rest))

    def look_for_wide_ships(self, longest: int) -> None:
        """Find the ships whose parts are far apart, of any period up to `longest`."""
        for gap in _WIDE_GAPS:
            self.look_for_loose_ships(self.pattern, gap, longest)
        whole = self.rest and as_cluster(list(self.pattern.cells()), self.pattern, longest)
        if isinstance(whole, Cluster) and whole.shape.moves:
            self.add([whole])

    def look_for_loose_ships(self, scene: Pattern, gap: int, longest: int) -> None:
        """Find the ships whose cells are up to `gap` apart, and that last for a period."""
        if not self.rest:
            return
        found, region = [], near(scene, gap * scene.rule.range)
        for x, y, figure, shape in cut(scene, region, longest, tree_of(self.rest), _LOOSE_CELLS):
            self.reporter.reach(0)
            if shape and shape.moves:
                later = scene.advance(shape.period.generations)
                if drawn(later, [(x + shape.period.dx, y + shape.period.dy, figure)]) <= later:
                    found.append(Cluster(x, y, shape))
        self.add_close(found)


def _outside(clusters: list[Cluster], larger: list[Cluster]) -> list[Cluster]:
    """Return those of some clusters that are not inside any of the larger ones."""
    taken = {cell for each in larger for cell in each.cells()}
    return [each for each in clusters if each[:2] not in taken]
