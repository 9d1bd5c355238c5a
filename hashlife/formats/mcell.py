"""MCell files with two states. They are read, not written."""

import re

from lark import Token

from hashlife.core import algebra, queries
from hashlife.core.canvas import Canvas
from hashlife.core.store import Tree
from hashlife.formats import header
from hashlife.formats.document import Document, Notes
from hashlife.formats.source import Source, start_of
from hashlife.memory import STORE
from hashlife.rules import Rule, is_rule

# Under a two-state rule, MCell's other states are the ages of live cells.
_TO_RUNS = bytes.maketrans(b".ABCDEFGHIJKLMNOPQRSTUVWXabcdefghij", b"b" + b"o" * 24 + b" " * 10)


def read(source: Source) -> Document:
    tokens = source.parse("mcell", "MCell")
    last = {token.type: token for token in tokens}
    rule = _read_rule(source, last)
    has_two_states = is_rule(str(last.get("GOLLY") or last.get("RULE") or "Life"))
    canvas = Canvas(STORE)
    for token in tokens:
        if token.type == "CELLS":
            if not has_two_states and (state := re.search("[a-jB-X]", token)):
                cause = "this cell's state has no meaning in a two-state rule"
                raise source.error(cause, start_of(token) + state.start())
            with source.blame(token):
                canvas.add_runs(token.encode().translate(_TO_RUNS))
    if canvas.count_is_pending:
        cause = "a count has no letter after it; is the file cut short?"
        raise source.error(cause, len(source.text.rstrip()))
    notes = Notes.from_hash_lines(token for token in tokens if token.type == "COMMENT")
    return Document(_placed(canvas.finish(), rule), rule, 0, notes)


def _read_rule(source: Source, last: dict[str, Token]) -> Rule:
    game = last.get("GAME")
    is_life = not game or game.strip().lower() in ("life", "generations") or "GOLLY" in last
    if game and not is_life and not source.given_rule:
        raise source.error(f"the MCell game {game.strip()!r} is not supported", start_of(game))
    named = last.get("GOLLY") or last.get("RULE")
    rule, states = header.read_rule(source, [named] if named else [])
    if named and states > 2:
        raise source.error("an MCell file with marked cells is not supported", start_of(named))
    if source.given_rule or rule._grid or "WIDTH" not in last:
        return rule
    with source.blame(last["WIDTH"]):
        kind = "T" if last.get("WRAP") == "1" else "P"
        return Rule(f"{rule}:{kind}{last['WIDTH']},{last['HEIGHT']}")


def _placed(tree: Tree, rule: Rule) -> Tree:
    """In the middle of the board, rounding as MCell does."""
    if not (grid := rule._grid) or not (box := queries.bounding_box(tree)):
        return tree
    x, y, width, height = box
    header.check_fits(rule, width, height)
    dx, dy = (grid.width + 1 - width) // 2, (grid.height + 1 - height) // 2
    if not grid.holds((grid.left + dx + x, grid.top + dy + y, width, height)):
        return header.centred_on_grid(tree, rule)
    return algebra.shift(tree, grid.left + dx, grid.top + dy)
