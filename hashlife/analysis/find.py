"""Finding and replacing a shape, everywhere at once, by set algebra."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import merge
from itertools import islice
from operator import index
from typing import overload

from hashlife.cells import placing, planes
from hashlife.cells.planes import Cells
from hashlife.core.codecs import scan
from hashlife.core.store.store import Tree
from hashlife.core.walks import algebra
from hashlife.errors import InputError, LimitError
from hashlife.numbers import format_brief
from hashlife.pattern import (
    Pattern,
    as_mask,
    cells_of,
    check_backgrounds,
    period_of,
    tree_of,
    with_tree,
    without_marks,
)
from hashlife.pickles import public
from hashlife.questions import as_count, check_patterns, not_found
from hashlife.results import Result
from hashlife.rules import background_of, grid_of, has_marks, is_triangular, turns_of, without_grid
from hashlife.runtime.memory import EMPTY, STORE
from hashlife.steppers import grids

MAX_SHAPE_CELLS = 1_000_000  # with its halo
MAX_PHASES = 10_000


@public
@dataclass(frozen=True, repr=False)
class Match(Result):
    """A place where `find` found its shape.

    Its `pattern` is `shape.advance(phase).transform(orientation).normalized().shift(x, y)`.
    """

    x: int
    y: int
    orientation: str
    phase: int

    _also_recorded = ("pattern",)

    @property
    def pattern(self) -> Pattern | None:
        """Its cells, in place. It is None for a match that `find` did not make."""
        if not (origin := vars(self).get("_origin")):
            return None
        shape, nothing = origin
        corner = as_mask(nothing, tree_of(Pattern.from_cells([(self.x, self.y)])))
        return _stamped(corner, shape, nothing)


# An orientation, a phase, the shape as it is then, and the corners at which that was found. It is a
# plain tuple, so that a pickle names no private class.
_Variant = tuple[str, int, Pattern, Pattern]


@public
class Matches:
    """What `find` found: a lazy sequence of `Match`, row by row. There may be any number."""

    def __init__(self, pattern: Pattern, variants: list[_Variant]) -> None:
        self._nothing = pattern - pattern
        self._variants = variants

    @property
    def count(self) -> int:
        """How many there are. Unlike `len`, it has no upper limit."""
        return sum(corners.population for *_, corners in self._variants)

    @property
    def pattern(self) -> Pattern:
        """The cells of all the matches."""
        cells = self._nothing
        for _, _, shape, corners in self._variants:
            cells = _stamped(corners, shape.normalized(), cells)
        return cells

    def __iter__(self) -> Iterator[Match]:
        streams = (_matches(self._nothing, variant) for variant in self._variants)
        return merge(*streams, key=lambda match: (match.y, match.x))

    @overload
    def __getitem__(self, place: int) -> Match: ...
    @overload
    def __getitem__(self, place: slice) -> list[Match]: ...
    def __getitem__(self, place: int | slice) -> Match | list[Match]:
        if isinstance(place, slice):
            places = range(self.count)[place]
            found = list(islice(self, max(places[0], places[-1]) + 1)) if places else []
            return [found[at] for at in places]
        return next(islice(self, range(self.count)[index(place)], None))

    def __len__(self) -> int:
        return self.count

    def __bool__(self) -> bool:
        return bool(self._variants)

    def __repr__(self) -> str:
        return f"<Matches: {format_brief(self.count)}>"


def _matches(nothing: Pattern, variant: _Variant) -> Iterator[Match]:
    orientation, phase, shape, corners = variant
    origin = shape.normalized(), nothing
    for x, y in corners.cells():
        match = Match(x, y, orientation, phase)
        vars(match)["_origin"] = origin  # It is no field, since it has no part in equality.
        yield match


def find(
    pattern: Pattern,
    shape: Pattern,
    *,
    halo: int = 1,
    orientations: bool = False,
    phases: bool = False,
) -> Matches:
    """Return the places where a shape occurs, with every other cell within `halo` of it dead.

    On request it may lie in any of the 8 `orientations`, or the 12 of a hexagonal rule, and in any
    of the `phases` of its period under the pattern's rule. Of those that look the same, the first
    is reported. On a torus it may lie across an edge.
    """
    check_patterns(pattern)
    pattern = without_marks(pattern)
    return Matches(pattern, _search(pattern, shape, halo, orientations, phases))


def _search(
    pattern: Pattern, shape: Pattern, halo: int, orientations: bool, phases: bool
) -> list[_Variant]:
    check_patterns(pattern, shape)
    halo = as_count(halo, "a halo")
    if not phases:
        check_backgrounds(pattern, shape)
    shape, grid = without_marks(shape), grid_of(pattern.rule)
    if orientations or phases or not (grid and grid.kind == "T" and grid == grid_of(shape.rule)):
        _check_in_one_piece(shape, max(halo, 2 * pattern.rule.range if phases else 1))
    shape = shape.with_rule(without_grid(pattern.rule))
    if not shape:
        raise InputError("the shape to find is empty of live cells; to find marks, use select")
    if orientations not in (True, False) or phases not in (True, False):
        raise TypeError("orientations and phases are True or False")
    variants, seen = [], set()
    _check_size((2 * halo + 1) ** 2)
    for phase in _phases(shape, pattern) if phases else [0]:
        for orientation in turns_of(shape.rule) if orientations else ["identity"]:
            turned = shape.advance(phase).transform(orientation)
            if (normalized := turned.normalized()) not in seen:
                seen.add(normalized)
                if corners := _shifts(pattern, normalized, halo):
                    variants.append((orientation, phase, turned, as_mask(pattern, corners)))
    return variants


def _check_in_one_piece(shape: Pattern, distance: int) -> None:
    """Refuse a shape that comes within a distance of itself across an edge of its own grid."""
    if (grid := grid_of(shape.rule)) and grids.near_images(tree_of(shape), grid, distance):
        raise InputError(
            f"the shape lies across an edge of {grid}, or meets itself there: give it in one "
            "piece, on the plane"
        )


def replace(
    pattern: Pattern,
    old: Pattern,
    new: Pattern,
    *,
    halo: int = 1,
    orientations: bool = False,
    phases: bool = False,
) -> Pattern:
    """Return the pattern with `new` in place of each match of `old`, as `find` gives them.

    `new` keeps its position relative to `old`, and is advanced and turned with it. Under History
    and Super the live cells are matched, and the marks of the others stay.
    """
    check_patterns(pattern, new)
    searched = without_marks(pattern)
    variants = _search(searched, old, halo, orientations, phases)
    if new:
        check_backgrounds(old, new)
    new = new.with_rule(without_grid((pattern if has_marks(new.rule) else searched).rule))
    copies = pattern - pattern
    for orientation, phase, shape, corners in variants:
        move = placing.normalizing_shift(cells_of(shape), shape.rule)
        copies = _stamped(corners, new.advance(phase).transform(orientation).shift(*move), copies)
    return (pattern - Matches(searched, variants).pattern) | copies


def _phases(shape: Pattern, pattern: Pattern) -> list[int]:
    """Return the phases of a shape that have the same background as the pattern."""
    search = period_of(shape, MAX_PHASES)
    if not (period := search.period):
        raise InputError(f"the shape has no phases: {not_found('its period was', search.cleared)}")
    wanted = background_of(shape.rule, pattern.generation)
    phases = range(period.generations)
    return [n for n in phases if background_of(shape.rule, shape.generation + n) == wanted]


def _shifts(pattern: Pattern, shape: Pattern, halo: int) -> Tree:
    """Return each (x, y) by which a normalized shape can be shifted to match."""
    if not is_triangular(pattern.rule):
        return _corners_on_its_grid(pattern, shape, halo)
    indent = planes.box_of(cells_of(shape)).x
    corners = _corners_on_its_grid(pattern, shape.shift(-indent, 0), halo)
    return _of_parity(algebra.shift(corners, -indent, 0), placing.parity(pattern.rule, 0, 0))


def _of_parity(cells: Tree, parity: int) -> Tree:
    """Return the cells whose x + y has this parity, by masking them with a chequerboard."""
    x, y, width, height = planes.box_of(cells)
    board, side = algebra.rectangle(STORE, 0, 0, 1, 1), 2
    board = algebra.union(board, algebra.shift(board, 1, 1))
    while side <= max(width, height):
        board = algebra.union(board, algebra.shift(board, side, 0))
        board = algebra.union(board, algebra.shift(board, 0, side))
        side *= 2
    return algebra.intersection(cells, algebra.shift(board, x - (x + y + parity) % 2, y))


def _corners_on_its_grid(pattern: Pattern, shape: Pattern, halo: int) -> Tree:
    """Return the corners of the matches. On a joined grid, a search sees across the edges."""
    grid, cells = grid_of(pattern.rule), cells_of(pattern)
    dead = algebra.difference(tree_of(_small(shape.dilate(halo))), tree_of(shape))
    if not grid or grid.kind == "P":
        return _corners(cells, shape, dead)
    grids.check_inside(cells, grid)
    _, _, width, height = planes.box_of(cells_of(shape))
    if not grid.has_room(width, height):
        return EMPTY
    margin = max(width, height) + halo
    seen = planes.each(cells, lambda tree: grids.with_images(tree, grid, margin))
    if grid.kind == "T":  # The halo may go round to the shape's own cells.
        dead = algebra.difference(dead, grids.unrolled(tree_of(shape), grid, halo, (0, 0)))
        return grids.cropped(_corners(seen, shape, dead), grid)
    corners = _corners(seen, shape, dead)
    # Beyond a twisted edge the rest of a shape is mirrored, which a Match has no way to say.
    x, y, across, down = grid.left, grid.top, grid.width, grid.height
    inside = algebra.crop(corners, x, y, across - width + 1, down - height + 1)
    touching = x - width + 1, y - height + 1, across + width - 1, down + height - 1
    if algebra.crop(corners, *touching) != inside:
        raise InputError(
            f"a match lies across an edge of {grid}, and only a torus has a place for such a match"
        )
    return inside


def _corners(cells: Cells, shape: Pattern, dead: Tree) -> Tree:
    """Return the shifts of a shape at which its cells match, and those of `dead` are in state 0.

    The candidates are shifted to each cell of the shape in turn, and those that fail there are
    dropped. They thin out fast, so most of the shifts are cheap.
    """
    tests = [
        (planes.select(cells_of(shape), state), algebra.intersection, planes.select(cells, state))
        for state in shape.populations
    ]
    first_part, _, candidates = tests[0]
    x, y = next(scan.cells(first_part))
    for part, keep, tree in [*tests, (dead, algebra.difference, planes.occupied(cells))]:
        for next_x, next_y in scan.cells(part):
            if not candidates:
                return candidates
            candidates = keep(algebra.shift(candidates, next_x - x, next_y - y), tree)
            x, y = next_x, next_y
    return algebra.shift(candidates, -x, -y)


def _stamped(corners: Pattern, shape: Pattern, onto: Pattern) -> Pattern:
    """Paint a copy of the shape at each corner, looping over whichever has fewer cells."""
    for state in _small(shape).populations:
        few, many = sorted([corners, shape.select(state)], key=lambda cells: cells.population)
        stamped = EMPTY
        for x, y in few.cells():
            stamped = algebra.union(stamped, tree_of(many.shift(x, y)))
        onto = onto.paint(with_tree(corners, _on_its_grid(stamped, onto, shape)), state)
    return onto


def _on_its_grid(stamped: Tree, onto: Pattern, shape: Pattern) -> Tree:
    """Return copies of a shape with what overhangs a torus brought round to its other side."""
    if not (grid := grid_of(onto.rule)):
        return stamped
    if grid.kind != "T":
        grids.check_inside(stamped, grid)
        return stamped
    x, y, width, height = planes.box_of(cells_of(shape))
    return grids.folded(stamped, grid, max(abs(x) + width, abs(y) + height))


def _small(shape: Pattern) -> Pattern:
    _check_size(shape.population)
    return shape


def _check_size(cells: int) -> None:
    if cells > MAX_SHAPE_CELLS:
        raise LimitError(f"a shape, with its halo, can have at most {MAX_SHAPE_CELLS:,} cells")
