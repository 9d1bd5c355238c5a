"""Patterns and rules, to and from the page. They come and go as bytes, and never as paths."""

import gzip
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from hashlife import files
from hashlife.cells import placing
from hashlife.errors import FormatError, HashlifeWarning, InputError, LimitError, RuleError
from hashlife.formats import Text, archives, dispatch, registry, rle
from hashlife.geometry import Box
from hashlife.pattern import Pattern, cells_of, from_text, with_tree
from hashlife.rules import (
    LIFE,
    Rule,
    base_of,
    beat_of,
    find_rule,
    has_marks,
    is_from_a_file,
    model_of,
    states_of,
    with_marks,
    without_grid,
)
from hashlife.rules.path import ENDINGS, RulePath, RuleText
from hashlife.rules.rule import rule_in

MOST_FILE_BYTES = 256 << 20
MOST_COPIED_CELLS = 5_000_000
PICTURES = "png", "svg"

_MOST_RULES = 32

# The name of each, its title, and how its files end.
FORMATS = [
    *((each.names[0], each.title, each.ending or "lif") for each in registry.FORMATS),
    ("mc.gz", "Gzipped", "mc.gz"),
    ("png", "PNG picture", "png"),
    ("svg", "SVG picture", "svg"),
]


@contextmanager
def doubts() -> Iterator[list[str]]:
    """At its end, the list has the warnings that were given."""
    notes: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", HashlifeWarning)
        yield notes
    notes += dict.fromkeys(str(each.message) for each in caught)


def blank(rule: Rule) -> Pattern:
    return Pattern(None, rule)


def choices(data: bytes) -> list[str]:
    return archives.choices(data) if data.startswith(files.ZIP_MAGIC) else []


def opened(data: bytes, name: str, choice: str | None, rule_path: RulePath) -> Pattern:
    text = dispatch.unpack(data, name, choice, rule_path)
    return from_text(text._replace(rule_path=_after(text.rule_path, rule_path.embedded)), None)


def as_rule(data: bytes, name: str) -> Rule | None:
    stem, ending = os.path.splitext(name)
    is_rule = ending.lower() in ENDINGS
    return rule_in(RuleText(stem, files.as_text(data, name), name)) if is_rule else None


def under_rule(pattern: Pattern, rule: Rule | str, rule_path: RulePath) -> Pattern:
    """Return the pattern under another rule, which keeps its marks or else is refused."""
    if isinstance(rule, str):
        rule = find_rule(rule.strip(), knowing(rule_path, pattern.rule))
    rule = _with_marks_of(pattern.rule, rule)
    if has_marks(pattern.rule) and rule.states == 2 and pattern.populations.keys() - {1}:
        raise InputError(f"{rule} cannot have the pattern's marks: open it with --no-marks")
    return pattern.with_rule(rule)


def _with_marks_of(old: Rule, new: Rule) -> Rule:
    """Return `new`, or if it has two states and can be the base of `old`'s marks, that rule."""
    if (states := states_of(old)) and states.are_marks and new.states == 2:
        with suppress(RuleError):
            return with_marks(new, states.family)
    return new


def knowing(rule_path: RulePath, rule: Rule) -> RulePath:
    """With a table that is in hand, by its name."""
    if not (is_from_a_file(rule) and rule.definition):
        return rule_path
    first = rule_path._replace(embedded=(RuleText(model_of(rule).text, rule.definition, None),))
    return _after(first, rule_path.embedded[:_MOST_RULES])


def _after(rule_path: RulePath, more: tuple[RuleText, ...]) -> RulePath:
    return rule_path._replace(embedded=tuple(dict.fromkeys(rule_path.embedded + more)))


def pasted(data: bytes, onto: Pattern, is_new: bool, rule_path: RulePath) -> Pattern:
    """It keeps a rule that it names if it is a new pattern, or if that only adds marks.

    Cells that come with no rule, or with another, take the background of what they are pasted onto.
    """
    present = onto.rule
    text = Text(files.as_text(data, None), None, knowing(rule_path, present))
    has_header = rle.HEADER_LINE.search(text.text)
    try:
        own = from_text(text, None)
    except FormatError:
        if has_header or present.states == 2:
            raise
        return from_text(text, present)
    if not has_header and own.rule == LIFE:
        return own.with_rule(present).with_generation(own.generation if is_new else onto.generation)
    if is_new:
        return own
    rule = _with_marks_of(own.rule, present)
    if rule != present:
        _doubt(f"the rule is now {rule}, for the marks that were pasted")
    if without_grid(own.rule) not in map(without_grid, (rule, base_of(rule))):
        _doubt(f"that was in {own.rule}, and is now in {rule}")
        own = own.with_generation(onto.generation)
    return own.with_rule(rule)


def _doubt(words: str) -> None:
    warnings.warn(words, HashlifeWarning, stacklevel=1)


def excerpt(cells: Pattern) -> str:
    """Only the cells and the rule, as a forum has them."""
    bare = with_tree(
        blank(cells.rule), placing.fitted_on_grid(cells_of(cells.normalized()), cells.rule)
    )
    return post(bare.with_generation(cells.generation % beat_of(cells.rule)))


def post(pattern: Pattern) -> str:
    if pattern.population > MOST_COPIED_CELLS:
        raise LimitError(f"the clipboard takes {MOST_COPIED_CELLS:,} cells: save a file instead")
    return pattern.to_rle()


def saved(pattern: Pattern, format: str, window: Box | None) -> bytes:
    """A picture shows the window."""
    if format in PICTURES:
        from hashlife.pictures.images import as_file

        return as_file(pattern, format, window, None)
    data = pattern.to_text(format.removesuffix(".gz")).encode()
    data = gzip.compress(data, 6) if format.endswith(".gz") else data
    if len(data) > MOST_FILE_BYTES:
        raise LimitError(f"a download has at most {MOST_FILE_BYTES >> 20} MB: try Macrocell")
    return data
