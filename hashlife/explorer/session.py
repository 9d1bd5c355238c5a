"""One pattern, its past, and the answers to every page that shows it.

All changes are made in turn, each to the desk that the last one left, so pages cannot corrupt each
other. A request waits only a moment for its job, and the page then asks again by its ticket.
"""

import secrets
import threading
from collections import deque
from functools import partial
from itertools import count

from hashlife.errors import InputError, LimitError, MemoryLimitError
from hashlife.explorer import frames, reports
from hashlife.explorer.actions import ACTIONS, RUNS, Order, Outcome
from hashlife.explorer.desk import Desk
from hashlife.explorer.jobs import FAULTS, Job, Line
from hashlife.explorer.overlays import Overlays
from hashlife.explorer.transfer import MOST_FILE_BYTES
from hashlife.explorer.wire import Facts, Message
from hashlife.geometry import Box
from hashlife.messages import describe
from hashlife.pattern import Pattern
from hashlife.rules.shelf import Shelf

MOST_UNDONE = 200

_MOST_PAGES, _MOST_JOBS = 16, 64
_WAIT_SECONDS = 0.025
_STOP_SECONDS = 1.0


class Page:
    """What is kept for one tab, or for one view of a widget."""

    def __init__(self) -> None:
        self.overlays = Overlays()
        self.upload = bytearray()
        self.lock = threading.Lock()


class Session:
    def __init__(self, pattern: Pattern, shelf: Shelf, file: str | None = None) -> None:
        self.name, self.shelf = secrets.token_hex(8), shelf
        self.shown = reports.Shown.of(Desk.of(pattern, file), None)
        self._past: deque[Desk] = deque(maxlen=MOST_UNDONE)
        self._future: list[Desk] = []
        self._was_running = False
        self._line, self._lock = Line(), threading.RLock()
        self._tickets, self._jobs = count(1), dict[int, Job[Outcome]]()
        self._pages: dict[str, Page] = {}

    @property
    def news(self) -> tuple[int, bool]:
        """When this changes, every page should look again."""
        return self.shown.revision, bool(self._line.unfinished())

    def take_up(self, pattern: Pattern) -> None:
        """In place of the present one, and of whatever is being done to it."""
        shown = reports.Shown.of(Desk.of(pattern), None)
        with self._lock:
            self._line.cancel()
            self._remember(self.shown.desk, is_run=False)
            self.shown = shown.after(self.shown, is_opened=True)

    def close(self) -> None:
        self._line.cancel(_STOP_SECONDS)
        for page in list(self._pages.values()):
            page.overlays.drop(_STOP_SECONDS)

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
                return Message(reports.about(self.shown) | {"session": self.name})
            case "chart":
                shown, overlays = self.shown, page.overlays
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
                with self._lock:
                    self._line.cancel()
                return Message({})
            case "collect":
                return self._collect(request.number("ticket"))
        if request.has("uploaded"):
            request, page.upload = request._replace(data=bytes(page.upload)), bytearray()
        return self._collect(self._start(ask, request))

    def _look(self, overlays: Overlays, request: Message) -> Message:
        busy, shown = self._line.unfinished(), self.shown  # In this order, no change is missed.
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
        facts |= {"canUndo": bool(self._past), "canRedo": bool(self._future)}
        boxes = [box for _, box in layers if box]
        facts["frame"], data = frames.frame(window, [cells for cells, _ in layers], boxes)
        return Message(facts | shown.facts(), data)

    # Jobs

    def _start(self, ask: str, request: Message) -> int:
        if ask in ("undo", "redo"):
            job = Job("Editing", partial(self._undo, ask == "redo"))
        elif ask in ACTIONS:
            job = Job(ACTIONS[ask][1], partial(self._act, ask, request))
        else:
            raise InputError(f"{ask[:40]!r} is no request")
        with self._lock:
            if len(self._line.unfinished()) >= _MOST_JOBS:
                raise LimitError("too much is waiting to be done: wait, or cancel it")
            self._jobs[ticket := next(self._tickets)] = self._line.add(job)
            self._jobs.pop(ticket - 2 * _MOST_JOBS, None)  # Its page has gone.
        return ticket

    def _collect(self, ticket: int) -> Message:
        if (job := self._jobs.get(ticket)) and not job.over.wait(_WAIT_SECONDS):
            return Message({"ticket": ticket})
        self._jobs.pop(ticket, None)
        if job and job.result:
            return Message(job.result.facts or {}, job.result.data)
        return Message({"error": job.fault} if job and job.fault else {"cancelled": True})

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
        before = self.shown
        job.first_generation = before.desk.pattern.generation
        outcome = ACTIONS[ask][0](Order(before.desk, request, self.shelf, job.progress))
        if outcome.desk:
            shown = reports.Shown.of(outcome.desk, before)
            with self._lock:
                job.check()
                if outcome.desk.pattern is not before.desk.pattern:
                    self._remember(before.desk, is_run=ask in RUNS)
                self.shown = shown.after(before, is_opened="opened" in (outcome.facts or ()))
        return outcome._replace(desk=None)

    # Undo

    def _remember(self, desk: Desk, is_run: bool) -> None:
        if not (is_run and self._was_running):
            self._past.append(desk._replace(waypoints=()))
        self._was_running, self._future = is_run, []

    def _undo(self, is_redo: bool, job: Job[Outcome]) -> Outcome:
        with self._lock:
            job.check()
            source, other = (self._future, self._past) if is_redo else (self._past, self._future)
            if source:
                shown = reports.Shown.of(source[-1], None)
                source.pop()
                other.append(self.shown.desk._replace(waypoints=()))
                self.shown, self._was_running = shown.after(self.shown, is_opened=False), False
        return Outcome()

    def _forget(self) -> bool:
        """Let go of the past, and say whether there was any."""
        with self._lock:
            had_any = bool(self._past or self._future or self.shown.desk.waypoints)
            self._past.clear()
            self._future = []
            self.shown = self.shown._replace(desk=self.shown.desk._replace(waypoints=()))
        return had_any
