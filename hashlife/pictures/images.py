"""Still pictures: PNG, SVG, and HTML for a notebook."""

import base64
import html
import io
import re
from typing import overload
from xml.etree import ElementTree

from PIL import Image

from hashlife.analysis.checks import check_patterns
from hashlife.core import scan
from hashlife.formats import files
from hashlife.formats.files import StrPath
from hashlife.geometry import Box
from hashlife.numbers import format_brief
from hashlife.pattern import Pattern
from hashlife.pictures.drawing import GRID, INK, PAPER, SMALLEST_RULED_CELL, draw
from hashlife.pictures.view import Layout, Size, as_window, extent, lay_out, whole_grid

ENDINGS = "png", "svg"

_USUAL_SIDE = 1024
_NOTEBOOK_SIDE = 480
_MOST_VECTOR_CELLS = 200_000
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@overload
def render(
    pattern: Pattern, *, window: Box | None = ..., size: Size | None = ...
) -> Image.Image: ...
@overload
def render(
    pattern: Pattern, path: StrPath, *, window: Box | None = ..., size: Size | None = ...
) -> None: ...
def render(
    pattern: Pattern,
    path: StrPath | None = None,
    *,
    window: Box | None = None,
    size: Size | None = None,
) -> Image.Image | None:
    """Draw a pattern, or a window on it, in a .png or .svg file. With no path, return the image.

    `size` is in pixels: the longer side, or (width, height).
    """
    check_patterns(pattern)
    ending = path is not None and files.check_ending(path, ENDINGS)
    pattern, layout = _framed(pattern, window, size, _USUAL_SIDE)
    if path is None:
        return draw(pattern, layout).convert("RGB")
    files.write_bytes(path, _svg(pattern, layout) if ending == "svg" else _png(pattern, layout))
    return None


def _framed(
    pattern: Pattern, window: Box | None, size: Size | None, usual_side: int
) -> tuple[Pattern, Layout]:
    if window is None and not (window := whole_grid(pattern)):
        return pattern, lay_out(extent(pattern), False, size, usual_side)
    window = as_window(window)
    return pattern.crop(window), lay_out(window, True, size, usual_side)


def _png(pattern: Pattern, layout: Layout) -> bytes:
    draw(pattern, layout).convert("RGB").save(data := io.BytesIO(), "png", compress_level=4)
    return data.getvalue()


def _data_uri(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def _svg(pattern: Pattern, layout: Layout) -> bytes:
    """Cells are shapes close up. From afar, or in great numbers, they are an embedded PNG."""
    view, width, height = layout
    page = {"width": str(width), "height": str(height)}
    svg = ElementTree.Element(
        "svg", page, xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}"
    )
    for tag, text in ("title", _caption(pattern)), ("desc", "\n".join(pattern.comments)):
        if text:
            ElementTree.SubElement(svg, tag).text = _NOT_XML.sub("\ufffd", text)
    if view.scale < 1 or pattern.population > _MOST_VECTOR_CELLS:
        ElementTree.SubElement(svg, "image", page, href=_data_uri(_png(pattern, layout)))
        return bytes(ElementTree.tostring(svg, "utf-8"))

    ElementTree.SubElement(svg, "rect", page, fill=PAPER)
    left, top, across, down = view.box
    place = "translate({} {}) scale({})".format(*layout.corner, view.scale)
    group = ElementTree.SubElement(svg, "g", {"shape-rendering": "crispEdges"}, transform=place)
    runs = (
        f"M{x - left} {y - top}h{end - x}v1h{x - end}z" for x, y, end in scan.runs(pattern._tree)
    )
    ElementTree.SubElement(group, "path", d="".join(runs), fill=INK)
    if view.scale >= SMALLEST_RULED_CELL:
        lines = [f"M{x} 0v{down}" for x in range(across + 1)]
        lines += [f"M0 {y}h{across}" for y in range(down + 1)]
        pen = {"stroke": GRID, "stroke-width": f"{float(1 / view.scale):.4g}", "fill": "none"}
        ElementTree.SubElement(group, "path", pen, d="".join(lines))
    return bytes(ElementTree.tostring(svg, "utf-8"))


def _caption(pattern: Pattern) -> str:
    generation, population = map(format_brief, (pattern.generation, pattern.population))
    facts = f"{pattern.rule}, generation {generation}, population {population}"
    return f"{pattern.name}: {facts}" if pattern.name else facts


def for_notebook(pattern: Pattern) -> dict[str, str]:
    """The picture is inside the HTML, so it needs no network."""
    png = _png(*_framed(pattern, None, None, _NOTEBOOK_SIDE))
    text = _caption(pattern)
    if box := pattern.bounding_box:
        text += f", {format_brief(box.width)} x {format_brief(box.height)}"
    text = html.escape(_NOT_XML.sub("\ufffd", text))
    caption = f'<figcaption class="tex2jax_ignore mathjax_ignore">{text}</figcaption>'
    image = f'<img src="{_data_uri(png)}" alt="{text}">'
    return {
        "text/html": f'<figure style="margin:0">{image}{caption}</figure>',
        "image/png": base64.b64encode(png).decode(),
    }
