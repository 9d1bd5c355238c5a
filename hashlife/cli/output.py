"""Results on standard output, and everything else on standard error."""

import json
import os
import sys
from contextlib import redirect_stdout, suppress
from dataclasses import asdict

import typer

from hashlife import Box, InputError, Pattern, Stats, files, formats, stats
from hashlife.cli import streams
from hashlife.formats import registry
from hashlife.formats.registry import Format
from hashlife.messages import describe, printable
from hashlife.rules import has_marks


def say(message: str) -> None:
    try:
        print(f"hashlife: {printable(message)}", file=sys.stderr)
    except OSError:  # A remark that has nowhere to go must not cost the result.
        streams.discard(sys.stderr.fileno())


def print_rows(rows: list[tuple[str, object]]) -> None:
    width = max(len(label) for label, _ in rows)
    for label, value in rows:
        print(f"{label:{width}}  {value}")


def summary(pattern: Pattern) -> dict[str, object]:
    box = pattern.bounding_box
    facts: dict[str, object] = {
        "rule": str(pattern.rule),
        "generation": pattern.generation,
        "population": pattern.population,
        "bounding_box": box and box._asdict(),
    }
    if pattern.rule.states > 2:
        facts["states"] = pattern.populations
    if has_marks(pattern.rule):
        facts["live"] = pattern.live.population
    return facts


def deliver(
    pattern: Pattern,
    window: object,
    path: str | None,
    format: str | None,
    with_stats: bool,
    as_json: bool,
) -> None:
    """Save a command's result if it was asked to, and report it even if that fails."""
    if isinstance(window, Box):
        pattern = pattern.crop(window)
    try:
        if path is not None:
            save(pattern, path, format)
    except (InputError, OSError) as fault:
        if isinstance(fault, OSError) and (path == "-" or files.is_stream(path or "")):
            raise
        rescued = _save_beside(pattern, path)
        with redirect_stdout(sys.stderr if path == "-" else sys.stdout):
            _report(pattern, as_json, stats() if with_stats else None)
        if not rescued:
            raise
        raise InputError(f"{describe(fault)}. The result is saved in {rescued} instead") from None
    if path != "-":
        _report(pattern, as_json, stats() if with_stats else None)


def _save_beside(pattern: Pattern, path: str | None) -> str | None:
    """Save a Macrocell, which holds any pattern, beside a file that failed. Return its name."""
    if path is None or path == "-" or files.is_stream(path):
        return None
    name = files.free_name(os.path.splitext(path.removesuffix(".gz"))[0], ".mc")
    with suppress(InputError, OSError):
        pattern.write(name)
        return name
    return None


def _report(pattern: Pattern, as_json: bool, stats: Stats | None) -> None:
    if as_json:
        print(json.dumps(summary(pattern) | ({"stats": asdict(stats)} if stats else {})))
        return
    box = pattern.bounding_box
    rows: list[tuple[str, object]] = [
        ("rule", pattern.rule),
        ("generation", pattern.generation),
        ("population", pattern.population),
        ("bounding box", f"{box.width} x {box.height} at ({box.x}, {box.y})" if box else "none"),
    ]
    if pattern.rule.states > 2:
        counts = ", ".join(f"{n} in state {state}" for state, n in pattern.populations.items())
        rows.insert(3, ("states", counts or "none"))
    if has_marks(pattern.rule):
        rows.insert(3, ("live", pattern.live.population))
    if stats:
        peak, limit = megabytes(stats.peak_memory_bytes), megabytes(stats.memory_limit_bytes)
        rows += [
            ("nodes", stats.nodes),
            ("memory", f"{megabytes(stats.memory_bytes)} (peak {peak}, limit {limit})"),
            ("collections", stats.collections),
            ("time", f"{stats.step_seconds:.3f} s ({stats.collection_seconds:.3f} s collecting)"),
        ]
    print_rows(rows)


def check_output(path: str | None, format: str | None, needs_stdout: bool = False) -> None:
    """Fail before the work, not after it."""
    if format is not None and path is None:
        raise typer.BadParameter("--format needs -o FILE, or -o - for standard output")
    if path == "-" and needs_stdout:
        raise typer.BadParameter("with -o -, standard output has no room for --json or --stats")
    if path is not None and path != "-":
        formats.check_destination(path, format)


def format_for(path: str, format: str | None) -> Format:
    """Return the format that a result is to be saved in."""
    return (
        registry.by_name(format or "rle")
        if path == "-"
        else formats.check_destination(path, format)
    )


def save(pattern: Pattern, path: str, format: str | None) -> None:
    if path == "-":
        sys.stdout.buffer.write(pattern.to_text(format or "rle").encode())
    else:
        pattern.write(path, format)


def megabytes(size: int) -> str:
    return f"{size / 2**20:,.1f} MB"
