"""The files that hashlife keeps for its user, which nobody else may read or change."""

import errno
import os
from pathlib import Path
from typing import IO

import platformdirs

_WRITABLE_BY_OTHERS = 0o022


def cache_folder() -> Path:
    """Return the folder for files that can be made again."""
    return platformdirs.user_cache_path("hashlife", appauthor=False)


def state_folder() -> Path:
    """Return the folder for files that cannot, such as work that was not saved."""
    return platformdirs.user_state_path("hashlife", appauthor=False)


def open_private(path: Path) -> IO[bytes]:
    """Open a file for reading, unless anyone else could have written it or its folder."""
    _check_private(path.parent, os.stat(path.parent))
    file = open(path, "rb")  # noqa: SIM115
    try:
        _check_private(path, os.fstat(file.fileno()))
    except OSError:
        file.close()
        raise
    return file


def write_private(path: Path, data: bytes) -> None:
    """Write a file atomically, for the user alone. Its folder is made if need be."""
    import tempfile  # It is slow to load, and seldom needed.

    if not path.is_absolute():  # There is no home, and this would litter the working folder.
        raise OSError(errno.ENOENT, "there is no home folder", str(path))
    for folder in reversed(path.parents):
        if not folder.exists():
            folder.mkdir(mode=0o700, exist_ok=True)
    _check_private(path.parent, os.stat(path.parent))
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.touch(0o600)
        draft.write_bytes(data)
        draft.replace(path)


def _check_private(path: Path, status: os.stat_result) -> None:
    if status.st_uid != os.geteuid() or status.st_mode & _WRITABLE_BY_OTHERS:
        raise PermissionError(errno.EPERM, "others may write there", str(path))
