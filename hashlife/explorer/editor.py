"""Running actions, with undo and redo.

Actions run in turn, each on the state that the last one left, so two pages cannot corrupt it.
A request does not wait behind a slow job, since by then the state would not be the one that the
user saw. A question runs on a second queue, and an edit fails. A pattern is opened on a third
queue, and cancels the job if it opens. A typed generation takes the place of a run.
"""

import threading
import time
from collections import deque
from functools import partial

from hashlife.errors import InputError, LimitError, MemoryLimitError
from hashlife.explorer import transfer
from hashlife.explorer.actions import ACTIONS, Kind
from hashlife.explorer.actions.request import Outcome, Request
from hashlife.explorer.actions.running import typed_generation
from hashlife.explorer.jobs import BackgroundJob, JobQueue
from hashlife.explorer.reports import Snapshot
from hashlife.explorer.state import EditorState
from hashlife.explorer.wire import Message
from hashlife.messages import collected_warnings
from hashlife.pattern import Pattern
from hashlife.rules.path import RulePath

MOST_UNDONE, MOST_JOBS = 10_000, 64
SLOW_SECONDS = 0.5


class Editor:
    def __init__(self, state: EditorState, rule_path: RulePath) -> None:
        self.snapshot, self.rule_path = Snapshot.of(state), rule_path
        self.past: deque[EditorState] = deque(maxlen=MOST_UNDONE)
        self.future: deque[EditorState] = deque()
        self._series: str | None = None  # of the last outcome
        self._saved: Pattern | None = None  # The last edit that was saved in a file.
        self._queues = self._opening, self._side, self._main = JobQueue(), JobQueue(), JobQueue()
        self._lock = threading.RLock()

    @property
    def state(self) -> EditorState:
        return self.snapshot.state

    @property
    def has_unsaved_edits(self) -> bool:
        state = self.state
        return bool(state.later) or (state.is_edited and state.origins[-1] is not self._saved)

    def unfinished(self) -> list[BackgroundJob[Outcome]]:
        return [job for queue in self._queues for job in queue.unfinished()]

    def replace_state(self, state: EditorState, is_opened: bool = False) -> None:
        """Switch to another state, and cancel whatever is being done to the present one."""
        snapshot = Snapshot.of(state)
        with self._lock:
            self.close(0)
            self._push_undo(self.state, None)
            self.snapshot = snapshot.after(self.snapshot, is_opened, is_set=not is_opened)

    def cancel(self) -> None:
        """Cancel what the page shows as running, and all but the edits that wait behind it."""
        with self._lock:
            jobs = next(filter(None, (queue.unfinished() for queue in self._queues)), [])
            for job in jobs:
                if job is jobs[0] or job.title not in (Kind.EDIT.value, Kind.SELECT.value):
                    job.cancel()

    def close(self, wait_seconds: float) -> None:
        for queue in self._queues:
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
            is_slow = jobs and time.monotonic() >= jobs[0].created + SLOW_SECONDS
            runs = [job for job in jobs if job.title == Kind.RUN.value]
            if kind is Kind.OPEN and jobs and (is_slow or runs == jobs):
                return self._opening.add(kind.value, work)
            if is_slow and kind is Kind.READ:
                return self._side.add(kind.value, work)
            if is_slow and kind is Kind.SELECT and runs == jobs:
                (job := BackgroundJob(kind.value, work)).run()
                return job
            if is_slow and kind in (Kind.EDIT, Kind.SELECT, Kind.SOLVE):
                raise InputError(f"it is still {jobs[0].title.lower()}: wait, or cancel that")
            if is_slow and action == "go":
                typed_generation(self.state, message)  # A mistake must not cost the run.
                for job in runs:
                    job.cancel()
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
        old, (action, _) = self.snapshot, ACTIONS[name]
        job.first_generation = old.state.pattern.generation
        with collected_warnings() as warnings:
            outcome = action(Request(old.state, message, self.rule_path, job.progress))
        if outcome.saved is not None:
            self._saved = outcome.saved
        if outcome.rule:
            self.rule_path = transfer.path_with(self.rule_path, outcome.rule)
        if state := outcome.state:
            self._commit(Snapshot.of(state, old), outcome, job)
            if len(state.later) > len(old.state.later):
                warnings.append("your later edits are kept, and will be made again on top of this")
        return outcome._replace(
            fields={"originsRevision": old.origins_revision} | (outcome.fields or {}),
            warnings=[*warnings, *outcome.warnings],
            state=None,  # A finished job must hold no patterns.
            saved=None,
        )

    def _commit(self, new: Snapshot, outcome: Outcome, job: BackgroundJob[Outcome]) -> None:
        with self._lock:
            job.check()
            if job in self._opening.unfinished():
                self._main.cancel()
            if outcome.is_opened:
                self._side.cancel()
            if outcome.series == "run":  # These may have changed while it ran.
                state = new.state._replace(selection=self.state.selection, held=self.state.held)
                new = new._replace(state=state)
            old, new = self.snapshot, new.after(self.snapshot, outcome.is_opened)
            if (
                new.origins_revision > old.origins_revision
                or new.state.pattern is not old.state.pattern
                or new.state.unknown != old.state.unknown
            ):
                self._push_undo(old.state, outcome.series)
            else:
                self._series = None
            self.snapshot = new

    def _push_undo(self, state: EditorState, series: str | None) -> None:
        if not series or series != self._series:
            self.past.append(state._replace(waypoints=(), held=None))
        self._series = series
        self.future.clear()

    def _undo(self, is_redo: bool, job: BackgroundJob[Outcome]) -> Outcome:
        with self._lock:
            job.check()
            source, other = (self.future, self.past) if is_redo else (self.past, self.future)
            if self.state.held and not is_redo:
                self.snapshot = Snapshot.of(self.state.holding(None)).after(self.snapshot)
            elif source:
                snapshot = Snapshot.of(source[-1])
                source.pop()
                other.append(self.state._replace(waypoints=(), held=None))
                self.snapshot, self._series = snapshot.after(self.snapshot), None
        return Outcome()
