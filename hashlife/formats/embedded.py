"""A rule's definition inside a pattern's file.

RLE ends with it, as in Golly 5. The other formats have it in comments, which Golly passes over.
"""

import re
from contextlib import suppress

from hashlife import lazy
from hashlife.errors import InputError
from hashlife.formats import directives
from hashlife.formats.document import Text
from hashlife.rules import Rule, is_from_a_file, is_rule, model_of
from hashlife.rules.path import RulePath, RuleText

_LINE, _MORE = "#@ ", "#@+"
_TAG = "(?:!|#D)?"  # What a format other than Macrocell puts before those.
_LONGEST_PIECE = 2000  # Golly cannot pass over a much longer comment.
_NAMING = lazy.regex(r"(?im)(?:\br(?:ules?)?\s*+[:=]|^#(?:r|rule|golly)\b)\s*+([^\s:,]++)")


def definition(rule: Rule) -> str:
    """Return the rule file that must go with a pattern: its table, or colours that came with it."""
    if is_from_a_file(rule):
        return rule.definition or ""
    colours = model_of(rule).recolouring
    return colours.text.rstrip() + "\n" if colours and colours.is_embedded else ""


def as_comments(rule: Rule, tag: str = "") -> list[str]:
    """Return the comments that tell which table a rule's name means. Each starts with the tag."""
    pieces = [
        f"{_MORE if at else _LINE}{line[at : at + _LONGEST_PIECE]}"
        for line in definition(rule).split("\n")[:-1]
        for at in range(0, len(line) or 1, _LONGEST_PIECE)
    ]
    return [tag + line for line in directives.for_rule(rule) + pieces]


def taken_from(text: str, name: str | None) -> tuple[str, tuple[RuleText, ...]]:
    """Return the text without the rules that it carries, and those rules. No other line moves."""
    if "@RULE" not in text:
        return text, ()
    if found := re.search(rf"(?m)^{_TAG}#@ @RULE +\S.*\n(?:{_TAG}#@.*\n?)*+", text):
        rest = "\n" * found[0].count("\n") + text[found.end() :]
        rules = re.sub(rf"\n{_TAG}#@\+|^{_TAG}#@ ?", "", found[0], flags=re.MULTILINE)
    elif found := re.search(r"(?m)^[^\S\n]*+@RULE +\S", text):
        rest, rules = "", text[found.start() :]
        if "!" not in text[: found.start()]:
            return text, ()
    else:
        return text, ()
    before = text[: found.start()]
    return before + rest, tuple(RuleText("", rules, name, before.count("\n")).blocks())


class _BuiltInFirst(RulePath):
    """A path on which no file in a folder takes the place of a built-in rule."""

    def own(self, name: str) -> RuleText | None:
        found = super().own(name)
        return found if found in self.embedded or not is_rule(name) else None


def path_for(text: str, rule_path: RulePath) -> RulePath:
    """Return where to look for the rule that a text names."""
    is_built_in = directives.BUILT_IN in text and directives.BUILT_IN_LINE.search(text)
    return _BuiltInFirst(*rule_path) if is_built_in else rule_path


def packed(text: Text, given: str | None) -> Text:
    """Return a text that needs no folder: it has the file of the `given` rule, or of its own."""
    path = text.rule_path if given else path_for(text.text, text.rule_path)
    names = [given.partition(":")[0].strip()] if given else _NAMING.findall(text.text)
    found = []
    for name in dict.fromkeys(names):
        with suppress(OSError, InputError):
            found.append(path.own(name) if is_rule(name) else path.any(name))
    return text._replace(rule_path=RulePath(tuple(filter(None, found))))
