"""Plots of population and size against time. Importing this imports matplotlib.

Counts may be past the range of floats, so the axes never see them: only their logarithms, or their
ratios to a power of ten.
"""

import io
import math
from collections.abc import Iterable
from typing import Any

from matplotlib import rc_context
from matplotlib.axis import Axis, XAxis
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, MaxNLocator, StrMethodFormatter

from hashlife import files
from hashlife.files import StrPath
from hashlife.geometry import Box
from hashlife.pattern import Pattern, without_marks

ENDINGS = "png", "svg", "pdf"

_BLUE, _ORANGE, _GREY = "#1f4e8c", "#d9730d", "#e3e7ed"
_STYLE: dict[Any, object] = {
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.xmargin": 0.01,
    "font.size": 10,
    "grid.color": _GREY,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
}
_LARGEST_PLAIN = 10**6


def plot(samples: Iterable[Pattern], title: str, note: str, log: bool, path: StrPath) -> None:
    ending = files.check_ending(path, ENDINGS)
    rows = []
    for each in samples:
        box = each.bounding_box or Box(0, 0, 0, 0)
        rows.append((each.generation, without_marks(each).population, box.width, box.height))
    with rc_context(_STYLE):
        chart(rows, title, note, log).savefig(data := io.BytesIO(), format=ending)
    files.write_bytes(path, data.getvalue())


def chart(rows: list[tuple[int, int, int, int]], title: str, note: str, log: bool) -> Figure:
    """Return the figure for rows of generation, population, width and height."""
    times, populations, widths, heights = map(list, zip(*rows, strict=True))
    figure = Figure((6.4, 5), layout="constrained")
    upper, lower = figure.subplots(2, sharex=True)
    upper.set_title(title, loc="left", parse_math=False)
    lower.set_title(note, loc="right", color="#667085", fontsize=8)
    # A short run that starts very late is counted from its start, or floats could not resolve it.
    if not log and times[0] > 1000 * (times[-1] - times[0]):
        xs = _fit(lower.xaxis, "generations from the start", [t - times[0] for t in times], log)
    else:
        xs = _fit(lower.xaxis, "generation", times, log)
    marker = "." if len(rows) <= 40 else None
    upper.plot(xs, _fit(upper.yaxis, "population", populations, log), color=_BLUE, marker=marker)
    sides = _fit(lower.yaxis, "bounding box, in cells", widths + heights, log)
    lower.plot(xs, sides[: len(xs)], color=_BLUE, marker=marker, label="width")
    lower.plot(xs, sides[len(xs) :], color=_ORANGE, marker=marker, linestyle="--", label="height")
    lower.legend(loc="best")
    if not log:
        lower.set_xlim(xs[0], xs[-1] if len(xs) > 1 else xs[0] + 1)
        for panel in upper, lower:
            panel.set_ylim(0, max(1, 1.05 * panel.get_ylim()[1]))
    figure.align_ylabels()
    return figure


def _fit(axis: Axis, label: str, counts: list[int], log: bool) -> list[float]:
    """Label an axis for some counts, and return where they lie along it."""
    if not log:
        largest = max(counts)
        tens = int(math.log10(largest) + 1e-9) if largest >= _LARGEST_PLAIN else 0
        axis.set_label_text(f"{label} ($\\times 10^{{{tens}}}$)" if tens else label)
        axis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10], integer=not tens))
        axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        return [count / 10**tens for count in counts]

    places = [math.log10(count) if count else math.nan for count in counts]
    known = [place for place in places if not math.isnan(place)] or [0]
    low, high = math.floor(min(known)), max(math.ceil(max(known)), math.floor(min(known)) + 1)
    axis.set_label_text(label)
    axis.set_major_locator(MaxNLocator(8, steps=[1, 2, 3, 5, 10], integer=True))
    axis.set_major_formatter(StrMethodFormatter("$10^{{{x:.0f}}}$"))
    if high - low <= 6:
        between = [decade + math.log10(n) for decade in range(low, high) for n in range(2, 10)]
        axis.set_minor_locator(FixedLocator(between))
    if math.floor(max(known)) <= math.ceil(min(known)):  # Fewer than two ticks would have labels.
        (axis.axes.set_xlim if isinstance(axis, XAxis) else axis.axes.set_ylim)(low, high)
    return places
