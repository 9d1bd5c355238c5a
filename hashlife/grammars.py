"""Parsing a text by a grammar, and saying where it goes wrong.

lark is slow to load, so it is imported only when something is parsed.
"""

from __future__ import annotations

import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from hashlife.errors import CellDataError, FormatError, InputError
from hashlife.private_files import cache_folder, open_private, write_private

if TYPE_CHECKING:
    from lark import Lark, Token


@cache
def _parser(grammar: str) -> Lark:
    """Return a grammar's parser. Building it takes longer than most runs, so it is cached."""
    import lark

    path = Path(__file__).parent / f"{grammar}.lark"
    text = path.read_text("utf-8")
    key = zlib.crc32(f"{text}{lark.__version__}{sys.version}".encode())
    cached = cache_folder() / f"{path.stem}-{key:08x}.tables"
    # The cache is a pickle, which can run code. A damaged one can raise anything.
    with suppress(Exception), open_private(cached) as file:
        return lark.Lark.load(file)
    parser, tables = lark.Lark(text, parser="lalr"), io.BytesIO()
    parser.save(tables)
    with suppress(OSError):
        write_private(cached, tables.getvalue())
    return parser


def start_of(token: Token) -> int:
    assert token.start_pos is not None
    return token.start_pos


def of_type(tokens: list[Token], kind: str) -> list[Token]:
    return [token for token in tokens if token.type == kind]


class Parsing:
    """A text being parsed. In its file, which is called `name`, it follows `lines_before` lines."""

    def __init__(self, text: str, name: str | None, lines_before: int = 0) -> None:
        self.text, self.name, self.lines_before = text, name, lines_before

    def tokens(self, grammar: str, title: str, subject: str) -> list[Token]:
        """Return the named tokens in order. Messages say "in `title`", and "`subject` ends"."""
        from lark import Token, UnexpectedInput, UnexpectedToken

        try:
            tree = _parser(grammar).parse(self.text)
            return list(tree.scan_values(lambda value: isinstance(value, Token)))
        except UnexpectedInput as error:
            if isinstance(error, UnexpectedToken) and error.token.type == "$END":
                cause, at = f"{subject} ends too early", len(self.text.rstrip())
            else:
                at = error.pos_in_stream or 0
                found = "end of line" if self.text[at] == "\n" else repr(self.text[at])
                cause = f"unexpected {found} in {title}"
        raise self.error(cause, at)  # Out here it does not hold lark's, which Dask cannot pickle.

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
            raise self.error(str(error), start_of(token) + offset) from None
