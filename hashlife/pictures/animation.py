"""Animated GIFs."""

import io
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor, gcd
from operator import index

from PIL import Image

from hashlife import files
from hashlife.analysis.history import series
from hashlife.errors import InputError, LimitError
from hashlife.files import StrPath
from hashlife.geometry import Box
from hashlife.numbers import check_generation, format_brief
from hashlife.pattern import Pattern, period_of, with_only_walls
from hashlife.pictures.drawing import densities, draw
from hashlife.pictures.paints import ColouredPatterns, Style
from hashlife.pictures.tilings import Point, Tiling
from hashlife.pictures.view import Size, extent, fixed_box, lay_out
from hashlife.questions import check_patterns, not_found
from hashlife.rules import has_marks
from hashlife.steppers.periods import Period

ENDINGS = ("gif",)
_MOST_FRAMES = 5000
_MOST_PIXELS = 1 << 30  # in all the frames together

_ADVICE = "give a number of frames, as in --frames 100"
_USUAL_SIDE = 480
_LONGEST_PERIOD = 1_000_000
_LONGEST_LOOP = 300  # frames
_LONGEST_STILL = 64_000  # hundredths of a second: with one more frame, it must fit in 16 bits


def animate(
    pattern: Pattern,
    path: StrPath,
    *,
    frames: int | None = None,
    step: int | None = None,
    window: Box | None = None,
    size: Size | None = None,
    fps: float = 10,
    colour: str | None = None,
    under: ColouredPatterns = (),
    over: ColouredPatterns = (),
) -> None:
    """Write a GIF whose `frames` are `step` generations apart.

    Without `frames`, an oscillator or spaceship loops seamlessly over its period, and the view
    follows a ship. `size` and the colours are as for `render`. `under` and `over` stay still.
    """
    check_patterns(pattern)
    files.check_ending(path, ENDINGS)
    if any(count is not None and index(count) < 1 for count in (frames, step)):
        raise InputError("frames and step must be 1 or more")
    if not 0.1 <= fps <= 50:
        raise InputError(f"a GIF can show from 0.1 to 50 frames a second, not {fps}")
    style = Style.of(colour, under, over)
    window = fixed_box(style.all_cells(pattern), window)

    if frames is None:
        times, (length, dx, dy) = _loop(with_only_walls(pattern), step)
        if window and (dx or dy):
            raise InputError(f"a ship leaves a window, so it has no loop there; {_ADVICE}")
        if has_marks(pattern.rule) and not (dx or dy):
            pattern = pattern.advance(length)  # Its trail is complete after one period.
    else:
        times, (length, dx, dy) = _times(index(frames), index(step or 1)), (1, 0, 0)
    check_generation(pattern.generation + times[-1])
    drifts = [(Fraction(dx * t, length), Fraction(dy * t, length)) for t in times]
    if tiling := Tiling.of(pattern.rule):
        drifts = [tiling.on_page(*each) for each in drifts]
    phases = list(series(pattern, times))
    if window:
        phases, style = [phase.crop(window) for phase in phases], style.crop(window)
    shown = list(map(style.all_cells, phases))
    box = window or _around(shown, drifts, tiling)
    layout = lay_out(shown[-1], box, bool(window), size, _USUAL_SIDE, tiling)
    if len(times) * layout.width * layout.height > _MOST_PIXELS:
        advice = "use fewer, or a smaller size"
        raise LimitError(f"the frames have more than 2^30 pixels in all: {advice}")

    views = [layout.view.moved(*drift) for drift in drifts]
    peak = max(float(densities(phases[at], views[at]).max()) for at in (0, len(times) // 2, -1))
    # A GIF counts in hundredths of a second. Rounding each start, not each delay, keeps the rate.
    starts = [round(100 * frame / fps) for frame in range(len(times) + 1)]
    images = (
        _kept_apart(draw(phase, layout._replace(view=view), style, peak), start)
        for phase, view, start in zip(phases, views, starts[:-1], strict=True)
    )
    delays = [10 * (end - start) for start, end in pairwise(starts)]
    data, duration = io.BytesIO(), delays if len(delays) > 1 else delays[0]
    next(images).save(data, "gif", save_all=True, append_images=images, duration=duration, loop=0)
    files.write_bytes(path, data.getvalue())


def _kept_apart(image: Image.Image, start: int) -> Image.Image:
    """Alter a pixel now and then, or Pillow would merge equal frames past GIF's longest delay."""
    if start // _LONGEST_STILL % 2:
        corner = bytes(channel ^ 1 for channel in image.crop((0, 0, 1, 1)).tobytes())
        image.putpixel((0, 0), tuple(corner) if corner[1:] else corner[0])
    return image


def _times(frames: int, step: int) -> list[int]:
    if frames > _MOST_FRAMES:
        raise LimitError(f"{format_brief(frames)} frames are past the limit of {_MOST_FRAMES}")
    return [frame * step for frame in range(frames)]


def _loop(pattern: Pattern, step: int | None) -> tuple[list[int], Period]:
    """Return the times of the frames of a seamless loop, and its period. A long one is sampled."""
    period, searched, _ = period_of(pattern, _LONGEST_PERIOD)
    if not period:
        raise InputError(f"there is no loop, {not_found('period', searched)}; {_ADVICE}")
    length = period.generations
    if step is not None:
        if length > 1 and step % length == 0:
            raise InputError(f"with a step of whole periods, every frame is the same; {_ADVICE}")
        return _times(length // gcd(length, step), index(step)), period
    # Equal steps look best, if the period has a divisor that makes enough frames.
    even = (count for count in range(_LONGEST_LOOP, _LONGEST_LOOP // 3, -1) if length % count == 0)
    frames = next(even, min(length, _LONGEST_LOOP))
    return [frame * length // frames for frame in range(frames)], period


def _around(phases: list[Pattern], drifts: list[Point], tiling: Tiling | None) -> Box:
    """Return the box that holds every frame, as the moving view sees it."""
    xs: list[int] = []
    ys: list[int] = []
    for phase, (dx, dy) in zip(phases, drifts, strict=True):
        if phase or not xs:
            x, y, width, height = extent(phase, tiling)
            xs += [floor(x - dx), ceil(x + width - dx)]
            ys += [floor(y - dy), ceil(y + height - dy)]
    return Box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))
