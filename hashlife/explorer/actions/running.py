"""The actions that move through time."""

from hashlife.errors import LimitError
from hashlife.explorer.actions.request import Outcome, Request
from hashlife.explorer.state import EditorState
from hashlife.explorer.wire import Message
from hashlife.numbers import LIMIT_LOG2, parse_number


def step(request: Request) -> Outcome:
    return _run_to(request.state.pattern.generation + _step_size(request.message), request)


def back(request: Request) -> Outcome:
    target = request.state.pattern.generation - _step_size(request.message)
    return _run_to(max(target, request.state.first_generation), request)


def go(request: Request) -> Outcome:
    return _run_to(typed_generation(request.state, request.message), request)


def _run_to(generation: int, request: Request) -> Outcome:
    return Outcome(request.state.at(generation, request.progress), series="run")


def _step_size(message: Message) -> int:
    if not 0 <= (power := message.number("power")) < LIMIT_LOG2:
        raise LimitError(f"a step is from 1 to 2^{LIMIT_LOG2 - 1} generations")
    return 1 << power


def typed_generation(state: EditorState, message: Message) -> int:
    """Return a generation that can be gone to. One with a sign counts from now, as in Golly."""
    typed = message.text("generation").strip()
    start = state.pattern.generation if typed.startswith(("+", "-")) else 0
    state.check_generation(generation := start + parse_number(typed))
    return generation


def reset(request: Request) -> Outcome:
    has_edits = len(request.state.origins) > 1 or request.state.later
    warnings = ["later edits are left behind; undo has them"] if has_edits else []
    return Outcome(request.state.reset(), warnings=warnings)


def restart(request: Request) -> Outcome:
    """Make the present generation the start."""
    return Outcome(request.state.restarted(request.progress))
