"""Finding where a second pattern starts, in a text that holds several."""

import re
from itertools import pairwise

from hashlife import lazy
from hashlife.formats import directives, rle
from hashlife.formats.registry import APGCODE, PLAINTEXT, RLE, Format

_LINE_START = r"(?m)^[^\S\n]*+"
_LINE_END = r"[^\S\n]*+$"

# These tell the first line of a pattern from prose, such as "x = 5 is the answer" or "Boo!".
_BANNER = r"\[M2\]|(?i:#Life\s*1\.0[56]|#MCell)"
_HEADER = (
    rf"{rle.HEADER}[0-9]*+(?:[, \t]*+[yY]\s*+=\s*+[-+]?[0-9]++)?+"
    rf",?(?:{_LINE_END}|[^\S\n]*+(?:\w++\s*+=|[0-9bo.A-X]*+[$!]))"
)
_APGCODE = r"x[spq][0-9]++_"
_CENSUS_ROW = rf'"?{_APGCODE}\w++[0-9",; \t]*+$'
_CELLS = (
    r"(?=[^\s!]*\$)(?=[^\s!]*[oA-X])(?:[0-9bo$.A-X]|[p-y][A-X])++(?:!|$)"
    r"|[0-9b]*+o[0-9bo]*+!"
    r"|(?=\S*[.0-9][p-y]?[A-X])(?:[0-9.A-X]|[p-y][A-X])++!"
)
_PICTURE = rf"!Name:|!{directives.OPENING}|!(?:Rule:.*)?\n[.O*]++$"
FIRST_LINE = lazy.regex(rf"{_LINE_START}(?={_BANNER}|{_HEADER}|{_CENSUS_ROW}|{_CELLS}|{_PICTURE})")

RULE_SECTION = lazy.regex(rf"{_LINE_START}@[A-Z]++{_LINE_END}")
_RULE_TITLE = lazy.regex(rf"{_LINE_START}(?=@RULE +\S)")
_BANNER_LINE = lazy.regex(rf"{_LINE_START}(?:{_BANNER})")
_ROW = lazy.regex(r"(?m)^[.O*]++$")
_PICTURE_HEADER = lazy.regex(rf"(?m)^!(?:Name:|Author:|Rule:|$)|(?<=^!{directives.END}\n)!")


def second_pattern(text: str, format: Format) -> int | None:
    """Return the offset at which another pattern starts, in a text that starts in this format."""
    if format is RLE:
        return _after_rle(text)
    if format is APGCODE:
        codes = re.finditer(rf"{_LINE_START}(?:\S*/object/)?{_APGCODE}", text)
        second = next(codes, None) and next(codes, None)
        return second and second.start()
    starts = []
    if banner := _BANNER_LINE.search(text, len(text) - len(text.lstrip()) + 1):
        starts.append(banner.start())
    end = directives.END in text and directives.END_LINE.search(text)
    if end and FIRST_LINE.search(text, end.end()):
        starts.append(end.end())
    if format is PLAINTEXT and (row := _ROW.search(text)):
        if opening := directives.OPENING_LINE.search(text, row.end()):
            starts.append(opening.start())
        if (header := _PICTURE_HEADER.search(text, row.end())) and _ROW.search(text, header.end()):
            starts.append(header.start())
    return min(starts, default=None)


def introduces_a_quote(comments: str) -> bool:
    """Return whether the comments between two patterns make the second a part of the first's.

    They do if they are a paragraph that ends in a colon, and give it no name or position.
    """
    lines = [line for line in map(str.strip, comments.split("\n")) if line]
    return len(lines) > 1 and lines[-1].endswith(":") and all(map(rle.REMARK.match, lines))


def _after_rle(text: str) -> int | None:
    header = rle.HEADER_LINE.search(text)
    above = text[: header.start()] if header else ""
    start = 0 if re.search(rf"{_LINE_START}[0-9bo$.A]++!", above) else len(above)
    while end := _end_of_cells(text, start):
        tail = text[end:]
        if not (found := _first_line_outside_rules(tail, directives.OPENING in above)):
            return None
        if not introduces_a_quote(tail[: found.start()]):
            return end + found.end()
        start = end + found.start()
    return None


def _end_of_cells(text: str, start: int) -> int | None:
    """Return the offset just past the next `!` that is not in a comment."""
    while (at := text.find("!", start)) >= 0:
        if not text[text.rfind("\n", 0, at) + 1 : at].lstrip().startswith("#"):
            return at + 1
        start = text.find("\n", at) + 1 or len(text)
    return None


def _first_line_outside_rules(tail: str, has_end_line: bool) -> re.Match[str] | None:
    """Find a pattern in what follows a `!`, passing over any that a rule file gives as an example.

    A rule file has no mark for its end, so a pattern in its last section is taken to follow it.
    """
    end = has_end_line and directives.END_LINE.search(tail)
    if end and directives.OPENING not in tail[: end.start()]:
        return FIRST_LINE.search(tail, end.end())
    titles = [title.start() for title in _RULE_TITLE.finditer(tail)] if "@RULE" in tail else []
    spans = [(0, min(titles, default=len(tail)))]
    for start, stop in pairwise([*titles, len(tail)]):
        sections = RULE_SECTION.finditer(tail, start, stop)
        spans.append((max((each.end() for each in sections), default=start), stop))
    return next(filter(None, (FIRST_LINE.search(tail, *span) for span in spans)), None)
