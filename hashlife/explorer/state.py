"""What is being edited. A state never changes, so undo only goes back to an older one."""

from itertools import pairwise
from typing import NamedTuple

from hashlife.cells import placing
from hashlife.core.store.store import Tree
from hashlife.errors import InputError
from hashlife.explorer.replaying import LaterEdit
from hashlife.geometry import Box, Cell
from hashlife.numbers import check_coordinates, check_generation, format_brief
from hashlife.pattern import Pattern, as_mask, cells_of, tree_of, with_tree
from hashlife.rules import beat_of, grid_of
from hashlife.runtime.memory import EMPTY
from hashlife.runtime.progress import Callback

_MOST_WAYPOINTS = 8


class Selection(NamedTuple):
    box: Box
    cells: Pattern
    rest: Pattern  # of the pattern
    pivot: Cell | None = None  # that it was last turned about, among hexagons or triangles

    @staticmethod
    def around(box: Box, cells: Pattern, rest: Pattern) -> "Selection":
        """Return a selection whose box has grown, if it must, to hold its new cells."""
        other = cells.bounding_box or box
        x, y = min(box.x, other.x), min(box.y, other.y)
        right = max(box.x + box.width, other.x + other.width)
        bottom = max(box.y + box.height, other.y + other.height)
        return Selection(Box(x, y, right - x, bottom - y), cells, rest)


class EditorState(NamedTuple):
    """The pattern that is shown, with its edits and its selection."""

    pattern: Pattern
    origins: tuple[Pattern, ...]  # the pattern as it was opened and after each edit, by generation
    file: str | None = None  # the name of the one that was opened
    later: tuple[LaterEdit, ...] = ()  # They follow the last of the origins.
    waypoints: tuple[Pattern, ...] = ()  # recent generations, from which a step back is short
    selection: Box | None = None
    floating: Selection | None = None  # While it is moved, so that it erases nothing on its way.
    held: Pattern | None = None  # a paste that has yet to be placed
    unknown: Tree = EMPTY  # the cells that are left for the solver to choose
    is_edited: bool = False  # since it was opened
    is_rule_chosen: bool = False  # by the user, so that a paste does not replace it

    @staticmethod
    def of(pattern: Pattern, file: str | None = None) -> "EditorState":
        return EditorState(pattern, (pattern,), file)

    # Time

    @property
    def first_generation(self) -> int:
        return self.origins[0].generation

    @property
    def origin(self) -> Pattern:
        """The last of the origins that is not in the future."""
        return [each for each in self.origins if each.generation <= self.pattern.generation][-1]

    def check_generation(self, generation: int) -> None:
        check_generation(generation)
        if generation < self.first_generation:
            first = format_brief(self.first_generation)
            raise InputError(f"the pattern starts at generation {first}, and has no past")

    def at(self, generation: int, progress: Callback) -> "EditorState":
        """Return the state at a generation. Each edit is replayed at its own generation."""
        self.check_generation(generation)
        origins, later = self.origins, self.later
        while later and later[0].edited.generation <= generation:
            origins, later = (*origins, later[0].replayed_on(origins[-1], progress)), later[1:]
        recent = [each for each in (*self.waypoints, self.pattern) if each.generation <= generation]
        known = [*recent, *(each for each in origins if each.generation <= generation)]
        base = max(known, key=lambda each: each.generation)
        return self._replace(
            pattern=base.advance(generation - base.generation, progress=progress),
            origins=origins,
            later=later,
            waypoints=tuple(recent[-_MOST_WAYPOINTS:]),
            floating=None,
        )

    def reset(self) -> "EditorState":
        first = self.origins[0]
        return self._replace(pattern=first, origins=(first,), later=(), waypoints=(), floating=None)

    def restarted(self, progress: Callback) -> "EditorState":
        """Return the state with no past, at generation 0, or at 1 if its background has strobed."""
        now = self.pattern.generation
        offset = now - now % beat_of(self.pattern.rule)

        def renumbered(pattern: Pattern) -> Pattern:
            pattern = pattern.advance(max(now - pattern.generation, 0), progress=progress)
            return pattern.with_generation(pattern.generation - offset)

        state, start = self.edited(self.pattern), renumbered(self.pattern)
        later = tuple(LaterEdit(*map(renumbered, each)) for each in state.later)
        return state._replace(pattern=start, origins=(start,), later=later)

    def edited(self, pattern: Pattern) -> "EditorState":
        """Return the state after an edit. Any at later generations will be made again on top."""
        now, edits = pattern.generation, (LaterEdit(*pair) for pair in pairwise(self.origins))
        return self._replace(
            pattern=pattern,
            origins=(*(each for each in self.origins if each.generation < now), pattern),
            later=(*(each for each in edits if each.edited.generation > now), *self.later),
            waypoints=(),
            floating=None,
            held=None,
            is_edited=True,
        )

    # The selection

    def selecting(self, box: Box | None) -> "EditorState":
        if box:
            check_coordinates(box.x, box.y, box.width // 2, box.height // 2)
        return self._replace(selection=box, floating=None)

    def selected(self) -> Selection:
        if not self.selection:
            raise InputError("select something first")
        if self.floating:
            return self.floating
        cells = self.pattern.crop(self.selection)
        return Selection(self.selection, cells, self.pattern - cells)

    def with_floating(self, selection: Selection) -> "EditorState":
        box, cells, rest, _ = selection
        if (grid := grid_of(rest.rule)) and not grid.holds(cells.bounding_box):
            raise InputError("that would put cells off the grid")
        return self.edited(rest | cells).selecting(box)._replace(floating=selection)

    # A paste

    def holding(self, cells: Pattern | None) -> "EditorState":
        if cells and (box := cells.bounding_box):
            placing.check_fits(self.pattern.rule, box.width, box.height)
        return self.selecting(None)._replace(held=cells)

    def landing(self, x: int, y: int) -> Pattern:
        """Return what is held, as near as its grid lets it be to having (x, y) in its middle."""
        if not (self.held and (box := self.held.bounding_box)):
            return Pattern()
        x, y, rule = x - box.width // 2, y - box.height // 2, self.held.rule
        if (grid := grid_of(rule)) and grid.width:
            x = max(grid.left, min(x, grid.left + grid.width - box.width))
        if grid and grid.height:
            y = max(grid.top, min(y, grid.top + grid.height - box.height))
        moved = cells_of(self.held.shift(x - box.x, y - box.y))
        return with_tree(self.held, placing.aligned(moved, rule, cells_of(self.held), rule))

    # Unknown cells

    @property
    def unknown_cells(self) -> Pattern:
        """The cells that were painted as unknown, and are dead now."""
        return as_mask(self.pattern, self.unknown) - self.pattern.live

    def with_unknown(self, cells: Pattern) -> "EditorState":
        return self._replace(unknown=tree_of(cells))
