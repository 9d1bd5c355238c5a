"""Replies to the requests of all the pages that show one pattern.

A request waits only a moment for its job. If that is not enough, the reply has a ticket, with which
the page polls for the result.
"""

import secrets
import threading
from itertools import count
from pathlib import Path

from hashlife.errors import LimitError
from hashlife.explorer import frames, recovery
from hashlife.explorer.actions.request import Outcome
from hashlife.explorer.editor import MOST_JOBS, Editor
from hashlife.explorer.jobs import EXPECTED_ERRORS, BackgroundJob
from hashlife.explorer.overlays import Overlays
from hashlife.explorer.reports import Snapshot
from hashlife.explorer.state import EditorState
from hashlife.explorer.transfer import MOST_FILE_BYTES
from hashlife.explorer.wire import Fields, Message, encode_box
from hashlife.geometry import Box
from hashlife.messages import describe
from hashlife.pattern import Pattern, as_mask, tree_of, without_marks
from hashlife.rules import LIFE
from hashlife.rules.path import RulePath

_MOST_PAGES = 16
_WAIT_SECONDS = 0.025
_STOP_SECONDS = 1.0


class Page:
    """What is kept for one tab, or for one view of a widget."""

    def __init__(self) -> None:
        self.overlays, self.upload, self.lock = Overlays(), bytearray(), threading.Lock()


class Session:
    def __init__(self, pattern: Pattern, rule_path: RulePath, file: str | None = None) -> None:
        self.name = secrets.token_hex(8)
        state = EditorState.of(pattern, file)._replace(
            is_rule_chosen=not pattern and pattern.rule != LIFE
        )
        self.editor = Editor(state, rule_path)
        self._tickets, self._jobs = count(1), dict[int, BackgroundJob[Outcome]]()
        self._pages: dict[str, Page] = {}  # from the least recently used
        self._lock = threading.Lock()
        self.offered: Path | None = None  # A folder of edits that an earlier session did not save.
        self._restored: Path | None = None

    @property
    def version(self) -> tuple[int, bool]:
        """A value that changes whenever the pages should redraw."""
        return self.editor.snapshot.revision, bool(self.editor.unfinished())

    def close(self) -> None:
        self.editor.close(_STOP_SECONDS)
        for page in list(self._pages.values()):
            page.overlays.clear(_STOP_SECONDS)

    def keep_unsaved_edits(self) -> Path | None:
        """Write any edits that were not saved, and return their file. Call it last of all."""
        path = recovery.save(self.editor.state) if self.editor.has_unsaved_edits else None
        if self._restored:
            recovery.discard(self._restored)
        return path

    def _recover(self, restores: bool) -> None:
        """Restore or discard the offered edits."""
        if folder := self.offered:
            if restores:
                self.editor.replace_state(recovery.restore(folder), is_opened=True)
                self._restored = folder  # It stays on disk for now, in case the process is killed.
            else:
                recovery.discard(folder)
            self.offered = None

    def answer(self, message: Message) -> Message:
        try:
            page = self._page(message.text("page"))
            with page.lock:
                fields, data = self._answer(message.text("ask"), page, message)
        except EXPECTED_ERRORS as error:
            fields, data = {"error": describe(error)}, b""
        return Message(fields | {key: message.fields.get(key) for key in ("id", "page")}, data)

    def _page(self, name: str) -> Page:
        with self._lock:
            page = self._pages[name] = self._pages.pop(name) if name in self._pages else Page()
            if len(self._pages) > _MOST_PAGES:
                self._pages.pop(next(iter(self._pages))).overlays.clear()
        return page

    def _answer(self, ask: str, page: Page, message: Message) -> Message:
        match ask:
            case "look":
                return self._look(page.overlays, message)
            case "about":
                own = {"session": self.name, "unsaved": self.offered and str(self.offered)}
                return Message(self.editor.snapshot.about() | own)
            case "recover":
                self._recover(message.has("restores"))
            case "chart":
                now, span = self.editor.snapshot, map(message.number, ("start", "power"))
                return Message(page.overlays.request_chart(now.state, now.origins_revision, *span))
            case "upload":
                del page.upload[message.number("offset") :]
                if len(page.upload) + len(message.data) > MOST_FILE_BYTES:
                    page.upload.clear()
                    raise LimitError(f"a file can have at most {MOST_FILE_BYTES >> 20} MB")
                page.upload += message.data
            case "cancel":
                self.editor.cancel()
            case "collect":
                return self._collect(message.number("ticket"))
            case action:
                if message.has("uploaded"):
                    message, page.upload = message._replace(data=bytes(page.upload)), bytearray()
                self._jobs[ticket := next(self._tickets)] = self.editor.start(action, message)
                self._jobs.pop(ticket - 2 * MOST_JOBS, None)  # Its page has gone.
                return self._collect(ticket)
        return Message({})

    def _look(self, overlays: Overlays, message: Message) -> Message:
        """Return a frame of the page's viewport, with its overlays and the pattern's figures."""
        editor = self.editor
        busy, snapshot = editor.unfinished(), editor.snapshot  # In this order, no change is missed.
        viewport, pattern = frames.Viewport.of(message), snapshot.state.pattern
        pending = False
        if message.has("envelope"):
            pending |= overlays.request_envelope(snapshot.state)
        else:
            overlays.envelope.clear()
        if message.has("ships"):
            pending |= overlays.request_ships(pattern, viewport.box)
        else:
            overlays.ships.clear()
        layers = _layers(snapshot, overlays, message)
        frame, data = frames.frame(viewport, list(layers.values()))
        fields: Fields = {
            "frame": frame | {"layers": list(layers)},
            "held": encode_box(layers["held"][1]) if "held" in layers else None,
            "pending": pending,
            "ships": overlays.ships.value or [],
            "errors": [each.error for each in (overlays.envelope, overlays.ships) if each.error],
            "busy": busy[0].fields() | {"waiting": len(busy) - 1} if busy else None,
            "canUndo": bool(editor.past),
            "canRedo": bool(editor.future),
        }
        return Message(fields | snapshot.fields(), data)

    def _collect(self, ticket: int) -> Message:
        """Return the result of a ticket's job, or the ticket again if that is still running."""
        if (job := self._jobs.get(ticket)) and not job.done.wait(_WAIT_SECONDS):
            return Message({"ticket": ticket})
        self._jobs.pop(ticket, None)
        if job and (outcome := job.result):
            fields = {"warnings": outcome.warnings, "opened": outcome.is_opened}
            return Message(fields | (outcome.fields or {}), outcome.data)
        return Message({"error": job.error} if job and job.error else {"cancelled": True})


def _layers(
    snapshot: Snapshot, overlays: Overlays, message: Message
) -> dict[str, tuple[Pattern, Box | None]]:
    """Return what a frame shows, from the bottom up, each with its bounding box."""
    state, layers = snapshot.state, dict[str, tuple[Pattern, Box | None]]()
    if envelope := overlays.envelope.value:
        layers["envelope"] = envelope.cells, envelope.box
    layers["cells"] = state.pattern, snapshot.box
    if state.unknown and (unknown := state.unknown_cells):
        layers["unknown"] = unknown, unknown.bounding_box
    if state.held:
        held = state.landing(message.number("pointerX"), message.number("pointerY"))
        layers["held"] = as_mask(held, tree_of(without_marks(held))), held.bounding_box
    return layers
