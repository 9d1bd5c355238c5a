"""A two-state rule's *transitions*, and what can be read off them.

They are a 512-bit int. Bit i is the next state of a cell whose 3x3 neighbourhood, read from the top
left in rows, spells i in binary. That is the order of a MAP rule.
"""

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
# On a hexagonal grid each row lies half a cell to the left of the row above, so these are shears.
HEXAGON_SYMMETRIES: dict[str, Matrix] = {
    "identity": (1, 0, 0, 1),
    "rcw60": (1, -1, 1, 0),
    "rcw120": (0, -1, 1, -1),
    "rot180": (-1, 0, 0, -1),
    "rccw120": (-1, 1, -1, 0),
    "rccw60": (0, 1, -1, 1),
    "swap_xy": (0, 1, 1, 0),
    "rcw60_swap_xy": (1, 0, 1, -1),
    "rcw120_swap_xy": (1, -1, 0, -1),
    "swap_xy_flip": (0, -1, -1, 0),
    "rccw120_swap_xy": (-1, 0, -1, 1),
    "rccw60_swap_xy": (-1, 1, 0, 1),
}
ORIENTATIONS = SYMMETRIES | HEXAGON_SYMMETRIES


def turned(matrix: Matrix, cell: tuple[int, int]) -> tuple[int, int]:
    (a, b, c, d), (x, y) = matrix, cell
    return a * x + b * y, c * x + d * y


def tabulate(next_state: Callable[[int], object]) -> int:
    return sum(1 << cells for cells in range(512) if next_state(cells))


def counts_of(transitions: int) -> tuple[set[int], set[int]] | None:
    """Return the counts for birth and for survival, or None if the rule is not outer-totalistic."""
    outcomes = {
        (cells & CENTRE, (cells & MOORE).bit_count(), transitions >> cells & 1)
        for cells in range(512)
    }
    if len(outcomes) > 2 * 9:
        return None
    birth = {count for centre, count, lives in outcomes if lives and not centre}
    return birth, {count for centre, count, lives in outcomes if lives and centre}


def transformed(cells: int, matrix: Matrix) -> int:
    """Return a 3x3 neighbourhood turned or reflected."""
    live = [turned(matrix, (1 - bit % 3, 1 - bit // 3)) for bit in range(9) if cells >> bit & 1]
    return sum(1 << 4 - x - 3 * y for x, y in live)


def _is_symmetric(transitions: int, matrix: Matrix, used: int = EVERY_CELL) -> bool:
    """Return whether the transitions depend only on the `used` cells, and survive a turn."""
    images = [0]
    for bit in range(9):
        image = transformed(1 << bit & used, matrix)
        images += [each | image for each in images]
    outcomes = f"{transitions:0512b}"[::-1]
    return outcomes == "".join([outcomes[each] for each in images])


@lru_cache(maxsize=4096)
def keeps(transitions: int, felt: int, matrix: Matrix) -> bool:
    """Return whether a rule, and the neighbours that are `felt`, look the same when turned."""
    used = EVERY_CELL if matrix in SYMMETRIES.values() else HEXAGONAL | CENTRE
    return (
        not felt & ~used
        and transformed(felt, matrix) == felt
        and _is_symmetric(transitions, matrix, used)
    )


def background(transitions: int, generation: int) -> int:
    """Return the state of the far-away cells. As in Golly, a pattern is what differs from it."""
    if not transitions & 1:
        return 0
    return 1 if transitions >> EVERY_CELL else generation % 2


def relative_transitions(transitions: int, generation: int) -> int:
    """Return the transitions of the cells that differ from the background. They never have B0."""
    if not transitions & 1:
        return transitions
    now, then = background(transitions, generation), background(transitions, generation + 1)
    return tabulate(lambda cells: (transitions >> (cells ^ now * EVERY_CELL) & 1) ^ then)


@lru_cache(maxsize=64)
def next_states_of(transitions: int, parity: int) -> bytes:
    """Return the relative transitions of a generation and of the next, as a byte for each."""
    tables = (relative_transitions(transitions, parity + n) for n in (0, 1))
    return bytes(table >> cells & 1 for table in tables for cells in range(512))
