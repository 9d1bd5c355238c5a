"""Splitting a sheet into the reactions that keep to themselves."""

from collections import defaultdict
from functools import reduce

from hashlife.analysis.fate import fate
from hashlife.clusters.crowds import interacting, union
from hashlife.clusters.decompose import decompose
from hashlife.clusters.figures import figures_in, trails
from hashlife.clusters.groups import Group
from hashlife.engineering.interaction import first_interaction
from hashlife.geometry import Cell
from hashlife.pattern import Pattern, with_cells
from hashlife.questions import population_bound, span
from hashlife.runtime.progress import Callback, Reporter

_SHORTEST_WINDOW = 8

Owners = dict[Cell, Group[Cell]]  # For each cell now, the sheet's cells that it has come from.


def reactions(sheet: Pattern, progress: Callback) -> list[Pattern]:
    """Return the parts of a sheet that never interact with each other, in reading order.

    Its objects are followed, in windows that grow with the time, until the sheet has settled or a
    glider could have crossed it. Only those whose trails touch in a window need a closer look.
    """
    end = 4 * span(sheet) + 512
    end = min(end, (fate(sheet, end, progress=progress).lifespan or end) + _SHORTEST_WINDOW)
    reporter, most = Reporter(progress, sheet.generation, end), population_bound(sheet, None)
    groups = [Group(*cells) for cells in _starting_parts(sheet)]
    now, owners = sheet, {cell: group for group in groups for cell in group.members}
    while (age := now.generation - sheet.generation) < end and now.population <= most:
        window, later = max(_SHORTEST_WINDOW, age // 32 * 2), Owners()
        futures: dict[int, list[Cell]] = {}
        for x, y, figure in figures_in(now, trails(now, window)):
            parts = defaultdict(list)
            for a, b in figure.cells:
                parts[owners[x + a, y + b].leader()].append((x + a, y + b))
            if len(parts) > 1:
                later |= _followed({g: now & with_cells(now, parts[g]) for g in parts}, window)
                continue
            if id(figure) not in futures:
                alone = figure.pattern(now.rule, now.generation)
                futures[id(figure)] = list(alone.advance(window).cells())
            later |= dict.fromkeys([(x + a, y + b) for a, b in futures[id(figure)]], *parts)
        now, owners = now.advance(window, progress=reporter.of_steps), later
    found = [sheet & with_cells(sheet, group.members) for group in groups if group.members]
    return sorted(found, key=lambda part: next(part.cells())[::-1])


def _starting_parts(sheet: Pattern) -> list[list[Cell]]:
    """Return the cells of each ship, of each cluster that stays, and of each unknown part."""
    parts = decompose(sheet, 0)
    clusters = parts.clusters + parts.disturbed
    found = [
        one.cells() for each in clusters for one in (each.split() if each.shape.moves else [each])
    ]
    unknown = figures_in(parts.rest, parts.trails)
    return found + [[(x + a, y + b) for a, b in figure.cells] for x, y, figure in unknown]


def _followed(close: dict[Group[Cell], Pattern], count: int) -> Owners:
    """Return the owners of some parts' cells `count` generations on, joining any that interact."""
    groups, parts = list(close), list(close.values())
    while count:
        pairs = ((parts[n], union(parts, [*range(n)])) for n in range(1, len(parts)))
        times = (first_interaction(*pair, count) for pair in pairs)
        time = min((max(t, 1) for t in times if t is not None), default=count + 1)
        parts, count = [part.advance(time - 1) for part in parts], count - (time - 1)
        if count:
            joined = interacting(parts)
            groups = [reduce(Group.join, (groups[n] for n in numbers)) for numbers in joined]
            parts, count = [union(parts, numbers).advance(1) for numbers in joined], count - 1
    return {cell: group for group, part in zip(groups, parts, strict=True) for cell in part.cells()}
