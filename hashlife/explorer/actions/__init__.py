"""The actions that the page can request. Each maps a `Request` to an `Outcome`, and may be slow."""

from collections.abc import Callable
from enum import Enum

from hashlife.explorer.actions import editing, files, questions, running, solving
from hashlife.explorer.actions.request import Outcome, Request


class Kind(Enum):
    """A kind of action. Its value is the title that the page shows while one runs."""

    RUN = "Running"
    EDIT = "Editing"
    SELECT = "Selecting"  # It is instant, and changes no cell.
    SOLVE = "Solving"  # It is an edit too.
    OPEN = "Opening"
    READ = "Working"  # It changes nothing.


ACTIONS: dict[str, tuple[Callable[[Request], Outcome], Kind]] = {
    action.__name__: (action, kind)
    for kind, actions in {
        Kind.RUN: [running.step, running.back, running.go],
        Kind.EDIT: [
            *(editing.draw, editing.move, editing.turn),
            *(editing.clear, editing.fill, editing.advance_part, editing.set_rule),
            *(files.cut, files.paste, files.place, running.restart),
            *(solving.draw_unknown, solving.set_unknown),
        ],
        Kind.SELECT: [editing.select, editing.select_all, files.drop_held],
        Kind.SOLVE: [solving.complete, solving.parent],
        Kind.OPEN: [files.new, files.open_named, files.open_file, running.reset],
        Kind.READ: [files.copy, files.save, questions.identify, questions.fate, questions.locate],
    }.items()
    for action in actions
}
