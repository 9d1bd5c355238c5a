"""The edges of a bounded grid, read from the canonical text after a rule's colon."""

import re
from typing import NamedTuple

Cell = tuple[int, int]


class Boundary(NamedTuple):
    kind: str
    left: int
    top: int
    width: int  # 0 is infinite
    height: int
    axis: int  # 1 if the twist or the shift is on the left and right
    shift: int

    @staticmethod
    def read(text: str) -> "Boundary":
        sides = text[1:].split(",")
        width, height = (int(re.split(r"[-+*]", side)[0]) for side in (sides[0], sides[-1]))
        shift = sum(map(int, re.findall(r"[-+][0-9]+", text)))
        axis = int(not sides[-1].isdigit())
        return Boundary(text[0], -(width // 2), -(height // 2), width, height, axis, shift)

    def holds(self, cell: Cell) -> bool:
        x, y = cell[0] - self.left, cell[1] - self.top
        return (0 <= x < self.width or not self.width) and (0 <= y < self.height or not self.height)

    def border(self, cells: set[Cell]) -> set[Cell]:
        """Return the cells just outside. Along an infinite edge, only those beside a live one."""
        left, right = self.left - 1, self.left + self.width
        top, bottom = self.top - 1, self.top + self.height
        xs = range(left, right + 1) if self.width else {x for x, _ in cells}
        ys = range(top, bottom + 1) if self.height else {y for _, y in cells}
        above_and_below = {(x, y) for x in xs for y in (top, bottom) if self.height}
        return above_and_below | {(x, y) for y in ys for x in (left, right) if self.width}

    def joined_to(self, cell: Cell) -> Cell | None:
        """Return the cell of the grid that a cell just outside it stands for."""
        x, y, width, height = cell[0] - self.left, cell[1] - self.top, self.width, self.height
        if self.kind == "P":
            return None
        if self.axis:
            x, y, width, height = y, x, height, width
        down = y // height if height else 0  # -1 above the grid, and 1 below it.
        across = x // width if width else 0

        if self.kind == "T":
            x += down * self.shift
        elif self.kind == "K":
            x = width - 1 - x - self.shift if down else x
        elif down and across:
            x, y = x - across, y - down
        elif self.kind == "C":
            x, y = (width - 1 - x, y) if down else (x, height - 1 - y)
        else:
            x, y = (y - down, x) if down else (y, x - across)

        x, y = x % width if width else x, y % height if height else y
        if self.axis:
            x, y = y, x
        return x + self.left, y + self.top
