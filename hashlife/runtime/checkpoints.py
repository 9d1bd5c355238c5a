"""Saving long work as it goes, so that it can be resumed.

A search's checkpoint is JSON that names its kind and version, with a check against damage.
"""

import json
import os
import time
from collections.abc import Callable, Container, Generator, Iterable
from hashlib import md5
from typing import Any, TypeVar

from hashlife import files
from hashlife.errors import InputError
from hashlife.files import StrPath

State = TypeVar("State")

SEARCH_SECONDS = 10.0  # between the checkpoints of a search, by default


def saving(
    first: State, later: Iterable[State], save: Callable[[State], None], every_seconds: float
) -> Generator[State, None, None]:
    """Yield the later states of some work. Save one at first, at intervals, and however it ends."""
    state = saved = first
    save(first)
    due = time.monotonic() + every_seconds
    try:
        for state in later:
            if time.monotonic() >= due:
                save(state)
                saved, due = state, time.monotonic() + every_seconds
            yield state
    finally:
        if state is not saved:
            save(state)


def check_path(path: StrPath) -> None:
    """Refuse a checkpoint's path unless the file can be written and read back."""
    if files.is_stream(path):
        raise InputError(f"{path}: a checkpoint is read back, so it must be an ordinary file")
    files.check_writable(path)


def save(path: StrPath, kind: str, version: int, fields: dict[str, Any]) -> None:
    whole = {"kind": f"hashlife {kind} checkpoint", "version": version, kind: fields}
    files.write_bytes(path, json.dumps(whole | {"check": _check(fields)}).encode() + b"\n")


def load(path: StrPath, kind: str, versions: Container[int]) -> dict[str, Any] | None:
    """Return the fields with their `version`, or None if there is no file yet."""
    check_path(path)
    if not os.path.exists(path):
        return None
    try:
        with open(path, "rb") as file:
            saved = json.loads(files.read_text(file, str(path)))
        is_ours = saved["kind"] == f"hashlife {kind} checkpoint"
        is_newer = is_ours and saved["version"] not in versions
        is_whole = is_ours and not is_newer and saved["check"] == _check(saved[kind])
    except (ValueError, KeyError, TypeError, RecursionError):
        is_newer = is_whole = False
    if is_newer:
        raise InputError(f"{path} is a checkpoint of a newer hashlife, and is left alone")
    if not is_whole:
        raise InputError(f"{path} is damaged or no {kind} checkpoint, and is left alone")
    return dict(saved[kind], version=saved["version"])


def _check(fields: object) -> str:
    return md5(json.dumps(fields).encode(), usedforsecurity=False).hexdigest()
