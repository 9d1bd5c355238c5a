"""MCell files with two states. They are read, not written."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from hashlife.core.codecs.canvas import Canvas
from hashlife.core.store.store import Tree
from hashlife.core.walks import algebra, queries
from hashlife.engine import placing
from hashlife.engine.memory import STORE
from hashlife.formats import header
from hashlife.formats.document import Document, Notes
from hashlife.formats.reading import Reading, start_of
from hashlife.rules import Rule, grid_of, is_rule

if TYPE_CHECKING:
    from lark import Token

# Under a two-state rule, MCell's other states are the ages of live cells.
_TO_RUNS = bytes.maketrans(b".ABCDEFGHIJKLMNOPQRSTUVWXabcdefghij", b"b" + b"o" * 24 + b" " * 10)


def read(reading: Reading) -> Document:
    tokens = reading.parse("mcell", "MCell", "the MCell file")
    last = {token.type: token for token in tokens}
    rule = _read_rule(reading, last)
    has_two_states = is_rule(str(last.get("GOLLY") or last.get("RULE") or "Life"))
    canvas = Canvas(STORE)
    for token in tokens:
        if token.type == "CELLS":
            if not has_two_states and (state := re.search("[a-jB-X]", token)):
                cause = "this cell's state has no meaning in a two-state rule"
                raise reading.error(cause, start_of(token) + state.start())
            with reading.blame(token):
                canvas.add_runs(token.encode().translate(_TO_RUNS))
    if canvas.count_is_pending:
        cause = "a count has no letter after it; is the file cut short?"
        raise reading.error(cause, len(reading.text.rstrip()))
    notes = Notes.from_hash_lines(token for token in tokens if token.type == "COMMENT")
    return Document(_placed(canvas.finish(), rule), rule, 0, notes)


def _read_rule(reading: Reading, last: dict[str, Token]) -> Rule:
    game = last.get("GAME")
    is_life = not game or game.strip().lower() in ("life", "generations") or "GOLLY" in last
    if game and not is_life and not reading.given_rule:
        raise reading.error(f"the MCell game {game.strip()!r} is not supported", start_of(game))
    named = last.get("GOLLY") or last.get("RULE")
    rule, states = header.read_rule(reading, [named] if named else [])
    if named and states > 2:
        raise reading.error("an MCell file with marked cells is not supported", start_of(named))
    if reading.given_rule or grid_of(rule) or "WIDTH" not in last:
        return rule
    with reading.blame(last["WIDTH"]):
        kind = "T" if last.get("WRAP") == "1" else "P"
        return Rule(f"{rule}:{kind}{last['WIDTH']},{last['HEIGHT']}")


def _placed(tree: Tree, rule: Rule) -> Tree:
    """In the middle of the board, rounding as MCell does."""
    if not (grid := grid_of(rule)) or not (box := queries.bounding_box(tree)):
        return tree
    x, y, width, height = box
    placing.check_fits(rule, width, height)
    dx, dy = (grid.width + 1 - width) // 2, (grid.height + 1 - height) // 2
    if not grid.holds((grid.left + dx + x, grid.top + dy + y, width, height)):
        return placing.centred_on_grid(tree, rule)
    return algebra.shift(tree, grid.left + dx, grid.top + dy)
