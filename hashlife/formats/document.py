"""What a pattern file holds, whatever its format."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hashlife.core.store.store import Tree
from hashlife.rules import Rule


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

    def hash_lines(self) -> Iterator[str]:
        if self.name:
            yield f"#N {self.name}"
        if self.author:
            yield f"#O {self.author}"
        for comment in self.comments:
            yield f"#C {comment}".rstrip()


def split_lines(texts: Iterable[str]) -> Iterator[str]:
    """The texts as lines that a file can hold."""
    for text in texts:
        encodable = text.replace("\0", "\ufffd").encode(errors="replace").decode()
        for line in encodable.splitlines() or [""]:
            yield line.rstrip()


class Document(NamedTuple):
    tree: Tree
    rule: Rule
    generation: int = 0
    notes: Notes = Notes()
    # It takes a run to find or check these, and that is left to the caller.
    period: int | None = None  # that a text claims
    apgcode: str | None = None  # for the format that writes nothing else
