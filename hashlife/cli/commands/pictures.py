"""The commands that draw. Each imports what it needs, since Pillow and matplotlib load slowly."""

import os
import re
import shutil
import sys
from dataclasses import dataclass
from typing import Any

import click

import hashlife as hl
from hashlife.cli import options as opt
from hashlife.cli.options import Sampling, Span, command
from hashlife.cli.progress import Bar
from hashlife.cli.sources import Reader
from hashlife.extras import require
from hashlife.files import check_ending
from hashlife.messages import printable
from hashlife.numbers import format_brief, parse_number
from hashlife.pattern import population_text, without_marks
from hashlife.pictures.view import Size, as_size, as_window, extent, fixed_box

_MOST_SAMPLES = 1_000_000


def _size(text: str) -> Size:
    match [parse_number(side) for side in re.split("[xX\u00d7]", text.removesuffix("px"))]:
        case [side]:
            return as_size(side)[0]
        case [width, height]:
            as_size((width, height))
            return width, height
    raise hl.InputError("give pixels, as in 1024 or 800x600")


@dataclass
class Appearance:
    """How a picture shows its pattern."""

    window: hl.Box | None
    size: Size | None
    colour: str | None
    under: tuple[str, ...]
    over: tuple[str, ...]

    def arguments(self, reader: Reader) -> dict[str, Any]:
        """Return the options as `render` and `animate` take them, checked before any long run."""
        from hashlife.pictures.paints import Style

        def overlay(text: str) -> tuple[hl.Pattern, str]:
            colour, _, source = text.partition(":")
            if not source:
                raise click.UsageError(
                    f"give a colour and a pattern, as in red:block, not {text!r}"
                )
            return Reader(rules=reader.rules, marks=False).load(source), colour

        under, over = list(map(overlay, self.under)), list(map(overlay, self.over))
        Style.of(self.colour, under, over)
        window = self.window and as_window(self.window)
        return dict(window=window, size=self.size, colour=self.colour, under=under, over=over)  # noqa: C408


_FILE = opt.option("--output -o", "FILE", "Save the result in this file.", required=True)
_APPEARANCE = opt.group(
    "appearance",
    Appearance,
    opt.window(),
    opt.option("--size", "PIXELS", "The longer side, or both, as in 800x600.", _size),
    opt.option("--colour --color", "COLOUR", "Draw the pattern in this colour."),
    opt.option("--under", "COLOUR:PATTERN", "Lay another pattern under it.", multiple=True),
    opt.option("--over", "COLOUR:PATTERN", "Lay another pattern over it.", multiple=True),
)


def _advanced(source: str, span: Span, reader: Reader) -> hl.Pattern:
    pattern = reader.load(source)
    with Bar(start=pattern.generation) as bar:
        return pattern.advance(span.count_from(pattern), progress=bar)


@command(
    opt.SOURCE,
    _FILE,
    opt.SPAN,
    _APPEARANCE,
    opt.flag("--scale-bar", "Add a scale bar below the picture."),
    opt.READER,
)
def render(
    source: str, output: str, span: Span, appearance: Appearance, scale_bar: bool, reader: Reader
) -> None:
    """Draw a pattern in a PNG or SVG file.

    \b
    Example:
      hashlife render gosper-gun -g 1e18 -o far.png --size 1024
    """
    from hashlife.pictures import images

    check_ending(output, images.ENDINGS)
    arguments = appearance.arguments(reader)
    hl.render(_advanced(source, span, reader), output, scale_bar=scale_bar, **arguments)


@command(
    opt.SOURCE,
    _FILE,
    opt.SPAN,
    opt.number("--frames", "Draw N frames.", 1),
    opt.number("--step", "Generations between frames.", 1),
    opt.option("--fps", "N", "Frames a second.", float, default=10, show_default=True),
    _APPEARANCE,
    opt.READER,
)
def animate(
    source: str, output: str, span: Span, appearance: Appearance, reader: Reader, **timing: Any
) -> None:
    """Write a GIF. An oscillator or spaceship loops by default.

    -g or --to gives the first frame.

    \b
    Example:
      hashlife animate lwss -o lwss.gif
      hashlife animate r-pentomino --frames 200 -o r.gif
    """
    from hashlife.pictures import animation

    check_ending(output, animation.ENDINGS)
    arguments, pattern = appearance.arguments(reader), _advanced(source, span, reader)
    with Bar():
        hl.animate(pattern, output, **timing, **arguments)


@command(opt.SOURCE, opt.SPAN, opt.window(), opt.READER)
def show(source: str, span: Span, window: hl.Box | None, reader: Reader) -> None:
    """Draw a pattern in the terminal.

    \b
    Example:
      hashlife show gosper-gun -g 100
    """
    from hashlife.pictures import blocks

    box, pattern = window and as_window(window), _advanced(source, span, reader)
    pattern = pattern.crop(box) if box else pattern
    columns, rows = (min(max(side, 4), 1000) for side in shutil.get_terminal_size())
    view = blocks.fitted(fixed_box(pattern, box) or extent(pattern), columns, rows - 3)
    if pattern and pattern.rule.states > 2 and sys.stdout.isatty():
        from rich.console import Console

        Console().print(blocks.coloured(pattern, view))
    elif pattern:
        print(*(line.rstrip() for line in blocks.lines(without_marks(pattern), view)), sep="\n")
    generation, population = format_brief(pattern.generation), population_text(pattern)
    scale = f"; {blocks.legend(view)}" if view.scale < 1 else ""
    print(f"generation {generation}, population {population}{scale}")


@command(opt.SOURCE, _FILE, opt.SPAN, opt.SAMPLING, opt.window(), opt.READER)
def plot(
    source: str, output: str, span: Span, sampling: Sampling, window: hl.Box | None, reader: Reader
) -> None:
    """Plot population and box size against time, as PNG, SVG or PDF.

    \b
    Example:
      hashlife plot max -g 1e400 --log -o growth.png
    """
    require("matplotlib", "plot")
    from hashlife.pictures import plots

    span.require()
    check_ending(output, plots.ENDINGS)
    box, pattern = window and as_window(window), reader.load(source)
    counts, total = sampling.up_to(last := span.count_from(pattern), is_plot=True)
    if total > _MOST_SAMPLES:
        raise click.UsageError(f"a plot takes at most {_MOST_SAMPLES:,} samples")
    notes = [f"{total:,} samples"] if total <= last else []
    if box:
        x, y, width, height = map(format_brief, box)
        notes.append(f"{width} x {height} cells at ({x}, {y})")
    name = pattern.name or (os.path.basename(source) if os.path.isfile(source) else None)
    title = printable(f"{name[:60]}, {pattern.rule}" if name else str(pattern.rule))
    with Bar(total) as bar:
        states = (each.crop(box) if box else each for each in bar.over(hl.series(pattern, counts)))
        plots.plot(states, title, "; ".join(notes), sampling.log, output)
