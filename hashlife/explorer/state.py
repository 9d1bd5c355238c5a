"""What is being worked on. A desk never changes, so to undo is to take up an older one."""

from typing import NamedTuple

from hashlife.errors import InputError
from hashlife.geometry import Box
from hashlife.numbers import check_coordinates, format_brief
from hashlife.pattern import Pattern, reoriented, with_cells
from hashlife.rules import grid_of
from hashlife.rules.transitions import SYMMETRIES, turned
from hashlife.runtime.progress import Callback

_MOST_WAYPOINTS = 8


class EditorState(NamedTuple):
    """`origins` are the pattern as it was opened, and as it was after each edit, in order of time.

    `waypoints` are recent generations, from which a step back is short.
    While a selection is moved about, `lifted` has its cells and `beneath` has the rest, so that it
    does no harm to what it passes over.
    """

    pattern: Pattern
    origins: tuple[Pattern, ...]
    file: str | None = None  # the name of the one that it came from
    waypoints: tuple[Pattern, ...] = ()
    selection: Box | None = None
    lifted: Pattern | None = None
    beneath: Pattern | None = None
    is_edited: bool = False  # since it was opened

    @staticmethod
    def of(pattern: Pattern, file: str | None = None) -> "EditorState":
        return EditorState(pattern, (pattern,), file)

    @property
    def first_generation(self) -> int:
        return self.origins[0].generation

    @property
    def origin(self) -> Pattern:
        """The last one before now."""
        return [each for each in self.origins if each.generation <= self.pattern.generation][-1]

    def at(self, generation: int, progress: Callback) -> "EditorState":
        """As in a recording, each edit comes again at its generation."""
        if generation < self.first_generation:
            first = format_brief(self.first_generation)
            raise InputError(f"the pattern starts at generation {first}, and has no past")
        recent = [each for each in (*self.waypoints, self.pattern) if each.generation <= generation]
        known = [*recent, *(each for each in self.origins if each.generation <= generation)]
        base = max(known, key=lambda each: each.generation)
        pattern = base.advance(generation - base.generation, progress=progress)
        waypoints = tuple(recent[-_MOST_WAYPOINTS:])
        return self._replace(pattern=pattern, waypoints=waypoints, lifted=None, beneath=None)

    def reset(self) -> "EditorState":
        first = self.origins[0]
        return self._replace(
            pattern=first, origins=(first,), waypoints=(), lifted=None, beneath=None
        )

    def edited(self, pattern: Pattern) -> "EditorState":
        earlier = (each for each in self.origins if each.generation < pattern.generation)
        return EditorState(
            pattern, (*earlier, pattern), self.file, (), self.selection, is_edited=True
        )

    def drawn_on(self, cells: list[tuple[int, int]], state: int) -> "EditorState":
        return self.edited(self.pattern.paint(_on_its_grid(with_cells(self.pattern, cells)), state))

    def selecting(self, box: Box | None) -> "EditorState":
        if box:
            check_coordinates(box.x, box.y, box.width // 2, box.height // 2)
        return self._replace(selection=box, lifted=None, beneath=None)

    def parts(self) -> tuple[Box, Pattern, Pattern]:
        """The selection, its cells, and the rest."""
        if not self.selection:
            raise InputError("select something first")
        if self.lifted is not None and self.beneath is not None:
            return self.selection, self.lifted, self.beneath
        inside = self.pattern.crop(self.selection)
        return self.selection, inside, self.pattern - inside

    def holding(self, box: Box, cells: Pattern, rest: Pattern) -> "EditorState":
        if (grid := grid_of(rest.rule)) and not grid.holds(cells.bounding_box):
            raise InputError("that would put cells off the grid")
        whole = self.edited(rest | cells).selecting(box)
        return whole._replace(lifted=cells, beneath=rest)

    def moved(self, dx: int, dy: int) -> "EditorState":
        box, cells, rest = self.parts()
        return self.holding(box._replace(x=box.x + dx, y=box.y + dy), cells.shift(dx, dy), rest)

    def turned(self, orientation: str) -> "EditorState":
        """About the middle of the selection, so that four quarter turns bring it back."""
        if orientation not in SYMMETRIES:
            raise InputError(f"a selection turns by one of {', '.join(SYMMETRIES)}")
        (x, y, width, height), cells, rest = self.parts()
        cells = reoriented(cells.shift(-x, -y), orientation)
        far_x, far_y = turned(SYMMETRIES[orientation], (width - 1, height - 1))
        across, down = abs(far_x) + 1, abs(far_y) + 1
        x, y = x + _half(width - across), y + _half(height - down)
        cells = cells.shift(x - min(far_x, 0), y - min(far_y, 0))
        return self.holding(Box(x, y, across, down), cells, rest)


def _half(number: int) -> int:
    return number // 2 if number > 0 else -(-number // 2)


def _on_its_grid(pattern: Pattern) -> Pattern:
    if not ((grid := grid_of(pattern.rule)) and (box := pattern.bounding_box)):
        return pattern
    x, width = (grid.left, grid.width) if grid.width else (box.x, box.width)
    y, height = (grid.top, grid.height) if grid.height else (box.y, box.height)
    return pattern.crop(Box(x, y, width, height))
