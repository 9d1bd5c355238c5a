"""Reading and writing in any format: what comes before and after its own reader or writer."""

import os
import re
import warnings
from typing import IO

from hashlife import files
from hashlife.core.walks import queries
from hashlife.engine import placing, planes, states
from hashlife.errors import FormatError, HashlifeWarning, InputError, LimitError
from hashlife.files import StrPath
from hashlife.formats import carried, golly, header, mcell, registry, rle
from hashlife.formats.document import Document, Text, split_lines
from hashlife.formats.reading import Reading
from hashlife.formats.recognition import DOS_END, recognise
from hashlife.formats.registry import Format
from hashlife.rules import LIFE, Rule, base_of, find_rule, grid_of, has_marks, is_from_a_file
from hashlife.rules.shelf import Shelf

# What web pages and forums leave in a paste, invisible characters and the tags around code, and
# what DOS leaves at the end of a file.
_LITTER = ["\ufeff", "\u200b", "\u2060", "\u00ad", "[code]", "[/code]", DOS_END]
_LITTER_OR_COMMENT = re.compile(r"(?m)(^(?:#[CDNO] |!).*)|" + "|".join(map(re.escape, _LITTER)))


def load(file: StrPath | IO[bytes], rules: StrPath | None = None) -> Text:
    """A path may go on inside a zip file. `rules` is a folder."""
    shelf = Shelf.of(rules)
    if isinstance(file, str | os.PathLike):
        path, choice = in_a_zip(os.fspath(file)) or (os.fspath(file), None)
        with open(path, "rb") as opened:
            return _load(opened, path, choice, shelf)
    if not hasattr(file, "read"):
        raise TypeError(f"expected a path or a binary file, not {type(file).__name__}")
    return _load(file, str(file.name) if hasattr(file, "name") else None, None, shelf)


def in_a_zip(path: str) -> tuple[str, str] | None:
    """The zip file that a path leads into, and the rest of it."""
    splits = ((path[: at.end() - 1], path[at.end() :]) for at in re.finditer(r"(?i)\.zip/", path))
    return next((split for split in splits if os.path.isfile(split[0])), None)


def _load(file: IO[bytes], name: str | None, choice: str | None, shelf: Shelf) -> Text:
    if name and os.path.isfile(name):
        shelf = shelf._replace(beside=os.path.dirname(name) or ".")
    return unpack(files.read_bounded(file, name), name, choice, shelf)


def unpack(data: bytes, name: str | None, choice: str | None, shelf: Shelf) -> Text:
    """The name is only for messages. `choice` is a pattern in a zip file."""
    if choice or data.startswith(files.ZIP_MAGIC):
        from hashlife.formats import archives

        return archives.open_pattern(data, name, choice, shelf)
    return Text(files.as_text(data, name), name, shelf)


def parse(given: Text, rule: Rule | str | None, marks: bool = False) -> Document:
    text, name, shelf = given
    if "@RULE" in text:
        text, own = carried.taken_from(_with_newlines(text), name)
        shelf = shelf._replace(carried=own + shelf.carried)
    if rule is not None and not isinstance(rule, Rule):
        rule = find_rule(rule, shelf)
    if bare := rle.read_bare(text, rule or LIFE):
        return bare
    if text.startswith("PK\3\4"):
        raise FormatError("this is a zip file inside another file: unpack that first", name)
    if "\0" in text:
        raise FormatError("this is not a text file; if it is UTF-16, save it as UTF-8", name)
    text = _with_newlines(text)
    if any(litter in text for litter in _LITTER):
        text = _LITTER_OR_COMMENT.sub(r"\1", text.rstrip(DOS_END))
    if not text or text.isspace():
        raise FormatError("there is no pattern: it is empty", name)

    if re.match(r"\s*+@RULE\b", text) and not rle.HEADER_LINE.search(text):
        raise FormatError("this is a rule, not a pattern: give it as --rule, or to Rule.read", name)
    format, titles = recognise(text)
    if titles:  # They become blank lines, so that errors still have the right line numbers.
        text = "\n" * len(titles) + text[sum(map(len, titles)) + len(titles) :]
    reading = Reading(text, name, rule, marks, shelf)
    try:
        document = format.read(reading)
        if rule is not None:
            document = _on_its_new_grid(document)
        elif has_marks(document.rule) and not marks:
            document = _as_live_cells(document, reading)
    except FormatError:
        raise
    except InputError as fault:
        raise FormatError(str(fault), name) from None
    for doubt in reading.doubts:
        warnings.warn(f"{name}: {doubt}" if name else doubt, HashlifeWarning, stacklevel=4)
    comments = *split_lines(filter(str.strip, titles)), *document.notes.comments
    return document._replace(notes=document.notes._replace(comments=comments))


def _with_newlines(text: str) -> str:
    if "\r" not in text:
        return text
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _as_live_cells(document: Document, reading: Reading) -> Document:
    """Walls change the future of the live cells, so a pattern that has any is kept whole."""
    if states.walls(document.cells, document.rule):
        return document
    reading.warn(header.dropping_marks(document.rule, base_of(document.rule)))
    return _live(document)


def _live(document: Document) -> Document:
    cells = states.live(document.cells, document.rule)
    return document._replace(cells=cells, rule=base_of(document.rule))


def _on_its_new_grid(document: Document) -> Document:
    """A file's positions were not meant for a grid that the caller named."""
    grid = grid_of(document.rule)
    if grid and not grid.holds(queries.bounding_box(document.tree)):
        return document._replace(cells=placing.centred_on_grid(document.cells, document.rule))
    return document


def fitted(document: Document, format: Format) -> Document:
    """Without the marks that a format cannot hold. Any other state that it cannot is an error."""
    cells, rule = document[:2]
    if rule.states == 2 or format.holds_marks:
        return document
    if has_marks(rule) and not states.walls(cells, rule):
        message = f"{format.title} cannot hold the pattern's marks, so only live cells; RLE can"
        warnings.warn(message, HashlifeWarning, stacklevel=4)
        return _live(document)
    if has_marks(rule) or "states" in format.lacks:
        if planes.select(cells, 1) != document.tree:
            raise InputError(
                f"{format.title} cannot hold the pattern's states; RLE, Macrocell and MCell can"
            )
        return document._replace(cells=document.tree)
    return document


def format_text(document: Document, format: Format) -> str:
    assert format.write
    text = format.write(document)
    if len(text) > files.MAX_TEXT_BYTES:
        raise LimitError(f"the text would be past the limit of {files.MAX_TEXT_BYTES >> 20} MB")
    if format.lacks:
        x, y, _, _ = queries.bounding_box(document.tree) or (0, 0, 0, 0)
        matters = {
            "rule": document.rule != LIFE,
            "position": mcell.moves(document) if format is registry.MCELL else x or y,
            "generation": document.generation,
            "rule file": is_from_a_file(document.rule),
        }
        if lost := [fact for fact in format.lacks if matters.get(fact)]:
            message = f"{format.title} cannot hold the pattern's {' or '.join(lost)}; RLE can"
            warnings.warn(message, HashlifeWarning, stacklevel=4)
    if objection := golly.objection(document, format):
        warnings.warn(objection, HashlifeWarning, stacklevel=4)
    return text


def check_destination(path: StrPath, format: str | None) -> Format:
    """The format to write a file in, if the file can be written."""
    files.check_writable(path)
    if found := registry.by_ending(path) if format is None else registry.by_name(format):
        return found
    cause = f"name a format, or end the name in one of {registry.ENDINGS}, and perhaps .gz"
    raise InputError(f"{path}: {cause}")
