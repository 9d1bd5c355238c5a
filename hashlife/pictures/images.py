"""Still pictures: PNG, SVG, and HTML for a notebook."""

import base64
import html
import io
import re
from typing import NamedTuple, overload
from xml.etree.ElementTree import Element, SubElement, tostring

from PIL import Image

from hashlife import files
from hashlife.files import StrPath
from hashlife.geometry import Box
from hashlife.numbers import format_brief
from hashlife.pattern import Pattern, population_text
from hashlife.pictures import paths
from hashlife.pictures.drawing import GRID, PAPER, SMALLEST_RULED_CELL, draw, draw_scale_bar, inked
from hashlife.pictures.paints import ColouredPatterns, Style
from hashlife.pictures.tilings import Tiling
from hashlife.pictures.view import PageLayout, Size, extent, fixed_box, lay_out
from hashlife.questions import check_patterns

ENDINGS = "png", "svg"

_USUAL_SIDE = 1024
_NOTEBOOK_SIDE = 480
_MOST_VECTOR_CELLS = 200_000
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@overload
def render(
    pattern: Pattern,
    *,
    window: Box | None = ...,
    size: Size | None = ...,
    scale_bar: bool = ...,
    colour: str | None = ...,
    under: ColouredPatterns = ...,
    over: ColouredPatterns = ...,
) -> Image.Image: ...
@overload
def render(
    pattern: Pattern,
    path: StrPath,
    *,
    window: Box | None = ...,
    size: Size | None = ...,
    scale_bar: bool = ...,
    colour: str | None = ...,
    under: ColouredPatterns = ...,
    over: ColouredPatterns = ...,
) -> None: ...
def render(
    pattern: Pattern,
    path: StrPath | None = None,
    *,
    window: Box | None = None,
    size: Size | None = None,
    scale_bar: bool = False,
    colour: str | None = None,
    under: ColouredPatterns = (),
    over: ColouredPatterns = (),
) -> Image.Image | None:
    """Draw a pattern, or a window on it, in a .png or .svg file. With no path, return the image.

    `size` is in pixels: the longer side, or (width, height). A `scale_bar` goes below that.
    `under` and `over` are lists of other patterns, each with its colour, from the bottom up.
    """
    check_patterns(pattern)
    ending = "" if path is None else files.check_ending(path, ENDINGS)
    picture = _framed(pattern, Style.of(colour, under, over), window, size, _USUAL_SIDE)
    bar = draw_scale_bar(picture.layout) if scale_bar else None
    if path is None:
        return _image(picture, bar)
    files.write_bytes(path, _encoded(picture, bar, ending))
    return None


def as_file(pattern: Pattern, ending: str, window: Box | None) -> bytes:
    """Return the bytes that `render` would write."""
    return _encoded(_framed(pattern, Style(), window, None, _USUAL_SIDE), None, ending)


class _Picture(NamedTuple):
    pattern: Pattern
    layout: PageLayout
    style: Style


def _framed(
    pattern: Pattern, style: Style, window: Box | None, size: Size | None, usual_side: int
) -> _Picture:
    if box := fixed_box(style.all_cells(pattern), window):
        pattern, style = pattern.crop(box), style.crop(box)
    shown, tiling = style.all_cells(pattern), Tiling.of(pattern.rule)
    layout = lay_out(shown, box or extent(shown, tiling), bool(box), size, usual_side, tiling)
    return _Picture(pattern, layout, style)


def _image(picture: _Picture, bar: Image.Image | None) -> Image.Image:
    image = draw(*picture).convert("RGB")
    if bar is None:
        return image
    page = Image.new("RGB", (image.width, image.height + bar.height))
    page.paste(image)
    page.paste(bar, (0, image.height))
    return page


def _encoded(picture: _Picture, bar: Image.Image | None, ending: str) -> bytes:
    return _svg(picture, bar) if ending == "svg" else _png(_image(picture, bar))


def _png(image: Image.Image) -> bytes:
    image.save(data := io.BytesIO(), "png", compress_level=4)
    return data.getvalue()


def _data_uri(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def _svg(picture: _Picture, bar: Image.Image | None) -> bytes:
    """Return an SVG, with cells as shapes or, from afar or in great numbers, as a PNG in it."""
    pattern, layout, style = picture
    view, width, height = layout.view, layout.width, layout.height + (bar.height if bar else 0)
    page = {"width": str(width), "height": str(height)}
    svg = Element("svg", page, xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}")
    for tag, text in ("title", _caption(pattern)), ("desc", "\n".join(pattern.comments)):
        if text:
            SubElement(svg, tag).text = _NOT_XML.sub("\ufffd", text)
    shapes = style.all_cells(pattern).population
    if view.tiling and view.scale >= SMALLEST_RULED_CELL:  # Each cell has its own outline.
        shapes = view.box.width * view.box.height
    if not view.is_close or shapes > _MOST_VECTOR_CELLS:
        SubElement(svg, "image", page, href=_data_uri(_png(_image(picture, bar))))
        return bytes(tostring(svg, "utf-8"))

    paper = style.paper(pattern)
    SubElement(svg, "rect", page, fill=f"#{bytes(paper).hex()}" if paper else PAPER)
    if bar:
        place = {"y": str(layout.height), "width": str(width), "height": str(bar.height)}
        SubElement(svg, "image", place, href=_data_uri(_png(bar)))
    moved = "translate({} {}) scale({})".format(*layout.corner, view.scale)
    edges = "auto" if view.tiling else "crispEdges"
    group = SubElement(svg, "g", {"shape-rendering": edges}, transform=moved)
    for cells, colour in style.fills(pattern):
        SubElement(group, "path", d=paths.of_cells(cells, view), fill=f"#{bytes(colour).hex()}")
    if (is_ruled := view.scale >= SMALLEST_RULED_CELL) or layout.is_outlined:
        stroke = f"#{bytes(inked(paper)).hex()}" if paper else GRID
        pen = {"stroke": stroke, "stroke-width": f"{float(1 / view.scale):.4g}", "fill": "none"}
        SubElement(group, "path", pen, d=paths.of_lines(view, is_ruled))
    return bytes(tostring(svg, "utf-8"))


def _caption(pattern: Pattern) -> str:
    generation, population = format_brief(pattern.generation), population_text(pattern)
    fields = f"{pattern.rule}, generation {generation}, population {population}"
    return f"{pattern.name}: {fields}" if pattern.name else fields


def for_notebook(pattern: Pattern) -> dict[str, str]:
    """Return a pattern's MIME bundle. The picture is inside the HTML, so it needs no network."""
    png = _png(draw(*_framed(pattern, Style(), None, None, _NOTEBOOK_SIDE)))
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
