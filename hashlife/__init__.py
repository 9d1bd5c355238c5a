"""A fast, exact research engine for Conway's Life and its relatives.

The names in `__all__` are public and will keep working. Every other module is private.
"""

from hashlife import startup as startup  # isort: skip

from importlib import import_module
from typing import TYPE_CHECKING

from hashlife import core as core  # First, to say so if the engine is not built.
from hashlife import naive
from hashlife.catalogue import named, names
from hashlife.engine.memory import set_memory_limit, stats
from hashlife.engine.threads import set_threads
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
from hashlife.memory import Stats
from hashlife.pattern import Pattern, Progress, read
from hashlife.rules import Rule

if TYPE_CHECKING:
    from hashlife.analysis.components import components
    from hashlife.analysis.details import Details, rule_range
    from hashlife.analysis.fate import Fate, fate
    from hashlife.analysis.flights import Ship, glider
    from hashlife.analysis.growth import Growth, growth
    from hashlife.analysis.guns import Gun, Output, gun
    from hashlife.analysis.hashsoup import hashsoup
    from hashlife.analysis.history import envelope, first_change, series, stator
    from hashlife.analysis.identify import Identity, identify
    from hashlife.analysis.interaction import first_interaction
    from hashlife.analysis.matching import Match, Matches, find, replace
    from hashlife.analysis.metapixels import metafy, unmetafy
    from hashlife.analysis.objects import Object, objects, ships
    from hashlife.analysis.rewind import rewind
    from hashlife.analysis.soup import soup
    from hashlife.analysis.synthesis import Synthesis, syntheses, synthesis
    from hashlife.explorer.notebook import explore
    from hashlife.pictures.animation import animate
    from hashlife.pictures.images import render
    from hashlife.search.catalysts import Catalysis, Placement, catalysts
    from hashlife.search.census import Census
    from hashlife.search.collisions import Collision, collisions
    from hashlife.search.executors import SearchProgress
    from hashlife.search.soups import census
else:
    # These are imported on first use, since that takes longer than most runs do.
    _LAZY = {
        "analysis.components": "components",
        "analysis.details": "Details rule_range",
        "analysis.fate": "Fate fate",
        "analysis.flights": "Ship glider",
        "analysis.growth": "Growth growth",
        "analysis.guns": "Gun Output gun",
        "analysis.hashsoup": "hashsoup",
        "analysis.history": "envelope first_change series stator",
        "analysis.identify": "Identity identify",
        "analysis.interaction": "first_interaction",
        "analysis.matching": "Match Matches find replace",
        "analysis.metapixels": "metafy unmetafy",
        "analysis.objects": "Object objects ships",
        "analysis.rewind": "rewind",
        "analysis.soup": "soup",
        "analysis.synthesis": "Synthesis syntheses synthesis",
        "explorer.notebook": "explore",
        "pictures.animation": "animate",
        "pictures.images": "render",
        "search.catalysts": "Catalysis Placement catalysts",
        "search.census": "Census",
        "search.collisions": "Collision collisions",
        "search.executors": "SearchProgress",
        "search.soups": "census",
    }

    def __getattr__(name: str) -> object:
        for module, exported in _LAZY.items():
            if name in exported.split():
                return globals().setdefault(
                    name, getattr(import_module(f"hashlife.{module}"), name)
                )
        raise AttributeError(f"module 'hashlife' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__version__ = "0.2.0"

__all__ = [
    "Box",
    "Catalysis",
    "Census",
    "Collision",
    "Details",
    "Fate",
    "FormatError",
    "Growth",
    "Gun",
    "HashlifeError",
    "HashlifeWarning",
    "Identity",
    "InputError",
    "LimitError",
    "Match",
    "Matches",
    "MemoryLimitError",
    "Object",
    "Output",
    "Pattern",
    "Placement",
    "Progress",
    "Rule",
    "RuleError",
    "SearchProgress",
    "Ship",
    "Stats",
    "Synthesis",
    "__version__",
    "animate",
    "catalysts",
    "census",
    "collisions",
    "components",
    "envelope",
    "explore",
    "fate",
    "find",
    "first_change",
    "first_interaction",
    "glider",
    "growth",
    "gun",
    "hashsoup",
    "identify",
    "metafy",
    "naive",
    "named",
    "names",
    "objects",
    "read",
    "render",
    "replace",
    "rewind",
    "rule_range",
    "series",
    "set_memory_limit",
    "set_threads",
    "ships",
    "soup",
    "stator",
    "stats",
    "syntheses",
    "synthesis",
    "unmetafy",
]
