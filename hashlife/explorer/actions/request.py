"""What an action is given, and what it returns."""

from collections.abc import Sequence
from typing import NamedTuple

from hashlife.explorer.state import EditorState
from hashlife.explorer.wire import Fields, Message
from hashlife.pattern import Pattern
from hashlife.rules import Rule
from hashlife.rules.path import RulePath
from hashlife.runtime.progress import Callback


class Request(NamedTuple):
    state: EditorState
    message: Message
    rule_path: RulePath
    progress: Callback


class Outcome(NamedTuple):
    state: EditorState | None = None  # if it has changed
    fields: Fields | None = None  # of the reply
    data: bytes = b""
    warnings: Sequence[str] = ()  # The editor adds those that the engine gives meanwhile.
    is_opened: bool = False  # Whether the state is that of another pattern.
    series: str | None = None  # Outcomes of one series, in a row, are undone as one.
    rule: Rule | None = None  # to be known by its name from now on
    saved: Pattern | None = None  # the last edit that the saved file has
