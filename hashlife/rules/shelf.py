"""Where a rule's file is looked for, by its name."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from hashlife import files
from hashlife.errors import InputError
from hashlife.files import StrPath
from hashlife.rules.model import Model

ENDINGS = ".rule", ".table", ".tree"
GOLLYS_FOLDERS = [
    "~/.golly/Rules",
    "~/Library/Application Support/Golly/Rules",
    os.path.join(sys.prefix, "share/golly/Rules"),
    "/usr/local/share/golly/Rules",
    "/usr/share/golly/Rules",
    "/Applications/Golly/Rules",
]


class RuleText(NamedTuple):
    """A rule file that is not parsed yet. It is in `source`, after so many lines."""

    name: str
    text: str
    source: str | None
    lines_before: int = 0

    @staticmethod
    def at(path: StrPath) -> "RuleText":
        name = os.path.basename(source := os.fspath(path)).removesuffix(".gz")
        with open(path, "rb") as file:
            return RuleText(os.path.splitext(name)[0], files.read_text(file, source), source)

    def model(self, by_title: bool = False) -> Model:
        from hashlife.rules.tables import models, rule_file

        table = rule_file.read(self.text, self.source, self.lines_before)
        return models.model_of(table, table.title if by_title and table.title else self.name)


class Shelf(NamedTuple):
    """The rules that came with a pattern, the user's folder of rules, and the pattern's own."""

    carried: tuple[RuleText, ...] = ()
    rules: str | None = None
    beside: str | None = None

    @staticmethod
    def of(rules: StrPath | None) -> "Shelf":
        if rules is not None and not os.path.isdir(rules):
            raise InputError(f"{rules}: there is no such folder of rules")
        return Shelf(rules=None if rules is None else os.fspath(rules))

    def folders(self) -> list[str]:
        listed = os.environ.get("HASHLIFE_RULES", "").split(os.pathsep)
        return [os.path.expanduser(f) for f in (self.rules, *listed, self.beside) if f]

    def own(self, name: str) -> RuleText | None:
        """The user's own rule of that name, which comes before any that is built in."""
        name = _as_file(name)
        found = (each for each in self.carried if _as_file(each.name).lower() == name.lower())
        return next(found, None) or next(_exactly(name, self.folders()), None)

    def any(self, name: str) -> RuleText | None:
        """Else Golly's. Last, the name in another case, since many file systems ignore that."""
        gollys = [*map(os.path.expanduser, GOLLYS_FOLDERS)]
        found = self.own(name) or next(_exactly(_as_file(name), gollys), None)
        return found or next(_in_any_case(_as_file(name), self.folders() + gollys), None)

    def lacks(self, name: str) -> str:
        """Words for a rule that was not found."""
        carried = ", ".join(each.name for each in self.carried[:5])
        places = [f"the file, which has {carried}"] * bool(carried) + self.folders()
        gollys = [f for f in map(os.path.expanduser, GOLLYS_FOLDERS) if os.path.isdir(f)]
        places += gollys or ["Golly's folders, which this machine does not have"]
        return (
            f"{_as_file(name)[:100]}.rule is not in {' or '.join(places)}. Put it beside the "
            "pattern, or name its folder with --rules, rules= or HASHLIFE_RULES"
        )


def _as_file(name: str) -> str:
    """As in Golly. With no separator, and an ending added, it cannot lead out of a folder."""
    return re.sub(r"[/\\\0]", "_", name)


def _exactly(name: str, folders: list[str]) -> Iterator[RuleText]:
    paths = (os.path.join(folder, name + ending) for folder in folders for ending in ENDINGS)
    return map(RuleText.at, filter(os.path.isfile, paths))


def _in_any_case(name: str, folders: list[str]) -> Iterator[RuleText]:
    wanted = [name.lower() + ending for ending in ENDINGS]
    for folder in folders:
        entries = []
        with suppress(OSError):
            entries = sorted(entry for entry in os.listdir(folder) if entry.lower() in wanted)
        paths = (os.path.join(folder, entry) for entry in entries)
        yield from map(RuleText.at, filter(os.path.isfile, paths))
