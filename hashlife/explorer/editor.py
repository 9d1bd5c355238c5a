"""Where actions are carried out, and undone.

All changes are made in turn, each to the desk that the last one left, so pages cannot corrupt each
other. What is asked behind a slow job does not wait for it, since by then the desk would not be the
one that the user saw: a question is answered beside it, an opening ends it, and an edit is refused.
"""

import threading
import time
from collections import deque
from functools import partial

from hashlife.errors import InputError, LimitError, MemoryLimitError
from hashlife.explorer import transfer
from hashlife.explorer.actions import ACTIONS, Kind, Order, Outcome
from hashlife.explorer.jobs import Job, Line
from hashlife.explorer.reports import Shown
from hashlife.explorer.state import EditorState
from hashlife.explorer.wire import Message
from hashlife.pattern import Pattern
from hashlife.rules.path import RulePath

MOST_UNDONE, MOST_JOBS = 200, 64
SLOW_SECONDS = 0.5


class Editor:
    def __init__(self, desk: EditorState, rule_path: RulePath) -> None:
        self.shown, self.rule_path = Shown.of(desk, None), rule_path
        self.past: deque[EditorState] = deque(maxlen=MOST_UNDONE)
        self.future: list[EditorState] = []
        self._was_running = False
        self._saved: Pattern | None = None  # The last edit that was saved in a file.
        self._main, self._side, self._lock = Line(), Line(), threading.RLock()

    def unfinished(self) -> list[Job[Outcome]]:
        return self._side.unfinished() + self._main.unfinished()

    @property
    def has_unsaved_edits(self) -> bool:
        desk = self.shown.desk
        return desk.is_edited and desk.origins[-1] is not self._saved

    def take_up(self, desk: EditorState, is_opened: bool = False) -> None:
        """In place of the present one, and of whatever is being done to it."""
        shown = Shown.of(desk, None)
        with self._lock:
            self._main.cancel()
            self._remember(self.shown.desk, is_run=False)
            self.shown = shown.after(self.shown, is_opened, is_set=not is_opened)

    def cancel(self) -> None:
        """A question beside a slow job goes first."""
        with self._lock:
            (self._side if self._side.unfinished() else self._main).cancel()

    def close(self, wait_seconds: float) -> None:
        for line in self._side, self._main:
            line.cancel(wait_seconds)

    def start(self, ask: str, request: Message) -> Job[Outcome]:
        if ask in ("undo", "redo"):
            kind, work = Kind.EDIT, partial(self._undo, ask == "redo")
        elif ask in ACTIONS:
            kind, work = ACTIONS[ask][1], partial(self._act, ask, request)
        else:
            raise InputError(f"{ask[:40]!r} is no request")
        with self._lock:
            if len(self.unfinished()) >= MOST_JOBS:
                raise LimitError("too much is waiting to be done: wait, or cancel it")
            waiting = self._main.unfinished()
            if waiting and time.monotonic() >= waiting[0].began + SLOW_SECONDS:
                if kind is Kind.READ:
                    return self._side.add(Job(kind.value, work))
                if kind is Kind.EDIT:
                    raise InputError(
                        f"it is still {waiting[0].title.lower()}: wait, or cancel that"
                    )
                if kind is Kind.OPEN:
                    self._main.cancel()
            return self._main.add(Job(kind.value, work))

    def _act(self, ask: str, request: Message, job: Job[Outcome]) -> Outcome:
        try:
            return self._try(ask, request, job)
        except MemoryLimitError:
            if not self._forget():
                raise
        outcome = self._try(ask, request, job)
        notes = [*(outcome.facts or {}).get("notes", ()), "to save memory, undo has been emptied"]
        return outcome._replace(facts=(outcome.facts or {}) | {"notes": notes})

    def _try(self, ask: str, request: Message, job: Job[Outcome]) -> Outcome:
        before, (action, kind) = self.shown, ACTIONS[ask]
        job.first_generation = before.desk.pattern.generation
        outcome = action(Order(before.desk, request, self.rule_path, job.progress))
        if outcome.saved is not None:
            self._saved = outcome.saved
        if outcome.rule:
            self.rule_path = transfer.knowing(self.rule_path, outcome.rule)
        if outcome.desk:
            is_opened = "opened" in (outcome.facts or ())
            shown = Shown.of(outcome.desk, before).after(before, is_opened)
            with self._lock:
                job.check()
                if (
                    shown.desk.pattern is not before.desk.pattern
                    or shown.timeline > before.timeline
                ):
                    self._remember(before.desk, is_run=kind is Kind.RUN)
                self.shown = shown
        return outcome._replace(desk=None, saved=None)

    def _remember(self, desk: EditorState, is_run: bool) -> None:
        if not (is_run and self._was_running):
            self.past.append(desk._replace(waypoints=()))
        self._was_running, self.future = is_run, []

    def _undo(self, is_redo: bool, job: Job[Outcome]) -> Outcome:
        with self._lock:
            job.check()
            source, other = (self.future, self.past) if is_redo else (self.past, self.future)
            if source:
                shown = Shown.of(source[-1], None)
                source.pop()
                other.append(self.shown.desk._replace(waypoints=()))
                self.shown, self._was_running = shown.after(self.shown), False
        return Outcome()

    def _forget(self) -> bool:
        """Let go of the past, and say whether there was any."""
        with self._lock:
            had_any = bool(self.past or self.future or self.shown.desk.waypoints)
            self.past.clear()
            self.future = []
            self.shown = self.shown._replace(desk=self.shown.desk._replace(waypoints=()))
        return had_any
