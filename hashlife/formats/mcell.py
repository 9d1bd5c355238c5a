"""Mirek Wojtowicz's MCell, for its games of Life, Generations and Larger than Life."""

import re

from hashlife.cells import placing, planes, state_runs
from hashlife.cells.planes import Cells
from hashlife.core.walks import algebra, queries
from hashlife.errors import InputError
from hashlife.formats import directives, embedded, header, rle
from hashlife.formats.document import Document, Notes
from hashlife.formats.header import FileRule
from hashlife.formats.reading import Reading
from hashlife.grammars import Token, of_type
from hashlife.rules import Rule, grid_of, is_rule, is_triangular, without_grid
from hashlife.rules.generations import MOST_STATES

_GAMES = "life", "generations", "larger than life"
_PREFIX = "a"
_LONGEST_LINE = 70

# Golly knows these of the game "Rules table". If the second goes on, it has its own marks.
_LIFE_TABLE = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1"
_HISTORY_TABLE = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2"
_MARKS_OF_A_TABLE = 0, 1, 2, 5, 4, 3, 6, None, 4


def read(reading: Reading) -> Document:
    tokens = reading.parse("mcell", "MCell", "the MCell file")
    last = {token.type: token for token in tokens}
    file_rule = _read_rule(reading, tokens)
    rule = _with_board(reading, file_rule.rule, last)
    blocks = of_type(tokens, "CELLS")
    canvases = header.draw_runs(reading, blocks, file_rule, _PREFIX, (0, 0))
    if canvases[0].count_is_pending:
        raise reading.error_at_end("a count has no letter after it; is the file cut short?")
    notes = Notes.from_hash_lines(of_type(tokens, "COMMENT"))
    cells = planes.from_trees(canvas.finish() for canvas in canvases)
    if "OTHER_SETTING" in last:
        reading.omitted.append("MCell settings")
    return header.with_state(reading, tokens, Document(_placed(cells, rule), rule, 0, notes))


def _read_rule(reading: Reading, tokens: list[Token]) -> FileRule:
    last = {token.type: token for token in tokens}
    game, named = last.get("GAME"), last.get("GOLLY") or last.get("RULE")
    table = "".join(token.strip() for token in tokens if token.type == "RULE")
    if named and "GOLLY" not in last and (table == _LIFE_TABLE or table.startswith(_HISTORY_TABLE)):
        named = Token(named.type, "Life" if table == _LIFE_TABLE else "LifeHistory", named.start)
    elif game and not (reading.given_rule or "GOLLY" in last or game.strip().lower() in _GAMES):
        raise reading.error(f"the MCell game {game.strip()!r} is not supported", game.start)
    rule, states = header.read_rule(reading, [named] if named else [])
    if table.startswith(f"{_HISTORY_TABLE},") and len(states) > 6:
        return FileRule(rule, [mark and states[mark] for mark in _MARKS_OF_A_TABLE])
    if (is_rule(named) and Rule(str(named)).states == 2) if named else rule.states == 2:
        return FileRule(rule, [0, *[1] * (MOST_STATES - 1)])  # The others are ages of live cells.
    return FileRule(rule, states)


def _with_board(reading: Reading, rule: Rule, last: dict[str, Token]) -> Rule:
    if reading.given_rule or grid_of(rule) or "WIDTH" not in last:
        return rule
    with reading.blame(last["WIDTH"]):
        kind = "T" if last.get("WRAP") == "1" else "P"
        return rule.with_grid(f"{kind}{last['WIDTH']},{last['HEIGHT']}")


def _placed(cells: Cells, rule: Rule) -> Cells:
    """Return the cells in the middle of the board, rounding as MCell does."""
    if not (grid := grid_of(rule)) or not (box := queries.bounding_box(planes.occupied(cells))):
        return cells
    x, y, width, height = box
    placing.check_fits(rule, width, height)
    dx = grid.left + (grid.width + 1 - width) // 2
    dy = grid.top + (grid.height + 1 - height) // 2
    if not grid.holds((dx + x, dy + y, width, height)):
        return placing.centred_on_grid(cells, rule)
    return planes.each(cells, lambda tree: algebra.shift(tree, dx, dy))


def is_centred(document: Document) -> bool:
    """Return whether the cells are where MCell and Golly would put them."""
    x, y, _, _ = document.box
    return _placed(algebra.shift(document.tree, -x, -y), document.rule) == document.tree


def write(document: Document) -> str:
    x, y, width, height = document.box
    rle.check_size(queries.population(document.tree), width, height)
    if is_triangular(document.rule) and not grid_of(document.rule):
        x -= (x + y) % 2  # Golly starts at (0, 0), so this keeps which triangles point up.
    cells = state_runs.cells(document.tree, planes.trees_of(document.cells))
    lines = [
        "#MCell 4.20",
        f"#D{directives.OPENING}",
        *_rule_lines(document.rule),
        *header.state_line(document),
        *embedded.as_comments(document.rule, "#D"),
        *document.notes.untagged_lines(),
        *(f"#L {line}" for line in state_runs.encode(cells, x, y, ord(_PREFIX), _LONGEST_LINE)),
    ]
    return "\n".join([*lines, f"#D{directives.END}", ""])


def _rule_lines(rule: Rule) -> list[str]:
    """Return the lines that give a rule and its grid.

    A rule that MCell cannot spell goes on Golly's own line. So does Larger than Life on the
    unbounded plane, since Golly gives that game a tiny board if the file names none.
    """
    plain, grid = without_grid(rule), grid_of(rule)
    text, lines = header.survival_first(plain), [f"#GOLLY {plain}"]
    if re.fullmatch(r"[0-8]*/[0-8]*(/[0-9]+)?", text):
        lines = [f"#GAME {'Life' if rule.states == 2 else 'Generations'}", f"#RULE {text}"]
    elif grid and re.fullmatch(r"R[0-9]+,C[0-9]+,M.*,N[MN]", text):
        lines = ["#GAME Larger than Life", f"#RULE {text}"]
    if not grid:
        return lines
    if not grid.is_finite or grid.kind not in "TP" or grid.shift:
        raise InputError(f"MCell cannot hold the grid {grid}; RLE and Macrocell can")
    return [*lines, f"#BOARD {grid.width}x{grid.height}", f"#WRAP {int(grid.kind == 'T')}"]
