"""What a page is told about a desk, apart from its cells."""

import re
from typing import NamedTuple

from hashlife import catalogue
from hashlife.explorer import transfer
from hashlife.explorer.state import EditorState
from hashlife.explorer.wire import Facts, spelt
from hashlife.geometry import Box
from hashlife.numbers import format_digits
from hashlife.pictures.paints import RGB, colour_of, darkened
from hashlife.rules import Rule, grid_of, has_marks

_MOST_COMMENTS = 2000
_WALL = 6


class Shown(NamedTuple):
    """A desk, with what takes time to count. A page knows by the numbers what it must ask again."""

    desk: EditorState
    population: str
    live: str | None  # Only if the population counts marks too.
    box: Box | None
    revision: int = 0  # of anything
    edition: int = 0  # of what `about` says
    timeline: int = 0  # of the origins
    opening: int = 0  # of another pattern, by a page
    setting: int = 0  # of the pattern, by a program

    @staticmethod
    def of(desk: EditorState, before: "Shown | None") -> "Shown":
        if before and before.desk.pattern is desk.pattern:
            return before._replace(desk=desk)
        pattern = desk.pattern
        live = format_digits(pattern.live.population) if has_marks(pattern.rule) else None
        return Shown(desk, format_digits(pattern.population), live, pattern.bounding_box)

    def after(self, old: "Shown", is_opened: bool = False, is_set: bool = False) -> "Shown":
        return self._replace(
            revision=old.revision + 1,
            edition=old.edition + (_words(old.desk) != _words(self.desk)),
            timeline=old.timeline + ([*map(id, old.desk.origins)] != [*map(id, self.desk.origins)]),
            opening=old.opening + is_opened,
            setting=old.setting + is_set,
        )

    def facts(self) -> Facts:
        return {
            "generation": format_digits(self.desk.pattern.generation),
            "first": format_digits(self.desk.first_generation),
            "population": self.population,
            "live": self.live,
            "box": spelt(self.box),
            "selection": spelt(self.desk.selection),
        } | {key: getattr(self, key) for key in self._fields[4:]}


def _words(desk: EditorState) -> tuple[object, ...]:
    pattern = desk.pattern
    return (
        desk.file,
        pattern.rule,
        str(pattern.rule),
        pattern.name,
        pattern.author,
        pattern.comments,
    )


def about(shown: Shown) -> Facts:
    """What seldom changes."""
    pattern, rule = shown.desk.pattern, shown.desk.pattern.rule
    colours = [colour_of(rule, state) for state in range(1, rule.states) if rule.states > 2]
    grid = grid_of(rule)
    return {
        "edition": shown.edition,
        "name": pattern.name or re.sub(r"^.*/|(\.\w+)?(\.gz)?$", "", shown.desk.file or ""),
        "author": pattern.author,
        "comments": pattern.comments[:_MOST_COMMENTS],
        "rule": str(rule),
        "states": [rule.state_names.get(state, "") for state in range(rule.states)],
        "colours": {
            "dark": colours,
            "light": [_on_paper(rule, *each) for each in enumerate(colours, 1)],
        },
        "grid": grid and spelt(Box(grid.left, grid.top, grid.width, grid.height)),
        "bundled": catalogue.names(),
        "formats": transfer.FORMATS,
        "mostBytes": transfer.MOST_FILE_BYTES,
    }


def _on_paper(rule: Rule, state: int, colour: RGB) -> RGB:
    """Dead marks are made pale and live ones dark, so that live cells stand out as in Golly."""
    if not has_marks(rule) or state == _WALL:
        return darkened(colour)
    return tuple(n * 2 // 3 if state % 2 else 255 - (255 - n) // 4 for n in darkened(colour))
