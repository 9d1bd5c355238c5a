"""What the page can ask to have done. Each is a function of a desk, and may take long."""

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from hashlife import catalogue
from hashlife.errors import InputError, LimitError
from hashlife.explorer import picking, transfer
from hashlife.explorer.state import EditorState
from hashlife.explorer.wire import Facts, Message, spelt
from hashlife.numbers import LIMIT_LOG2, format_brief, parse_number
from hashlife.pattern import Pattern, check_backgrounds
from hashlife.rules import Rule, grid_of
from hashlife.rules.path import RulePath
from hashlife.runtime.progress import Callback

MOST_DRAWN_CELLS = 200_000  # in one stroke


class Order(NamedTuple):
    desk: EditorState
    message: Message
    rule_path: RulePath
    progress: Callback


class Outcome(NamedTuple):
    """The desk, if it has changed, what to tell the page, and a rule to know from now on."""

    desk: EditorState | None = None
    facts: Facts | None = None
    data: bytes = b""
    rule: Rule | None = None
    saved: Pattern | None = None  # the last edit that the saved file has


# Time


def step(order: Order) -> Outcome:
    target = order.desk.pattern.generation + _step_size(order.message)
    return Outcome(order.desk.at(target, order.progress))


def back(order: Order) -> Outcome:
    target = order.desk.pattern.generation - _step_size(order.message)
    return Outcome(order.desk.at(max(target, order.desk.first_generation), order.progress))


def _step_size(message: Message) -> int:
    if not 0 <= (power := message.number("power")) < LIMIT_LOG2:
        raise LimitError(f"a step is from 1 to 2^{LIMIT_LOG2 - 1} generations")
    return 1 << power


def go(order: Order) -> Outcome:
    """With a sign, it counts from now, as in Golly."""
    typed = order.message.text("generation").strip()
    start = order.desk.pattern.generation if typed.startswith(("+", "-")) else 0
    return Outcome(order.desk.at(start + parse_number(typed), order.progress))


def reset(order: Order) -> Outcome:
    notes = ["later edits are left behind; undo has them"] * (len(order.desk.origins) > 1)
    return Outcome(order.desk.reset(), {"notes": notes})


# Editing


def draw(order: Order) -> Outcome:
    """`cells` has the offsets of each from (x, y) in turn."""
    message = order.message
    x, y, offsets = message.number("x"), message.number("y"), message.numbers("cells")
    if len(offsets) > 2 * MOST_DRAWN_CELLS:
        raise LimitError(f"a stroke has at most {MOST_DRAWN_CELLS:,} cells")
    cells = [(x + a, y + b) for a, b in zip(offsets[::2], offsets[1::2], strict=False)]
    return Outcome(order.desk.drawn_on(cells, message.number("state")))


def select(order: Order) -> Outcome:
    box = order.message.box("box")
    return Outcome(order.desk.selecting(box if box and box.width and box.height else None))


def select_all(order: Order) -> Outcome:
    return Outcome(order.desk.selecting(order.desk.pattern.bounding_box))


def move(order: Order) -> Outcome:
    return Outcome(order.desk.moved(order.message.number("dx"), order.message.number("dy")))


def turn(order: Order) -> Outcome:
    return Outcome(order.desk.turned(order.message.text("orientation")))


def clear(order: Order) -> Outcome:
    _, inside, outside = order.desk.parts()
    return Outcome(order.desk.edited(inside if order.message.has("outside") else outside))


def set_rule(order: Order) -> Outcome:
    pattern = transfer.under_rule(order.desk.pattern, order.message.text("rule"), order.rule_path)
    return Outcome(order.desk.edited(pattern))


# In and out


def new(order: Order) -> Outcome:
    return Outcome(EditorState.of(transfer.blank(order.desk.pattern.rule)), {"opened": True})


def open_named(order: Order) -> Outcome:
    return Outcome(EditorState.of(catalogue.named(order.message.text("name"))), {"opened": True})


