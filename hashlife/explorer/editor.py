"""Running actions, with undo and redo.

Actions run in turn, each on the state that the last one left, so two pages cannot corrupt it.
A request does not wait behind a slow job, since by then the state would not be the one that the
user saw: a question runs on a second queue, opening a pattern cancels the job, and an edit fails.
"""

import threading
import time
from collections import deque
from functools import partial

from hashlife.errors import InputError, LimitError, MemoryLimitError
from hashlife.explorer import transfer
from hashlife.explorer.actions import ACTIONS, Kind, Outcome, Request
from hashlife.explorer.jobs import BackgroundJob, JobQueue
from hashlife.explorer.reports import Snapshot
from hashlife.explorer.state import EditorState
from hashlife.explorer.wire import Message
from hashlife.pattern import Pattern
from hashlife.rules.path import RulePath

MOST_UNDONE, MOST_JOBS = 200, 64
SLOW_SECONDS = 0.5


class Editor:
    def __init__(self, state: EditorState, rule_path: RulePath) -> None:
        self.snapshot, self.rule_path = Snapshot.of(state), rule_path
        self.past: deque[EditorState] = deque(maxlen=MOST_UNDONE)
        self.future: deque[EditorState] = deque()
        self._was_running = False
        self._saved: Pattern | None = None  # The last edit that was saved in a file.
        self._main, self._side, self._lock = JobQueue(), JobQueue(), threading.RLock()

    @property
    def state(self) -> EditorState:
        return self.snapshot.state

    @property
    def has_unsaved_edits(self) -> bool:
        return self.state.is_edited and self.state.origins[-1] is not self._saved

    def unfinished(self) -> list[BackgroundJob[Outcome]]:
        return self._side.unfinished() + self._main.unfinished()

    def replace_state(self, state: EditorState, is_opened: bool = False) -> None:
        """Switch to another state, and cancel whatever is being done to the present one."""
        snapshot = Snapshot.of(state)
        with self._lock:
            self._main.cancel()
            self._push_undo(self.state, is_run=False)
            self.snapshot = snapshot.after(self.snapshot, is_opened, is_set=not is_opened)

    def cancel(self) -> None:
        """Cancel the questions that run beside a slow job, or if there are none, the job."""
        with self._lock:
            (self._side if self._side.unfinished() else self._main).cancel()

    def close(self, wait_seconds: float) -> None:
        for queue in self._side, self._main:
            queue.cancel(wait_seconds)

    def start(self, action: str, message: Message) -> BackgroundJob[Outcome]:
        if action in ("undo", "redo"):
            kind, work = Kind.EDIT, partial(self._undo, action == "redo")
        elif action in ACTIONS:
            kind, work = ACTIONS[action][1], partial(self._run_with_retry, action, message)
        else:
            raise InputError(f"{action[:40]!r} is no request")
        with self._lock:
            if len(self.unfinished()) >= MOST_JOBS:
                raise LimitError("too much is waiting to be done: wait, or cancel it")
            jobs = self._main.unfinished()
            if jobs and time.monotonic() >= jobs[0].created + SLOW_SECONDS:
                if kind is Kind.READ:
                    return self._side.add(kind.value, work)
                if kind is Kind.EDIT:
                    raise InputError(f"it is still {jobs[0].title.lower()}: wait, or cancel that")
                if kind is Kind.OPEN:
                    self._main.cancel()
            return self._main.add(kind.value, work)

    def _run_with_retry(self, name: str, message: Message, job: BackgroundJob[Outcome]) -> Outcome:
        """Run an action. If memory runs out, free the history and try once more."""
        try:
            return self._run(name, message, job)
        except MemoryLimitError:
            with self._lock:
                if not (self.past or self.future or self.state.waypoints):
                    raise
                self.past.clear()
                self.future.clear()
                self.snapshot = self.snapshot._replace(state=self.state._replace(waypoints=()))
        outcome = self._run(name, message, job)
        warning = "to save memory, undo has been emptied"
        return outcome._replace(warnings=[*outcome.warnings, warning])

    def _run(self, name: str, message: Message, job: BackgroundJob[Outcome]) -> Outcome:
        old, (action, kind) = self.snapshot, ACTIONS[name]
        job.first_generation = old.state.pattern.generation
        outcome = action(Request(old.state, message, self.rule_path, job.progress))
        if outcome.saved is not None:
            self._saved = outcome.saved
        if outcome.rule:
            self.rule_path = transfer.path_with(self.rule_path, outcome.rule)
        if outcome.state:
            new = Snapshot.of(outcome.state, old).after(old, outcome.is_opened)
            is_edit = new.origins_revision > old.origins_revision
            with self._lock:
                job.check()
                if is_edit or new.state.pattern is not old.state.pattern:
                    self._push_undo(old.state, is_run=kind is Kind.RUN)
                self.snapshot = new
        return outcome._replace(state=None, saved=None)  # A finished job must hold no patterns.

    def _push_undo(self, state: EditorState, is_run: bool) -> None:
        if not (is_run and self._was_running):
            self.past.append(state._replace(waypoints=()))
        self._was_running = is_run
        self.future.clear()

    def _undo(self, is_redo: bool, job: BackgroundJob[Outcome]) -> Outcome:
        with self._lock:
            job.check()
            source, other = (self.future, self.past) if is_redo else (self.past, self.future)
            if source:
                snapshot = Snapshot.of(source[-1])
                source.pop()
                other.append(self.state._replace(waypoints=()))
                self.snapshot, self._was_running = snapshot.after(self.snapshot), False
        return Outcome()
