"""The ways in which a pattern of some symmetry can lie in a box.

A symmetry's name leaves things open: which way a mirror lies, and perhaps whether the centre is a
cell or an edge. Each choice is a *case*, and a search tries them all.
"""

from collections.abc import Iterator

from hashlife.engineering.catalyst_search.symmetries import GROUPS, QUARTER_TURNED, names_for
from hashlife.errors import InputError
from hashlife.geometry import Box, Cell
from hashlife.rules import Rule, beat_of
from hashlife.rules.transitions import SYMMETRIES, turned
from hashlife.solver.rules import matrices_of
from hashlife.solver.statement import Move, Symmetry

GLIDE = "glide"

Case = tuple[Symmetry, ...]


def cases_of(name: str | None, box: Box, period: int, displacement: Cell, rule: Rule) -> list[Case]:
    """List the cases of a symmetry that suit a displacement and a grid."""
    is_glide = isinstance(name, str) and name.lower() == GLIDE
    is_mirrored = is_glide or names_for(name)[0].startswith("D")
    if is_mirrored and not set(matrices_of(rule)) <= set(SYMMETRIES.values()):
        raise InputError(f"in a hexagonal rule such as {rule}, a symmetry can have no mirror")
    if is_glide:
        if period % (2 * beat_of(rule)):
            raise InputError(f"a glide needs a period that is a multiple of {2 * beat_of(rule)}")
        cases = _glides(box, period // 2, displacement)
    else:
        cases = (case for each in names_for(name) for case in _placements(each, box))
    suitable = [
        case
        for case in dict.fromkeys(cases)
        if all(_suits(each.orientation, displacement, rule) for each in case)
    ]
    if not suitable:
        raise InputError(f"nothing with the symmetry {name} can move by {displacement} in {rule}")
    return suitable


def _suits(orientation: str, displacement: Cell, rule: Rule) -> bool:
    matrix = SYMMETRIES[orientation]
    return matrix in matrices_of(rule) and turned(matrix, displacement) == displacement


def _placements(name: str, box: Box) -> Iterator[Case]:
    """Yield the ways to put a group about the middle of the largest part of a box that suits it.

    A centre on a cell needs an odd side, and one on an edge an even side. If x and y change places,
    the part must also be square. Any smaller pattern can be moved to that middle.
    """
    orientations, centre = GROUPS[name]
    other_way = [QUARTER_TURNED.get(each, each) for each in orientations]
    if not orientations:
        yield ()
    elif any(SYMMETRIES[each][1] for each in orientations):  # x and y change places.
        side = min(box.width, box.height)
        if len(orientations) == 1:
            yield from (_about(turns, box, side, side) for turns in (orientations, other_way))
        else:
            side = _longest(side, centre[0])
            yield _about(orientations, box, side, side)
    else:
        for turns, (x, y) in (orientations, centre), (other_way, centre[::-1]):
            yield _about(sorted(turns), box, _longest(box.width, x), _longest(box.height, y))


def _longest(side: int, centre: int) -> int:
    """Return the longest side that fits. It is odd for a `centre` of 0, and even for -1."""
    return side if side % 2 != centre % 2 else side - 1


def _about(orientations: list[str], box: Box, width: int, height: int) -> Case:
    """Return symmetries about the middle of the top-left part of a box that has this size."""
    part, case = box._replace(width=width, height=height), []
    for each in orientations:
        (x, y), (a, b) = (Move.of_box(area, SYMMETRIES[each]).shift for area in (part, box))
        case.append(Symmetry(each, 0, (x - a, y - b)))
    return tuple(case)


def _glides(box: Box, half: int, displacement: Cell) -> Iterator[Case]:
    """Yield the reflections that, done twice with their shifts, give a displacement.

    An upright or level axis runs through the middle of the box, or half a cell short of it. A
    diagonal pattern can be pushed into a corner of the box. Its two shifts, one after each
    reflection, are then (a, d - a) and (d - a, a) for some a from 0 to d, apart from their signs.
    """
    dx, dy = displacement
    for odd in 0, 1:
        if not dx % 2:
            yield (Symmetry("flip_y", half, (dx // 2, -odd)),)
        if not dy % 2:
            yield (Symmetry("flip_x", half, (-odd, dy // 2)),)
    for a in range(min(dx, 0), max(dx, 0) + 1) if abs(dx) <= 2 * half else ():
        yield (Symmetry("swap_xy", half, (a, dy - a)),)
        yield (Symmetry("swap_xy_flip", half, (box.width - box.height + a, dy + a)),)
