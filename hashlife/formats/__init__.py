"""Pattern files: text to and from a tree and its header. Private.

Each format has a module with `read(source)` and perhaps `write(document)`, and a lark grammar.
"""

from hashlife.formats.dispatch import (
    check_destination,
    find_format,
    format_text,
    parse,
    read,
    write,
)
from hashlife.formats.document import Document, Notes

__all__ = [
    "Document",
    "Notes",
    "check_destination",
    "find_format",
    "format_text",
    "parse",
    "read",
    "write",
]
