"""The classic patterns that come with the package."""

import os
import re
from functools import cache
from importlib import import_module

from hashlife.errors import InputError
from hashlife.pattern import Pattern, read

_FOLDER = import_module("hashlife.patterns").__path__[0]


def names() -> list[str]:
    """Return the names that `named` knows, in alphabetical order."""
    return sorted(_names())


@cache
def _names() -> set[str]:
    return {name.removesuffix(".rle") for name in os.listdir(_FOLDER) if name.endswith(".rle")}


def find_file(name: str) -> str | None:
    """Return the bundled file that a name spells, ignoring case, and blanks or _ for -."""
    spelling = re.sub(r"[\s_]+", "-", name.strip().lower())
    return os.path.join(_FOLDER, f"{spelling}.rle") if spelling in _names() else None


def suggestion(name: str) -> str:
    """Return advice to end an error about a name that was not found."""
    from difflib import get_close_matches

    close = get_close_matches(name.lower()[:100], names(), n=1)
    return f"did you mean {close[0]}?" if close else "`hashlife patterns` lists the bundled ones"


def named(name: str) -> Pattern:
    """Return a bundled pattern, such as "glider" or "gosper-gun"."""
    if not (found := find_file(name)):
        raise InputError(f"no bundled pattern is called {name!r}; {suggestion(name)}")
    return read(found)
