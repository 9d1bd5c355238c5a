"""The actions that search backward. The searches need the `solve` extra."""

import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from hashlife.errors import InputError, TimeLimitError
from hashlife.explorer.actions.editing import on_the_grid, stroke
from hashlife.explorer.actions.request import Outcome, Request
from hashlife.explorer.state import Selection
from hashlife.geometry import grown
from hashlife.numbers import parse_number
from hashlife.pattern import Pattern, with_cells, without_marks
from hashlife.rules import beat_of
from hashlife.runtime.progress import Progress

if TYPE_CHECKING:
    from hashlife.solver.search import SolverProgress

_PATIENCE_SECONDS = 3.0  # for a proof of the smallest, once there is any solution


def draw_unknown(request: Request) -> Outcome:
    """Make the dead cells of a stroke unknown. One that starts on an unknown cell erases them."""
    state, message = request.state, request.message
    cells, unknown = stroke(message, state.unknown_cells), state.unknown_cells
    erases = (message.number("x"), message.number("y")) in unknown
    return Outcome(state.with_unknown(unknown - cells if erases else unknown | cells))


def set_unknown(request: Request) -> Outcome:
    """Make the selection's dead cells unknown too, or make no cell unknown."""
    from hashlife.solver.problem import cells_of_region

    state, unknown = request.state, request.state.unknown_cells
    if request.message.has("clears"):
        return Outcome(state.with_unknown(unknown - unknown))
    cells = with_cells(unknown, cells_of_region(state.selected().box))
    return Outcome(state.with_unknown(unknown | on_the_grid(cells, unknown)))


def complete(request: Request) -> Outcome:
    """Choose the unknown cells so that the selection, or else everything, has a period."""
    from hashlife.solver.completions import completions

    state, period = request.state, parse_number(request.message.text("period"))
    part, unknown = state.pattern, state.unknown_cells
    if state.selection:
        part, unknown = part.crop(state.selection), unknown.crop(state.selection)
    if not unknown:
        raise InputError(
            f"paint some cells as unknown{' in the selection' if state.selection else ''}"
        )
    found, note = _smallest(
        lambda progress: completions(
            part, unknown, period=period, smallest=True, progress=progress
        ),
        request,
    )
    if found is None:
        raise InputError(f"no choice of those cells gives period {period}: paint more as unknown")
    edited = state.edited(state.pattern.paint(found & unknown, 1))
    return Outcome(edited.with_unknown(state.unknown_cells - unknown), warnings=[note])


def parent(request: Request) -> Outcome:
    """Replace the selection by something that becomes it."""
    from hashlife.solver.parents import MARGIN, ORPHAN_MARGIN, is_orphan, parents

    box, cells, rest, _ = request.state.selected()
    if not (live_box := without_marks(cells).bounding_box):
        raise InputError("the selection has no live cells")
    back = beat_of(cells.rule)  # Under a strobing rule it takes two, for the backgrounds to match.
    found, note = _smallest(
        lambda progress: parents(cells, back, smallest=True, progress=progress), request
    )
    if found is None:
        around = grown(live_box, ORPHAN_MARGIN)
        if is_orphan(cells, around, generations=back, progress=lambda _: _check_in(request)):
            raise InputError("it has no parent at all: it is a Garden of Eden")
        raise InputError(f"it has no parent within {MARGIN} cells of it, but may have a larger one")
    earlier = cells.paint(without_marks(cells), 0).paint(found, 1)
    note += f". On its own it becomes the selection in {back} generation{'s' if back > 1 else ''}"
    if (rest | earlier).advance(back).live != (rest.advance(back) | earlier.advance(back)).live:
        note += ", but here its neighbours get in the way"
    selection = Selection.around(box, earlier, rest)
    return Outcome(request.state.with_floating(selection), warnings=[note])


def _smallest(
    search: Callable[[Callable[["SolverProgress"], None]], Iterator[Pattern]], request: Request
) -> tuple[Pattern | None, str]:
    """Return the smallest solution that is found in a few seconds, and some words on it."""
    end = time.monotonic() + _PATIENCE_SECONDS

    def progress(at: "SolverProgress") -> None:
        _check_in(request)
        if at.best is not None and time.monotonic() > end:
            raise TimeLimitError("that will do", at.best)

    try:
        return next(search(progress), None), "this is the smallest there is"
    except TimeLimitError as error:
        return error.best, "this is the smallest found in a few seconds"


def _check_in(request: Request) -> None:
    """Let the job be cancelled. It has no generations to report."""
    if request.progress:
        request.progress(Progress(0, 0, 0, 0))
