"""What a page is told about the editor's state, apart from its cells."""

import re
from typing import NamedTuple

from hashlife import catalogue
from hashlife.cells.placing import parity
from hashlife.explorer import transfer
from hashlife.explorer.state import EditorState
from hashlife.explorer.wire import Fields, encode_box
from hashlife.geometry import Box
from hashlife.numbers import format_digits
from hashlife.pattern import Pattern
from hashlife.pictures.paints import colour_of, darkened
from hashlife.rules import (
    Rule,
    background_colour_of,
    background_of,
    beat_of,
    colours_of,
    grid_of,
    has_marks,
    tiling_of,
)
from hashlife.rules.colours import RGB
from hashlife.rules.marks import WALL

_MOST_COMMENTS = 2000
_GRIDS = {
    "P": "Bounded plane",
    "T": "Torus",
    "K": "Klein bottle",
    "C": "Cross-surface",
    "S": "Sphere",
}


class Snapshot(NamedTuple):
    """A state with its slow figures computed, and counters that tell a page what has changed."""

    state: EditorState
    population: str
    live: str | None  # Only if the population counts marks too.
    box: Box | None
    revision: int = 0  # counts changes to anything
    about_revision: int = 0  # to what `about` returns
    origins_revision: int = 0
    open_count: int = 0  # of patterns opened by a page
    set_count: int = 0  # of patterns set by a program

    @staticmethod
    def of(state: EditorState, old: "Snapshot | None" = None) -> "Snapshot":
        pattern = state.pattern
        if old and old.state.pattern is pattern:
            return old._replace(state=state)
        live = format_digits(pattern.live.population) if has_marks(pattern.rule) else None
        return Snapshot(state, format_digits(pattern.population), live, pattern.bounding_box)

    def after(self, old: "Snapshot", is_opened: bool = False, is_set: bool = False) -> "Snapshot":
        """Return this snapshot with its counters continued from the previous one."""
        has_new_origins = [*map(id, old.state.origins)] != [*map(id, self.state.origins)]
        return self._replace(
            revision=old.revision + 1,
            about_revision=old.about_revision + (_about_key(old.state) != _about_key(self.state)),
            origins_revision=old.origins_revision + has_new_origins,
            open_count=old.open_count + is_opened,
            set_count=old.set_count + is_set,
        )

    def fields(self) -> Fields:
        """Return the fields that go with every frame."""
        return {
            "generation": format_digits(self.state.pattern.generation),
            "background": _background(self.state.pattern),
            "first": format_digits(self.state.first_generation),
            "population": self.population,
            "live": self.live,
            "box": encode_box(self.box),
            "selection": encode_box(self.state.selection),
            "revision": self.revision,
            "aboutRevision": self.about_revision,
            "originsRevision": self.origins_revision,
            "openCount": self.open_count,
            "setCount": self.set_count,
        }

    def about(self) -> Fields:
        """Return the fields that seldom change."""
        pattern, rule = self.state.pattern, self.state.pattern.rule
        paper, grid = background_colour_of(rule), grid_of(rule)
        states = range(1, rule.states) if rule.states > 2 or paper else ()
        return {
            "aboutRevision": self.about_revision,
            "name": pattern.name or re.sub(r"^.*/|(\.\w+)?(\.gz)?$", "", self.state.file or ""),
            "author": pattern.author,
            "comments": pattern.comments[:_MOST_COMMENTS],
            "rule": str(rule),
            "states": [rule.state_names.get(state, "") for state in range(rule.states)],
            "colours": {
                "dark": [colour_of(rule, state) for state in states],
                "light": [_colour_on_white(rule, state) for state in states],
            },
            "paper": paper,
            "tiling": tiling_of(rule),
            "parity": parity(rule, 0, 0),
            "space": _space(rule),
            "grid": grid and encode_box(Box(grid.left, grid.top, grid.width, grid.height)),
            "bundled": catalogue.names(),
            "formats": transfer.FORMATS,
            "mostBytes": transfer.MOST_FILE_BYTES,
        }


def _space(rule: Rule) -> str:
    """Return some words for a rule's grid, or none for the unbounded plane."""
    if not (grid := grid_of(rule)):
        return ""
    size = " by ".join(f"{side:,}" if side else "infinite" for side in (grid.width, grid.height))
    return f"{_GRIDS[grid.kind]}, {size}{f', shifted by {grid.shift}' if grid.shift else ''}"


def _background(pattern: Pattern) -> str:
    """Return some words for the background, or none if it is always dead."""
    if background_of(pattern.rule, pattern.generation):
        return "B0: the background is alive, and the dead cells are drawn"
    return "B0: the background is dead in this generation" if beat_of(pattern.rule) > 1 else ""


def _about_key(state: EditorState) -> tuple[object, ...]:
    pattern, rule = state.pattern, state.pattern.rule
    return (
        state.file,
        rule,
        str(rule),
        colours_of(rule),
        pattern.name,
        pattern.author,
        pattern.comments,
    )


def _colour_on_white(rule: Rule, state: int) -> RGB:
    """Return a state's colour in the light theme, where dead marks are pale and live ones dark."""
    colour = darkened(colour_of(rule, state))
    if not has_marks(rule) or state == WALL:
        return colour
    return tuple(n * 2 // 3 if state % 2 else 255 - (255 - n) // 4 for n in colour)
