"""Many patterns in one stream: a list with one on each line, RLE files in a row, or one file."""

import io
import itertools
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, takewhile
from typing import IO, NamedTuple, cast

from hashlife import files
from hashlife.errors import FormatError
from hashlife.formats import rle, several
from hashlife.formats.dispatch import load, recognised
from hashlife.formats.document import Text
from hashlife.formats.recognition import DOS_END, is_inline, is_rle_header, opens_a_file
from hashlife.formats.registry import by_banner

STDIN = "<stdin>"

_FIRST_FIELD = re.compile(
    r'"?(?:(?P<code>x[spq]\w++)"?(?:[\s,;].*)?|(?P<other>[^"#]++)"?\s*+(?:#.*)?)'
)
_WRAPPED_LINE = re.compile(r"[0-9bo$]{60,80}")


class Item(NamedTuple):
    """One pattern, or the reason why it could not be fetched."""

    label: str
    content: Text | str


Fetch = Callable[[str], Item]


def split(stream: io.BufferedReader, fetch: Fetch) -> Iterator[Item]:
    """The patterns, as they arrive. `fetch` gets the lines that only name one."""
    if stream.peek(2).startswith(files.GZIP_MAGIC):
        return _split(_Lines(io.StringIO(files.read_text(stream, STDIN), None)), fetch)
    if stream.peek(4).startswith(files.ZIP_MAGIC):
        return iter([Item(STDIN, load(stream))])
    arrivals = _Arrivals(stream)
    text = io.TextIOWrapper(cast(IO[bytes], arrivals), "utf-8-sig", "replace")
    return _split(_Lines(text, None if stream.seekable() else arrivals), fetch)


def split_file(item: Item, fetch: Fetch) -> Iterator[Item]:
    """Yield the patterns of a file that has been read. Nearly always that is just the file."""
    label, content = item
    if isinstance(content, str) or _second_pattern(content.text) is None:
        yield item
        return
    for part, text in _split(_Lines(io.StringIO(content.text, None)), fetch, label):
        own = (
            text._replace(rule_path=content.rule_path)
            if isinstance(text, Text) and not text.name
            else text
        )
        yield Item(f"{label}: {part}" if content.name else part, own)


def _second_pattern(text: str) -> int | None:
    """Whatever is wrong with the text is for its reader to say."""
    with suppress(FormatError):
        text, format, _ = recognised(text, None)
        return several.second_pattern(text, format)
    return None


def _whole_files(text: str, label: str, first: int) -> Iterator[Item]:
    """Yield the files in a text, which are of a format that runs on until the next banner."""
    for number in itertools.count(first):
        with suppress(FormatError):
            tidy, format, _ = recognised(text, None)
            if second := several.second_pattern(tidy, format):
                yield Item(f"pattern {number}", Text(tidy[:second]))
                text = tidy[second:]
                continue
        yield Item(label if number == first else f"pattern {number}", Text(text))
        return