def open_file(order: Order) -> Outcome:
    """It is a rule, a pattern, or a zip file of several, from which the user must choose."""
    desk, message, rule_path, _ = order
    name, choice = message.text("name"), message.text("choice") if message.has("choice") else None
    if rule := transfer.as_rule(message.data, name):
        if message.has("forLater"):
            return Outcome(rule=rule)
        return Outcome(desk.edited(transfer.under_rule(desk.pattern, rule, rule_path)), rule=rule)
    if not choice and len(choices := transfer.choices(message.data)) > 1:
        return Outcome(None, {"choices": choices})
    with transfer.doubts() as notes:
        pattern = transfer.opened(message.data, name, choice, rule_path)
    return Outcome(EditorState.of(pattern, choice or name), {"opened": True, "notes": notes})


def paste(order: Order) -> Outcome:
    """Onto an empty desk, that is to open it. Otherwise it is lifted, around (x, y)."""
    desk, message, rule_path, _ = order
    is_new = not (any(desk.origins) or desk.selection)
    with transfer.doubts() as notes:
        cells = transfer.pasted(message.data, desk.pattern, is_new, rule_path)
    if is_new:
        return Outcome(
            EditorState.of(cells)._replace(is_edited=True), {"opened": True, "notes": notes}
        )
    if not (box := cells.bounding_box):
        raise InputError("the pasted pattern has no cells")
    x, y = message.number("x") - box.width // 2, message.number("y") - box.height // 2
    if grid := grid_of(desk.pattern.rule):
        x, y = (
            _within(x, box.width, grid.left, grid.width),
            _within(y, box.height, grid.top, grid.height),
        )
    check_backgrounds(desk.pattern, cells)
    cells = cells.shift(x - box.x, y - box.y).with_generation(desk.pattern.generation)
    return Outcome(desk.holding(box._replace(x=x, y=y), cells, desk.pattern), {"notes": notes})


def _within(start: int, length: int, first: int, room: int) -> int:
    return max(first, min(start, first + room - length)) if room else start


def cut(order: Order) -> Outcome:
    _, _, rest = order.desk.parts()
    return copy(order)._replace(desk=order.desk.edited(rest))


def copy(order: Order) -> Outcome:
    """The selection, or else the whole pattern with its comments."""
    desk = order.desk
    with transfer.doubts() as notes:
        text = transfer.excerpt(desk.parts()[1]) if desk.selection else transfer.post(desk.pattern)
    return Outcome(None, {"notes": notes}, text.encode())


def save(order: Order) -> Outcome:
    desk, message, _, _ = order
    with transfer.doubts() as notes:
        data = transfer.saved(desk.pattern, message.text("format"), message.box("window"))
    is_whole = message.text("format") not in (*transfer.PICTURES, "apgcode")
    return Outcome(None, {"notes": notes}, data, saved=desk.origin if is_whole else None)


# Questions


def identify(order: Order) -> Outcome:
    x, y, slack = map(order.message.number, ("x", "y", "slack"))
    found = picking.object_at(order.desk.pattern, x, y, slack, order.progress)
    return Outcome(None, found and {"title": found[0], "words": found[1], "box": spelt(found[2])})


def fate(order: Order) -> Outcome:
    desk = order.desk
    words = picking.fate_of(desk.parts()[1] if desk.selection else desk.pattern, order.progress)
    title = f"Fate{' of the selection' * bool(desk.selection)}"
    title += f" from generation {format_brief(desk.pattern.generation)}"
    return Outcome(None, {"title": title, "words": words})


def locate(order: Order) -> Outcome:
    """Read a cell that the user has typed."""
    return Outcome(None, {"box": spelt(picking.typed_cell(order.message.text("cell")))})


class Kind(Enum):
    """Its value is what the page says meanwhile."""

    RUN = "Running"  # Several in a row are undone as one.
    EDIT = "Editing"
    OPEN = "Opening"
    READ = "Working"  # It changes nothing.


ACTIONS: dict[str, tuple[Callable[[Order], Outcome], Kind]] = {
    action.__name__: (action, kind)
    for kind, actions in {
        Kind.RUN: [step, back, go],
        Kind.EDIT: [draw, select, select_all, move, turn, clear, cut, paste, set_rule],
        Kind.OPEN: [new, open_named, open_file, reset],
        Kind.READ: [copy, save, identify, fate, locate],
    }.items()
    for action in actions
}
