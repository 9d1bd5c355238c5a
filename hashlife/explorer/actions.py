"""The actions that the page can request. Each maps a `Request` to an `Outcome`, and may be slow."""

from collections.abc import Callable, Sequence
from enum import Enum
from typing import NamedTuple

from hashlife import catalogue
from hashlife.errors import InputError, LimitError
from hashlife.explorer import picking, transfer
from hashlife.explorer.state import EditorState, Selection
from hashlife.explorer.wire import Fields, Message, encode_box
from hashlife.numbers import LIMIT_LOG2, format_brief, parse_number
from hashlife.pattern import Pattern, check_backgrounds
from hashlife.rules import Rule, grid_of
from hashlife.rules.path import RulePath
from hashlife.runtime.progress import Callback

MOST_DRAWN_CELLS = 200_000  # in one stroke


class Request(NamedTuple):
    state: EditorState
    message: Message
    rule_path: RulePath
    progress: Callback


class Outcome(NamedTuple):
    state: EditorState | None = None  # if it has changed
    fields: Fields | None = None  # of the reply
    data: bytes = b""
    warnings: Sequence[str] = ()
    is_opened: bool = False  # Whether the state is that of another pattern.
    rule: Rule | None = None  # to be known by its name from now on
    saved: Pattern | None = None  # the last edit that the saved file has


# Running


def step(request: Request) -> Outcome:
    target = request.state.pattern.generation + _step_size(request.message)
    return Outcome(request.state.at(target, request.progress))


def back(request: Request) -> Outcome:
    target = request.state.pattern.generation - _step_size(request.message)
    return Outcome(request.state.at(max(target, request.state.first_generation), request.progress))


def _step_size(message: Message) -> int:
    if not 0 <= (power := message.number("power")) < LIMIT_LOG2:
        raise LimitError(f"a step is from 1 to 2^{LIMIT_LOG2 - 1} generations")
    return 1 << power


def go(request: Request) -> Outcome:
    """Go to a typed generation. One with a sign counts from now, as in Golly."""
    typed = request.message.text("generation").strip()
    start = request.state.pattern.generation if typed.startswith(("+", "-")) else 0
    return Outcome(request.state.at(start + parse_number(typed), request.progress))


def reset(request: Request) -> Outcome:
    has_edits = len(request.state.origins) > 1
    warnings = ["later edits are left behind; undo has them"] if has_edits else []
    return Outcome(request.state.reset(), warnings=warnings)


# Editing


def draw(request: Request) -> Outcome:
    """Put cells in one state. The message lists their offsets from (x, y), as dx, dy, dx, ..."""
    message = request.message
    x, y, offsets = message.number("x"), message.number("y"), message.numbers("cells")
    if len(offsets) > 2 * MOST_DRAWN_CELLS:
        raise LimitError(f"a stroke has at most {MOST_DRAWN_CELLS:,} cells")
    cells = [(x + dx, y + dy) for dx, dy in zip(offsets[::2], offsets[1::2], strict=False)]
    return Outcome(request.state.drawn_on(cells, message.number("state")))


def select(request: Request) -> Outcome:
    box = request.message.box("box")
    return Outcome(request.state.selecting(box if box and box.width and box.height else None))


def select_all(request: Request) -> Outcome:
    return Outcome(request.state.selecting(request.state.pattern.bounding_box))


def move(request: Request) -> Outcome:
    return Outcome(request.state.moved(request.message.number("dx"), request.message.number("dy")))


def turn(request: Request) -> Outcome:
    return Outcome(request.state.turned(request.message.text("orientation")))


def clear(request: Request) -> Outcome:
    _, inside, outside = request.state.selected()
    return Outcome(request.state.edited(inside if request.message.has("outside") else outside))


def set_rule(request: Request) -> Outcome:
    state, message, rule_path, _ = request
    rule = transfer.typed_rule(message.text("rule"), state.pattern.rule, rule_path)
    return Outcome(state.edited(transfer.under_rule(state.pattern, rule)))


# Files and the clipboard


def new(request: Request) -> Outcome:
    return Outcome(EditorState.of(Pattern(None, request.state.pattern.rule)), is_opened=True)


def open_named(request: Request) -> Outcome:
    return Outcome(EditorState.of(catalogue.named(request.message.text("name"))), is_opened=True)


