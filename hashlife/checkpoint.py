"""Long runs that save their state as they go, and resume from it.

A jump has no state in the middle that could be saved, so the run is cut into slices.
"""

import hashlib
import os
import re
import time
from collections.abc import Callable
from dataclasses import replace

from hashlife.errors import FormatError, InputError, MemoryLimitError
from hashlife.formats import files
from hashlife.numbers import format_brief, format_digits
from hashlife.pattern import Pattern, Progress, read

# The last comment of a checkpoint. Stored files hold it, so version 1 must always be read.
_STAMP = "hashlife checkpoint 1: run {run} to generation {target}"
_LONGEST_SLICE_SECONDS = 5.0


class Checkpoint:
    """The file of one run, which is a starting pattern and a target generation."""

    def __init__(self, path: str, start: Pattern, target: int) -> None:
        if re.search(r"\.(rle|cells|lif|apg)(\.gz)?$", path.lower()):
            raise InputError(f"{path}: a checkpoint is a Macrocell file, so call it .mc or .mc.gz")
        files.check_writable(path)
        self.path = path
        self.start = start
        self.target = target
        self.stamp = _STAMP.format(run=_digest(start), target=format_digits(target))
        self.saved = self._load() if os.path.exists(path) else None

    def _load(self) -> Pattern:
        try:
            saved = read(self.path)
        except FormatError as fault:
            raise InputError(f"{fault}. It is no checkpoint, and is left alone") from None
        if self.stamp not in saved.comments[-1:] or saved.rule != self.start.rule:
            raise InputError(
                f"{self.path} is not a checkpoint of this pattern, rule and number of generations, "
                "and is left alone. Name another file; to go on from this one, give it as PATTERN"
            )
        if not self.start.generation <= saved.generation <= self.target:
            raise InputError(
                f"{self.path}: generation {format_brief(saved.generation)} is not in this run"
            )
        return saved.with_comments(*self.start.comments)

    def _save(self, pattern: Pattern) -> None:
        if self.saved is None or self.saved.generation < pattern.generation:
            pattern.with_comments(*pattern.comments, self.stamp).write(self.path, "mc")
            self.saved = pattern

    def run(self, every_seconds: float, progress: Callable[[Progress], object]) -> Pattern:
        """Advance to the target. Save first, at intervals, last, and when stopped."""
        pattern = self.start if self.saved is None else self.saved
        pacer = _Pacer(min(every_seconds / 2, _LONGEST_SLICE_SECONDS))
        try:
            self._save(pattern)
            due = time.monotonic() + every_seconds
            while pattern.generation < self.target:
                began = time.monotonic()
                pattern = pattern.advance(
                    min(pacer.generations, self.target - pattern.generation),
                    progress=lambda report: progress(replace(report, target=self.target)),
                )
                pacer.learn(time.monotonic() - began)
                if time.monotonic() >= due:
                    self._save(pattern)
                    due = time.monotonic() + every_seconds
            self._save(pattern)
        except (KeyboardInterrupt, MemoryLimitError):
            self._save(pattern)
            raise
        return pattern


class _Pacer:
    """Chooses slices that take about `seconds`, unless longer ones cost hardly more."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.generations = 1
        self.costs = {0: float("inf")}

    def learn(self, seconds: float) -> None:
        self.costs[self.generations] = seconds
        doubling_is_cheap = seconds < 1.5 * self.costs.get(self.generations // 2, 0)
        if seconds < self.seconds / 256:
            self.generations *= 256
        elif seconds < self.seconds or doubling_is_cheap:
            self.generations *= 2
        elif seconds > 2 * self.seconds:
            self.generations //= 2


def _digest(pattern: Pattern) -> str:
    """Names a start by its rule, generation and cells, whatever file it came from."""
    lines = pattern.to_macrocell().splitlines()[1:]
    kept = (line for line in lines if not line.startswith(("#C", "#N", "#O")))
    return hashlib.sha256("\n".join(kept).encode()).hexdigest()[:32]
