"""Parsing a text by a grammar, and saying where it goes wrong.

lark is slow to load, so it is imported only when something is parsed.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from hashlife.errors import CellDataError, FormatError, InputError

if TYPE_CHECKING:
    from lark import Lark, Token


@cache
def _parser(grammar: str) -> Lark:
    """Building the tables takes longer than most runs, so lark keeps them in the user's cache."""
    from lark import Lark

    path, folder = Path(__file__).parent / f"{grammar}.lark", _cache_folder()
    tables = str(folder / f"{path.stem}.tables") if folder else False
    return Lark(path.read_text("utf-8"), parser="lalr", cache=tables)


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


class Parsing:
    """A text, from a file of that `name` in which so many lines come before it."""

    def __init__(self, text: str, name: str | None, lines_before: int = 0) -> None:
        self.text, self.name, self.lines_before = text, name, lines_before

    def tokens(self, grammar: str, title: str, subject: str) -> list[Token]:
        """The named tokens, in order. Messages say "in `title`", and "`subject` ends"."""
        from lark import Token, UnexpectedInput, UnexpectedToken

        try:
            tree = _parser(grammar).parse(self.text)
            return list(tree.scan_values(lambda value: isinstance(value, Token)))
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
        return FormatError(cause, self.name, self.lines_before + line, column)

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
