"""The paths of an SVG, counted in cells from the corner of a close view."""

from collections.abc import Iterable
from itertools import product

from hashlife.core.codecs import scan
from hashlife.geometry import Cell
from hashlife.pattern import Pattern, tree_of
from hashlife.pictures.drawing import outline_of
from hashlife.pictures.tilings import Tiling
from hashlife.pictures.view import View


def of_cells(cells: Pattern, view: View) -> str:
    if view.tiling:
        return _shapes(cells.cells(), view, view.tiling)
    (left, top, _, _), runs = view.box, scan.runs(tree_of(cells))
    return "".join(f"M{x - left} {y - top}h{end - x}v1h{x - end}z" for x, y, end in runs)


def of_lines(view: View, is_ruled: bool) -> str:
    """Return the lines between the cells, or else only the outline."""
    if (tiling := view.tiling) and is_ruled:
        x, y, across, down = view.window or tiling.cell_box(view.box)
        return _shapes(product(range(x, x + across), range(y, y + down)), view, tiling)
    if tiling and view.window:
        corners = outline_of(view, tiling, view.window)
        return f"M{' '.join(f'{u / view.scale:.6g} {v / view.scale:.6g}' for u, v in corners)}z"
    _, _, across, down = view.box
    lines = [f"M{x} 0v{down}" for x in range(0, across + 1, 1 if is_ruled else across)]
    lines += [f"M0 {y}h{across}" for y in range(0, down + 1, 1 if is_ruled else down)]
    return "".join(lines)


def _shapes(cells: Iterable[Cell], view: View, tiling: Tiling) -> str:
    """Return the outline of each cell. Exact sums are slow, so those are made for only two."""
    left, top, _, _ = tiling.cell_box(view.box)
    shapes = [
        [(float(u - view.x - n), float(v - view.y)) for u, v in tiling.corners(left + n, top)]
        for n in (0, 1)
    ]
    shear, row_height, outlines = float(tiling.shear), float(tiling.row_height), []
    for x, y in ((x - left, y - top) for x, y in cells):
        du, dv = x - y * shear, y * row_height
        points = (f"{u + du:.6g} {v + dv:.6g}" for u, v in shapes[(x + y) % 2])
        outlines.append(f"M{' '.join(points)}z")
    return "".join(outlines)
