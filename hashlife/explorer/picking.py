"""Describing what the user clicks on.

The library's `objects` names it, as if it were on the plane. On a bounded grid that is then checked
by running it there. Whatever has no period may be a part of a gun.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from hashlife.analysis.components import components
from hashlife.analysis.identify import identify
from hashlife.analysis.objects import Object, objects
from hashlife.cells import planes
from hashlife.clusters.figures import drawn, empty_pattern, figures_in, reach_of, trails
from hashlife.core.store.store import Tree
from hashlife.engineering.guns import gun
from hashlife.engineering.ships import ships
from hashlife.geometry import Box, Cell, grown, is_inside
from hashlife.pattern import (
    Pattern,
    cells_of,
    tree_of,
    with_cells,
    with_only_walls,
    with_tree,
    without_marks,
)
from hashlife.results import in_full
from hashlife.rules import Rule, grid_of, is_triangular, model_of, position_matters, without_grid
from hashlife.runtime.progress import Callback
from hashlife.steppers import grids

LONGEST_PERIOD = 2000  # of a gun, or of something that depends on its grid

_MOST_CELLS = 50_000
_RADII = 24_576, 6144, 1536, 384, 96  # of the boxes that are tried, if the whole has more cells
_MARGIN = 24  # An object that is this near to the edge of a box may have been cut by it.
_WIDEST_HOLLOW, _LONGEST_CODE = 64, 100
_WRAPPED = 64  # cells that are seen across the joined edges of a grid
_GUN_WINDOWS = 32, 128, 512, 2048  # generations, in which the parts of a gun meet each other


class Description(NamedTuple):
    title: str
    text: str
    box: Box
    is_periodic: bool = True


def object_at(
    pattern: Pattern, cell: Cell, tolerance: int, progress: Callback
) -> Description | None:
    """Describe the object that has a cell within `tolerance` of this one, or that surrounds it."""
    live, spot = without_marks(pattern), Box(*cell, 1, 1)
    if nearest := _nearest(live, spot, tolerance):
        return _description(pattern, nearest, progress)
    around = live.crop(grown(spot, _WIDEST_HOLLOW)).bounding_box
    if around and is_inside(cell, around) and (nearest := _nearest(live, spot, _WIDEST_HOLLOW)):
        found = _description(pattern, nearest, progress)
        if found.is_periodic and is_inside(cell, found.box):
            return found
    if mark := _nearest(pattern, spot, tolerance):
        text = f"state {pattern.state_at(*mark)}, with no live cell, at {in_full(mark)}"
        return Description("A mark", text, Box(*mark, 1, 1))
    return None


def _nearest(pattern: Pattern, spot: Box, tolerance: int) -> Cell | None:
    if not (near := pattern.crop(grown(spot, tolerance))):
        return None
    radius = tolerance if tolerance > _RADII[0] else 0  # From afar, any near cell will do.
    while not (nearest := near.crop(grown(spot, radius))):
        radius = min(radius + 1 + radius // 4, tolerance)
    return next(nearest.cells())


def _description(pattern: Pattern, cell: Cell, progress: Callback) -> Description:
    pattern, trusted = with_only_walls(pattern), None
    if pattern.population > _MOST_CELLS:
        boxes = [grown(Box(*cell, 1, 1), radius) for radius in _RADII]
        box = next(
            (each for each in boxes if pattern.crop(each).population <= _MOST_CELLS), boxes[-1]
        )
        pattern, trusted = pattern.crop(box), grown(box, -_MARGIN)
    found = None
    if not is_triangular(pattern.rule) and not model_of(pattern.rule).fills_space:
        found = _as_on_the_plane(pattern, cell, progress)
    if not (found and found.is_periodic) and position_matters(pattern.rule):
        found = _by_running(pattern, cell, progress)
    assert found
    if trusted and not _is_within(found.box, trusted):
        text = f"the cell at {in_full(cell)} is part of something too large to look at by a click"
        return Description("Too large", text, found.box, is_periodic=False)
    return found


def _as_on_the_plane(pattern: Pattern, cell: Cell, progress: Callback) -> Description | None:
    """Describe a cell's object, unless the grid makes that behave in another way."""
    scene, grid = pattern, grid_of(pattern.rule)
    if grid:
        scene = _redrawn(
            pattern,
            without_grid(pattern.rule),
            lambda tree: grids.with_images(tree, grid, _WRAPPED),
        )
    listed = objects(scene, progress=progress)
    found = next(each for each in listed if cell in each.pattern)
    firing = _gun_at(scene, cell, found, listed, progress)
    if firing and (not grid or grid.holds(grown(firing.box, reach_of(scene.rule)))):
        return firing
    if not found.period:
        return _not_periodic(found.pattern)
    cells = _on_its_grid(found.pattern, found.period, pattern.rule)
    return _periodic(found, cells) if cells else None


