"""The actions that change cells, the selection or the rule."""

import secrets

from hashlife.errors import InputError, LimitError
from hashlife.explorer import transfer, turning
from hashlife.explorer.actions.request import Outcome, Request
from hashlife.explorer.state import Selection
from hashlife.explorer.wire import Message
from hashlife.geometry import Box
from hashlife.pattern import Pattern, tree_of, with_cells, with_tree
from hashlife.rules import beat_of, grid_of
from hashlife.soups.soup import soup
from hashlife.steppers import grids

MOST_DRAWN_CELLS = 200_000  # in one stroke
MOST_FILLED_CELLS = 25_000_000


def stroke(message: Message, like: Pattern) -> Pattern:
    """Return the cells that a message lists by their offsets from (x, y), as dx, dy, dx, ..."""
    x, y, offsets = message.number("x"), message.number("y"), message.numbers("cells")
    if len(offsets) > 2 * MOST_DRAWN_CELLS:
        raise LimitError(f"a stroke has at most {MOST_DRAWN_CELLS:,} cells")
    cells = [(x + dx, y + dy) for dx, dy in zip(offsets[::2], offsets[1::2], strict=False)]
    return on_the_grid(with_cells(like, cells), like)


def on_the_grid(cells: Pattern, like: Pattern) -> Pattern:
    """Return those of some cells that lie on a pattern's grid, in state 1 of its rule."""
    grid = grid_of(like.rule)
    return with_tree(like, grids.cropped(tree_of(cells), grid) if grid else tree_of(cells))


def draw(request: Request) -> Outcome:
    """Put the cells of a stroke in one state. They are then no longer unknown."""
    state, cells = request.state, stroke(request.message, request.state.pattern)
    edited = state.edited(state.pattern.paint(cells, request.message.number("state")))
    return Outcome(edited.with_unknown(edited.unknown_cells - cells))


def fill(request: Request) -> Outcome:
    """Fill the selection with a random soup, half of whose cells are in one state."""
    (x, y, width, height), _, rest, _ = request.state.selected()
    if width * height > MOST_FILLED_CELLS:
        raise LimitError(f"a random fill covers at most {MOST_FILLED_CELLS:,} cells")
    chosen = on_the_grid(soup(secrets.token_hex(), width, height).shift(x, y), rest)
    box = Box(x, y, width, height)
    emptied = rest - rest.crop(box)
    return Outcome(request.state.edited(emptied.paint(chosen, request.message.number("state"))))


def select(request: Request) -> Outcome:
    box = request.message.box("box")
    return Outcome(request.state.selecting(box if box and box.width and box.height else None))


def select_all(request: Request) -> Outcome:
    return Outcome(request.state.selecting(request.state.pattern.bounding_box))


def move(request: Request) -> Outcome:
    state, message = request.state, request.message
    moved = turning.moved(state.selected(), message.number("dx"), message.number("dy"))
    return Outcome(state.with_floating(moved), series="nudge" if message.has("isNudge") else None)


def turn(request: Request) -> Outcome:
    """Turn or flip a paste that has yet to land, or else the selection."""
    state, way = request.state, request.message.text("way")
    if state.held and (box := state.held.bounding_box):
        held = turning.turned(Selection(box, state.held, state.pattern), way).cells
        return Outcome(state.holding(held))
    return Outcome(state.with_floating(turning.turned(state.selected(), way)))


def clear(request: Request) -> Outcome:
    selected = request.state.selected()
    kept = selected.cells if request.message.has("outside") else selected.rest
    return Outcome(request.state.edited(kept))


def advance_part(request: Request) -> Outcome:
    """Run only the selection, or only the rest, for a generation. The count stays as it is."""
    (box, cells, rest, _), is_outside = request.state.selected(), request.message.has("outside")
    part = rest if is_outside else cells
    if not part:
        raise InputError(f"there are no cells {'outside' if is_outside else 'in'} the selection")
    # Under a strobing rule it takes two, for the backgrounds to match.
    part = part.advance(beat_of(part.rule)).with_generation(part.generation)
    selection = Selection(box, cells, part) if is_outside else Selection.around(box, part, rest)
    series = "advance outside" if is_outside else "advance inside"
    return Outcome(request.state.with_floating(selection), series=series)


def set_rule(request: Request) -> Outcome:
    state, message, rule_path, _ = request
    rule = transfer.typed_rule(message.text("rule"), state.pattern.rule, rule_path)
    state, old = state._replace(is_rule_chosen=True), state.pattern
    pattern = transfer.under_rule(old, rule)
    if str(pattern.rule) == str(old.rule) and pattern == old:
        return Outcome(state)
    has_moved = pattern.population == old.population and tree_of(pattern) != tree_of(old)
    warnings = ["the cells have moved, to fit the new grid"] if has_moved else []
    return Outcome(state.edited(pattern), warnings=warnings)
