"""Sparing the solver the copies of each periodic pattern, which is called breaking symmetry.

Any solution can be moved, turned or advanced to give another. These clauses keep at least one of
each such family, and few more. A proof that there are none is then several times as short.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from hashlife.geometry import Box, Cell
from hashlife.pattern import Pattern
from hashlife.rules import beat_of
from hashlife.rules.transitions import SYMMETRIES, turned
from hashlife.solver.encoding import Encoding
from hashlife.solver.formula import FALSE, TRUE
from hashlife.solver.rules import matrices_of
from hashlife.solver.statement import Move, cells_in

_COMPARED = 30  # Cells. A pattern and its image seldom agree in more.
_MOST_DELAYS = 8


def break_symmetries(encoding: Encoding, displacement: Cell, is_any_phase: bool) -> None:
    """Add the clauses. If `is_any_phase`, each phase of a solution is a solution too."""
    for speed, lines in _lines(encoding, displacement):
        if speed:  # Put a ship against the edge that it is heading for.
            encoding.formula.add(*lines[-1 if speed > 0 else 0])
    box = _room(encoding)

    def from_middle(cell: Cell) -> int:
        x, y = 2 * (cell[0] - box.x) + 1 - box.width, 2 * (cell[1] - box.y) + 1 - box.height
        return x * x + y * y

    order, at = sorted(cells_in(box), key=from_middle), encoding.variables.at
    for move in _candidates(encoding, box, displacement, is_any_phase):
        if _keeps_ties(encoding, box, move):
            pairs = ((at(cell, 0), at(move.image(cell), move.period)) for cell in order)
            encoding.formula.in_order(
                [(a, b) for a, b in dict.fromkeys(pairs) if a != b][:_COMPARED]
            )


def centre(encoding: Encoding, displacement: Cell) -> None:
    """Keep the pattern in the middle of its box, along any axis on which it does not move.

    This saves finding a small pattern in every position, but makes the first find slower.
    """
    formula = encoding.formula
    for lines in (lines for speed, lines in _lines(encoding, displacement) if not speed):
        near, far = [FALSE], [FALSE]  # whether a cell lives within so many lines of each edge
        for first, last in zip(lines[: len(lines) // 2 + 1], reversed(lines), strict=False):
            near.append(formula.any_of([near[-1], *first]))
            far.append(formula.any_of([far[-1], *last]))
        for n in range(1, len(near) - 1):
            formula.add(-near[n], far[n + 1])
            formula.add(-far[n], near[n + 1])


def _room(encoding: Encoding) -> Box:
    """Return the box around the cells that may be alive. A symmetry may leave out an edge."""
    phases = encoding.variables.cells[:-1]
    cells = [at for phase in phases for at, literal in phase.items() if literal != FALSE]
    return Pattern.from_cells(cells).bounding_box or encoding.statement.box


def _lines(encoding: Encoding, displacement: Cell) -> Iterator[tuple[int, list[list[int]]]]:
    """For each axis along which a solution can be shifted, yield its speed and the lines across it.

    A line is a column or a row, with the literals of all its phases.
    """
    box, moves = _room(encoding), encoding.statement.symmetries
    for axis, unit in enumerate([(1, 0), (0, 1)]):
        if not encoding.variables.grid and all(turned(m.matrix, unit) == unit for m in moves):
            lines: dict[int, list[int]] = defaultdict(list)
            for time, cell in product(encoding.times[:-1], cells_in(box)):
                lines[cell[axis]].append(encoding.variables.at(cell, time))
            yield displacement[axis], list(lines.values())


def _candidates(
    encoding: Encoding, box: Box, displacement: Cell, is_any_phase: bool
) -> Iterator[Move]:
    """Yield moves that keep the rule, the grid and the displacement."""
    rule, grid, identity = encoding.statement.rule, encoding.variables.grid, SYMMETRIES["identity"]
    delays = range(0, encoding.times[-1] if is_any_phase else 1, beat_of(rule))[:_MOST_DELAYS]
    matrices = [
        each
        for each in matrices_of(rule)
        if each in SYMMETRIES.values()
        and turned(each, displacement) == displacement
        and (each == identity or not grid or grid.kind == "T")
    ]
    yield from (
        Move.of_box(box, matrix, period=delay) for matrix, delay in product(matrices, delays)
    )
    if grid and grid.kind == "T":
        yield from (Move(identity, (x, 0), 0) for x in range(1, min(box.width, _COMPARED)))
        yield from (Move(identity, (0, y), 0) for y in range(1, min(box.height, _COMPARED)))


def _keeps_ties(encoding: Encoding, box: Box, move: Move) -> bool:
    """Return whether a move takes the cells onto themselves, and tied cells to tied cells."""
    at, period = encoding.variables.at, encoding.times[-1]
    images = {TRUE: TRUE, FALSE: FALSE}
    for time, cell in product(range(period), cells_in(box)):
        image = at(move.image(cell), (time + move.period) % period)
        if images.setdefault(at(cell, time), image) != image:
            return False
    return len(set(images.values())) == len(images)
