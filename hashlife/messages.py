"""Words for a user: what went wrong, and text that is safe to show."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from hashlife.errors import HashlifeWarning

_collected: ContextVar[list[str]] = ContextVar("collected")


def warn(message: str, stacklevel: int = 1) -> None:
    """Give a `HashlifeWarning`, unless this thread is collecting them."""
    if (collected := _collected.get(None)) is None:
        warnings.warn(message, HashlifeWarning, stacklevel=stacklevel + 1)
    elif message not in collected:
        collected.append(message)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Collect this thread's warnings. `warnings.catch_warnings` would affect every thread."""
    collected: list[str] = []
    token = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(token)


def printable(text: str) -> str:
    """Return a text with its control characters escaped, so that a terminal does not obey them."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def describe(error: BaseException) -> str:
    """Return an error as one line. Only a `MemoryError` comes with no message."""
    if isinstance(error, OSError) and error.strerror:
        cause = error.strerror[0].lower() + error.strerror[1:]
        return f"{error.filename}: {cause}" if error.filename else cause
    return str(error) or "the system refused more memory: free some, or lower --memory"
