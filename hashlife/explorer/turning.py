"""Moving, turning and flipping a selection, so that it looks right among cells of any shape."""

from hashlife.cells.placing import parity
from hashlife.errors import InputError, LimitError
from hashlife.explorer.state import Selection
from hashlife.geometry import Box, Cell
from hashlife.pattern import Pattern, cells_of, reoriented, with_tree
from hashlife.rules import is_triangular, tiling_of
from hashlife.rules.transitions import SYMMETRIES, turned as turned_cell

MOST_TURNED_TRIANGLES = 200_000

# The orientation of each way to turn, among squares and among hexagons.
_ORIENTATIONS = {
    "right": ("rcw", "rcw60"),
    "left": ("rccw", "rccw60"),
    "across": ("flip_x", "rccw60_swap_xy"),
    "down": ("flip_y", "rcw120_swap_xy"),
}


def moved(selection: Selection, dx: int, dy: int) -> Selection:
    """Return a selection moved. Triangles go a cell further if they would be turned over."""
    box, cells, rest, pivot = selection
    if is_triangular(cells.rule) and (dx + dy) % 2:
        goes_right = box.y % 2 == 0 if dy % 2 else dx > 0  # So a step back undoes a step.
        dx += 1 if goes_right else -1
    box = box._replace(x=box.x + dx, y=box.y + dy)
    return Selection(box, cells.shift(dx, dy), rest, pivot and (pivot[0] + dx, pivot[1] + dy))


def turned(selection: Selection, way: str) -> Selection:
    """Return a selection turned to the right or left, or flipped across or down, in its place."""
    if way not in _ORIENTATIONS:
        raise InputError(f"a selection turns by one of {', '.join(_ORIENTATIONS)}")
    (box, cells, rest, pivot), tiling = selection, tiling_of(selection.cells.rule)
    of_squares, of_hexagons = _ORIENTATIONS[way]
    if tiling == "square":
        return _squares_turned(selection, of_squares)
    x, y = pivot or (box.x + box.width // 2, box.y + box.height // 2)
    if tiling == "triangular":
        x += 1 - parity(cells.rule, x, y)
        cells = _triangles_turned(cells.shift(-x, -y), way).shift(x, y)
    else:
        cells = reoriented(cells.shift(-x, -y), of_hexagons).shift(x, y)
    return Selection(cells.bounding_box or box, cells, rest, (x, y))


def _squares_turned(selection: Selection, orientation: str) -> Selection:
    (x, y, width, height), cells, rest, _ = selection
    cells = reoriented(cells.shift(-x, -y), orientation)
    far_x, far_y = turned_cell(SYMMETRIES[orientation], (width - 1, height - 1))
    across, down = abs(far_x) + 1, abs(far_y) + 1
    x, y = x + _half(width - across), y + _half(height - down)
    cells = cells.shift(x - min(far_x, 0), y - min(far_y, 0))
    return Selection(Box(x, y, across, down), cells, rest)


def _half(number: int) -> int:
    """Halve, rounding toward zero, so that four quarter turns bring a selection back."""
    return number // 2 if number > 0 else -(-number // 2)


def _triangles_turned(cells: Pattern, way: str) -> Pattern:
    """Turn triangles about the tip of the one at (0, 0), which points up."""
    if cells.population > MOST_TURNED_TRIANGLES:
        raise LimitError(f"at most {MOST_TURNED_TRIANGLES:,} triangles can be turned at once")

    def image(x: int, y: int) -> Cell:
        depth = 3 * y + 2 - (x + y) % 2  # of its centre, in thirds of a row
        x, depth = {
            "right": ((x - depth) // 2, (depth + 3 * x) // 2),
            "left": ((x + depth) // 2, (depth - 3 * x) // 2),
            "across": (-x, depth),
            "down": (x, -depth),
        }[way]
        return x, depth // 3

    states = {image(*cell): cells.state_at(*cell) for cell in cells.cells()}
    return with_tree(cells, cells_of(Pattern.from_cells(states, cells.rule)))
