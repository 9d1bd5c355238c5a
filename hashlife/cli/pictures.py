"""The commands that draw. Their docstrings are their help, and each imports what it needs."""

import os
import shutil
import sys
from typing import Annotated, Any

import typer

import hashlife as hl
from hashlife.cli import arguments as arg
from hashlife.cli.progress import ProgressBar, Tally
from hashlife.cli.sources import is_same_file, load
from hashlife.extras import require
from hashlife.files import check_ending
from hashlife.messages import printable
from hashlife.numbers import format_brief
from hashlife.pattern import population_text, without_marks
from hashlife.pictures.view import as_window, extent, fixed_box

_MOST_SAMPLES = 1_000_000


def _advanced(
    source: str,
    generations: int | None,
    to: int | None,
    rule: str | None,
    rules: str | None,
    marks: bool,
    memory: int | None,
) -> hl.Pattern:
    arg.check_span(generations, to)
    pattern = load(source, rule, rules, memory, marks)
    with ProgressBar(pattern.generation) as bar:
        return pattern.advance(arg.count_from(pattern, generations, to), progress=bar)


def _box(window: object) -> hl.Box | None:
    """Checked now, before any long run."""
    return as_window(window) if isinstance(window, hl.Box) else None


def _paints(
    colour: str | None,
    under: list[str] | None,
    over: list[str] | None,
    rules: str | None,
    memory: int | None,
) -> dict[str, Any]:
    """Checked now too."""
    from hashlife.pictures.paints import Paints

    def layer(text: str) -> tuple[hl.Pattern, str]:
        its_colour, _, source = text.partition(":")
        if not source:
            raise typer.BadParameter(f"give a colour and a pattern, as in red:block, not {text!r}")
        return without_marks(load(source, None, rules, memory, True)), its_colour

    below, above = list(map(layer, under or ())), list(map(layer, over or ()))
    Paints.of(colour, below, above)
    return {"colour": colour, "under": below, "over": above}


def render(
    source: arg.Source,
    output: arg.Picture,
    generations: arg.Generations = None,
    to: arg.Target = None,
    window: arg.Window = None,
    size: arg.PictureSize = None,
    scale_bar: Annotated[
        bool, typer.Option("--scale-bar", help="Add a scale bar below the picture.")
    ] = False,
    colour: arg.Colour = None,
    under: arg.Under = None,
    over: arg.Over = None,
    rule: arg.RuleText = None,
    rules: arg.Rules = None,
    marks: arg.Marks = True,
    memory: arg.Memory = None,
    threads: arg.Threads = None,
) -> None:
    """Draw a pattern in a PNG or SVG file.

    \b
    Example:
      hashlife render gosper-gun -g 1e18 -o far.png --size 1024
    """
    from hashlife.pictures import images

    check_ending(output, images.ENDINGS)
    box, paints = _box(window), _paints(colour, under, over, rules, memory)
    pattern = _advanced(source, generations, to, rule, rules, marks, memory)
    hl.render(pattern, output, window=box, size=arg.size_of(size), scale_bar=scale_bar, **paints)


def animate(
    source: arg.Source,
    output: arg.Picture,
    generations: arg.Generations = None,
    to: arg.Target = None,
    frames: arg.Frames = None,
    step: arg.Step = None,
    fps: Annotated[float, typer.Option("--fps", metavar="N", help="Frames a second.")] = 10,
    window: arg.Window = None,
    size: arg.PictureSize = None,
    colour: arg.Colour = None,
    under: arg.Under = None,
    over: arg.Over = None,
    rule: arg.RuleText = None,
    rules: arg.Rules = None,
    marks: arg.Marks = True,
    memory: arg.Memory = None,
    threads: arg.Threads = None,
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
    box, paints = _box(window), _paints(colour, under, over, rules, memory)
    pattern = _advanced(source, generations, to, rule, rules, marks, memory)
    with Tally(None):
        hl.animate(
            pattern,
            output,
            frames=frames,
            step=step,
            window=box,
            size=arg.size_of(size),
            fps=fps,
            **paints,
        )


def show(
    source: arg.Source,
    generations: arg.Generations = None,
    to: arg.Target = None,
    window: arg.Window = None,
    rule: arg.RuleText = None,
    rules: arg.Rules = None,
    marks: arg.Marks = True,
    memory: arg.Memory = None,
    threads: arg.Threads = None,
) -> None:
    """Draw a pattern in the terminal.

    \b
    Example:
      hashlife show gosper-gun -g 100
    """
    from hashlife.pictures import blocks

    box = _box(window)
    pattern = _advanced(source, generations, to, rule, rules, marks, memory)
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


def view(
    source: arg.Source,
    generations: arg.Generations = None,
    to: arg.Target = None,
    rule: arg.RuleText = None,
    rules: arg.Rules = None,
    marks: arg.Marks = True,
    memory: arg.Memory = None,
    threads: arg.Threads = None,
) -> None:
    """Explore a pattern in the terminal: pan, zoom, play and save.

    \b
    Example:
      hashlife view puffer-train
    """
    require("textual", "view")
    from hashlife.explorer.terminal import Explorer

    if source == "-" or not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise hl.InputError(
            "view needs a terminal for its keys and its screen; try `hashlife show`"
        )
    arg.check_span(generations, to)
    pattern = load(source, rule, rules, memory, marks)

    def check_saving(path: str) -> None:
        """Refuse to replace the file that was loaded with one that holds less."""
        if is_same_file(source, path):
            load(source, rule, rules, None, marks, path)

    target = pattern.generation + arg.count_from(pattern, generations, to)
    Explorer(pattern, target, check_saving).run()


def plot(
    source: arg.Source,
    output: arg.Picture,
    generations: arg.Generations = None,
    to: arg.Target = None,
    every: arg.Every = None,
    samples: arg.Samples = None,
    log: arg.Log = False,
    window: arg.Window = None,
    rule: arg.RuleText = None,
    rules: arg.Rules = None,
    marks: arg.Marks = True,
    memory: arg.Memory = None,
    threads: arg.Threads = None,
) -> None:
    """Plot population and box size against time, as PNG, SVG or PDF.

    \b
    Example:
      hashlife plot max -g 1e400 --log -o growth.png
    """
    require("matplotlib", "plot")
    from hashlife.pictures import plots

    arg.check_span(generations, to, required=True)
    check_ending(output, plots.ENDINGS)
    box = _box(window)
    pattern = load(source, rule, rules, memory, marks)
    last = arg.count_from(pattern, generations, to)
    counts, total = arg.sampled(last, every, samples, log, is_plot=True)
    if total > _MOST_SAMPLES:
        raise typer.BadParameter(f"a plot takes at most {_MOST_SAMPLES:,} samples")
    notes = [f"{total:,} samples"] * (total <= last)
    notes += ["{2} x {3} cells at ({0}, {1})".format(*map(format_brief, box))] if box else []
    name = pattern.name or (os.path.basename(source) if os.path.isfile(source) else None)
    title = printable(f"{name[:60]}, {pattern.rule}" if name else str(pattern.rule))
    with Tally(total) as tally:
        states = (
            each.crop(box) if box else each for each in tally.over(hl.series(pattern, counts))
        )
        plots.plot(states, title, "; ".join(notes), log, output)
