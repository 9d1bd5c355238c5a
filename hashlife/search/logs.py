"""A census as a file: apgsearch's log, and the checkpoint from which it resumes."""

import json
import os
import re
from dataclasses import asdict, replace
from hashlib import md5
from typing import Any

from hashlife import files
from hashlife.errors import InputError
from hashlife.rules import with_definition
from hashlife.search.census import Census

# Stored files hold these, so all must always be read. Version 2 adds a table's definition.
_KIND, _VERSIONS = "hashlife census checkpoint", (1, 2)


def as_log(found: Census, version: str) -> str:
    rule = re.sub(r"^([^/M]*)/([^/]*)/([0-9]+)([HV]?)$", r"G\3B\2S\1\4", str(found.rule))
    is_spelt = rule[0] in "BG" and not found.rule.definition
    lines = [
        f"@VERSION hashlife-{version}",
        f"@MD5 {md5(str(found.seed).encode(), usedforsecurity=False).hexdigest()}",
        f"@ROOT {found.seed}",
        f"@RULE {rule.lower().replace('/', '') if is_spelt else rule}",
        f"@SYMMETRY {found.symmetry}",
        f"@NUM_SOUPS {found.soups}",
        f"@NUM_OBJECTS {sum(found.objects.values())}",
        "\n@CENSUS TABLE",
        *(f"{code} {count}" for code, count in found.objects.items()),
        "\n@SAMPLE_SOUPIDS",
        *(" ".join([code, *map(str, soups)]) for code, soups in found.samples.items()),
    ]
    return "\n".join([*lines, ""])


def as_facts(found: Census) -> dict[str, Any]:
    """Its fields, as JSON can hold them."""
    return asdict(found) | {"rule": str(found.rule)}


def save(path: str, found: Census) -> None:
    table = {"definition": found.rule.definition} if found.rule.definition else {}
    facts = {"kind": _KIND, "version": 2 if table else 1, "census": as_facts(found) | table}
    files.write_bytes(path, json.dumps(facts | {"check": _check(facts["census"])}).encode() + b"\n")


def load(path: str) -> Census | None:
    """The census in a checkpoint, or None if there is no such file yet. It must be writable."""
    if files.is_stream(path):
        raise InputError(f"{path}: a checkpoint is read back, so it must be an ordinary file")
    files.check_writable(path)
    if not os.path.exists(path):
        return None
    try:
        with open(path, "rb") as file:
            saved = json.loads(files.read_text(file, path))
        is_ours = saved["kind"] == _KIND
        is_newer = is_ours and saved["version"] not in _VERSIONS
        is_whole = is_ours and not is_newer and saved["check"] == _check(saved["census"])
    except (ValueError, KeyError, TypeError, RecursionError):
        is_newer = is_whole = False
    if is_newer:
        raise InputError(f"{path} is a checkpoint of a newer hashlife, and is left alone")
    if not is_whole:
        raise InputError(f"{path} is damaged or no census checkpoint, and is left alone")
    definition = saved["census"].pop("definition", None)
    found = Census(**saved["census"])
    return replace(
        found,
        rule=with_definition(str(found.rule), definition),
        longest=[(soup, age) for soup, age in found.longest],
        ranges=tuple((seed, first, end) for seed, first, end in found.ranges),
    )


def _check(facts: object) -> str:
    return md5(json.dumps(facts).encode(), usedforsecurity=False).hexdigest()
