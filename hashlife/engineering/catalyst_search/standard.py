"""The catalysts that a search tries by default. They are drawn in standard.txt."""

from functools import cache
from pathlib import Path

from hashlife.engineering.catalyst_search.candidates import TRANSPARENT_RECOVERY, Catalyst
from hashlife.errors import InputError
from hashlife.pattern import Pattern, with_name
from hashlife.rules import Rule


def standard_catalysts() -> dict[str, Catalyst]:
    """Return the catalysts that `catalysts` tries by default, by name, each with its limits."""
    return dict(_standard())


@cache
def _standard() -> dict[str, Catalyst]:
    _, *entries = Path(__file__).with_suffix(".txt").read_text("utf-8").split("\n\n")
    found = {}
    for entry in entries:
        title, *rows = entry.splitlines()
        name, recovery, _ = (part.strip() for part in title.split(";"))
        marks = {(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
        live, required = (
            Pattern.from_cells(cell for cell, mark in marks.items() if mark in wanted)
            for wanted in ("oO", "O-")
        )
        limits = {"any": None, "transparent": TRANSPARENT_RECOVERY}
        found[name] = Catalyst(
            with_name(live, name),
            limits[recovery] if recovery in limits else int(recovery),
            required or None,
            transparent=recovery == "transparent",
        )
    return found


def standard_for(rule: Rule) -> list[Catalyst]:
    """Return those that are still lifes in a rule."""
    patterns = ((each, each.pattern.with_rule(rule)) for each in _standard().values())
    if not (stable := [each for each, pattern in patterns if pattern.advance(1) == pattern]):
        raise InputError(f"no standard catalyst is a still life in {rule}: give your own")
    return stable
