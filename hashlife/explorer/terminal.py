"""The terminal explorer. Steps run in a thread, so the keys always work."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError
from fractions import Fraction
from typing import ClassVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import Footer, Input, Static
from textual.worker import get_current_worker

from hashlife.errors import HashlifeError, InputError
from hashlife.messages import collected_warnings, describe, printable
from hashlife.numbers import LIMIT_LOG2, format_brief, parse_number
from hashlife.pattern import Pattern, population_text
from hashlife.pictures import blocks, images
from hashlife.pictures.drawing import aligned
from hashlife.pictures.view import View, extent, fixed_box
from hashlife.runtime.progress import Progress

_CLOSEST = -2
_FRAME_SECONDS = 0.05
_PATTERNS_KEPT = 32


class Plane(Widget, can_focus=True):
    """The pattern on screen. A pixel is 2^`zoom` cells wide, and `centre` is the middle cell."""

    def __init__(self, pattern: Pattern) -> None:
        super().__init__()
        self.pattern, self.centre, self.zoom = pattern, (0, 0), 0

    @property
    def view(self) -> View:
        width, height = max(1, self.size.width), max(1, 2 * self.size.height)
        cells = Fraction(2) ** self.zoom
        x, y = self.centre[0] - cells * width / 2, self.centre[1] - cells * height / 2
        return aligned(View(x, y, 1 / cells, width, height))

    def fit(self) -> None:
        x, y, width, height = fixed_box(self.pattern) or extent(self.pattern)
        self.centre = x + width // 2, y + height // 2
        columns, rows = max(1, self.size.width - 4), max(1, 2 * self.size.height - 4)
        half_cells = max(-(-2 * width // columns), -(-2 * height // rows))
        self.zoom = (half_cells - 1).bit_length() - 1

    def render(self) -> Text:
        if self.pattern.rule.states > 2:
            return blocks.coloured(self.pattern, self.view)
        return Text("\n".join(blocks.lines(self.pattern, self.view)), no_wrap=True)


class Explorer(App[None]):
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    Plane { height: 1fr; }
    #status { height: auto; max-height: 7; padding: 0 1; background: $panel; }
    Input { display: none; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "play", "play"),
        Binding("n", "go_by(1)", "next"),
        Binding("b", "go_by(-1)", "back"),
        Binding("g", "ask_generation", "go to"),
        Binding("right_square_bracket", "change_step(1)", "step", key_display="[ ]"),
        Binding("left_square_bracket", "change_step(-1)", show=False),
        Binding("plus,equals_sign", "zoom(-1)", "zoom", key_display="+ -"),
        Binding("minus", "zoom(1)", show=False),
        Binding("f", "fit", "fit"),
        Binding("s", "ask_file", "save"),
        Binding("q,ctrl+c", "quit", "quit"),
        Binding("escape", "escape", show=False),
        Binding("left,h", "pan(-1, 0)", show=False),
        Binding("right,l", "pan(1, 0)", show=False),
        Binding("up,k", "pan(0, -1)", show=False),
        Binding("down,j", "pan(0, 1)", show=False),
    ]

    def __init__(
        self,
        first: Pattern,
        generation: int | None = None,
        check_saving: Callable[[str], None] = lambda _: None,
    ) -> None:
        super().__init__()
        self.check_saving = check_saving
        self.first, self.plane = first, Plane(first)
        self.recent: deque[Pattern] = deque(maxlen=_PATTERNS_KEPT)
        self.step, self.is_playing = 1, False
        self.target: int | None = generation  # of the step in progress
        self.status = Static(id="status", markup=False)
        self.prompt = Input()
        self.on_answer: Callable[[str], None] = self.go_to_typed

    def compose(self) -> ComposeResult:
        yield from (self.plane, self.status, self.prompt, Footer(compact=True))

    def on_mount(self) -> None:
        self.set_interval(_FRAME_SECONDS, self.tick)
        self.call_after_refresh(self.action_fit)
        if self.target is not None:
            self.call_after_refresh(self.go_to, self.target, self.action_fit)

    def redraw(self, note: str = "") -> None:
        pattern, view = self.plane.pattern, self.plane.view
        generation, population = format_brief(pattern.generation), population_text(pattern)
        step, x, y = map(format_brief, (self.step, *self.plane.centre))
        self.status.update(
            f"generation {generation}   population {population}   step {step}   {pattern.rule}\n"
            + (printable(note) or f"at ({x}, {y}); {blocks.legend(view)}; arrows pan")
        )
        self.plane.refresh()

    # Panning and zooming

    def action_pan(self, dx: int, dy: int) -> None:
        (x, y), (_, _, width, height) = self.plane.centre, self.plane.view.box
        self.plane.centre = x + dx * max(1, width // 8), y + dy * max(1, height // 8)
        self.redraw()

    def action_zoom(self, change: int) -> None:
        self.plane.zoom = min(max(self.plane.zoom + change, _CLOSEST), LIMIT_LOG2 - 16)
        self.redraw()

    def action_fit(self) -> None:
        self.plane.fit()
        self.redraw()

    # Running

    def action_play(self) -> None:
        if self.is_playing:
            self.stop()
        else:
            self.is_playing = True

    def tick(self) -> None:
        if self.is_playing and self.target is None:
            self.action_go_by(1)

    def action_escape(self) -> None:
        if self.prompt.display:
            self.close_prompt()
        else:
            self.stop()

    def stop(self) -> None:
        self.workers.cancel_group(self, "step")
        self.is_playing, self.target = False, None
        self.redraw()

    def action_change_step(self, change: int) -> None:
        self.step = self.step * 2 if change > 0 else max(1, self.step // 2)
        self.redraw()

    def action_go_by(self, steps: int) -> None:
        self.is_playing &= steps > 0
        now = self.plane.pattern.generation if self.target is None else self.target
        self.go_to(max(self.first.generation, now + steps * self.step))

    def go_to(self, target: int, then: Callable[[], None] | None = None) -> None:
        """Step to a generation in a thread, from the latest kept pattern that is not past it."""
        earlier = (each for each in [self.first, *self.recent] if each.generation <= target)
        start = max(earlier, key=lambda each: each.generation)
        self.target = target

        def work() -> None:
            try:
                later = start.advance(target - start.generation, progress=report)
                _ = later.population  # Counted here, and not by the screen's thread.
                self.call_from_thread(self.arrive, later, then)
            except CancelledError:
                pass
            except (HashlifeError, MemoryError) as error:
                self.call_from_thread(self.fail, error)

        def report(at: Progress) -> None:
            if get_current_worker().is_cancelled:
                raise CancelledError
            if at.generation < target:
                self.call_from_thread(self.show_progress, at.generation, target)

        self.run_worker(work, group="step", thread=True, exclusive=True)

    def show_progress(self, generation: int, target: int) -> None:
        if target == self.target:
            so_far = f"{format_brief(generation)} of {format_brief(target)}"
            self.redraw(f"working: generation {so_far}; escape stops")

    def arrive(self, pattern: Pattern, then: Callable[[], None] | None) -> None:
        if pattern.generation == self.target:
            self.recent.append(pattern)
            self.plane.pattern, self.target = pattern, None
            (then or self.redraw)()

    def fail(self, error: BaseException) -> None:
        self.stop()
        self.redraw(f"error: {describe(error)}")

    # Prompts

    def ask(self, question: str, on_answer: Callable[[str], None]) -> None:
        self.on_answer = on_answer
        self.prompt.placeholder, self.prompt.value, self.prompt.display = question, "", True
        self.prompt.focus()

    def close_prompt(self) -> None:
        self.prompt.display = False
        self.plane.focus()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.close_prompt()
        try:
            if answer := event.value.strip():
                self.on_answer(answer)
        except HashlifeError as error:
            self.fail(error)

    def action_ask_generation(self) -> None:
        self.ask("Go to generation, such as 5000 or 1e9", self.go_to_typed)

    def go_to_typed(self, text: str) -> None:
        if (target := parse_number(text)) < self.first.generation:
            first = format_brief(self.first.generation)
            raise InputError(f"the pattern starts at generation {first}")
        self.go_to(target)

    def action_ask_file(self) -> None:
        self.ask("Save as: .rle or .mc for the pattern, .png or .svg for this view", self.save)

    def save(self, name: str) -> None:
        path, pattern, box = os.path.expanduser(name), self.plane.pattern, self.plane.view.box
        self.stop()

        def work() -> None:
            note = f"saved {name}"
            try:
                if path.lower().rpartition(".")[2] in images.ENDINGS:
                    images.render(pattern, path, window=box)
                else:
                    self.check_saving(path)
                    with collected_warnings() as caught:
                        pattern.write(path)
                    note = "; warning: ".join([note, *caught])
            except (HashlifeError, OSError, MemoryError) as error:
                note = f"not saved: {describe(error).removeprefix(f'{path}: ')}"
            if not get_current_worker().is_cancelled:
                self.call_from_thread(self.redraw, note)

        def start(reply: str) -> None:
            if reply.lower() in ("y", "yes"):
                self.redraw(f"saving {name}; quitting waits for that")
                self.run_worker(work, thread=True)

        if os.path.isfile(path):
            self.redraw(f"not saved: {name} exists")
            self.ask("Type y to replace it", start)
        else:
            start("y")
