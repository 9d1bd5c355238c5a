"""Results on standard output, and everything else on standard error."""

import json
import sys
from dataclasses import asdict

import typer

from hashlife import Box, Pattern, Stats, formats, stats
from hashlife.cli import streams
from hashlife.messages import printable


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
    return {
        "rule": str(pattern.rule),
        "generation": pattern.generation,
        "population": pattern.population,
        "bounding_box": box and box._asdict(),
    } | ({"states": pattern.populations} if pattern.rule.states > 2 else {})


def deliver(
    pattern: Pattern,
    window: object,
    path: str | None,
    format: str | None,
    with_stats: bool,
    as_json: bool,
) -> None:
    """Save a command's result if it was asked to, and report it."""
    if isinstance(window, Box):
        pattern = pattern.crop(window)
    if path is not None:
        save(pattern, path, format)
    if path != "-":
        _report(pattern, as_json, stats() if with_stats else None)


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


def save(pattern: Pattern, path: str, format: str | None) -> None:
    if path == "-":
        sys.stdout.buffer.write(pattern.to_text(format or "rle").encode())
    else:
        pattern.write(path, format)


def megabytes(size: int) -> str:
    return f"{size / 2**20:,.1f} MB"
