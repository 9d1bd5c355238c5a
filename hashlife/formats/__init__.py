"""Pattern files: text to and from a tree and its header. Private."""

from hashlife.formats.dispatch import check_destination, format_text, parse, read, write
from hashlife.formats.document import Document, Notes

__all__ = ["Document", "Notes", "check_destination", "format_text", "parse", "read", "write"]
