"""Choosing among the algorithms for two-state rules, which all give the same answers.

Many runs are so short that plain Hashlife finishes them before another stepper could be loaded, so
it has the first few milliseconds. After that, a step goes to the tile race (tiles/race.py), which
chooses between tiles and Hashlife. Hashlife there is itself a choice (streamlife/choice.py) between
StreamLife and the ordinary recursion, and both of those use threads (parallel/).
"""

from contextlib import suppress
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from hashlife.core.kernels.plain import PlainCase
from hashlife.core.stepping import jumps
from hashlife.core.store.store import Tree
from hashlife.geometry import grown
from hashlife.runtime.memory import STORE
from hashlife.steppers.hashlife import HashlifeStepper
from hashlife.steppers.step import Report, Step

if TYPE_CHECKING:
    from hashlife.steppers.streamlife.choice import StreamChoice
    from hashlife.steppers.tiles.race import TileChoice

ONE_PASS = 16  # So few generations take one call of the kernel a leaf, which tiles cannot beat.
LONG_JUMP = 1 << 14  # Between the two, tiles are often quicker even for a small step.
_SMALL_LEVEL = 10  # One pass over a tree no larger than this is over before a thread could start.
_SHORT_RUN_WORK = 10_000  # results in the whole process, which take a few milliseconds


class _LongRunError(Exception):
    """Ends plain Hashlife's try. What it has memoised is kept."""


class AutoStepper:
    """Advances a two-state pattern on the unbounded plane, by the algorithm that suits the step."""

    def __init__(self, transitions: int) -> None:
        self.plain = HashlifeStepper(transitions)

    @cached_property
    def choices(self) -> "list[tuple[TileChoice, StreamChoice]]":
        return [choices_of(each) for each in self.plain.base_cases]

    def advance(self, tree: Tree, step: Step) -> Tree:
        start, count, report, changes, algorithm, walls, window = step
        is_simple = algorithm == "auto" and not (walls or changes)  # as in a search's tiny steps
        if is_simple and count <= ONE_PASS and tree.level <= _SMALL_LEVEL:
            return jumps.advance(tree, self.plain.base_cases[start & 1], count, report, window)
        if STORE.work < _SHORT_RUN_WORK and _suits_plain_hashlife(step):
            with suppress(_LongRunError):
                return self.plain.advance(tree, step._replace(report=_check_work))
        tiles, streams = self.choices[start & 1]
        if is_simple:
            if count <= ONE_PASS:
                return streams.plain_jump(tree, streams.plain_case, count, report, window)
            if not window and (later := tiles.hop(tree, tiles.circuit, count)) is not None:
                return later
        return _advance(tree, step, tiles, streams)


def _check_work(done: int) -> None:
    if STORE.work >= _SHORT_RUN_WORK:
        raise _LongRunError


def _suits_plain_hashlife(step: Step) -> bool:
    if step.walls or step.changes:
        return False
    if step.algorithm == "auto":
        return not ONE_PASS < step.count < LONG_JUMP
    return step.algorithm == "hashlife"


@lru_cache(maxsize=1024)
def choices_of(base_case: PlainCase) -> "tuple[TileChoice, StreamChoice]":
    """Return the two choosers for a base case. They learn from each step, so they are kept."""
    from hashlife.steppers.streamlife.choice import StreamChoice
    from hashlife.steppers.tiles.race import TileChoice

    return TileChoice(base_case.circuit), StreamChoice(base_case)


def _advance(tree: Tree, step: Step, tiles: "TileChoice", streams: "StreamChoice") -> Tree:
    def jump(tree: Tree, count: int, report: Report) -> Tree:
        """Do the first `count` generations that are left, by some form of Hashlife."""
        if step.walls or step.changes:
            from hashlife.steppers.layered import stepper as layered

            return layered.advance(tree, tiles.circuit, step._replace(count=count, report=report))
        window = step.window and grown(step.window, step.count - count)
        return streams.jump(tree, count, report, step.algorithm, window)

    if step.changes or (step.algorithm == "auto" and step.count <= ONE_PASS):
        return jump(tree, step.count, step.report)
    return tiles.advance(tree, step, jump)
