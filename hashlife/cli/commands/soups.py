"""The command that takes a census."""

import json
import os
import secrets
import sys
import time
from collections.abc import Generator
from contextlib import closing

import click

import hashlife as hl
from hashlife import files
from hashlife.cli import options as opt
from hashlife.cli.options import Checkpoint, Jobs, command
from hashlife.cli.output import say
from hashlife.cli.progress import Bar
from hashlife.cli.sources import Reader
from hashlife.clusters.names import NAMES
from hashlife.runtime.checkpoints import SEARCH_SECONDS
from hashlife.soups import checkpoint, search
from hashlife.soups.apgsearch_log import as_log
from hashlife.soups.result import Census, whole_seed

_RARE = 10_000  # A find is announced if so many soups went by without it.


@command(
    opt.number("--soups -n count", "Search N soups, as in 1e6.", required=True),
    opt.option("--seed", "TEXT", "Soup 17 has the seed TEXT17. Default: random."),
    opt.option("--symmetry", "NAME", "One of Catagolue's, as in C2_4 or 8x32.", default="C1"),
    opt.number("--start", "Begin at soup N.", default=0),
    opt.option("--output -o log", "FILE", "Save a log as apgsearch writes it."),
    opt.RULE,
    opt.JOBS,
    opt.CHECKPOINT,
    opt.JSON,
)
def census(
    count: int,
    seed: str | None,
    symmetry: str,
    start: int,
    log: str | None,
    reader: Reader,
    jobs: Jobs,
    saving: Checkpoint,
    as_json: bool,
) -> None:
    """Count the objects that Catagolue's soups leave.

    It is exact, uses every core by default, and uploads nothing.

    \b
    Example:
      hashlife census --seed k_abc -n 1e6 -o log.txt
    """
    saving.check(log)
    if log == "-" and as_json:
        raise click.UsageError("with -o -, standard output has no room for --json")
    if log is not None and log != "-":
        files.check_writable(log)
    path, every_seconds = saving.checkpoint, saving.checkpoint_every or SEARCH_SECONDS
    if seed is None:
        saved = None if path is None else checkpoint.load(path)
        seed = (saved and saved.seed) or f"k_{secrets.token_hex(6)}"
    steps = search.take(
        seed, count, symmetry, reader.lone_rule(), start, jobs.workers(reader), path, every_seconds
    )
    found = _follow(steps, count, path, log)

    text = as_log(found, hl.__version__).encode()
    if log == "-":
        sys.stdout.buffer.write(text)
        return
    try:
        unproved = [code for code in found.objects if code.startswith("yl")]
        record = checkpoint.as_json(found) | {"names": found.names, "unproved": unproved}
        print(json.dumps(record) if as_json else found)
    finally:  # Neither is lost if the other cannot be written.
        if log is not None:
            files.write_bytes(log, text)


def _follow(
    steps: Generator[Census, None, None], total: int, path: str | None, log: str | None
) -> Census:
    """Show each step of a census, and return the last. If it is stopped, say what is kept."""
    found = first = next(steps)
    if first.soups:
        say(f"resuming after {first.soups:,} soups in {path}")
    began = time.perf_counter()
    try:
        with closing(steps), Bar(total) as bar:
            for later in steps:
                for find in _finds(found, later):
                    bar.note(f"found {find}")
                found, seconds = later, time.perf_counter() - began
                bar.count, bar.words = found.soups, f"{found.soups:,} soups"
                bar.detail = f"{(found.soups - first.soups) / seconds:,.0f} a second"
    except (KeyboardInterrupt, hl.HashlifeError) as stop:
        if isinstance(stop, hl.InputError):
            raise
        if path is not None:
            say(f"{found.soups:,} soups are saved in {path}; run the command again to resume")
        elif found.soups:
            if log is not None and log != "-":
                _save_partial_log(found, log)
            print(found, file=sys.stderr)
            say(f"stopped after {found.soups:,} soups; with --checkpoint FILE, it can be resumed")
        raise
    return found


def _save_partial_log(found: Census, path: str) -> None:
    """Save the log so far. A file that is there may be a finished log, so it goes beside that."""
    if os.path.isfile(path) and not files.is_stream(path):
        stem, ending = os.path.splitext(path)
        path = files.free_name(f"{stem}.partial", ending)
    files.write_bytes(path, as_log(found, hl.__version__).encode())
    say(f"the log so far is in {path}")


def _finds(before: Census, found: Census) -> list[str]:
    """Return the new objects that are rare, or are not still lifes, period 2 or gliders."""
    return [
        f"{code}{f' ({NAMES[code]})' if code in NAMES else ''} in {whole_seed(found, soups[0])}"
        for code, soups in found.samples.items()
        if code not in before.objects
        and (before.soups >= _RARE or not code.startswith(("xs", "xp2_", "xq4_153")))
    ]
