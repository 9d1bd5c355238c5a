"""The commands that search. Their docstrings are their help."""

import json
import os
import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Annotated

import typer

import hashlife as hl
from hashlife import files
from hashlife.analysis.hashsoup import check_symmetry
from hashlife.analysis.names import NAMES
from hashlife.cli import arguments as arg
from hashlife.cli.output import say
from hashlife.cli.progress import SoupBar
from hashlife.cli.sources import rule_of
from hashlife.search import executors, logs, soups
from hashlife.search.census import Census, whole_seed

_CHECKPOINT_SECONDS = 10.0
_RARE = 10_000  # A find is announced if so many soups went by without it.


def census(
    count: arg.Soups,
    seed: Annotated[
        str | None,
        typer.Option(
            "--seed", metavar="TEXT", help="Soup 17 has the seed TEXT17. Default: random."
        ),
    ] = None,
    symmetry: Annotated[
        str,
        typer.Option("--symmetry", metavar="NAME", help="One of Catagolue's, as in C2_4 or 8x32."),
    ] = "C1",
    rule: Annotated[
        str, typer.Option("--rule", metavar="RULE", help="The rule, or a .rule file.")
    ] = "B3/S23",
    rules: arg.Rules = None,
    start: arg.FirstSoup = None,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="FILE", help="Save a log as apgsearch writes it."),
    ] = None,
    memory: arg.Memory = None,
    jobs: arg.Jobs = None,
    scheduler: arg.Scheduler = None,
    checkpoint: arg.CheckpointFile = None,
    checkpoint_every: arg.CheckpointEvery = None,
    as_json: arg.AsJson = False,
) -> None:
    """Count the objects that Catagolue's soups leave.

    It is exact, uses every core by default, and uploads nothing.

    \b
    Example:
      hashlife census --seed k_abc -n 1e6 -o log.txt
    """
    arg.check_workers(jobs, scheduler)
    arg.check_checkpoint(checkpoint, checkpoint_every, output)
    if output == "-" and as_json:
        raise typer.BadParameter("with -o -, standard output has no room for --json")
    if output not in (None, "-"):
        files.check_writable(output)
    if memory is not None:
        hl.set_memory_limit(memory)

    saved = logs.load(checkpoint) if checkpoint is not None else None
    if seed is None:
        seed = (saved and saved.seed) or f"k_{secrets.token_hex(6)}"
    found, numbers = (
        soups.nothing_yet(seed, symmetry, rule_of(rule, rules)),
        soups.numbered(start or 0, count),
    )
    if saved and checkpoint:
        found = _resumed(saved, found, numbers, checkpoint)
    else:
        check_symmetry(symmetry, found.rule)
    spread = partial(executors.on_cluster, address=scheduler, memory=memory) if scheduler else None
    with closing(soups.extend(found, numbers[found.soups :], jobs, spread)) as steps:
        every = checkpoint_every or _CHECKPOINT_SECONDS
        found = _follow(steps, found, count, checkpoint, every, output)

    log = logs.as_log(found, hl.__version__).encode()
    if output == "-":
        sys.stdout.buffer.write(log)
        return
    try:
        unproved = [code for code in found.objects if code.startswith("yl")]
        facts = logs.as_facts(found) | {"names": found.names, "unproved": unproved}
        print(json.dumps(facts) if as_json else found)
    finally:  # Neither is lost if the other cannot be written.
        if output is not None:
            files.write_bytes(output, log)


def _resumed(saved: Census, asked: Census, numbers: range, path: str) -> Census:
    start = saved.ranges[0][1] if saved.ranges else numbers.start
    if (saved.seed, saved.rule, saved.symmetry, start) != (
        asked.seed,
        asked.rule,
        asked.symmetry,
        numbers.start,
    ):
        options = f"--seed {saved.seed} --rule {saved.rule} --symmetry {saved.symmetry}"
        options += f" --start {start}"
        raise hl.InputError(
            f"{path} is the checkpoint of another census ({options}), and is left alone"
        )
    if start + saved.soups > numbers.stop:
        raise hl.InputError(f"{path} has {saved.soups:,} soups already, which is more than -n")
    say(f"resuming after {saved.soups:,} soups in {path}")
    return saved


def _follow(
    steps: Iterator[Census],
    found: Census,
    total: int,
    path: str | None,
    every_seconds: float,
    log: str | None,
) -> Census:
    """Show each step, and save first, at intervals, last, and when stopped."""
    due = 0.0
    try:
        with SoupBar(found.soups, total) as bar:
            while True:
                if path is not None and time.monotonic() >= due:
                    logs.save(path, found)
                    due = time.monotonic() + every_seconds
                if (later := next(steps, None)) is None:
                    break
                before, found = found, later
                bar.show(found.soups, _finds(before, found))
    except (KeyboardInterrupt, hl.HashlifeError) as stop:
        if path is not None:
            logs.save(path, found)
        if path is not None and not isinstance(stop, hl.InputError):
            say(f"{found.soups:,} soups are saved in {path}; run the command again to resume")
        elif found.soups and not isinstance(stop, hl.InputError):
            if log is not None and log != "-":
                _save_partial_log(found, log)
            print(found, file=sys.stderr)
            say(f"stopped after {found.soups:,} soups; with --checkpoint FILE, it can be resumed")
        raise
    if path is not None:
        logs.save(path, found)
    return found


def _save_partial_log(found: Census, path: str) -> None:
    """A file that is there already may be a finished log, so this one then goes beside it."""
    if os.path.isfile(path) and not files.is_stream(path):
        stem, ending = os.path.splitext(path)
        path = files.free_name(f"{stem}.partial", ending)
    files.write_bytes(path, logs.as_log(found, hl.__version__).encode())
    say(f"the log so far is in {path}")


def _finds(before: Census, found: Census) -> list[str]:
    """What is new, and either rare or more than a still life or a blinker's kin."""
    return [
        f"{code}{f' ({NAMES[code]})' if code in NAMES else ''} in {whole_seed(found, soups[0])}"
        for code, soups in found.samples.items()
        if code not in before.objects
        and (before.soups >= _RARE or not code.startswith(("xs", "xp2_", "xq4_153")))
    ]
