"""The actions that ask about the pattern."""

import re

from hashlife.analysis.fate import fate as fate_of
from hashlife.engineering.guns import gun
from hashlife.errors import InputError
from hashlife.explorer import picking
from hashlife.explorer.actions.request import Outcome, Request
from hashlife.explorer.wire import encode_box
from hashlife.geometry import Box
from hashlife.numbers import format_brief, parse_number


def identify(request: Request) -> Outcome:
    x, y, tolerance = map(request.message.number, ("x", "y", "tolerance"))
    found = picking.object_at(request.state.pattern, (x, y), tolerance, request.progress)
    if not found:
        return Outcome()
    return Outcome(fields={"title": found.title, "text": found.text, "box": encode_box(found.box)})


def fate(request: Request) -> Outcome:
    title, pattern, progress = "Fate", request.state.pattern, request.progress
    if request.state.selection:
        title, pattern = "Fate of the selection", request.state.selected().cells
    title += f" from generation {format_brief(pattern.generation)}"
    found = fate_of(pattern, progress=progress)
    text = str(found).replace("outgrew max_population", "grew too large to follow")
    if found.growing and (firing := gun(pattern, picking.LONGEST_PERIOD, progress=progress)).proved:
        text = f"it fires for ever: {firing}"
    return Outcome(fields={"title": title, "text": text})


def locate(request: Request) -> Outcome:
    """Reply with the box of a cell typed as "x, y". With a blank, the numbers may have commas."""
    text = request.message.text("cell").strip().removeprefix("(").removesuffix(")").strip()
    words = re.split(r"\s*,\s+|\s+,?" if re.search(r"\s", text) else ",", text)
    if len(words) != 2 or re.fullmatch(r"-?\d+,0\d\d", text):
        raise InputError("give x and y, as in 120, -35 or 1e18, 2^40")
    x, y = map(parse_number, words)
    return Outcome(fields={"box": encode_box(Box(x, y, 1, 1))})
