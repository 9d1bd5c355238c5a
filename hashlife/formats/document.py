"""What a pattern file holds, whatever its format."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hashlife.cells.planes import Cells, occupied
from hashlife.core.store.store import Tree
from hashlife.core.walks import queries
from hashlife.rules import Rule
from hashlife.rules.path import RulePath

# Golly reads a Macrocell line in pieces of 10,000 bytes, and takes the later ones for cells. Its
# other readers do the same further on. This leaves room for any tag.
_LONGEST_NOTE_BYTES = 9_990


class Text(NamedTuple):
    """A pattern that is not parsed yet, the name of its file, and where to look for its rule."""

    text: str
    name: str | None = None
    rule_path: RulePath = RulePath()


class Notes(NamedTuple):
    """The words about a pattern. None of them holds a line break, so none can become cell data."""

    name: str | None = None
    author: str | None = None
    comments: tuple[str, ...] = ()

    @classmethod
    def from_hash_lines(cls, lines: Iterable[str]) -> "Notes":
        """Read `#N` name, `#O` author, and comments under `#C`, `#D` or a bare `#`."""
        titles: dict[str, str] = {}
        comments = []
        for line in split_lines(lines):
            tag, _, text = line.replace("\t", " ", 1 if line[2:3] == "\t" else 0).partition(" ")
            if tag in ("#N", "#O") and text.strip() and tag not in titles:
                titles[tag] = text.strip()
            elif tag in ("#", "#C", "#c", "#D", "#N", "#O"):
                comments.append(text)
            else:
                comments.append(line.removeprefix("#"))
        return cls(titles.get("#N"), titles.get("#O"), tuple(comments))

    def wrapped(self) -> "Notes":
        """Return the notes in lines that Golly can read. A long title runs on as comments."""
        name, author = (list(_wrap(title or "")) for title in (self.name, self.author))
        comments = (line for comment in self.comments for line in _wrap(comment))
        return Notes(name[0] or None, author[0] or None, (*name[1:], *author[1:], *comments))

    def untagged_lines(self) -> list[str]:
        """Return the `#D` lines of a format that has no tag for a name or an author."""
        name, author, comments = self.wrapped()
        return [f"#D {line}".rstrip() for line in (name, author, *comments) if line is not None]

    def hash_lines(self) -> Iterator[str]:
        name, author, comments = self.wrapped()
        if name:
            yield f"#N {name}"
        if author:
            yield f"#O {author}"
        for comment in comments:
            yield f"#C {comment}".rstrip()


def _wrap(text: str) -> Iterator[str]:
    """Break at a blank if there is one, and otherwise between two characters."""
    data, start = text.encode(), 0
    while len(data) - start > _LONGEST_NOTE_BYTES:
        end = start + _LONGEST_NOTE_BYTES
        blank = data.rfind(b" ", start + 1, end + 1)
        line = data[start : blank if blank > 0 else end].decode(errors="ignore")
        yield line
        start += len(line.encode()) + (blank > 0)
    yield data[start:].decode()


def split_lines(texts: Iterable[str]) -> Iterator[str]:
    """Yield the texts as lines that a file can hold."""
    for text in texts:
        encodable = text.replace("\0", "\ufffd").encode(errors="replace").decode()
        for line in encodable.splitlines() or [""]:
            yield line.rstrip()


class Document(NamedTuple):
    """The contents of a pattern file."""

    cells: Cells  # Under a rule with more states, a tree stands for cells in state 1.
    rule: Rule
    generation: int = 0
    notes: Notes = Notes()
    omitted: tuple[str, ...] = ()  # What its file holds besides, such as "timeline".
    # These two need the pattern to be run, which is left to the caller.
    period: int | None = None  # that a text claims
    apgcode: str | None = None  # for the format that writes nothing else

    @property
    def tree(self) -> Tree:
        """The cells that are not in state 0."""
        return occupied(self.cells)

    @property
    def box(self) -> tuple[int, int, int, int]:
        """The bounding box, which is all zeros if there are no cells."""
        return queries.bounding_box(self.tree) or (0, 0, 0, 0)
