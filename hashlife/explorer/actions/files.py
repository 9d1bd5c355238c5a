"""The actions that bring patterns in and out: by files, and by the clipboard."""

from hashlife import catalogue
from hashlife.errors import InputError
from hashlife.explorer import transfer
from hashlife.explorer.actions.request import Outcome, Request
from hashlife.explorer.state import EditorState, Selection
from hashlife.pattern import Pattern, check_backgrounds
from hashlife.rules import Rule


def new(request: Request) -> Outcome:
    state = EditorState.of(Pattern(None, request.state.pattern.rule))
    return Outcome(state._replace(is_rule_chosen=request.state.is_rule_chosen), is_opened=True)


def open_named(request: Request) -> Outcome:
    return Outcome(EditorState.of(catalogue.named(request.message.text("name"))), is_opened=True)


def open_file(request: Request) -> Outcome:
    """Open a rule or a pattern. For a zip file of several patterns, reply with the choices."""
    _, message, rule_path, _ = request
    name, choice = message.text("name"), message.text("choice") if message.has("choice") else None
    if rule := transfer.as_rule(message.data, name):
        return _open_rule(rule, request)
    if not choice and len(choices := transfer.choices(message.data)) > 1:
        return Outcome(fields={"choices": choices})
    pattern = transfer.opened(message.data, name, choice, rule_path)
    return Outcome(EditorState.of(pattern, choice or name), is_opened=True)


def _open_rule(rule: Rule, request: Request) -> Outcome:
    """Learn a rule's name, and give it to the open pattern if that can take it."""
    if request.message.has("forLater"):
        return Outcome(rule=rule, warnings=[f"{rule} is ready for its patterns"])
    try:
        pattern = transfer.under_rule(request.state.pattern, rule)
    except InputError as error:
        note = f"{rule} is ready for its patterns. This one keeps its own rule, since {error}"
        return Outcome(rule=rule, warnings=[note])
    return Outcome(request.state.edited(pattern), rule=rule)


def paste(request: Request) -> Outcome:
    """Hold pasted text until it is placed. In an empty editor, open it."""
    state, message, rule_path, _ = request
    is_empty = not (any(state.origins) or state.later or state.selection or state.unknown)
    brings_rule = is_empty and not state.is_rule_chosen
    if (
        not (cells := transfer.pasted(message.data, state.pattern, brings_rule, rule_path))
        and not is_empty
    ):
        raise InputError("the pasted pattern has no cells")
    if is_empty:
        cells = transfer.fitted(cells)
        return Outcome(EditorState(cells, (cells,), is_edited=True), is_opened=True)
    check_backgrounds(state.pattern, cells)
    return Outcome(state.holding(cells))


def place(request: Request) -> Outcome:
    """Put what is held down around (x, y), as a floating selection."""
    state = request.state
    cells = state.landing(request.message.number("x"), request.message.number("y"))
    if not (box := cells.bounding_box):
        raise InputError("paste something first")
    check_backgrounds(state.pattern, cells)
    cells = cells.with_generation(state.pattern.generation)
    rest = state.pattern.with_rule(cells.rule)
    return Outcome(state.with_floating(Selection(box, cells, rest)))


def drop_held(request: Request) -> Outcome:
    return Outcome(request.state.holding(None))


def cut(request: Request) -> Outcome:
    rest = request.state.selected().rest
    return copy(request)._replace(state=request.state.edited(rest))


def copy(request: Request) -> Outcome:
    """Reply with the RLE of the selection, or else of the whole pattern with its comments."""
    state = request.state
    what = "selection" if state.selection else "pattern"
    if not (cells := state.selected().cells if state.selection else state.pattern):
        raise InputError(f"the {what} has no cells, so the clipboard is left as it was")
    text = transfer.for_clipboard(transfer.bare(cells) if state.selection else cells)
    return Outcome(fields={"text": f"copied the {what} as RLE"}, data=text.encode())


def save(request: Request) -> Outcome:
    state, format = request.state, request.message.text("format")
    data = transfer.saved(state.pattern, format, request.message.box("window"))
    is_whole = format not in (*transfer.PICTURES, "apgcode")
    return Outcome(data=data, saved=state.origin if is_whole else None)
