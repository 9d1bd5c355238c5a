"""Still pictures: PNG, SVG, and HTML for a notebook."""

import base64
import html
import io
import re
from typing import NamedTuple, overload
from xml.etree import ElementTree

from PIL import Image

from hashlife import files
from hashlife.core.codecs import scan
from hashlife.files import StrPath
from hashlife.geometry import Box
from hashlife.numbers import format_brief
from hashlife.pattern import Pattern, population_text, tree_of
from hashlife.pictures.drawing import GRID, PAPER, SMALLEST_RULED_CELL, draw, scale_strip
from hashlife.pictures.paints import Layers, Style
from hashlife.pictures.view import Layout, Size, extent, fixed_box, lay_out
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
    under: Layers = ...,
    over: Layers = ...,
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
    under: Layers = ...,
    over: Layers = ...,
) -> None: ...
def render(
    pattern: Pattern,
    path: StrPath | None = None,
    *,
    window: Box | None = None,
    size: Size | None = None,
    scale_bar: bool = False,
    colour: str | None = None,
    under: Layers = (),
    over: Layers = (),
) -> Image.Image | None:
    """Draw a pattern, or a window on it, in a .png or .svg file. With no path, return the image.

    `size` is in pixels: the longer side, or (width, height). A `scale_bar` goes below that.
    `under` and `over` are lists of other patterns, each with its colour, from the bottom up.
    """
    check_patterns(pattern)
    ending = path is not None and files.check_ending(path, ENDINGS)
    picture = _framed(pattern, Style.of(colour, under, over), window, size, _USUAL_SIDE)
    strip = scale_strip(picture.layout) if scale_bar else None
    if path is None:
        return _image(picture, strip)
    files.write_bytes(path, _encoded(picture, strip, ending))
    return None


def as_file(pattern: Pattern, ending: str, window: Box | None, size: Size | None) -> bytes:
    """What `render` would write."""
    return _encoded(_framed(pattern, Style(), window, size, _USUAL_SIDE), None, ending)


class _Picture(NamedTuple):
    pattern: Pattern
    layout: Layout
    paints: Style


def _framed(
    pattern: Pattern, paints: Style, window: Box | None, size: Size | None, usual_side: int
) -> _Picture:
    if box := fixed_box(paints.whole(pattern), window):
        pattern, paints = pattern.crop(box), paints.crop(box)
    whole = paints.whole(pattern)
    return _Picture(
        pattern, lay_out(whole, box or extent(whole), bool(box), size, usual_side), paints
    )


def _image(picture: _Picture, strip: Image.Image | None) -> Image.Image:
    image = draw(*picture).convert("RGB")
    if strip is None:
        return image
    page = Image.new("RGB", (image.width, image.height + strip.height))
    page.paste(image)
    page.paste(strip, (0, image.height))
    return page


def _encoded(picture: _Picture, strip: Image.Image | None, ending: object) -> bytes:
    return _svg(picture, strip) if ending == "svg" else _png(_image(picture, strip))


def _png(image: Image.Image) -> bytes:
    image.save(data := io.BytesIO(), "png", compress_level=4)
    return data.getvalue()


def _data_uri(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def _svg(picture: _Picture, strip: Image.Image | None) -> bytes:
    """Cells are shapes close up. From afar, or in great numbers, they are an embedded PNG."""
    pattern, layout, paints = picture
    view, width, height = layout.view, layout.width, layout.height + (strip.height if strip else 0)
    page = {"width": str(width), "height": str(height)}
    svg = ElementTree.Element(
        "svg", page, xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}"
    )
    for tag, text in ("title", _caption(pattern)), ("desc", "\n".join(pattern.comments)):
        if text:
            ElementTree.SubElement(svg, tag).text = _NOT_XML.sub("\ufffd", text)
    if not view.is_close or paints.whole(pattern).population > _MOST_VECTOR_CELLS:
        png = _png(_image(picture, strip))
        ElementTree.SubElement(svg, "image", page, href=_data_uri(png))
        return bytes(ElementTree.tostring(svg, "utf-8"))

    ElementTree.SubElement(svg, "rect", page, fill=PAPER)
    if strip:
        place = {"y": str(layout.height), "width": str(width), "height": str(strip.height)}
        ElementTree.SubElement(svg, "image", place, href=_data_uri(_png(strip)))
    left, top, across, down = view.box
    moved = "translate({} {}) scale({})".format(*layout.corner, view.scale)
    group = ElementTree.SubElement(svg, "g", {"shape-rendering": "crispEdges"}, transform=moved)
    for cells, colour in paints.coats(pattern):
        runs = scan.runs(tree_of(cells))
        outline = "".join(f"M{x - left} {y - top}h{end - x}v1h{x - end}z" for x, y, end in runs)
        ElementTree.SubElement(group, "path", d=outline, fill=f"#{bytes(colour).hex()}")
    if (is_ruled := view.scale >= SMALLEST_RULED_CELL) or layout.is_outlined:
        lines = [f"M{x} 0v{down}" for x in range(0, across + 1, 1 if is_ruled else across)]
        lines += [f"M0 {y}h{across}" for y in range(0, down + 1, 1 if is_ruled else down)]
        pen = {"stroke": GRID, "stroke-width": f"{float(1 / view.scale):.4g}", "fill": "none"}
        ElementTree.SubElement(group, "path", pen, d="".join(lines))
    return bytes(ElementTree.tostring(svg, "utf-8"))


def _caption(pattern: Pattern) -> str:
    generation, population = format_brief(pattern.generation), population_text(pattern)
    fields = f"{pattern.rule}, generation {generation}, population {population}"
    return f"{pattern.name}: {fields}" if pattern.name else fields


def for_notebook(pattern: Pattern) -> dict[str, str]:
    """The picture is inside the HTML, so it needs no network."""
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
