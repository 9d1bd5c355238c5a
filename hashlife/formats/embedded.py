"""A rule's definition inside a pattern's file.

RLE ends with it, as in Golly 5. The other formats have it in comments, which Golly passes over.
"""

import re
from contextlib import suppress

from hashlife.errors import InputError
from hashlife.formats.document import Text
from hashlife.rules import Rule, is_from_a_file, is_rule, model_of
from hashlife.rules.path import RulePath, RuleText

_LINE, _MORE = "#@ ", "#@+"
_TAG = "(?:!|#D)?"  # What a format other than Macrocell puts before those.
_LONGEST_PIECE = 2000  # Golly cannot pass over a much longer comment.
_NAMING = re.compile(r"(?im)(?:\br(?:ules?)?\s*+[:=]|^#(?:r|rule|golly)\b)\s*+([^\s:,]++)")


def at_the_end(rule: Rule) -> str:
    """Return the rule file that must go with a pattern: its table, or colours that came with it."""
    if is_from_a_file(rule):
        return rule.definition or ""
    colours = model_of(rule).recolouring
    return colours.text.rstrip() + "\n" if colours and colours.is_embedded else ""


def as_comments(rule: Rule) -> list[str]:
    return [
        f"{_MORE if at else _LINE}{line[at : at + _LONGEST_PIECE]}"
        for line in at_the_end(rule).split("\n")[:-1]
        for at in range(0, len(line) or 1, _LONGEST_PIECE)
    ]


def taken_from(text: str, name: str | None) -> tuple[str, tuple[RuleText, ...]]:
    """Return the text without the rules that it carries, and those rules. No other line moves."""
    if "@RULE" not in text:
        return text, ()
    if found := re.search(rf"(?m)^{_TAG}#@ @RULE +\S.*\n(?:{_TAG}#@.*\n?)*+", text):
        rest = "\n" * found[0].count("\n") + text[found.end() :]
        definition = re.sub(rf"\n{_TAG}#@\+|^{_TAG}#@ ?", "", found[0], flags=re.MULTILINE)
    elif found := re.search(r"(?m)^[^\S\n]*+@RULE +\S", text):
        rest, definition = "", text[found.start() :]
        if "!" not in text[: found.start()]:
            return text, ()
    else:
        return text, ()
    before = text[: found.start()]
    return before + rest, tuple(RuleText("", definition, name, before.count("\n")).blocks())


def packed(text: Text, given: str | None) -> Text:
    """With the file of each rule that it may name, or of the `given` one, and needing no folder."""
    names = [given.partition(":")[0].strip()] if given else _NAMING.findall(text.text)
    found = []
    for name in dict.fromkeys(names):
        with suppress(OSError, InputError):
            found.append(text.rule_path.own(name) if is_rule(name) else text.rule_path.any(name))
    return text._replace(rule_path=RulePath(tuple(filter(None, found))))
