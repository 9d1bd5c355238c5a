"""What is being edited. A state never changes, so undo only goes back to an older one."""

from typing import NamedTuple

from hashlife.errors import InputError
from hashlife.geometry import Box
from hashlife.numbers import check_coordinates, format_brief
from hashlife.pattern import Pattern, reoriented, with_cells
from hashlife.rules import grid_of
from hashlife.rules.transitions import SYMMETRIES, turned
from hashlife.runtime.progress import Callback

_MOST_WAYPOINTS = 8


class Selection(NamedTuple):
    box: Box
    cells: Pattern
    rest: Pattern  # of the pattern


class EditorState(NamedTuple):
    """The pattern that is shown, with its edits and its selection."""

    pattern: Pattern
    origins: tuple[Pattern, ...]  # the pattern as it was opened and after each edit, by generation
    file: str | None = None  # the name of the one that was opened
    waypoints: tuple[Pattern, ...] = ()  # recent generations, from which a step back is short
    selection: Box | None = None
    floating: Selection | None = None  # While it is moved, so that it erases nothing on its way.
    is_edited: bool = False  # since it was opened

    @staticmethod
    def of(pattern: Pattern, file: str | None = None) -> "EditorState":
        return EditorState(pattern, (pattern,), file)

    @property
    def first_generation(self) -> int:
        return self.origins[0].generation

    @property
    def origin(self) -> Pattern:
        """The last of the origins that is not in the future."""
        return [each for each in self.origins if each.generation <= self.pattern.generation][-1]

    def at(self, generation: int, progress: Callback) -> "EditorState":
        """Return the state at a generation. Each edit is replayed at its own generation."""
        if generation < self.first_generation:
            first = format_brief(self.first_generation)
            raise InputError(f"the pattern starts at generation {first}, and has no past")
        recent = [each for each in (*self.waypoints, self.pattern) if each.generation <= generation]
        known = [*recent, *(each for each in self.origins if each.generation <= generation)]
        base = max(known, key=lambda each: each.generation)
        pattern = base.advance(generation - base.generation, progress=progress)
        waypoints = tuple(recent[-_MOST_WAYPOINTS:])
        return self._replace(pattern=pattern, waypoints=waypoints, floating=None)

    def reset(self) -> "EditorState":
        first = self.origins[0]
        return self._replace(pattern=first, origins=(first,), waypoints=(), floating=None)

    def edited(self, pattern: Pattern) -> "EditorState":
        """Return the state after an edit, which replaces any at this generation or later."""
        origins = *(each for each in self.origins if each.generation < pattern.generation), pattern
        return EditorState(pattern, origins, self.file, selection=self.selection, is_edited=True)

    def drawn_on(self, cells: list[tuple[int, int]], cell_state: int) -> "EditorState":
        """Return the state with some cells painted. Those that are off the grid are ignored."""
        if grid := grid_of(self.pattern.rule):
            cells = [cell for cell in cells if grid.holds((*cell, 1, 1))]
        return self.edited(self.pattern.paint(with_cells(self.pattern, cells), cell_state))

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
        box, cells, rest = selection
        if (grid := grid_of(rest.rule)) and not grid.holds(cells.bounding_box):
            raise InputError("that would put cells off the grid")
        return self.edited(rest | cells).selecting(box)._replace(floating=selection)

    def moved(self, dx: int, dy: int) -> "EditorState":
        box, cells, rest = self.selected()
        box = box._replace(x=box.x + dx, y=box.y + dy)
        return self.with_floating(Selection(box, cells.shift(dx, dy), rest))

    def turned(self, orientation: str) -> "EditorState":
        """Return the state with its selection turned or flipped about the selection's middle."""
        if orientation not in SYMMETRIES:
            raise InputError(f"a selection turns by one of {', '.join(SYMMETRIES)}")
        (x, y, width, height), cells, rest = self.selected()
        cells = reoriented(cells.shift(-x, -y), orientation)
        far_x, far_y = turned(SYMMETRIES[orientation], (width - 1, height - 1))
        across, down = abs(far_x) + 1, abs(far_y) + 1
        x, y = x + _half(width - across), y + _half(height - down)
        cells = cells.shift(x - min(far_x, 0), y - min(far_y, 0))
        return self.with_floating(Selection(Box(x, y, across, down), cells, rest))


def _half(number: int) -> int:
    """Halve, rounding toward zero, so that four quarter turns bring a selection back."""
    return number // 2 if number > 0 else -(-number // 2)
