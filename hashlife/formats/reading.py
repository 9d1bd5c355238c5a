"""A text being read: parsing it by a grammar, and saying where it goes wrong.

lark is slow to load, so it is imported only when something is parsed.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from hashlife.errors import CellDataError, FormatError, InputError
from hashlife.rules import Rule, is_rule

if TYPE_CHECKING:
    from lark import Lark, Token

# A comment that may state the rule. With a blank or a colon after its tag, it surely does.
_RULE_LINE = re.compile(
    r"\s*+(?:#[Rr](?P<blank>\s++)|(?:#|!)(?i:rule)\s*+(?P<colon>[:=]\s*+)?|#[Rr])(?P<text>\S.*)\s*"
)


@cache
def _parser(grammar: str) -> Lark:
    """Building the tables takes longer than most runs, so lark keeps them in the user's cache."""
    from lark import Lark

    text = Path(__file__).with_name(f"{grammar}.lark").read_text("utf-8")
    folder = _cache_folder()
    return Lark(text, parser="lalr", cache=str(folder / f"{grammar}.tables") if folder else False)


def _cache_folder() -> Path | None:
    """A path that is still relative, as `~` is with no home, would litter the working folder."""
    for root in os.environ.get("XDG_CACHE_HOME", ""), "~/.cache":
        if (folder := Path(os.path.expanduser(root), "hashlife")).is_absolute():
            with suppress(OSError):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            return folder
    return None


def start_of(token: Token) -> int:
    assert token.start_pos is not None
    return token.start_pos


def _rule_in(token: Token) -> Token | None:
    """The rule that a comment states, in any of the ways that the formats have between them."""
    if token.type != "COMMENT" or not (line := _RULE_LINE.fullmatch(token)):
        return None
    text = line["text"].strip()
    spelt = next((words for words in (text, text.split()[0]) if is_rule(words)), None)
    if line["blank"] or line["colon"] or (spelt and len(spelt) > 1) or re.match(r"\w*[0-9]/", text):
        return type(token)("RULE", spelt or text, start_of(token) + line.start("text"))
    return None


class Reading:
    def __init__(self, text: str, name: str | None, rule: Rule | None, marks: bool = False) -> None:
        self.text = text
        self.name = name
        self.given_rule, self.keeps_marks = rule, marks
        self.doubts: list[str] = []

    def parse(self, grammar: str, title: str, subject: str) -> list[Token]:
        """The named tokens, in order. Messages say "in `title`", and "`subject` ends"."""
        from lark import Token, UnexpectedInput, UnexpectedToken

        try:
            tokens = _parser(grammar).parse(self.text).scan_values(lambda v: isinstance(v, Token))
            return [_rule_in(token) or token for token in tokens]
        except UnexpectedInput as fault:
            if isinstance(fault, UnexpectedToken) and fault.token.type == "$END":
                cause, at = f"{subject} ends too early", len(self.text.rstrip())
            else:
                at = fault.pos_in_stream or 0
                found = "end of line" if self.text[at] == "\n" else repr(self.text[at])
                cause = f"unexpected {found} in {title}"
        raise self.error(cause, at)  # Out here it does not hold lark's, which Dask cannot pickle.

    def error(self, cause: str, at: int) -> FormatError:
        """An error at an offset into the text."""
        line, column = self.text.count("\n", 0, at) + 1, at - self.text.rfind("\n", 0, at)
        return FormatError(cause, self.name, line, column)

    def warn(self, message: str) -> None:
        """Note a doubt, which becomes a warning if the text loads."""
        self.doubts.append(message)

    @contextmanager
    def blame(self, token: Token) -> Iterator[None]:
        """Put the token's position on any error that has none."""
        try:
            yield
        except FormatError:
            raise
        except InputError as fault:
            offset = fault.offset if isinstance(fault, CellDataError) else 0
            raise self.error(str(fault), start_of(token) + offset) from None