def open_file(request: Request) -> Outcome:
    """Open a rule or a pattern. For a zip file of several patterns, reply with the choices."""
    state, message, rule_path, _ = request
    name, choice = message.text("name"), message.text("choice") if message.has("choice") else None
    if rule := transfer.as_rule(message.data, name):
        if message.has("forLater"):
            return Outcome(rule=rule)
        return Outcome(state.edited(transfer.under_rule(state.pattern, rule)), rule=rule)
    if not choice and len(choices := transfer.choices(message.data)) > 1:
        return Outcome(fields={"choices": choices})
    with transfer.caught_warnings() as warnings:
        pattern = transfer.opened(message.data, name, choice, rule_path)
    return Outcome(EditorState.of(pattern, choice or name), warnings=warnings, is_opened=True)


def paste(request: Request) -> Outcome:
    """Paste text as a floating selection centred on (x, y). In an empty editor, open it."""
    state, message, rule_path, _ = request
    is_new = not (any(state.origins) or state.selection)
    with transfer.caught_warnings() as warnings:
        cells = transfer.pasted(message.data, state.pattern, is_new, rule_path)
    if is_new:
        return Outcome(
            EditorState(cells, (cells,), is_edited=True), warnings=warnings, is_opened=True
        )
    if not (box := cells.bounding_box):
        raise InputError("the pasted pattern has no cells")
    x, y = message.number("x") - box.width // 2, message.number("y") - box.height // 2
    if (grid := grid_of(state.pattern.rule)) and grid.width:
        x = max(grid.left, min(x, grid.left + grid.width - box.width))
    if grid and grid.height:
        y = max(grid.top, min(y, grid.top + grid.height - box.height))
    check_backgrounds(state.pattern, cells)
    cells = cells.shift(x - box.x, y - box.y).with_generation(state.pattern.generation)
    selection = Selection(box._replace(x=x, y=y), cells, state.pattern)
    return Outcome(state.with_floating(selection), warnings=warnings)


def cut(request: Request) -> Outcome:
    rest = request.state.selected().rest
    return copy(request)._replace(state=request.state.edited(rest))


def copy(request: Request) -> Outcome:
    """Reply with the RLE of the selection, or else of the whole pattern with its comments."""
    state = request.state
    with transfer.caught_warnings() as warnings:
        cells = transfer.bare(state.selected().cells) if state.selection else state.pattern
        text = transfer.for_clipboard(cells)
    return Outcome(data=text.encode(), warnings=warnings)


def save(request: Request) -> Outcome:
    state, format = request.state, request.message.text("format")
    with transfer.caught_warnings() as warnings:
        data = transfer.saved(state.pattern, format, request.message.box("window"))
    is_whole = format not in (*transfer.PICTURES, "apgcode")
    return Outcome(data=data, warnings=warnings, saved=state.origin if is_whole else None)


# Questions


def identify(request: Request) -> Outcome:
    x, y, tolerance = map(request.message.number, ("x", "y", "tolerance"))
    found = picking.object_at(request.state.pattern, x, y, tolerance, request.progress)
    return Outcome(fields=found and found._asdict() | {"box": encode_box(found.box)})


def fate(request: Request) -> Outcome:
    title, pattern = "Fate", request.state.pattern
    if request.state.selection:
        title, pattern = "Fate of the selection", request.state.selected().cells
    title += f" from generation {format_brief(pattern.generation)}"
    return Outcome(fields={"title": title, "text": picking.fate_of(pattern, request.progress)})


def locate(request: Request) -> Outcome:
    """Reply with the box of a cell that the user has typed."""
    return Outcome(fields={"box": encode_box(picking.typed_cell(request.message.text("cell")))})


class Kind(Enum):
    """A kind of action. Its value is the title that the page shows while one runs."""

    RUN = "Running"  # Several in a row are undone as one.
    EDIT = "Editing"
    OPEN = "Opening"
    READ = "Working"  # It changes nothing.


ACTIONS: dict[str, tuple[Callable[[Request], Outcome], Kind]] = {
    action.__name__: (action, kind)
    for kind, actions in {
        Kind.RUN: [step, back, go],
        Kind.EDIT: [draw, select, select_all, move, turn, clear, cut, paste, set_rule],
        Kind.OPEN: [new, open_named, open_file, reset],
        Kind.READ: [copy, save, identify, fate, locate],
    }.items()
    for action in actions
}
