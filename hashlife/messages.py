"""Words for a user: what went wrong, and text that is safe to show."""


def printable(text: str) -> str:
    """Control characters from a file or its name are shown, not obeyed."""
    return (
        text
        if text.isprintable()
        else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    )


def describe(fault: BaseException) -> str:
    if isinstance(fault, OSError) and fault.strerror:
        cause = fault.strerror[0].lower() + fault.strerror[1:]
        return f"{fault.filename}: {cause}" if fault.filename else cause
    return str(fault) or "the system refused more memory: free some, or lower --memory"
