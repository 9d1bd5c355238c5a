"""Neighbourhoods and tables, and what can be read off them."""

from collections.abc import Callable
from functools import lru_cache

NW, N, NE, W, CENTRE, E, SW, S, SE = (1 << bit for bit in reversed(range(9)))
EVERY_CELL = 511
MOORE = EVERY_CELL & ~CENTRE
HEXAGONAL = MOORE & ~NE & ~SW
VON_NEUMANN = N | W | E | S

# (a, b, c, d) takes the cell (x, y) to (ax + by, cx + dy).
Matrix = tuple[int, int, int, int]
SYMMETRIES: dict[str, Matrix] = {
    "identity": (1, 0, 0, 1),
    "rcw": (0, -1, 1, 0),
    "rccw": (0, 1, -1, 0),
    "rot180": (-1, 0, 0, -1),
    "flip_x": (-1, 0, 0, 1),
    "flip_y": (1, 0, 0, -1),
    "swap_xy": (0, 1, 1, 0),
    "swap_xy_flip": (0, -1, -1, 0),
}
_HEXAGON_TURNS = [
    (1, 0, 0, 1),
    (1, -1, 1, 0),
    (0, -1, 1, -1),
    (-1, 0, 0, -1),
    (-1, 1, -1, 0),
    (0, 1, -1, 1),
]
_HEXAGON_SYMMETRIES = [*_HEXAGON_TURNS, *((c, d, a, b) for a, b, c, d in _HEXAGON_TURNS)]


def tabulate(next_state: Callable[[int], object]) -> int:
    return sum(1 << cells for cells in range(512) if next_state(cells))


def transformed(cells: int, matrix: Matrix) -> int:
    """A neighbourhood, turned or reflected."""
    a, b, c, d = matrix
    live = [(1 - bit % 3, 1 - bit // 3) for bit in range(9) if cells >> bit & 1]
    return sum(1 << 4 - (a * x + b * y) - 3 * (c * x + d * y) for x, y in live)


def is_symmetric(table: int, matrix: Matrix, used: int = EVERY_CELL) -> bool:
    return table == tabulate(lambda cells: table >> transformed(cells & used, matrix) & 1)


@lru_cache(maxsize=256)
def orientations(table: int) -> list[Matrix]:
    """The turns and reflections under which a rule looks the same."""
    is_hexagonal = table == tabulate(lambda cells: table >> (cells & ~NE & ~SW) & 1)
    if is_hexagonal and all(
        is_symmetric(table, m, HEXAGONAL | CENTRE) for m in _HEXAGON_SYMMETRIES
    ):
        return _HEXAGON_SYMMETRIES
    return [matrix for matrix in SYMMETRIES.values() if is_symmetric(table, matrix)]


def background(table: int, generation: int) -> int:
    """The state of the far-away cells. By Golly's convention a pattern is what differs from it."""
    if not table & 1:
        return 0
    return 1 if table >> EVERY_CELL else generation % 2


def relative_table(table: int, generation: int) -> int:
    """The table for the cells that differ from the background. It never has B0."""
    now, then = background(table, generation), background(table, generation + 1)
    if not table & 1:
        return table
    return tabulate(lambda cells: (table >> (cells ^ now * EVERY_CELL) & 1) ^ then)
