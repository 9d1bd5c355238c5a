"""A pattern's text being read: what the caller asked for, and the doubts that arise."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from hashlife.grammars import Parsing, start_of
from hashlife.rules import Rule, is_rule
from hashlife.rules.shelf import Shelf

if TYPE_CHECKING:
    from lark import Token

# A comment that may state the rule. With a blank or a colon after its tag, it surely does.
_RULE_LINE = re.compile(
    r"\s*+(?:#[Rr](?P<blank>\s++)|(?:#|!)(?i:rule)\s*+(?P<colon>[:=]\s*+)?|#[Rr])(?P<text>\S.*)\s*"
)


def _rule_in(token: Token) -> Token | None:
    """The rule that a comment states, in any of the ways that the formats have between them."""
    if token.type != "COMMENT" or not (line := _RULE_LINE.fullmatch(token)):
        return None
    text = line["text"].strip()
    spelt = next((words for words in (text, text.split()[0]) if is_rule(words)), None)
    if line["blank"] or line["colon"] or (spelt and len(spelt) > 1) or re.match(r"\w*[0-9]/", text):
        return type(token)("RULE", spelt or text, start_of(token) + line.start("text"))
    return None


class Reading(Parsing):
    """A rule that the text names is looked for on the `shelf`."""

    def __init__(
        self, text: str, name: str | None, rule: Rule | None, marks: bool, shelf: Shelf
    ) -> None:
        super().__init__(text, name)
        self.given_rule, self.keeps_marks, self.shelf = rule, marks, shelf
        self.doubts: list[str] = []

    def parse(self, grammar: str, title: str, subject: str) -> list[Token]:
        """The tokens, in which a comment that states the rule is a RULE."""
        tokens = self.tokens(f"formats/{grammar}", title, subject)
        return [_rule_in(token) or token for token in tokens]

    def warn(self, message: str) -> None:
        """Note a doubt, which becomes a warning if the text loads."""
        self.doubts.append(message)
