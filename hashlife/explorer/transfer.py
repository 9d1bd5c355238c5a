"""Uploads, downloads and the clipboard. The page deals only in bytes, and never in paths."""

import gzip
import os
from contextlib import suppress

from hashlife import files
from hashlife.cells import placing
from hashlife.errors import FormatError, InputError, LimitError, RuleError
from hashlife.formats import Text, archives, dispatch, registry, rle
from hashlife.geometry import Box
from hashlife.messages import warn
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


def choices(data: bytes) -> list[str]:
    """Return the names of the patterns in a zip file, or none for any other file."""
    return archives.choices(data) if data.startswith(files.ZIP_MAGIC) else []


def opened(data: bytes, name: str, choice: str | None, rule_path: RulePath) -> Pattern:
    text = dispatch.unpack(data, name, choice, rule_path)
    return from_text(text._replace(rule_path=_appended(text.rule_path, rule_path.embedded)), None)


def as_rule(data: bytes, name: str) -> Rule | None:
    stem, ending = os.path.splitext(name)
    is_rule = ending.lower() in ENDINGS
    return rule_in(RuleText(stem, files.as_text(data, name), name)) if is_rule else None


def typed_rule(text: str, present: Rule, rule_path: RulePath) -> Rule:
    return find_rule(text.strip(), path_with(rule_path, present))


def under_rule(pattern: Pattern, rule: Rule) -> Pattern:
    """Return the pattern under another rule, which keeps its marks or else is refused."""
    rule = _with_marks_of(pattern.rule, rule)
    if has_marks(pattern.rule) and rule.states == 2 and pattern.populations.keys() - {1}:
        raise InputError(f"{rule} cannot have the pattern's marks: open it with --no-marks")
    return pattern.with_rule(rule)


def _with_marks_of(old: Rule, new: Rule) -> Rule:
    """Return `new`, or if it has two states and can be the base of `old`'s marks, that rule."""
    if (states := states_of(old)) and has_marks(old) and new.states == 2:
        with suppress(RuleError):
            return with_marks(new, states.family)
    return new


def path_with(rule_path: RulePath, rule: Rule) -> RulePath:
    """Return a rule path on which a rule that came from a file is found by its name."""
    if not (is_from_a_file(rule) and rule.definition):
        return rule_path
    first = rule_path._replace(embedded=(RuleText(model_of(rule).text, rule.definition, None),))
    return _appended(first, rule_path.embedded[:_MOST_RULES])


def _appended(rule_path: RulePath, more: tuple[RuleText, ...]) -> RulePath:
    return rule_path._replace(embedded=tuple(dict.fromkeys(rule_path.embedded + more)))


def pasted(data: bytes, onto: Pattern, brings_rule: bool, rule_path: RulePath) -> Pattern:
    """Parse pasted text. Unless it `brings_rule`, it takes that of `onto`, with its own marks.

    Cells that come with no rule, or with another, also take the background of `onto`.
    """
    present = onto.rule
    text = Text(files.as_text(data, None), None, path_with(rule_path, present))
    has_header = rle.HEADER_LINE.search(text.text)
    try:
        own = from_text(text, None)
    except FormatError:
        if has_header or present.states == 2:
            raise
        return from_text(text, present)
    if not has_header and own.rule == LIFE:
        generation = own.generation if brings_rule else onto.generation
        return own.with_rule(present).with_generation(generation)
    if brings_rule:
        return own
    rule = _with_marks_of(own.rule, present)
    if has_marks(rule) and has_marks(own.rule) and max(own.populations, default=0) >= rule.states:
        rule = with_marks(rule, "super")
    if rule != present:
        warn(f"the rule becomes {rule}, for the marks that were pasted")
    if _law_of(own.rule) not in (_law_of(rule), without_grid(base_of(rule))):
        warn(f"that was in {own.rule}, and is now in {rule}")
        own = own.with_generation(onto.generation)
    if rule.states == 2 and own.live.population < own.population:
        warn(f"{rule} has two states, so only the live cells are pasted")
    return own.with_rule(rule)


def _law_of(rule: Rule) -> Rule:
    """Return a rule without its grid or its marks, which do not change what cells do."""
    return without_grid(base_of(rule) if has_marks(rule) else rule)


def fitted(pattern: Pattern) -> Pattern:
    """Return a pattern moved onto its grid, if it lies partly outside."""
    return with_tree(pattern, placing.fitted_on_grid(cells_of(pattern), pattern.rule))


def bare(pattern: Pattern) -> Pattern:
    """Return only a pattern's shape, rule and background, as for a forum post."""
    rule = pattern.rule
    cells = placing.fitted_on_grid(cells_of(pattern.normalized()), rule)
    return with_tree(Pattern(None, rule), cells, later=pattern.generation % beat_of(rule))


def for_clipboard(pattern: Pattern) -> str:
    if pattern.population > MOST_COPIED_CELLS:
        raise LimitError(f"the clipboard takes {MOST_COPIED_CELLS:,} cells: save a file instead")
    return pattern.to_rle()


def saved(pattern: Pattern, format: str, window: Box | None) -> bytes:
    """Return the file to download. Only a picture uses the window."""
    if format in PICTURES:
        from hashlife.pictures.images import as_file

        return as_file(pattern, format, window)
    data = pattern.to_text(format.removesuffix(".gz")).encode()
    data = gzip.compress(data, 6) if format.endswith(".gz") else data
    if len(data) > MOST_FILE_BYTES:
        raise LimitError(f"a download has at most {MOST_FILE_BYTES >> 20} MB: try Macrocell")
    return data
