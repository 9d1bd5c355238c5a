"""Words for a user: what went wrong, and text that is safe to show."""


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
