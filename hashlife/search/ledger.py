"""The checkpoint of a search: JSON that names its kind and version, with a check against damage."""

import json
import os
from collections.abc import Container
from hashlib import md5
from typing import Any

from hashlife import files
from hashlife.errors import InputError


def save(path: str, kind: str, version: int, facts: dict[str, Any]) -> None:
    whole = {"kind": f"hashlife {kind} checkpoint", "version": version, kind: facts}
    files.write_bytes(path, json.dumps(whole | {"check": _check(facts)}).encode() + b"\n")


def load(path: str, kind: str, versions: Container[int]) -> dict[str, Any] | None:
    """Return the facts with their `version`, or None if there is no file yet."""
    if files.is_stream(path):
        raise InputError(f"{path}: a checkpoint is read back, so it must be an ordinary file")
    files.check_writable(path)
    if not os.path.exists(path):
        return None
    try:
        with open(path, "rb") as file:
            saved = json.loads(files.read_text(file, path))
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


def _check(facts: object) -> str:
    return md5(json.dumps(facts).encode(), usedforsecurity=False).hexdigest()
