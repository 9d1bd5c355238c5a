"""Zip files of patterns and their rules. Nothing is unpacked to disk, and no script is run."""

import bz2
import io
import lzma
import re
import zipfile
import zlib
from contextlib import suppress
from copy import copy
from pathlib import PurePosixPath
from typing import IO

from hashlife import files
from hashlife.errors import FormatError
from hashlife.formats.document import Text
from hashlife.rules.path import ENDINGS, RulePath, RuleText

MOST_RULE_BYTES = 256 << 20  # in all

_PATTERN = re.compile(r"(?i).*\.(rle|mc|mcl|cells|lif|life|l|apg)(\.gz)?")
_MAYBE_PATTERN = re.compile(r"(?i)(?!.*(readme|licen[cs]e))(.*/)?[^./]+(\.txt)?")
_JUNK = re.compile(r"(.*/)?(__MACOSX/.*|\.[^/]*|)")
_MOST_LISTED = 40
_BEST_COMPRESSION = 1100  # The usual method, deflate, cannot do so well.
_ALWAYS_INFLATED_BYTES = 16 << 20
_BLOCK_BYTES = 4096  # LZMA inflates all that one read takes from the file.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    RuntimeError,
    OverflowError,
)


def open_pattern(data: bytes, name: str | None, choice: str | None, rule_path: RulePath) -> Text:
    """Return the pattern that `choice` names, or else the only one."""
    most = max(len(data) * _BEST_COMPRESSION, _ALWAYS_INFLATED_BYTES)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = {e.filename: e for e in archive.infolist() if not _JUNK.fullmatch(e.filename)}
            chosen = _choose(list(entries), name, choice)
            rules = [entry for path, entry in entries.items() if path.lower().endswith(ENDINGS)]
            if (size := sum(entry.file_size for entry in rules)) > MOST_RULE_BYTES:
                raise FormatError(f"it has more than {MOST_RULE_BYTES >> 20} MB of rules", name)
            if size > most:
                raise _inflates_too_much(name)
            embedded = tuple(
                RuleText(PurePosixPath(entry.filename).stem, *_read(archive, entry, name, most))
                for entry in sorted(rules, key=lambda entry: _rank(entry.filename, chosen))
            )
            text, source = _read(archive, entries[chosen], name, most)
            return Text(text, source, rule_path._replace(embedded=embedded))
    except FormatError:
        raise
    except _DAMAGE as error:
        cause = f"the zip file is damaged, cut short or locked ({str(error)[:100]})"
    raise FormatError(cause, name)


def choices(data: bytes) -> list[str]:
    """Return the names of a zip file's patterns. Errors are left for `open_pattern` to report."""
    with suppress(*_DAMAGE), zipfile.ZipFile(io.BytesIO(data)) as archive:
        return _patterns([path for path in archive.namelist() if not _JUNK.fullmatch(path)])
    return []


def _patterns(paths: list[str]) -> list[str]:
    return [*filter(_PATTERN.fullmatch, paths)] or [*filter(_MAYBE_PATTERN.fullmatch, paths)]


def _read(
    archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str | None, most: int
) -> tuple[str, str]:
    """Return the text of a member, which may inflate to `most` bytes, and its name."""
    source = f"{name}/{entry.filename}" if name else entry.filename
    files.check_size(entry.file_size, source)
    if entry.file_size > most:
        raise _inflates_too_much(source)
    data = io.BytesIO()
    with _opened(archive, entry) as file:
        while data.tell() <= entry.file_size and (block := file.read(_BLOCK_BYTES)):
            data.write(block)
    if data.tell() != entry.file_size:
        raise zipfile.BadZipFile("a file has another size than it says")
    return files.as_text(data.getvalue(), source, min(most, files.MAX_TEXT_BYTES)), source


def _inflates_too_much(name: str | None) -> FormatError:
    cause = f"it inflates more than {_BEST_COMPRESSION:,} times, as pattern files do not"
    return FormatError(f"{cause}: if you trust it, unpack it first", name)


def _opened(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    """Open a member so that a small read does little work. `zipfile` inflates bzip2 all at once."""
    if entry.compress_type != zipfile.ZIP_BZIP2:
        return archive.open(entry)
    packed = copy(entry)
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, entry.compress_size
    del packed.CRC  # It is of the inflated bytes, and bzip2 has its own.
    return bz2.BZ2File(io.BytesIO(archive.read(packed)))


def _rank(path: str, pattern: str) -> tuple[bool, bool]:
    """Return a key that sorts rules in the pattern's folder first, and then `.rule` files."""
    is_elsewhere = PurePosixPath(path).parent != PurePosixPath(pattern).parent
    return is_elsewhere, not path.lower().endswith(".rule")


def _choose(paths: list[str], name: str | None, choice: str | None) -> str:
    if choice in paths:
        return choice
    patterns = _patterns(paths)
    chosen = [path for path in patterns if not choice or f"/{path}".endswith(f"/{choice}")]
    if len(chosen) == 1:
        return chosen[0]
    if not patterns:
        found = f", only {_listed(paths)}" if paths else ""
        if any(path.lower().endswith((".lua", ".py", ".pl")) for path in paths):
            found += "; scripts are not run"
        raise FormatError(f"it holds no pattern{found}", name)
    count = f"{len(chosen)} patterns" if chosen else f"no {choice}"
    example = f"{name or 'FILE.zip'}/{(chosen or patterns)[0]}"
    raise FormatError(
        f"it holds {count}. Choose as in {example!r}, from: {_listed(chosen or patterns)}", name
    )


def _listed(paths: list[str]) -> str:
    more = f" and {len(paths) - _MOST_LISTED:,} more" if len(paths) > _MOST_LISTED else ""
    return ", ".join(paths[:_MOST_LISTED]) + more
