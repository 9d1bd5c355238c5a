"""The classic patterns that come with the package, and the common objects that have names."""

import os
import re
from functools import cache
from importlib import import_module

from hashlife.errors import InputError
from hashlife.pattern import Pattern, read, with_name

_FOLDER = import_module("hashlife.patterns").__path__[0]


def names() -> list[str]:
    """Return the names of the bundled patterns, in alphabetical order."""
    return sorted(_names())


@cache
def _names() -> set[str]:
    return {name.removesuffix(".rle") for name in os.listdir(_FOLDER) if name.endswith(".rle")}


def find_file(name: str) -> str | None:
    """Return the bundled file that a name spells, ignoring case, and blanks or _ for -."""
    spelling = re.sub(r"[\s_]+", "-", name.strip().lower())
    return os.path.join(_FOLDER, f"{spelling}.rle") if spelling in _names() else None


@cache
def common_names() -> dict[str, str]:
    """Return the name of each well-known object or constellation, by apgcode."""
    with open(os.path.join(_FOLDER, "names.tsv"), encoding="utf-8") as file:
        return dict(line.rstrip().split("\t") for line in file if not line.startswith("#"))


def find_code(name: str) -> str | None:
    """Return the apgcode of the object that has a common name, ignoring case and punctuation."""
    return _codes().get(letters_of(name))


@cache
def _codes() -> dict[str, str]:
    return {letters_of(name): code for code, name in common_names().items() if code.startswith("x")}


def letters_of(name: str) -> str:
    return re.sub(r"[-\s_']", "", name.lower())


def knows(name: str) -> bool:
    return bool(find_file(name) or find_code(name))


def suggestion(name: str) -> str:
    """Return advice to end an error about a name that was not found."""
    from difflib import get_close_matches

    known = names() + [common_names()[code] for code in _codes().values()]
    close = get_close_matches(name.lower()[:100], known, n=1)
    return f"did you mean {close[0]}?" if close else "`hashlife patterns` lists the bundled ones"


def named(name: str) -> Pattern:
    """Return a bundled pattern, such as "gosper-gun", or a common object, such as "loafer"."""
    if found := find_file(name):
        return read(found)
    if not (code := find_code(name)):
        raise InputError(f"no bundled pattern is called {name!r}; {suggestion(name)}")
    return with_name(Pattern(code), common_names()[code])