def _gun_at(
    scene: Pattern, cell: Cell, own: Object, listed: list[Object], progress: Callback
) -> Description | None:
    """Describe the gun that has a cell, whose `own` object is one of those `listed` in a scene.

    It takes only what meets that cell within a window of time, so that bystanders do not count.
    """
    unknown = _together(scene, (each for each in listed if not each.period))
    if own.kind == "spaceship" or not unknown:
        return None
    seed, tried = tree_of(with_cells(scene, [cell])), None
    for window in _GUN_WINDOWS[:1] if own.period else _GUN_WINDOWS:
        near = grown(Box(*cell, 1, 1), 4 * window)  # A long stream would only slow the search.
        far = (each for each in listed if each.period and not is_inside(each.position, near))
        part = scene - _together(scene, far)
        part = drawn(scene, figures_in(part, trails(part, window, progress), seed))
        if part != tried and part & unknown:
            firing = gun(part, LONGEST_PERIOD, max_population=_MOST_CELLS, progress=progress)
            if (box := firing.bounding_box) and is_inside(cell, box):
                title = "Gun" if not firing.speed else "Rake" if firing.outputs else "Puffer"
                return Description(title, str(firing), box)
        tried = part
    return None


def _together(like: Pattern, found: Iterable[Object]) -> Pattern:
    return with_cells(like, (cell for each in found for cell in each.pattern.cells()))


def _on_its_grid(cells: Pattern, period: int, rule: Rule) -> Pattern | None:
    """Return an object of the plane on a rule's grid, if it does the same there for a period."""
    if not (grid := grid_of(rule)):
        return cells

    def onto_the_grid(tree: Tree) -> Tree:
        return (
            tree if grid.kind == "P" else grids.folded(tree, grid, _WRAPPED + period * rule.range)
        )

    now, later = (_redrawn(each, rule, onto_the_grid) for each in (cells, cells.advance(period)))
    return now if now.population == cells.population and now.advance(period) == later else None


def _by_running(pattern: Pattern, cell: Cell, progress: Callback) -> Description:
    """Describe the cells around one by running them where they are, with no help from names."""
    parts = dict.fromkeys(
        next(each for each in components(pattern, reach_of(pattern.rule) * n) if cell in each)
        for n in (1, 2, 4)
    )
    for part in parts:
        found = identify(part, LONGEST_PERIOD, progress=progress)
        if found.period:
            facts = [f"period {found.period}" if found.period > 1 else None, found.speed]
            return _described(found.kind.capitalize(), part, facts)
    return _not_periodic(next(iter(parts)))


def _redrawn(pattern: Pattern, rule: Rule, change: Callable[[Tree], Tree]) -> Pattern:
    """Return a pattern under a rule with another grid, with a change made to each bit plane."""
    return with_tree(
        empty_pattern(rule, pattern.generation), planes.each(cells_of(pattern), change)
    )


def _is_within(box: Box, outer: Box) -> bool:
    corners = (box.x, box.y), (box.x + box.width - 1, box.y + box.height - 1)
    return all(is_inside(each, outer) for each in corners)


def _periodic(found: Object, cells: Pattern) -> Description:
    speed = identify(found.pattern, period=found.period).speed
    title = (found.name or found.kind).capitalize()
    kind = None if found.kind in title.lower() else found.kind
    facts = [kind, None if found.period == 1 else f"period {found.period}", speed]
    for ship in ships(found.pattern)[:1] if speed else ():
        facts.append(f"going {ship.direction}")
        if ship.lane is not None:
            facts.append(f"lane {in_full(ship.lane)}, timing {in_full(ship.timing)}")
    if speed and (grid := grid_of(cells.rule)) and grid.kind == "P":
        facts.append("until it meets a wall")
    facts.append(found.apgcode if len(found.apgcode or "") <= _LONGEST_CODE else None)
    facts.append("disturbed in the next generation" if found.disturbed else None)
    return _described(title, cells, facts)


def _not_periodic(cells: Pattern) -> Description:
    found = _described("No period found", cells, [])
    text = f"{found.text}. Make a selection to ask for its fate."
    return found._replace(text=text, is_periodic=False)


def _described(title: str, cells: Pattern, facts: list[str | None]) -> Description:
    box = cells.bounding_box or Box(0, 0, 0, 0)
    count = "1 cell" if cells.population == 1 else f"{cells.population:,} cells"
    where = f"{count} at {in_full((box.x, box.y))} in generation {in_full(cells.generation)}"
    return Description(title, ", ".join(filter(None, [*facts, where])), box)
