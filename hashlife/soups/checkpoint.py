"""A census as JSON, and the checkpoint from which it resumes."""

from dataclasses import asdict, replace
from typing import Any

from hashlife.errors import InputError
from hashlife.files import StrPath
from hashlife.rules import with_definition
from hashlife.runtime import checkpoints
from hashlife.soups.result import Census

# Stored files hold these, so all must always be read. Version 2 adds a table's definition, and
# version 3 says whether the soups are mirrored.
_VERSIONS = 1, 2, 3


def as_json(found: Census) -> dict[str, Any]:
    """Return the fields of a census, as JSON can hold them."""
    return asdict(found) | {"rule": str(found.rule)}


def save(path: StrPath, found: Census) -> None:
    table = {"definition": found.rule.definition} if found.rule.definition else {}
    checkpoints.save(path, "census", _VERSIONS[-1], as_json(found) | table)


def load(path: StrPath) -> Census | None:
    """Return the census in a checkpoint, or None if there is no such file yet."""
    if (fields := checkpoints.load(path, "census", _VERSIONS)) is None:
        return None
    del fields["version"]
    definition = fields.pop("definition", None)
    found = Census(**fields)
    return replace(
        found,
        rule=with_definition(str(found.rule), definition),
        longest=[(soup, age) for soup, age in found.longest],
        ranges=tuple((seed, first, end) for seed, first, end in found.ranges),
    )


def check_resumes(saved: Census, asked: Census, numbers: range, path: StrPath) -> None:
    """Refuse a saved census unless it is the start of the one that was asked for."""
    start = saved.ranges[0][1] if saved.ranges else numbers.start
    is_alike = (saved.seed, saved.rule, saved.symmetry) == (asked.seed, asked.rule, asked.symmetry)
    if not is_alike or start != numbers.start:
        options = f"--seed {saved.seed} --rule {saved.rule} --symmetry {saved.symmetry}"
        raise InputError(
            f"{path} is the checkpoint of another census ({options} --start {start}), and is "
            "left alone"
        )
    if start + saved.soups > numbers.stop:
        raise InputError(
            f"{path} has {saved.soups:,} soups already, which is more than were asked for"
        )
