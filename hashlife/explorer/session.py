"""The answers to every page that shows one pattern.

A request waits only a moment for its job, and the page then asks again by its ticket.
"""

import secrets
import threading
from itertools import count
from pathlib import Path

from hashlife.errors import LimitError
from hashlife.explorer import frames, recovery, reports
from hashlife.explorer.actions import Outcome
from hashlife.explorer.editor import MOST_JOBS, Editor
from hashlife.explorer.jobs import FAULTS, Job
from hashlife.explorer.overlays import Overlays
from hashlife.explorer.state import EditorState
from hashlife.explorer.transfer import MOST_FILE_BYTES
from hashlife.explorer.wire import Facts, Message
from hashlife.geometry import Box
from hashlife.messages import describe
from hashlife.pattern import Pattern
from hashlife.rules.path import RulePath

_MOST_PAGES = 16
_WAIT_SECONDS = 0.025
_STOP_SECONDS = 1.0


class Page:
    """What is kept for one tab, or for one view of a widget."""

    def __init__(self) -> None:
        self.overlays = Overlays()
        self.upload = bytearray()
        self.lock = threading.Lock()


class Session:
    def __init__(self, pattern: Pattern, rule_path: RulePath, file: str | None = None) -> None:
        self.name, self.workshop = (
            secrets.token_hex(8),
            Editor(EditorState.of(pattern, file), rule_path),
        )
        self._tickets, self._jobs = count(1), dict[int, Job[Outcome]]()
        self._pages: dict[str, Page] = {}
        self._lock = threading.Lock()
        self.offered: Path | None = None  # A folder of edits that an earlier session did not save.
        self._restored: Path | None = None

    @property
    def pattern(self) -> Pattern:
        return self.workshop.shown.desk.pattern

    @property
    def news(self) -> tuple[int, bool]:
        """When this changes, every page should look again."""
        return self.workshop.shown.revision, bool(self.workshop.unfinished())

    def close(self) -> None:
        self.workshop.close(_STOP_SECONDS)
        for page in list(self._pages.values()):
            page.overlays.drop(_STOP_SECONDS)

    def keep_unsaved_edits(self) -> Path | None:
        """Write any edits that were not saved, and return their file. Call it last of all."""
        path = recovery.save(self.workshop.shown.desk) if self.workshop.has_unsaved_edits else None
        if self._restored:
            recovery.discard(self._restored)
        return path

    def _take_offer(self, restores: bool) -> None:
        """Restored edits stay on disk until the end, in case this session is killed."""
        if folder := self.offered:
            if restores:
                self.workshop.take_up(recovery.restore(folder), is_opened=True)
                self._restored = folder
            else:
                recovery.discard(folder)
            self.offered = None

    def answer(self, request: Message) -> Message:
        try:
            page = self._page(request.text("page"))
            with page.lock:
                facts, data = self._answer(request.text("ask"), page, request)
        except FAULTS as fault:
            facts, data = {"error": describe(fault)}, b""
        return Message(facts | {key: request.facts.get(key) for key in ("id", "page")}, data)

    def _page(self, name: str) -> Page:
        with self._lock:
            page = self._pages.pop(name) if name in self._pages else Page()
            self._pages[name] = page
            if len(self._pages) > _MOST_PAGES:
                self._pages.pop(next(iter(self._pages))).overlays.drop()
        return page

    def _answer(self, ask: str, page: Page, request: Message) -> Message:
        match ask:
            case "look":
                return self._look(page.overlays, request)
            case "about":
                facts: Facts = {"session": self.name, "unsaved": self.offered and str(self.offered)}
                return Message(reports.about(self.workshop.shown) | facts)
            case "recover":
                self._take_offer(request.has("restores"))
                return Message({"opened": request.has("restores")})
            case "chart":
                shown, overlays = self.workshop.shown, page.overlays
                waits = overlays.ask_for_chart(shown.desk, shown.timeline, request.number("power"))
                facts = {"points": list(overlays.points), "fault": overlays.chart.fault}
                return Message(facts | {"waits": waits})
            case "upload":
                del page.upload[request.number("offset") :]
                if len(page.upload) + len(request.data) > MOST_FILE_BYTES:
                    page.upload.clear()
                    raise LimitError(f"a file can have at most {MOST_FILE_BYTES >> 20} MB")
                page.upload += request.data
                return Message({})
            case "cancel":
                self.workshop.cancel()
                return Message({})
            case "collect":
                return self._collect(request.number("ticket"))
        if request.has("uploaded"):
            request, page.upload = request._replace(data=bytes(page.upload)), bytearray()
        self._jobs[ticket := next(self._tickets)] = self.workshop.start(ask, request)
        self._jobs.pop(ticket - 2 * MOST_JOBS, None)  # Its page has gone.
        return self._collect(ticket)

    def _look(self, overlays: Overlays, request: Message) -> Message:
        workshop = self.workshop
        busy, shown = workshop.unfinished(), workshop.shown  # In this order, no change is missed.
        window, pattern = frames.Window.asked(request), shown.desk.pattern
        layers: list[tuple[Pattern, Box | None]] = [(pattern, shown.box)]
        facts: Facts = {"waits": False, "faults": [], "ships": []}
        if request.has("envelope"):
            facts["waits"] |= overlays.ask_for_trail(shown.desk)
            layers += [trail[1:]] if (trail := overlays.trail.value) else []
        else:
            overlays.trail.drop()
        if request.has("ships"):
            facts["waits"] |= overlays.ask_for_fleet(pattern, window.box)
            facts["ships"] = overlays.fleet.value or []
        else:
            overlays.fleet.drop()
        facts["faults"] = [each.fault for each in (overlays.trail, overlays.fleet) if each.fault]
        facts["busy"] = {"title": busy[0].title, "share": busy[0].share} if busy else None
        facts |= {"canUndo": bool(workshop.past), "canRedo": bool(workshop.future)}
        boxes = [box for _, box in layers if box]
        facts["frame"], data = frames.frame(window, [cells for cells, _ in layers], boxes)
        return Message(facts | shown.facts(), data)

    def _collect(self, ticket: int) -> Message:
        if (job := self._jobs.get(ticket)) and not job.over.wait(_WAIT_SECONDS):
            return Message({"ticket": ticket})
        self._jobs.pop(ticket, None)
        if job and job.result:
            return Message(job.result.facts or {}, job.result.data)
        return Message({"error": job.fault} if job and job.fault else {"cancelled": True})
