"""All that differs between Linux, macOS and Windows, in Python. The C side is core/system.h."""

import errno
import os
import signal
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

if sys.platform == "win32":
    MOST_PROCESSES = 61  # Windows cannot wait on more at once.
    STOP_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGBREAK
    CLOSED_PIPE_ERRORS = errno.EPIPE, errno.EINVAL
    # Where Golly keeps its user's rules, and where its own may be. A * stands for its version.
    USERS_RULE_FOLDERS = [os.path.expandvars(r"%APPDATA%\Golly\Rules")]
    GOLLYS_RULE_FOLDERS = [  # It has no installer, so it is wherever its zip was unpacked.
        os.path.join(os.path.expandvars(place), *["golly*"] * depth, "Rules")
        for place in ("%ProgramFiles%", "%SystemDrive%\\", "~", r"~\Desktop", r"~\Downloads")
        for depth in (1, 2)
    ]
else:
    MOST_PROCESSES = 1024
    STOP_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
    CLOSED_PIPE_ERRORS = (errno.EPIPE,)
    USERS_RULE_FOLDERS = ["~/.golly/Rules", "~/Library/Application Support/Golly/Rules"]
    GOLLYS_RULE_FOLDERS = [
        os.path.join(sys.prefix, "share/golly/Rules"),
        "/usr/local/share/golly/Rules",
        "/usr/share/golly/Rules",
        "/Applications/[Gg]olly*/Rules",
        "~/Applications/[Gg]olly*/Rules",
    ]

_REPLACE_SECONDS = 2.0


# The machine


def usable_memory() -> int:
    """Return the bytes of memory that the machine has, or that a container or a batch job has."""
    if sys.platform == "linux":
        import proclimits

        if share := proclimits.get_memory_budget():
            return share.limit
    if sys.platform == "win32":
        import ctypes

        status = (ctypes.c_uint64 * 8)(64)  # A MEMORYSTATUSEX, which starts with its own size.
        ctypes.windll.kernel32.GlobalMemoryStatusEx(status)
        return int(status[1])
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def allowed_cores() -> int:
    """Return the number of cores that this process may be scheduled on."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def processor_quota() -> float | None:
    """Return the cores' worth of time that a container or a batch job may use. It is slow."""
    if sys.platform == "linux":
        import proclimits

        return proclimits.get_cpu_limit()
    return None


# Processes and signals


def at_fork(**hooks: Callable[[], object]) -> None:
    """Do as `os.register_at_fork` does, on the systems that can fork."""
    if sys.platform != "win32":
        os.register_at_fork(**hooks)


def heeded_signals() -> list[signal.Signals]:
    """Return the signals that should stop a command. `nohup` and `&` ask for some to be ignored."""
    ignored = {each for each in STOP_SIGNALS if signal.getsignal(each) == signal.SIG_IGN}
    return [each for each in STOP_SIGNALS if each not in ignored - {signal.SIGTERM}]


def call_when_stopped(loop: "AbstractEventLoop", callback: Callable[[], object]) -> None:
    """Have an event loop call a function when one of `heeded_signals` comes."""
    for number in heeded_signals():
        if sys.platform == "win32":
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(callback))
        else:
            loop.add_signal_handler(number, callback)


@contextmanager
def children_deaf_to_ctrl_c() -> Iterator[None]:
    """Keep Ctrl-C from the processes that start inside this, until they set their own handlers."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    else:
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)


def command_arguments() -> list[str]:
    """Return the command's arguments, with `*.rle` expanded where the shell does not do that."""
    if sys.platform != "win32":
        return sys.argv[1:]
    from glob import glob

    def expanded(word: str) -> list[str]:
        is_wild = "*" in word or "?" in word
        return (sorted(glob(word.replace("[", "[[]"))) if is_wild else []) or [word]

    return [name for word in sys.argv[1:] for name in expanded(word)]


# Files and streams


def is_console(stream: object) -> bool:
    """Return whether a stream is Windows' console, which takes text and not bytes."""
    buffer = getattr(stream, "buffer", None)
    return type(getattr(buffer, "raw", buffer)).__name__ == "_WindowsConsoleIO"


def output_encoding() -> str:
    """Return the encoding for standard output. Windows' default for a file lacks most letters."""
    is_default = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
    return "utf-8" if is_default else sys.stdout.encoding


def is_open_for_writing(descriptor: int) -> bool:
    if sys.platform == "win32":  # Only writing can tell.
        return True
    import fcntl

    return fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE != os.O_RDONLY


def may_write(path: str | os.PathLike[str]) -> bool:
    return os.access(path, os.W_OK, effective_ids=sys.platform != "win32")


def only_its_owner_may_replace(path: str) -> bool:
    """Return whether a file is another user's, in a folder like /tmp that protects it."""
    if sys.platform == "win32":
        return False
    folder = os.stat(os.path.dirname(path))
    owners = 0, os.stat(path).st_uid, folder.st_uid
    return bool(folder.st_mode & stat.S_ISVTX) and os.geteuid() not in owners


def others_may_write(folder: os.PathLike[str]) -> bool:
    """Return whether other users could change a folder. On Windows, a user's AppData is private."""
    if sys.platform == "win32":
        return False
    status = os.stat(folder)
    return status.st_uid != os.geteuid() or bool(status.st_mode & (stat.S_IWGRP | stat.S_IWOTH))


def replace_file(draft: str, path: str) -> None:
    """Rename a file over another, atomically.

    Windows refuses while either is open, as it often is for a moment in a virus scanner.
    """
    deadline = time.monotonic() + _REPLACE_SECONDS
    while True:
        try:
            return os.replace(draft, path)
        except PermissionError:
            if sys.platform != "win32":
                raise
            if time.monotonic() > deadline:
                raise PermissionError(errno.EACCES, "another program has it open") from None
            time.sleep(0.02)
