"""Results on standard output, and everything else on standard error."""

import os
import sys
from contextlib import redirect_stdout, suppress

import click

import hashlife as hl
from hashlife import Box, InputError, Pattern, files, formats
from hashlife.cli import streams
from hashlife.formats import registry
from hashlife.formats.registry import Format
from hashlife.lazy import Record
from hashlife.messages import describe, printable
from hashlife.rules import has_marks


class Destination(Record):
    """How a command's pattern is saved and reported. Making one checks it, before any work."""

    path: str | None = None
    format: str | None = None
    window: Box | None = None
    stats: bool = False
    as_json: bool = False

    def __post_init__(self) -> None:
        if self.format is not None and self.path is None:
            raise click.UsageError("--format needs -o FILE, or -o - for standard output")
        if self.path == "-" and (self.as_json or self.stats):
            raise click.UsageError("with -o -, standard output has no room for --json or --stats")
        self.chosen_format()

    def chosen_format(self) -> Format | None:
        if self.path == "-":
            return registry.by_name(self.format or "rle")
        return None if self.path is None else formats.check_destination(self.path, self.format)

    def save(self, pattern: Pattern) -> None:
        if self.path == "-":
            sys.stdout.buffer.write(pattern.to_text(self.format or "rle").encode())
        elif self.path is not None:
            pattern.write(self.path, self.format)

    def save_and_report(self, pattern: Pattern) -> None:
        """Save a result if that was asked for, and report it even if the saving fails."""
        pattern, path = pattern.crop(self.window) if self.window else pattern, self.path or ""
        is_stream = path == "-" or files.is_stream(path)
        try:
            self.save(pattern)
        except (InputError, OSError) as error:
            if is_stream and isinstance(error, OSError):
                raise
            with redirect_stdout(sys.stderr if is_stream else sys.stdout):
                self.report(pattern)
            if is_stream or not (name := _save_beside(pattern, path)):
                raise
            raise InputError(f"{describe(error)}. The result is saved in {name} instead") from None
        if path != "-":
            self.report(pattern)

    def report(self, pattern: Pattern) -> None:
        used = hl.stats() if self.stats else None
        if self.as_json:
            print_json(summary(pattern) | ({"stats": vars(used)} if used else {}))
            return
        rows = {
            "rule": pattern.rule,
            "generation": pattern.generation,
            "population": pattern.population,
        }
        if has_marks(pattern.rule):
            rows["live"] = pattern.live.population
        if pattern.rule.states > 2:
            counts = (f"{n} in state {state}" for state, n in pattern.populations.items())
            rows["states"] = ", ".join(counts) or "none"
        box = pattern.bounding_box
        rows["bounding box"] = (
            f"{box.width} x {box.height} at ({box.x}, {box.y})" if box else "none"
        )
        if used:
            peak, limit = megabytes(used.peak_memory_bytes), megabytes(used.memory_limit_bytes)
            rows["nodes"] = used.nodes
            rows["memory"] = f"{megabytes(used.memory_bytes)} (peak {peak}, limit {limit})"
            rows["collections"] = used.collections
            rows["time"] = f"{used.step_seconds:.3f} s ({used.collection_seconds:.3f} s collecting)"
        print_rows(rows)


def _save_beside(pattern: Pattern, path: str) -> str | None:
    """Save a Macrocell, which holds any pattern, beside a file that failed. Return its name."""
    name = files.free_name(os.path.splitext(path.removesuffix(".gz"))[0], ".mc")
    with suppress(InputError, OSError):
        pattern.write(name)
        return name
    return None


def say(message: str) -> None:
    """Print a line on standard error."""
    try:
        print(f"hashlife: {printable(message)}", file=sys.stderr)
    except OSError:  # A message that has nowhere to go must not cost the result.
        streams.discard(sys.stderr.fileno())


def print_json(record: object) -> None:
    import json

    print(json.dumps(record))


def print_rows(rows: dict[str, object]) -> None:
    width = max(map(len, rows))
    for label, value in rows.items():
        print(f"{label:{width}}  {value}")


def summary(pattern: Pattern) -> dict[str, object]:
    """Return what the JSON of a pattern says."""
    box = pattern.bounding_box
    fields: dict[str, object] = {
        "rule": str(pattern.rule),
        "generation": pattern.generation,
        "population": pattern.population,
        "bounding_box": box and box._asdict(),
    }
    if pattern.rule.states > 2:
        fields["states"] = pattern.populations
    if has_marks(pattern.rule):
        fields["live"] = pattern.live.population
    return fields


def megabytes(size: int) -> str:
    return f"{size / 2**20:,.1f} MB"
