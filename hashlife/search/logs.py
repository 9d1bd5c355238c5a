"""A census as a file: apgsearch's log, and the checkpoint from which it resumes."""

import re
from dataclasses import asdict, replace
from hashlib import md5
from typing import Any

from hashlife.rules import with_definition
from hashlife.search import ledger
from hashlife.search.census import OLD_SOUPS, Census, has_old_soups

# Stored files hold these, so all must always be read. Version 2 adds a table's definition,
# and version 3 says whether the soups are mirrored.
_VERSIONS = 1, 2, 3
_UNSETTLED = "PATHOLOGICAL"  # apgsearch's word for a soup that it gives up.


def as_log(found: Census, version: str) -> str:
    rule = re.sub(r"^([^/M]*)/([^/]*)/([0-9]+)([HV]?)$", r"G\3B\2S\1\4", str(found.rule))
    is_spelt = rule[0] in "BG" and not found.rule.definition
    counts, samples = dict(found.objects), dict(found.samples)
    if found.unsettled:
        counts[_UNSETTLED], samples[_UNSETTLED] = len(found.unsettled), found.unsettled
    start = found.ranges[0][1] if found.ranges else 0
    lines = [
        f"@VERSION hashlife-{version}",
        f"@MD5 {md5(str(found.seed).encode(), usedforsecurity=False).hexdigest()}",
        f"@ROOT {found.seed}",
        f"@RULE {rule.lower().replace('/', '') if is_spelt else rule}",
        f"@SYMMETRY {found.symmetry}",
        *([f"@START {start}"] if start else []),
        *([f"@NOTE It is {OLD_SOUPS}."] if has_old_soups(found) else []),
        f"@NUM_SOUPS {found.soups}",
        f"@NUM_OBJECTS {sum(counts.values())}",
        "\n@CENSUS TABLE",
        *(f"{code} {count}" for code, count in counts.items()),
        "\n@SAMPLE_SOUPIDS",
        *(" ".join([code, *map(str, soups)]) for code, soups in samples.items()),
    ]
    return "\n".join([*lines, ""])


def as_facts(found: Census) -> dict[str, Any]:
    """Its fields, as JSON can hold them."""
    return asdict(found) | {"rule": str(found.rule)}


def save(path: str, found: Census) -> None:
    table = {"definition": found.rule.definition} if found.rule.definition else {}
    ledger.save(path, "census", _VERSIONS[-1], as_facts(found) | table)


def load(path: str) -> Census | None:
    """The census in a checkpoint, or None if there is no such file yet."""
    if (facts := ledger.load(path, "census", _VERSIONS)) is None:
        return None
    del facts["version"]
    definition = facts.pop("definition", None)
    found = Census(**facts)
    return replace(
        found,
        rule=with_definition(str(found.rule), definition),
        longest=[(soup, age) for soup, age in found.longest],
        ranges=tuple((seed, first, end) for seed, first, end in found.ranges),
    )
