"""A pattern's text being read: what the caller asked for, and what is left out."""

import re

from hashlife import lazy
from hashlife.formats import directives
from hashlife.grammars import Parsing, Token
from hashlife.rules import Rule, is_rule
from hashlife.rules.path import RulePath

# A comment that may state the rule. With a blank or a colon after its tag, it surely does.
_RULE_LINE = lazy.regex(
    r"\s*+(?:#[Rr](?P<blank>\s++)|(?:#|!)(?i:rule)\s*+(?P<colon>[:=]\s*+)?|#[Rr])(?P<text>\S.*)\s*"
)
_STATE_LINE = lazy.regex(r"\s*+!?#CXRLE(?: Pos=-?[0-9]++,-?[0-9]++)?(?: Gen=[0-9]++)?\s*")


def _state_in(token: Token) -> Token | None:
    """Return a comment that gives the position or the generation, as a STATE."""
    is_state = token.type == "COMMENT" and _STATE_LINE.fullmatch(token)
    return Token("STATE", token, token.start) if is_state else None


def _rule_in(token: Token) -> Token | None:
    """Return the rule that a comment states, in the style of any format, as a RULE."""
    if token.type != "COMMENT" or not (line := _RULE_LINE.fullmatch(token)):
        return None
    text = line["text"].strip()
    spelt = next((words for words in (text, text.split()[0]) if is_rule(words)), None)
    if line["blank"] or line["colon"] or (spelt and len(spelt) > 1) or re.match(r"\w*[0-9]/", text):
        return Token("RULE", spelt or text, token.start + line.start("text"))
    return None


class Reading(Parsing):
    """A pattern's text being parsed. A rule that it names is looked for on the `rule_path`."""

    def __init__(
        self, text: str, name: str | None, rule: Rule | None, marks: bool, rule_path: RulePath
    ) -> None:
        super().__init__(text, name)
        self.given_rule, self.keeps_marks, self.rule_path = rule, marks, rule_path
        self.omitted: list[str] = []  # What the file holds, but a pattern cannot.
        self.marks_refused: Rule | None = None  # The rule, if it cannot have the file's marks.

    def parse(self, grammar: str, title: str, subject: str) -> list[Token]:
        """Return the tokens, less the directives. Some comments become a RULE or a STATE."""
        tokens = self.tokens(f"formats/{grammar}", title, subject)
        return [
            _rule_in(token) or _state_in(token) or token
            for token in tokens
            if token.type != "COMMENT" or not directives.ANY_LINE.fullmatch(token)
        ]
