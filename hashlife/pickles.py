"""Keeps pickles apart from the layout of the code.

A pickle names each class by its module. Today's pickles say `hashlife.Fate`, which stays true when
files move. Those of version 0.1 name private modules, and this file stands in for any that have
gone.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, TypeVar

T = TypeVar("T")

# What the pickles of 0.1 name, by module. A module that is still there must still have its names.
OLD_NAMES = {
    "hashlife.analysis.details": ["Details"],
    "hashlife.analysis.fate": ["Fate", "Ship"],
    "hashlife.analysis.figures": ["Figure"],
    "hashlife.analysis.flights": ["Ship"],
    "hashlife.analysis.growth": ["Growth"],
    "hashlife.analysis.guns": ["Gun", "Output"],
    "hashlife.analysis.identify": ["Identity"],
    "hashlife.analysis.matching": ["Match", "Matches", "_Variant"],
    "hashlife.analysis.objects": ["Object"],
    "hashlife.analysis.synthesis": ["Synthesis"],
    "hashlife.errors": [
        "FormatError",
        "HashlifeError",
        "HashlifeWarning",
        "InputError",
        "LimitError",
        "MemoryLimitError",
        "RuleError",
    ],
    "hashlife.geometry": ["Box"],
    "hashlife.memory": ["Stats"],
    "hashlife.pattern": ["Progress", "_unpickle"],
    "hashlife.rules.rule": ["Rule", "_unpickle"],
    "hashlife.search": [],
    "hashlife.search.catalysts": ["Catalysis", "Placement"],
    "hashlife.search.census": ["Census"],
    "hashlife.search.collisions": ["Collision"],
    "hashlife.search.executors": ["SearchProgress"],
}


def public(cls: type[T]) -> type[T]:
    """Mark a class as public, so that pickles name it as `hashlife.NAME`."""
    cls.__module__ = "hashlife"
    return cls


class _PlainTuple:
    """Stands for a private named tuple in an old pickle. Today those are stored as plain tuples."""

    def __new__(cls, *fields: object) -> Any:
        return fields


class _GoneModules:
    """Finds and loads a stand-in for an old module. Python asks it if there is no such file."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in OLD_NAMES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        for name in OLD_NAMES[module.__name__]:
            setattr(module, name, getattr(import_module("hashlife"), name, _PlainTuple))


def install() -> None:
    sys.meta_path.append(_GoneModules())
