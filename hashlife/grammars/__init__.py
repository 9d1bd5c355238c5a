"""Parsing a text by a grammar, and saying where it goes wrong.

The `.lark` file beside a format's module is its one definition. The build turns each into tables
(compiler.py), which a small parser runs (parser.py).
"""

from collections.abc import Iterator
from contextlib import contextmanager

from hashlife.errors import CellDataError, FormatError, InputError
from hashlife.grammars.parser import Token as Token, UnexpectedTextError, parse


def of_type(tokens: list[Token], kind: str) -> list[Token]:
    return [token for token in tokens if token.type == kind]


class Parsing:
    """A text being parsed. In its file, which is called `name`, it follows `lines_before` lines."""

    def __init__(self, text: str, name: str | None, lines_before: int = 0) -> None:
        self.text, self.name, self.lines_before = text, name, lines_before

    def tokens(self, grammar: str, title: str, subject: str) -> list[Token]:
        """Return the named tokens in order. Messages say "in `title`", and "`subject` ends"."""
        try:
            return parse(grammar, self.text)
        except UnexpectedTextError as error:
            at = error.at
        if at == len(self.text):
            raise self.error_at_end(f"{subject} ends too early")
        found = "end of line" if self.text[at] == "\n" else repr(self.text[at])
        raise self.error(f"unexpected {found} in {title}", at)

    def error(self, cause: str, at: int) -> FormatError:
        """Return an error at an offset into the text."""
        line, column = self.text.count("\n", 0, at) + 1, at - self.text.rfind("\n", 0, at)
        return FormatError(cause, self.name, self.lines_before + line, column)

    def error_at_end(self, cause: str) -> FormatError:
        return self.error(cause, len(self.text.rstrip()))

    @contextmanager
    def blame(self, token: Token) -> Iterator[None]:
        """Put the token's position on any error that has none."""
        try:
            yield
        except FormatError:
            raise
        except InputError as error:
            offset = error.offset if isinstance(error, CellDataError) else 0
            raise self.error(str(error), token.start + offset) from None
