"""A fast, exact research engine for Conway's Life and its relatives.

The names in `__all__` are public and will keep working. Every other module is private.
"""

from typing import TYPE_CHECKING

from hashlife import core as core  # First, to say so if the engine is not built.
from hashlife import naive
from hashlife.analysis.components import components
from hashlife.analysis.details import Details
from hashlife.analysis.fate import Fate, Ship, fate
from hashlife.analysis.growth import Growth, growth
from hashlife.analysis.history import envelope, first_change, series, stator
from hashlife.analysis.identify import Identity, identify
from hashlife.analysis.matching import Match, Matches, find, replace
from hashlife.analysis.soup import soup
from hashlife.catalogue import named, names
from hashlife.errors import (
    FormatError,
    HashlifeError,
    HashlifeWarning,
    InputError,
    LimitError,
    MemoryLimitError,
    RuleError,
)
from hashlife.geometry import Box
from hashlife.memory import Stats, set_memory_limit, stats
from hashlife.pattern import Pattern, Progress, read
from hashlife.rules import Rule

if TYPE_CHECKING:
    from hashlife.pictures.animation import animate
    from hashlife.pictures.images import render
else:

    def __getattr__(name: str) -> object:
        """These two need numpy and Pillow, which take longer to import than most runs take."""
        if name not in ("animate", "render"):
            raise AttributeError(f"module 'hashlife' has no attribute {name!r}")
        from hashlife.pictures import animation, images

        return animation.animate if name == "animate" else images.render

    def __dir__() -> list[str]:
        return __all__


__version__ = "0.1.0"

__all__ = [
    "Box",
    "Details",
    "Fate",
    "FormatError",
    "Growth",
    "HashlifeError",
    "HashlifeWarning",
    "Identity",
    "InputError",
    "LimitError",
    "Match",
    "Matches",
    "MemoryLimitError",
    "Pattern",
    "Progress",
    "Rule",
    "RuleError",
    "Ship",
    "Stats",
    "__version__",
    "animate",
    "components",
    "envelope",
    "fate",
    "find",
    "first_change",
    "growth",
    "identify",
    "naive",
    "named",
    "names",
    "read",
    "render",
    "replace",
    "series",
    "set_memory_limit",
    "soup",
    "stator",
    "stats",
]
