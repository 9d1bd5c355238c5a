"""Words for a user: what went wrong, and text that is safe to show."""


def printable(text: str) -> str:
    """Control characters from a file or its name are shown, not obeyed."""
    return (
        text
        if text.isprintable()
        else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    )


def describe(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        cause = error.strerror[0].lower() + error.strerror[1:]
        return f"{error.filename}: {cause}" if error.filename else cause
    return str(error) or "the system refused more memory: free some, or lower --memory"
