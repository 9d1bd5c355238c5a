"""Where a rule's file is looked for, by its name."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from hashlife import files, lazy
from hashlife.errors import InputError
from hashlife.files import StrPath
from hashlife.rules.model import Model
from hashlife.system import GOLLYS_RULE_FOLDERS, USERS_RULE_FOLDERS

ENDINGS = ".rule", ".table", ".tree"

_TITLE = lazy.regex(r"(?m)^[^\S\n]*+@RULE +(\S+)")


class RuleText(NamedTuple):
    """The text of a rule file, not yet parsed. In its `source`, `lines_before` lines precede it."""

    name: str
    text: str
    source: str | None
    lines_before: int = 0

    @staticmethod
    def at(path: StrPath) -> "RuleText":
        name = os.path.basename(source := os.fspath(path)).removesuffix(".gz")
        with open(path, "rb") as file:
            return RuleText(os.path.splitext(name)[0], files.read_text(file, source), source)

    def blocks(self) -> "list[RuleText]":
        """Return a text for each `@RULE` line, named by it. A forum post may have several."""
        titles = list(_TITLE.finditer(self.text))
        starts = [0, *(title.start() for title in titles[1:])]
        blocks, lines_before = [], self.lines_before
        for title, start, end in zip(titles, starts, [*starts[1:], None], strict=False):
            text = self.text[start:end]
            blocks.append(self._replace(name=title[1], text=text, lines_before=lines_before))
            lines_before += text.count("\n")
        return blocks

    @property
    def has_only_colours(self) -> bool:
        """Whether it has no transitions, and only recolours the rule of its name."""
        has_transitions = re.search(r"(?im)@(TABLE|TREE)\s*$|n(um)?_states\s*+[:=]", self.text)
        return not has_transitions and bool(re.search(r"@(COLORS|ICONS|NAMES)\b", self.text))

    def model(self, by_title: bool = False) -> Model:
        """Compile the rule. Of several in the text, that is the one of its name, or the first."""
        from hashlife.rules.tables import models, rule_file

        blocks = self.blocks()
        named = (each for each in blocks if each.name == self.name and blocks[1:])
        _, text, source, lines_before = next(named, self)
        table = rule_file.read(text, source, lines_before)
        return models.model_of(table, table.title if by_title and table.title else self.name)


class RulePath(NamedTuple):
    """The places to look for a rule: in the pattern's file, in a given folder, and beside it."""

    embedded: tuple[RuleText, ...] = ()
    rules: str | None = None
    beside: str | None = None

    @staticmethod
    def of(rules: StrPath | None) -> "RulePath":
        if rules is not None and not os.path.isdir(rules):
            raise InputError(f"{rules}: there is no such folder of rules")
        return RulePath(rules=None if rules is None else os.fspath(rules))

    def folders(self) -> list[str]:
        listed = os.environ.get("HASHLIFE_RULES", "").split(os.pathsep)
        return [os.path.expanduser(f) for f in (self.rules, *listed, self.beside) if f]

    def own(self, name: str) -> RuleText | None:
        """Return the user's own rule of that name, which comes before any that is built in."""
        return next((each for each in self._own(name) if not each.has_only_colours), None)

    def any(self, name: str) -> RuleText | None:
        """Return the user's own rule of that name, or else one that came with Golly."""
        return self.own(name) or _from_golly(name)

    def colours(self, name: str) -> RuleText | None:
        """Return the file that recolours a rule, if that is the user's first file of its name."""
        first = next(self._own(name, in_any_case=False), None)
        return first if first and first.has_only_colours else None

    def _own(self, name: str, in_any_case: bool = True) -> Iterator[RuleText]:
        name = _as_file(name)
        yield from (each for each in self.embedded if _as_file(each.name).lower() == name.lower())
        yield from _files(name, self.folders() + _existing(USERS_RULE_FOLDERS), in_any_case)

    def lacks(self, name: str) -> str:
        """Return the message for a rule that was not found."""
        embedded = ", ".join(each.name for each in self.embedded[:5])
        places = [f"the file, which has {embedded}"] if embedded else []
        places += self.folders()
        gollys = _existing(USERS_RULE_FOLDERS + GOLLYS_RULE_FOLDERS)
        places += gollys or ["Golly's folders, which this machine does not have"]
        return (
            f"{_as_file(name)[:100]}.rule is not in {' or '.join(places)}. Put it beside the "
            "pattern, or name its folder with --rules, rules= or HASHLIFE_RULES"
        )


def _from_golly(name: str) -> RuleText | None:
    """Return the rule of that name that came with an installed Golly."""
    found = _files(_as_file(name), _existing(GOLLYS_RULE_FOLDERS))
    return next((each for each in found if not each.has_only_colours), None)


def is_known_to_golly(name: str) -> bool:
    """Return whether an installed Golly has a rule file of that name."""
    folders = _existing(USERS_RULE_FOLDERS + GOLLYS_RULE_FOLDERS)
    return any(os.path.isfile(os.path.join(each, f"{_as_file(name)}.rule")) for each in folders)


def _existing(folders: list[str]) -> list[str]:
    """Return the folders that these stand for, with the newest version of each first."""
    found = []
    for folder in map(os.path.expanduser, folders):
        if "*" in folder:
            from glob import glob

            found += sorted(glob(folder), reverse=True)
        elif os.path.isdir(folder):
            found.append(folder)
    return found


def _as_file(name: str) -> str:
    """Return a rule's file name, as Golly does. With no separator, it cannot leave its folder."""
    return re.sub(r"[/\\\0]", "_", name)


def _files(name: str, folders: list[str], in_any_case: bool = True) -> Iterator[RuleText]:
    """Yield the files of a rule. Those whose names differ only in upper or lower case come last."""
    exact = [os.path.join(folder, name + ending) for folder in folders for ending in ENDINGS]
    yield from map(RuleText.at, filter(os.path.isfile, exact))
    wanted = [name.lower() + ending for ending in ENDINGS]
    for folder in folders if in_any_case else ():
        entries = []
        with suppress(OSError):
            entries = sorted(entry for entry in os.listdir(folder) if entry.lower() in wanted)
        paths = (os.path.join(folder, entry) for entry in entries)
        yield from map(RuleText.at, filter(os.path.isfile, paths))
