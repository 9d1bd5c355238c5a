"""Writing in any format. What is written reads back with the same future, or else is refused."""

from contextlib import suppress

from hashlife import files
from hashlife.cells import planes
from hashlife.errors import InputError, LimitError
from hashlife.files import StrPath
from hashlife.formats import dispatch, embedded, golly, registry
from hashlife.formats.document import Document, Notes, Text
from hashlife.formats.registry import Format
from hashlife.messages import warn
from hashlife.rules import LIFE, Rule, beat_of, has_marks, position_matters
from hashlife.rules.path import RuleText
from hashlife.rules.rule import rule_in


def check_destination(path: StrPath, format: str | None) -> Format:
    """Return the format to write a file in, if the file can be written."""
    files.check_writable(path)
    if found := registry.by_ending(path) if format is None else registry.by_name(format):
        return found
    cause = f"name a format, or end the name in one of {registry.ENDINGS}, and perhaps .gz"
    raise InputError(f"{path}: {cause}")


def check_rule(rule: Rule, format: Format) -> None:
    """Refuse a format that could not say which rule its cells are under."""
    if rule != LIFE and not format.has_comments:
        advice = "use RLE"
        if has_marks(rule):
            advice += ", or take the live cells with --no-marks or `live`"
        elif format is registry.APGCODE:
            advice += ", or get the bare code from `identify`"
        raise InputError(f"{format.title} cannot hold the rule {rule}: {advice}")


def fitted(document: Document, format: Format) -> Document:
    """Return the document as a format's writer takes it, unless the format would change it."""
    check_rule(document.rule, format)
    if document.rule.states == 2 or "states" not in format.lacks:
        return document
    if planes.select(document.cells, 1) != document.tree:
        what, advice = "states", "RLE, Macrocell and MCell can"
        if has_marks(document.rule):
            what, advice = "marks", f"{advice}. For the live cells, give --no-marks or use `live`"
        raise InputError(f"{format.title} cannot hold the pattern's {what}; {advice}")
    return document._replace(cells=document.tree)


def losses(document: Document, format: Format) -> list[str]:
    """Return what a format leaves out of a document. None of it changes the pattern's future."""
    if not format.lacks:
        return []
    x, y, _, _ = document.box
    would_be_lost = {
        "position": (x or y) and not position_matters(document.rule),
        "generation": document.generation and beat_of(document.rule) == 1,
        "comments": document.notes != Notes(),
    }
    return [field for field in format.lacks if would_be_lost.get(field)]


def check_replacement(path: StrPath, old: Text, new: Document, format: Format) -> None:
    """Refuse to replace the file that `old` came from, if `new` in this format would hold less."""
    if old.name and dispatch.in_a_zip(old.name):
        raise InputError(f"{path} is the zip file that the pattern came from: name another file")
    try:
        before = dispatch.parse(old, None)
    except InputError:  # It can be read only under the rule that was given for it.
        before = dispatch.parse(old, new.rule, marks=False)
    lost = [*before.omitted, *losses(before, format)]
    if new.rule.states < before.rule.states and planes.select(before.cells, 1) != before.tree:
        lost.append("marks" if has_marks(before.rule) else "states")
    if not all(format.has_comments and _is_written(each, new) for each in dispatch.rules_in(old)):
        lost.append("@RULE section")
    if lost:
        raise InputError(
            f"{path} is the input, and would lose its {' and '.join(lost)}: name another file"
        )


def _is_written(file: RuleText, document: Document) -> bool:
    """Return whether a rule file is the one that is embedded when a document is written."""
    with suppress(InputError):
        return embedded.definition(rule_in(file)) == embedded.definition(document.rule) != ""
    return False


def format_text(document: Document, format: Format, path: StrPath = "") -> str:
    """Return a fitted document as text. `path` is where that is going, if it is known."""
    text = format.write(document)
    if len(text) > files.MAX_TEXT_BYTES:
        raise LimitError(f"the text would be past the limit of {files.MAX_TEXT_BYTES >> 20} MB")
    if lost := [field for field in losses(document, format) if field != "comments"]:
        message = f"{format.title} cannot hold the pattern's {' or '.join(lost)}; RLE can"
        warn(message, stacklevel=4)
    if warning := golly.warning(document, format, path):
        warn(warning, stacklevel=4)
    return text
