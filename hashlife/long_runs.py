"""Long runs that save their state as they go, and resume from it.

A jump has no state in the middle that could be saved, so the run is cut into slices.
"""

import hashlib
import os
import re
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain
from math import log2

from hashlife import files, formats
from hashlife.errors import FormatError, InputError
from hashlife.formats import macrocell, registry
from hashlife.numbers import format_brief, format_digits
from hashlife.pattern import Pattern, cells_of, document_of, from_text
from hashlife.runtime import checkpoints
from hashlife.runtime.progress import Progress

# The last comment of a checkpoint. Stored files hold it, so version 1 must always be read.
_STAMP = "hashlife checkpoint 1: run {run} to generation {target}"
_LONGEST_SLICE_SECONDS = 5.0
_SHORTEST_SLICE_SECONDS = 0.005  # Any call takes a while, so shorter slices might never grow.


class LongRun:
    """A run from a starting pattern to a target generation, and its checkpoint file."""

    def __init__(self, path: str, start: Pattern, target: int) -> None:
        if registry.by_ending(path) not in (None, registry.MACROCELL):
            raise InputError(f"{path}: a checkpoint is a Macrocell file, so call it .mc or .mc.gz")
        checkpoints.check_path(path)
        self.path = path
        self.start = start
        self.target = target
        self.stamp = self._stamp(str(start.rule))
        self.saved = self._load() if os.path.exists(path) else None

    def _stamp(self, spelling: str) -> str:
        """Return the comment that names this run, by its start's rule, generation and cells."""
        lines = [f"#R {spelling}"]
        if self.start.generation:
            lines.append(f"#G {format_digits(self.start.generation)}")
        lines += macrocell.nodes(cells_of(self.start)).splitlines()
        run = hashlib.sha256("\n".join(lines).encode()).hexdigest()[:32]
        return _STAMP.format(run=run, target=format_digits(self.target))

    def _load(self) -> Pattern:
        try:
            saved = from_text(loaded := formats.load(self.path), None)
        except FormatError as error:
            raise InputError(f"{error}. It is no checkpoint, and is left alone") from None
        # The stamp is of the rule as it was spelt then, when a MAP rule might keep its spare bits.
        spelt = re.search(r"(?m)^#R (\S+)", loaded.text)
        is_stamped = spelt and self._stamp(spelt[1]) in saved.comments[-1:]
        if not is_stamped or saved.rule != self.start.rule:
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
            stamped = document_of(pattern.with_comments(*pattern.comments, self.stamp))
            files.write_bytes(self.path, macrocell.write(stamped).encode())
            self.saved = pattern

    def run(
        self, every_seconds: float, progress: Callable[[Progress], object], algorithm: str
    ) -> Pattern:
        """Advance to the target. Save first, at intervals, last, and when stopped."""
        first = self.start if self.saved is None else self.saved
        length = _SliceLength(
            min(max(every_seconds / 2, _SHORTEST_SLICE_SECONDS), _LONGEST_SLICE_SECONDS)
        )

        def slices(pattern: Pattern) -> Iterator[Pattern]:
            while pattern.generation < self.target:
                began = time.perf_counter()
                pattern = pattern.advance(
                    min(length.generations, self.target - pattern.generation),
                    progress=lambda report: progress(replace(report, target=self.target)),
                    algorithm=algorithm,
                )
                length.adjust(time.perf_counter() - began)
                yield pattern

        with closing(checkpoints.saving(first, slices(first), self._save, every_seconds)) as run:
            return deque(chain([first], run), maxlen=1)[0]


class _SliceLength:
    """A choice of slice length that takes about `seconds`, or more if that costs hardly more."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.generations = 1
        self.costs = {0: float("inf")}

    def adjust(self, seconds: float) -> None:
        self.costs[self.generations] = seconds
        doubling_is_cheap = seconds < 1.5 * self.costs.get(self.generations // 2, 0)
        if seconds < self.seconds / 4:
            doublings = int(log2(self.seconds / max(seconds, self.seconds / 256)))
            if seconds < self.seconds / 64:  # Far on, a doubling adds only a level to thousands.
                doublings *= 1 + self.generations.bit_length() // 512
            # Early on, a cheap slice may be the start of chaos, whose cost grows as a cube.
            self.generations <<= min(doublings, max(self.generations.bit_length() // 6, 1))
        elif seconds < self.seconds or doubling_is_cheap:
            self.generations *= 2
        elif seconds > 2 * self.seconds:
            self.generations //= 2
