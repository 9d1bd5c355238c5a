"""Reading in any format: what comes before and after the format's own reader."""

import errno
import os
import re
from typing import IO

from hashlife import files, lazy
from hashlife.cells import placing, states
from hashlife.errors import FormatError, InputError
from hashlife.files import StrPath
from hashlife.formats import directives, embedded, rle, several
from hashlife.formats.document import Document, Text, split_lines
from hashlife.formats.reading import Reading
from hashlife.formats.recognition import DOS_END, recognise
from hashlife.formats.registry import Format
from hashlife.grammars import Parsing
from hashlife.rules import LIFE, Rule, base_of, find_rule, has_marks
from hashlife.rules.path import RulePath, RuleText

# What web pages and forums leave in a paste, invisible characters and the tags around code, and
# what DOS leaves at the end of a file.
_STRAY = ["\ufeff", "\u200b", "\u2060", "\u00ad", "[code]", "[/code]", DOS_END]
_STRAY_OR_COMMENT = lazy.regex(r"(?m)(^(?:#[CDNO] |!).*)|" + "|".join(map(re.escape, _STRAY)))


def load(file: StrPath | IO[bytes], rules: StrPath | None = None) -> Text:
    """Return the text of a file, whose path may lead into a zip file. `rules` is a folder."""
    rule_path = RulePath.of(rules)
    if isinstance(file, str | os.PathLike):
        path, choice = in_a_zip(os.fspath(file)) or (os.fspath(file), None)
        if os.path.isdir(path):  # Windows would say "permission denied".
            raise IsADirectoryError(errno.EISDIR, "is a directory", path)
        with open(path, "rb") as opened:
            return _load(opened, path, choice, rule_path)
    if not hasattr(file, "read"):
        raise TypeError(f"expected a path or a binary file, not {type(file).__name__}")
    return _load(file, str(file.name) if hasattr(file, "name") else None, None, rule_path)


def in_a_zip(path: str) -> tuple[str, str] | None:
    """Return the zip file that a path leads into, and the rest of it."""
    splits = (
        (path[: at.end() - 1], path[at.end() :]) for at in re.finditer(r"(?i)\.zip[/\\]", path)
    )
    return next((split for split in splits if os.path.isfile(split[0])), None)


def _load(file: IO[bytes], name: str | None, choice: str | None, rule_path: RulePath) -> Text:
    if name and os.path.isfile(name):
        rule_path = rule_path._replace(beside=os.path.dirname(name) or ".")
    return unpack(files.read_bounded(file, name), name, choice, rule_path)


def unpack(data: bytes, name: str | None, choice: str | None, rule_path: RulePath) -> Text:
    """Return the text in a file's bytes. `choice` names a pattern in a zip file."""
    if choice or data.startswith(files.ZIP_MAGIC):
        from hashlife.formats import archives

        return archives.open_pattern(data, name, choice, rule_path)
    return Text(files.as_text(data, name), name, rule_path)


def parse(given: Text, rule: Rule | str | None, marks: bool = True) -> Document:
    """Return the one pattern in a text. `rule` overrides its own."""
    text, name, rule_path = given
    if "@RULE" in text:
        rule_path = rule_path._replace(embedded=rules_in(given) + rule_path.embedded)
    if rule is not None and not isinstance(rule, Rule):
        rule = find_rule(rule, rule_path)
    if (marks or not rule) and (bare := rle.read_bare(text, rule or LIFE)):
        return bare
    text, format, titles = recognised(text, name)
    _check_one_whole_pattern(Parsing(text, name), format)
    text, _ = embedded.taken_from(directives.without_end(text), name)
    reading = Reading(text, name, rule, marks, embedded.path_for(text, rule_path))
    try:
        document = format.read(reading)
        if rule is not None:  # The file's positions were not meant for a grid that this has.
            document = document._replace(cells=placing.fitted_on_grid(document.cells, rule))
    except FormatError as error:
        if reading.marks_refused and "state" in error.cause:
            advice = "give --no-marks or marks=False for the live cells alone"
            cause = f"{reading.marks_refused} cannot have the file's marks: {advice}"
            raise FormatError(cause, name, error.line, error.column) from None
        raise
    except InputError as error:
        raise FormatError(str(error), name) from None
    if has_marks(document.rule) and not marks:
        live = states.live(document.cells, document.rule)
        document = document._replace(cells=live, rule=base_of(document.rule))
    omitted = reading.omitted
    if "\ufffd" in text:
        omitted.append("text that is not UTF-8")
    comments = *split_lines(filter(str.strip, titles)), *document.notes.comments
    notes = document.notes._replace(comments=comments)
    return document._replace(notes=notes, omitted=tuple(omitted))


def rules_in(given: Text) -> tuple[RuleText, ...]:
    """Return the rule files that are embedded in a text."""
    return embedded.taken_from(directives.without_end(_with_newlines(given.text)), given.name)[1]


def _check_one_whole_pattern(parsing: Parsing, format: Format) -> None:
    if cause := directives.missing_end(parsing.text):
        raise parsing.error_at_end(f"the file is cut short: {cause}")
    if (second := several.second_pattern(parsing.text, format)) is not None:
        advice = "give each a file of its own, or give them all to a command that takes a list"
        raise parsing.error(f"another pattern starts here: {advice}", second)


def recognised(text: str, name: str | None) -> tuple[str, Format, list[str]]:
    """Return a text as its reader should get it, its format, and the lines of prose above it."""
    if text.startswith("PK\3\4"):
        raise FormatError("this is a zip file inside another file: unpack that first", name)
    if "\0" in text:
        raise FormatError("this is not a text file; if it is UTF-16, save it as UTF-8", name)
    text = _with_newlines(text)
    if any(stray in text for stray in _STRAY):
        text = _STRAY_OR_COMMENT.sub(r"\1", text.rstrip(DOS_END))
    if not text or text.isspace():
        raise FormatError("there is no pattern: it is empty", name)
    if re.match(r"\s*+@RULE\b", text) and not rle.HEADER_LINE.search(text):
        raise FormatError("this is a rule, not a pattern: give it as --rule, or to Rule.read", name)
    format, titles = recognise(text)
    if titles:  # They become blank lines, so that errors still have the right line numbers.
        text = "\n" * len(titles) + text[sum(map(len, titles)) + len(titles) :]
    return text, format, titles


def _with_newlines(text: str) -> str:
    if "\r" not in text:
        return text
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
