"""A census as a file: apgsearch's log, and the checkpoint from which it resumes."""

import re
from dataclasses import asdict, replace
from hashlib import md5
from typing import Any

from hashlife.rules import with_definition
from hashlife.search import ledger
from hashlife.search.census import Census

# Stored files hold these, so all must always be read. Version 2 adds a table's definition.
_VERSIONS = 1, 2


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
    ledger.save(path, "census", 2 if table else 1, as_facts(found) | table)


def load(path: str) -> Census | None:
    """The census in a checkpoint, or None if there is no such file yet."""
    if (facts := ledger.load(path, "census", _VERSIONS)) is None:
        return None
    definition = facts.pop("definition", None)
    found = Census(**facts)
    return replace(
        found,
        rule=with_definition(str(found.rule), definition),
        longest=[(soup, age) for soup, age in found.longest],
        ranges=tuple((seed, first, end) for seed, first, end in found.ranges),
    )
