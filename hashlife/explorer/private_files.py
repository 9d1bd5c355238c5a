"""The files that the explorer keeps for its user, which nobody else may read or change."""

import errno
from pathlib import Path

import platformdirs

from hashlife import files, system


def state_folder() -> Path:
    """Return the folder for work that was not saved."""
    return platformdirs.user_state_path("hashlife", appauthor=False)


def write_private(path: Path, data: bytes) -> None:
    """Write a new file atomically, for the user alone. Its folder is made if need be."""
    if not path.is_absolute():  # There is no home, and this would litter the working folder.
        raise OSError(errno.ENOENT, "there is no home folder", str(path))
    for folder in reversed(path.parents):
        if not folder.exists():
            folder.mkdir(mode=0o700, exist_ok=True)
    if system.others_may_write(path.parent):
        raise PermissionError(errno.EPERM, "others may write there", str(path.parent))
    files.write_bytes(path, data)
    path.chmod(0o600)
