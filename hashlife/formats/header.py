"""What the formats' headers share: the rule and its states, and the generation."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from hashlife import lazy
from hashlife.cells import planes
from hashlife.cells.state_runs import as_two_states
from hashlife.core.codecs.canvas import Canvas
from hashlife.core.walks import algebra, queries
from hashlife.errors import InputError, RuleError
from hashlife.formats.document import Document
from hashlife.formats.reading import Reading
from hashlife.grammars import Token, of_type
from hashlife.numbers import check_generation, format_digits, parse_digits, parse_number
from hashlife.rules import (
    LIFE,
    Rule,
    base_of,
    beat_of,
    find_rule,
    has_marks,
    is_rule,
    position_matters,
    with_marks,
)
from hashlife.rules.marks import NUMBERS
from hashlife.runtime.memory import STORE

_MARKED = lazy.regex(r"(.*?)(history|super)\s*+(:.*)?", re.IGNORECASE | re.DOTALL | re.ASCII)


class FileRule(NamedTuple):
    """The rule to read a file under, and the state that each of the file's states becomes."""

    rule: Rule
    states: Sequence[int | None]

    def bits(self) -> list[bytes]:
        """Return a table for each bit plane: 1 for a state in it, 0 for others, 2 for None."""
        return [
            bytes(2 if state is None else state >> bit & 1 for state in self.states)
            for bit in range(planes.depth(self.rule.states))
        ]


def read_rule(reading: Reading, tokens: list[Token]) -> FileRule:
    """Return the caller's rule, or else the one that the tokens agree on."""
    rules: list[Rule] = []
    family = None
    for token in tokens:
        text = str(token).strip()
        if (marked := _MARKED.fullmatch(text)) and not (is_rule(text) and Rule(text).states == 2):
            family = marked[2].lower()
            base = marked[1] + (marked[3] or "")
            is_known = is_rule(text) or reading.rule_path.any(text.partition(":")[0])
            if not is_known and is_rule(base) and Rule(base).states == 2:
                text = base  # Its live cells can run, though it cannot.
        if not reading.given_rule:
            with reading.blame(token):
                rules.append(find_rule(text, reading.rule_path))
                if base_of(rules[-1]) != base_of(rules[0]) or _clash(rules[-1], rules[0]):
                    raise InputError(f"the rule is both {rules[0]} and {rules[-1]}; name one")
    rule = reading.given_rule or max(rules, key=lambda each: each.states, default=LIFE)
    if not family or rule.states > 2:
        return FileRule(rule, range(rule.states))
    if _takes_marks(rule):
        return FileRule(with_marks(rule, family), range(NUMBERS[family]))
    if reading.keeps_marks:  # The file may have no state but 1.
        reading.marks_refused = rule
        return FileRule(rule, range(2))
    return FileRule(rule, [state % 2 for state in range(NUMBERS[family])])


def _takes_marks(rule: Rule) -> bool:
    with suppress(RuleError):
        return bool(with_marks(rule, "history"))
    return False


def _clash(first: Rule, second: Rule) -> bool:
    """Return whether two rules on one base differ by more than marks."""
    return first != second and not all(has_marks(r) or r.states == 2 for r in (first, second))


def survival_first(rule: Rule) -> str:
    """Spell a totalistic rule as older programs do: 23/3. Any other keeps its own spelling."""
    return re.sub(r"^B([0-8]*)/S([0-8]*)$", r"\2/\1", str(rule))


def state_line(document: Document, with_position: bool = True) -> list[str]:
    """Return a `#CXRLE` line, for a format with no place of its own for what the future needs.

    That is the position on a grid or among triangles, and the generation under a strobing rule.
    """
    fields = []
    if with_position and position_matters(document.rule):
        x, y, _, _ = document.box
        fields.append(f"Pos={format_digits(x)},{format_digits(y)}")
    if beat_of(document.rule) == 2 and document.generation:
        fields.append(f"Gen={format_digits(document.generation)}")
    return [" ".join(["#CXRLE", *fields])] if fields else []


def with_state(reading: Reading, tokens: list[Token], document: Document) -> Document:
    """Return the document at the position and generation that a `state_line` gives."""
    for token in of_type(tokens, "STATE"):
        fields = dict(field.split("=") for field in token.split()[1:])
        with reading.blame(token):
            document = document._replace(generation=parse_digits(fields.get("Gen", "0")))
            check_generation(document.generation)
            if "Pos" in fields and (box := queries.bounding_box(document.tree)):
                x, y = map(parse_digits, fields["Pos"].split(","))
                move = partial(algebra.shift, dx=x - box[0], dy=y - box[1])
                document = document._replace(cells=planes.each(document.cells, move))
    return document


def draw_runs(
    reading: Reading, blocks: list[Token], rule: FileRule, prefix: str, corner: tuple[int, int]
) -> list[Canvas]:
    """Return a canvas for each bit plane, with run-length code drawn on it."""
    canvases = []
    for is_set in rule.bits():
        canvases.append(canvas := Canvas(STORE))
        canvas.move_to(*corner)
        for block in blocks:
            with reading.blame(block):
                canvas.add_runs(as_two_states(block.encode(), is_set, ord(prefix)))
    return canvases


def read_integer(reading: Reading, token: Token | None) -> int:
    if token is None:
        return 0
    with reading.blame(token):
        return parse_digits(token)


def read_generation(reading: Reading, token: Token | None) -> int:
    if token is None:
        return 0
    with reading.blame(token):
        generation = parse_number(token)
        if generation < 0:
            raise InputError("a generation cannot be negative")
        check_generation(generation)
    return generation
