"""Pattern files: text to and from a tree and its header. Private. Nothing here runs a pattern.

Each format has a lark grammar, a module with `read(reading)` and `write(document)`, and an
entry in `registry.py`.
"""

from hashlife.formats.dispatch import load, parse
from hashlife.formats.document import Document, Notes, Text
from hashlife.formats.writing import check_destination, fitted, format_text

__all__ = [
    "Document",
    "Notes",
    "Text",
    "check_destination",
    "fitted",
    "format_text",
    "load",
    "parse",
]
