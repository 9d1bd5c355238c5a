"""Getting text out of files and into them: gzip, the size limit, and atomic writes."""

import errno
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from typing import IO

from hashlife import system
from hashlife.errors import FormatError, InputError

MAX_TEXT_BYTES = 1 << 30
GZIP_MAGIC = b"\x1f\x8b"
ZIP_MAGIC = b"PK\3\4", b"PK\5\6"
_BEST_COMPRESSION = 1032
_BLOCK_BYTES = 1 << 20
_MOST_LINKS = 40
_DESCRIPTOR = r"/(?:dev|proc/(?P<process>[0-9]+)(?:/task/[0-9]+)?)/fd/(?P<number>[0-9]{1,9})"

StrPath = str | os.PathLike[str]


def read_text(file: IO[bytes], name: str | None) -> str:
    return as_text(read_bounded(file, name), name)


def as_text(data: bytes, name: str | None, most: int | None = None) -> str:
    """Return the text of a file, decompressing it to at most `most` bytes if it is gzipped.

    Bytes that are not UTF-8, as in old comments, become U+FFFD.
    """
    if data.startswith(GZIP_MAGIC):
        import gzip
        import zlib

        try:
            packed = gzip.GzipFile(fileobj=io.BytesIO(data))
            if len(data) * _BEST_COMPRESSION > (most or MAX_TEXT_BYTES):  # Measure it first.
                size = 0
                while block := packed.read(_BLOCK_BYTES):
                    check_size(size := size + len(block), name, most)
                packed.rewind()
            data = read_bounded(packed, name)
        except (OSError, EOFError, zlib.error) as error:
            raise FormatError(f"the gzip data is damaged or cut short ({error})", name) from None
    return data.decode("utf-8-sig", errors="replace")


def read_bounded(file: IO[bytes] | io.BufferedIOBase, name: str | None) -> bytes:
    """Return the bytes of a file, unless it is past the size limit."""
    data = io.BytesIO()
    while block := file.read(_BLOCK_BYTES):
        if isinstance(block, str):
            raise TypeError("open the file in binary mode, with 'rb'")
        is_first = data.tell() == 0
        data.write(block)
        check_size(data.tell(), name)
        if is_first and b"\0" in block and not block.startswith((GZIP_MAGIC, *ZIP_MAGIC)):
            break  # This is not text, and the parser will say so.
    return data.getvalue()


def check_size(size: int, name: str | None, most: int | None = None) -> None:
    if size > (most := most or MAX_TEXT_BYTES):
        raise FormatError(f"it holds more than the limit of {most >> 20} MB", name)


def free_name(stem: str, ending: str) -> str:
    """Return `stem + ending`, or if that file exists, the first free name with a number added."""
    numbered = (f"{stem}-{number}{ending}" for number in count(2))
    return next(name for name in chain([stem + ending], numbered) if not os.path.lexists(name))


def is_stream(path: StrPath) -> bool:
    """Return whether a path is a pipe, a device or a descriptor, and so is appended to."""
    is_special = os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
    return is_special or bool(_descriptor_name(path))


def _descriptor_name(path: StrPath) -> re.Match[str] | None:
    """Follow links as far as a name like /dev/fd/1. `realpath` would go on to the open file."""
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(path)
        path = os.path.join(folder := os.path.realpath(folder), name)
        if (found := re.fullmatch(_DESCRIPTOR, path)) or not os.path.islink(path):
            return found
        path = os.path.join(folder, os.readlink(path))
    return None


def _own_descriptor(path: StrPath) -> int | None:
    found = _descriptor_name(path)
    return int(found["number"]) if found and found["process"] in (None, str(os.getpid())) else None


@contextmanager
def _errors_naming(path: StrPath) -> Iterator[None]:
    """Make any `OSError` name this path, and not a temporary file or the target of a link."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def check_writable(path: StrPath) -> None:
    """Raise now the error that writing would probably raise later."""
    with _errors_naming(path):
        if (descriptor := _own_descriptor(path)) is not None:
            if not system.is_open_for_writing(descriptor):
                raise OSError(errno.EBADF, "it is not open for writing")
        elif os.path.isdir(real := os.path.realpath(path)):
            raise OSError(errno.EISDIR, "is a folder")
        elif os.path.exists(path) and not system.may_write(path):
            raise OSError(errno.EACCES, "permission denied")
        elif not is_stream(path):
            _check_replaceable(real)


def _check_replaceable(path: str) -> None:
    try:  # Permission bits do not tell of quotas, or of what a file server allows.
        with _temporary_beside(path):
            pass
    except (FileNotFoundError, NotADirectoryError):
        raise OSError(errno.ENOENT, "its folder does not exist") from None
    except PermissionError:
        raise OSError(errno.EACCES, "permission denied: its folder cannot be written") from None
    if os.path.exists(path) and system.only_its_owner_may_replace(path):
        raise OSError(errno.EPERM, "permission denied: only its owner may replace it")


def check_ending(path: StrPath, endings: tuple[str, ...]) -> str:
    """Return the ending of a path, which must be one of these. Check that it can be written."""
    ending = os.path.splitext(path)[1][1:].lower()
    if ending not in endings:
        raise InputError(f"{path}: end the name in {' or '.join(f'.{each}' for each in endings)}")
    check_writable(path)
    return ending


def write_bytes(path: StrPath, data: bytes) -> None:
    """Write a file, gzipped if its name says so. It is replaced whole or not at all."""
    check_writable(path)
    compress = os.fspath(path).lower().endswith(".gz")
    with _errors_naming(path):
        if is_stream(path):
            with _open_stream(path) as file:
                _write_data(file, data, compress)
        else:
            _replace(os.path.realpath(path), data, compress)


def _open_stream(path: StrPath) -> IO[bytes]:
    if (descriptor := _own_descriptor(path)) is None:
        return open(path, "ab")
    for printed in sys.stdout, sys.stderr:  # What was printed before comes out before.
        if printed and not printed.closed:
            printed.flush()
    return open(descriptor, "wb", closefd=False)


@contextmanager
def _temporary_beside(path: str) -> Iterator[IO[bytes]]:
    """Open a temporary file beside a path. It is removed afterwards, unless it was renamed."""
    name = os.path.join(os.path.dirname(path), f".hashlife-{os.urandom(8).hex()}.tmp")
    try:
        with open(name, "xb") as file:
            yield file
    finally:
        if os.path.exists(name):
            os.unlink(name)


def _replace(path: str, data: bytes, compress: bool) -> None:
    with _temporary_beside(path) as file:
        with suppress(FileNotFoundError):
            os.chmod(file.name, os.stat(path).st_mode & 0o7777)
        _write_data(file, data, compress)
        file.flush()
        os.fsync(file.fileno())
        file.close()
        system.replace_file(file.name, path)


def _write_data(file: IO[bytes], data: bytes, compress: bool) -> None:
    if not compress:
        file.write(data)
        return
    import gzip

    with gzip.GzipFile("", "wb", compresslevel=4, fileobj=file, mtime=0) as packed:
        for start in range(0, len(data), _BLOCK_BYTES):  # In blocks, so that Ctrl-C is heard.
            packed.write(data[start : start + _BLOCK_BYTES])
