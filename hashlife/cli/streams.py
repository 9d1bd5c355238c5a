"""The standard streams, set up so that no output is lost without an error."""

import errno
import io
import os
import sys
from typing import TYPE_CHECKING

from hashlife import system

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class _StandardOutput(io.FileIO):
    """A file that raises one named error and then drops all data, which Python retries at exit."""

    def write(self, data: "ReadableBuffer") -> int:
        try:
            return os.write(self.fileno(), data)
        except OSError as error:
            discard(self.fileno())
            number = errno.EPIPE if error.errno in system.CLOSED_PIPE_ERRORS else error.errno
            raise OSError(number, error.strerror, "standard output") from None


def discard(descriptor: int) -> None:
    """Send whatever is written to a descriptor from now on to the null device."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), descriptor)


def prepare() -> None:
    """Replace any closed standard stream, and make standard output report every failure."""
    for stream, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, stream) is None:  # It was closed.
            nowhere = os.open(os.devnull, os.O_RDWR)
            setattr(sys, stream, open(nowhere, mode, closefd=False))  # noqa: SIM115
    if system.is_console(sys.stdout):
        return
    # There is always a buffer: without one, Python ignores a write that the system cuts short.
    given = sys.stdout
    sys.stdout = io.TextIOWrapper(
        io.BufferedWriter(_StandardOutput(given.fileno(), "w", closefd=False)),
        system.output_encoding(),
        errors="replace",
        line_buffering=given.isatty() or isinstance(given.buffer, io.RawIOBase),
    )
