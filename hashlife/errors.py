"""What hashlife raises and warns."""

from typing import Any

from hashlife.pickles import public


@public
class HashlifeError(Exception):
    """The base of every error that hashlife raises on purpose."""


@public
class InputError(HashlifeError, ValueError):
    """An argument or a file cannot be used as it is."""


@public
class FormatError(InputError):
    """A file or text is not a pattern. `line` and `column` count from 1, and may be None."""

    def __init__(
        self,
        cause: str,
        source: str | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(cause, source, line, column)
        self.cause = cause
        self.source = source
        self.line = line
        self.column = column

    def __str__(self) -> str:
        position = f"line {self.line}, column {self.column}" if self.line else None
        return ": ".join(part for part in (self.source, position, self.cause) if part)


@public
class RuleError(InputError):
    """A rule is misspelt or not supported."""


@public
class LimitError(InputError):
    """A number, a pattern or a file is past one of the documented limits."""


@public
class MemoryLimitError(HashlifeError, MemoryError):
    """The work does not fit in the memory allowed. Every existing pattern is still valid."""


@public
class TimeLimitError(HashlifeError, TimeoutError):
    """A search's `timeout` ran out. `best` is the smallest pattern so far, or None."""

    def __init__(self, cause: str, best: Any = None) -> None:
        super().__init__(cause)
        self.best = best


@public
class HashlifeWarning(UserWarning):
    """The call worked, but with a catch, such as a file that Golly would misread."""


class CellDataError(InputError):
    """An error that the core found `offset` characters into some cell data. It is private."""

    def __init__(self, cause: str, offset: int) -> None:
        super().__init__(cause)
        self.offset = offset
