"""Many patterns in one stream: a list with one on each line, RLE files in a row, or one file."""

import io
import itertools
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, takewhile
from typing import IO, NamedTuple, cast

from hashlife import files, lazy
from hashlife.errors import FormatError
from hashlife.formats import directives, rle, several
from hashlife.formats.dispatch import load, recognised
from hashlife.formats.document import Text
from hashlife.formats.recognition import DOS_END, is_inline, is_rle_header, opens_a_file
from hashlife.formats.registry import by_banner

STDIN = "<stdin>"

_FIRST_FIELD = lazy.regex(
    r'"?(?:(?P<code>x[spq]\w++)"?(?:[\s,;].*)?|(?P<other>[^"#]++)"?\s*+(?:#.*)?)'
)
_TOP_OF_RLE = lazy.regex(rf"#CXRLE\b|#N |#C{directives.OPENING}|#C{directives.BUILT_IN}")
_WRAPPED_LINE = lazy.regex(r"[0-9bo$]{60,80}")


class Item(NamedTuple):
    """One pattern, or the reason why it could not be fetched."""

    label: str
    content: Text | str


Fetch = Callable[[str], Item]


def split(stream: io.BufferedReader, fetch: Fetch) -> Iterator[Item]:
    """Yield the patterns as they arrive. `fetch` gets the lines that only name one."""
    if stream.peek(2).startswith(files.GZIP_MAGIC):
        return _split(_Lines(io.StringIO(files.read_text(stream, STDIN), None)), fetch)
    if stream.peek(4).startswith(files.ZIP_MAGIC):
        return iter([Item(STDIN, load(stream))])
    pipe = _CountingPipe(stream)
    text = io.TextIOWrapper(cast(IO[bytes], pipe), "utf-8-sig", "replace")
    return _split(_Lines(text, None if stream.seekable() else pipe), fetch)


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
    """Return where a second pattern starts. Any error is left for the reader to report."""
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


class _CountingPipe(io.BufferedIOBase):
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

    def __init__(self, stream: IO[str], pipe: _CountingPipe | None = None) -> None:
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

    def may_block(self) -> bool:
        """Return whether the next line is still to be sent."""
        return not self.ahead and self.pipe is not None and self.taken >= self.pipe.begun

    def take_arrived(self, is_wanted: Callable[[str], object]) -> list[str]:
        """Take the next lines while they are wanted, but wait for none.

        A program may await an answer before it sends more.
        """
        taken = []
        while not self.may_block() and (line := next(self, None)) is not None:
            if not is_wanted(line):
                self.ahead.append(line)
                break
            taken.append(line)
        return taken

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
        if follows_a_file and _is_prose(line):
            continue
        if is_rle_header(line) or _is_wrapped(line, lines):
            names = [comment[3:].strip() for comment in comments if comment.startswith("#N ")]
            label = names[0] if names else f"pattern {count + 1}"
            has_end_line = any(map(directives.OPENING_LINE.match, comments))
            item = Item(label, _joined(chain(comments, _rle(line, lines, has_end_line))))
            follows_a_file = True
        else:
            item = _one_line(line, comments, lines, fetch)
            is_unknown = isinstance(item.content, str)
            if is_unknown and not count and is_rle_header(lines.peek()):
                continue  # It is a title.
            follows_a_file = follows_a_file and (is_unknown or line.endswith("!"))
        yield item
        comments, count = [], count + 1


def _is_prose(line: str) -> bool:
    """Return whether a line under a pattern's cells is words, and not a pattern or its name."""
    name = line.partition(" #")[0].strip('" ')
    if several.FIRST_LINE.match(name) or os.path.exists(name):
        return False
    return " " in name or (is_inline(name) and "$" not in name)


def _one_line(line: str, comments: list[str], lines: _Lines, fetch: Fetch) -> Item:
    """Return the pattern on a line, which may also have quotes, a comment or a census's columns."""
    if not os.path.exists(line) and (cells := _FIRST_FIELD.fullmatch(line)):
        line = cells["code"] or cells["other"].rstrip()
    if re.search(r"!\s*+[0-9bo$]++!", line):
        return Item(line, "give each pattern a line of its own")
    if is_inline(line) or re.fullmatch(r"[0-9bo]++|[0-9bo$]++!.*", line):
        closing = _closing_comments(lines) if line.endswith("!") else []
        return Item(line, Text("\n".join([*filter(None, comments), line, *closing])))
    return fetch("./-" if line == "-" else line)


def _is_wrapped(first: str, lines: _Lines) -> bool:
    """Return whether RLE with no header goes on, in full lines, to a `!`."""
    if lines.ahead and lines.is_unwrapped:
        return False
    read = [first]
    while _WRAPPED_LINE.fullmatch(read[-1]):
        read.append(next(lines, ""))
    lines.ahead += read[:0:-1]
    lines.is_unwrapped = len(read) == 1 or not re.match(r"[0-9bo$]*!", read[-1])
    return not lines.is_unwrapped


def _rle(first: str, lines: _Lines, has_end_line: bool = False) -> Iterator[str]:
    """Yield the lines up to the `!` and what belongs after it, or up to the next header."""
    for count, line in enumerate(chain([first], lines)):
        if count and is_rle_header(line):
            lines.ahead.append(line)
            return
        yield line
        if "!" in line and not line.startswith("#"):
            yield from _closing_comments(lines)
            yield from _embedded_rule(lines, has_end_line)
            return


def _embedded_rule(lines: _Lines, has_end_line: bool) -> Iterator[str]:
    """Yield the rule files after a `!`, if there are any, up to the next pattern."""
    if not has_end_line:
        lines.take_arrived(lambda line: not line)
        if lines.may_block() or not lines.peek().startswith("@RULE"):
            return
    in_a_section = False  # Above its sections, a rule file may give a pattern as an example.
    for line in lines:
        if has_end_line:
            is_next = bool(directives.OPENING_LINE.match(line))
        else:
            is_next = in_a_section and bool(
                several.FIRST_LINE.match(line) or _TOP_OF_RLE.match(line)
            )
        if is_next:
            lines.ahead.append(line)
            return
        yield line
        if directives.END_LINE.match(line):
            return
        if line.startswith("@"):
            in_a_section = bool(several.RULE_SECTION.match(line))


def _closing_comments(lines: _Lines) -> list[str]:
    """Take the comments that belong to the `!` above them, with any pattern that they quote."""
    taken: list[str] = []
    while True:
        gap = lines.take_arrived(lambda line: not line or line.startswith("#"))
        if not lines.ahead:  # No pattern follows yet.
            count = len(list(takewhile(lambda line: not line or rle.REMARK.match(line), gap)))
        elif several.introduces_a_quote("\n".join(gap)) and several.FIRST_LINE.match(lines.peek()):
            taken += gap
            for line in lines:
                taken.append(line)
                if "!" in line and not line.startswith("#"):
                    break
            continue
        else:
            count = rle.count_closing_comments(gap)
        lines.ahead += reversed(gap[count:])
        return taken + gap[:count]


def _joined(lines: Iterable[str]) -> Text:
    text = io.StringIO()
    for line in lines:
        files.check_size(text.tell(), STDIN)
        print(line, file=text)
    return Text(text.getvalue())
