"""Comments that the writers here leave for the readers here. Other programs pass over them.

A directive follows its format's comment tag with no blank, as in `#D#End`, so it differs from any
comment of a user's.
"""

from hashlife import lazy
from hashlife.rules import Rule, is_from_a_file, model_of

# A file that has the first but not the second was cut short. Unlike a count, they survive editing.
OPENING, END = "#Ends with #End", "#End"
# The rule's name means the built-in table, and not a user's file of that name.
BUILT_IN = "#Built-in rule"

_TAG = r"(?m)^[^\S\n]*+(?:!|#[CD])?"
OPENING_LINE, END_LINE, BUILT_IN_LINE, ANY_LINE = (
    lazy.regex(rf"{_TAG}(?:{words})[^\S\n]*+(?:\n|\Z)")
    for words in (OPENING, END, BUILT_IN, f"{OPENING}|{END}|{BUILT_IN}")
)
_ONLY_A_BANNER = lazy.regex(r"\s*+#(?:Life 1\.05|MCell 4\.20)\s*+")


def for_rule(rule: Rule) -> list[str]:
    """Return the directive that a rule needs, if any."""
    return [BUILT_IN] if model_of(rule).table and not is_from_a_file(rule) else []


def without_end(text: str) -> str:
    return END_LINE.sub("", text) if END in text else text


def missing_end(text: str) -> str | None:
    """Return what shows that a text was cut short, if anything does."""
    if _ONLY_A_BANNER.fullmatch(text):
        return "it has only its first line"
    if OPENING in text and OPENING_LINE.search(text) and not END_LINE.search(text):
        return f"it has no {END!r} line. If nothing is missing, delete the line {OPENING!r}"
    return None