class _Arrivals(io.BufferedIOBase):
    """A stream that counts the lines which have begun to come out of it."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self.stream = stream
        self.ended = self.begun = 0

    def readable(self) -> bool:
        return True

    def read1(self, size: int = -1) -> bytes:
        if data := self.stream.read1(size):
            self.ended += data.count(b"\n")
            self.begun = self.ended + (not data.endswith(b"\n"))
        return data


class _Lines(Iterator[str]):
    """Lines as they arrive. Those put back in `ahead` come first, from its end."""

    def __init__(self, stream: IO[str], pipe: _Arrivals | None = None) -> None:
        self.stream = stream
        self.pipe = pipe
        self.taken = 0
        self.ahead: list[str] = []
        self.is_unwrapped = False  # The lines ahead were found to be a pattern each.

    def __next__(self) -> str:
        if self.ahead:
            return self.ahead.pop()
        if not (line := self.stream.readline(1 << 16)):
            raise StopIteration
        if "\0" in line:
            raise FormatError("this is not text; if it is UTF-16, save it as UTF-8", STDIN)
        if not line.endswith("\n"):
            line += self.stream.readline(files.MAX_TEXT_BYTES)
            files.check_size(len(line), STDIN)
        self.taken += 1
        return line.replace(DOS_END, "").strip().lstrip("\ufeff")

    def may_wait(self) -> bool:
        return not self.ahead and self.pipe is not None and self.taken >= self.pipe.begun

    def peek(self) -> str:
        self.ahead.append(next(self, ""))
        return self.ahead[-1]


def _split(lines: _Lines, fetch: Fetch, name: str = STDIN) -> Iterator[Item]:
    comments: list[str] = []  # They may state the rule of what follows.
    count, follows_a_file = 0, False
    for line in lines:
        if opens_a_file(line) and (not count or by_banner(line)):
            label = f"pattern {count + 1}" if count else name
            yield from _whole_files(_joined(chain(comments, [line], lines)).text, label, count + 1)
            return
        if not line or line.startswith("#"):
            comments.append(line)
            continue
        if is_rle_header(line) or _is_wrapped(line, lines):
            names = [comment[3:].strip() for comment in comments if comment.startswith("#N ")]
            label = names[0] if names else f"pattern {count + 1}"
            item, follows_a_file = Item(label, _joined(chain(comments, _rle(line, lines)))), True
        elif isinstance((item := _one_line(line, comments, lines, fetch)).content, str):
            is_title = not count and is_rle_header(lines.peek())
            if is_title or (follows_a_file and " " in line and not re.match("[0-9bo$]++!", line)):
                continue  # Words may stand above a file's cells, and below them.
        yield item
        comments, count = [], count + 1


def _one_line(line: str, comments: list[str], lines: _Lines, fetch: Fetch) -> Item:
    """It may have quotes, a comment, or after an apgcode the other columns of a census."""
    if not os.path.exists(line) and (cells := _FIRST_FIELD.fullmatch(line)):
        line = cells["code"] or cells["other"].rstrip()
    if re.search(r"!\s*+[0-9bo$]++!", line):
        return Item(line, "give each pattern a line of its own")
    if is_inline(line) or re.fullmatch(r"[0-9bo]++|[0-9bo$]++!.*", line):
        closing = _closing_comments(lines) if line.endswith("!") else []
        return Item(line, Text("\n".join([*filter(None, comments), line, *closing])))
    return fetch("./-" if line == "-" else line)


def _is_wrapped(first: str, lines: _Lines) -> bool:
    """Whether RLE with no header goes on, in full lines, to a `!`."""
    if lines.ahead and lines.is_unwrapped:
        return False
    read = [first]
    while _WRAPPED_LINE.fullmatch(read[-1]):
        read.append(next(lines, ""))
    lines.ahead += read[:0:-1]
    lines.is_unwrapped = len(read) == 1 or not re.match(r"[0-9bo$]*!", read[-1])
    return not lines.is_unwrapped


def _rle(first: str, lines: _Lines) -> Iterator[str]:
    """The lines up to the `!` and its comments, or to the next header."""
    for count, line in enumerate(chain([first], lines)):
        if count and is_rle_header(line):
            lines.ahead.append(line)
            return
        yield line
        if "!" in line and not line.startswith("#"):
            yield from _closing_comments(lines)
            yield from _carried_rule(lines)
            return


def _carried_rule(lines: _Lines) -> Iterator[str]:
    """The rule file after a `!`, if one has arrived. It goes on until the next pattern."""
    gap: list[str] = []
    while not lines.may_wait() and (line := next(lines, None)) is not None:
        gap.append(line)
        if line:
            break
    if not gap or not gap[-1].startswith("@RULE"):
        lines.ahead += reversed(gap)
        return
    yield gap[-1]
    for line in lines:
        if is_rle_header(line) or re.match(r"#CXRLE\b|#N ", line):
            lines.ahead.append(line)
            return
        yield line


def _closing_comments(lines: _Lines) -> list[str]:
    """Take the comments that belong to the `!` above them.

    A program may await an answer before it sends more, so this reads only what has arrived.
    """
    gap: list[str] = []
    while not lines.may_wait() and (line := next(lines, None)) is not None:
        if line and not line.startswith("#"):
            lines.ahead.append(line)
            count = rle.count_closing_comments(gap)
            break
        gap.append(line)
    else:
        count = len(list(takewhile(lambda line: not line or rle.REMARK.match(line), gap)))
    lines.ahead += reversed(gap[count:])
    return gap[:count]


def _joined(lines: Iterable[str]) -> Text:
    text = io.StringIO()
    for line in lines:
        files.check_size(text.tell(), STDIN)
        print(line, file=text)
    return Text(text.getvalue())
