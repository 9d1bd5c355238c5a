"""Getting text out of files and into them: gzip, the size limit, and atomic writes."""

import errno
import gzip
import io
import os
import shutil
import zlib
from contextlib import suppress
from typing import IO

from hashlife.errors import FormatError, InputError

MAX_TEXT_BYTES = 1 << 30
GZIP_MAGIC = b"\x1f\x8b"
_BEST_COMPRESSION = 1032
_BLOCK_BYTES = 1 << 20

StrPath = str | os.PathLike[str]


def read_text(file: IO[bytes], name: str | None) -> str:
    """A file's text. Bytes that are not UTF-8, as in old comments, become U+FFFD."""
    data = _read_bounded(file, name)
    if data.startswith(GZIP_MAGIC):
        try:
            packed = gzip.GzipFile(fileobj=io.BytesIO(data))
            if len(data) * _BEST_COMPRESSION > MAX_TEXT_BYTES:  # Measure it before holding it.
                size = 0
                while block := packed.read(_BLOCK_BYTES):
                    check_size(size := size + len(block), name)
                packed.rewind()
            data = _read_bounded(packed, name)
        except (OSError, EOFError, zlib.error) as fault:
            raise FormatError(f"the gzip data is damaged or cut short ({fault})", name) from None
    return data.decode("utf-8-sig", errors="replace")


def _read_bounded(file: IO[bytes] | gzip.GzipFile, name: str | None) -> bytes:
    data = io.BytesIO()
    while block := file.read(_BLOCK_BYTES):
        if isinstance(block, str):
            raise TypeError("open the file in binary mode, with 'rb'")
        is_first = data.tell() == 0
        data.write(block)
        check_size(data.tell(), name)
        if is_first and b"\0" in block and not block.startswith(GZIP_MAGIC):
            break  # This is not text, and the parser will say so.
    return data.getvalue()


def check_size(size: int, name: str | None) -> None:
    if size > MAX_TEXT_BYTES:
        raise FormatError(f"it holds more than the limit of {MAX_TEXT_BYTES >> 20} MB", name)


def check_writable(path: StrPath) -> None:
    """Raise now the error that writing would probably raise later."""
    folder = os.path.dirname(os.path.realpath(path))
    if os.path.isdir(path):
        raise IsADirectoryError(errno.EISDIR, "is a folder", os.fspath(path))
    if not os.path.isdir(folder):
        raise FileNotFoundError(errno.ENOENT, "its folder does not exist", os.fspath(path))
    if not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise PermissionError(errno.EACCES, "permission denied", os.fspath(path))


def check_ending(path: StrPath, endings: tuple[str, ...]) -> str:
    """Which of these kinds of file a name asks for, if it can be written."""
    ending = os.path.splitext(path)[1][1:].lower()
    if ending not in endings:
        raise InputError(f"{path}: end the name in {' or '.join(f'.{each}' for each in endings)}")
    check_writable(path)
    return ending


def write_bytes(path: StrPath, data: bytes) -> None:
    """Write a file, gzipped if its name says so. It is replaced whole or not at all."""
    check_writable(path)
    compress = os.fspath(path).lower().endswith(".gz")
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # A pipe or a device.
            with open(path, "wb") as file:
                _write_data(file, data, compress)
        else:
            _replace(os.path.realpath(path), data, compress)
    except OSError as fault:
        raise OSError(fault.errno, fault.strerror, os.fspath(path)) from None


def _replace(path: str, data: bytes, compress: bool) -> None:
    draft = os.path.join(os.path.dirname(path), f".hashlife-{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(path, draft)
            _write_data(file, data, compress)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)


def _write_data(file: IO[bytes], data: bytes, compress: bool) -> None:
    if not compress:
        file.write(data)
        return
    with gzip.GzipFile("", "wb", compresslevel=4, fileobj=file, mtime=0) as packed:
        for start in range(0, len(data), _BLOCK_BYTES):  # In blocks, so that Ctrl-C is heard.
            packed.write(data[start : start + _BLOCK_BYTES])
