"""The interface of every stepper: `advance(cells, step)`."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from hashlife.cells.planes import C
from hashlife.core.store.store import Tree
from hashlife.core.walks import algebra
from hashlife.errors import InputError
from hashlife.geometry import Box
from hashlife.runtime.memory import EMPTY

ALGORITHMS = "auto", "hashlife", "streamlife", "tiles"

Report = Callable[[int], object] | None  # is called now and then with the generations done so far


class Changes:
    """Collects the cells that change at some time during a step, even if they change back.

    Naming the cells that are `watched` saves work, but others may still be found.
    """

    def __init__(self, watched: Tree | None = None) -> None:
        self.watched = watched
        self.found = EMPTY

    def add(self, cells: Tree) -> None:
        self.found = algebra.union(self.found, cells)


class Step(NamedTuple):
    """A request to advance some cells by `count` generations, from generation `start`.

    The last two fields are set by the stepper of a bounded grid, when it passes the work on to a
    stepper of the unbounded plane.
    """

    start: int
    count: int  # type: ignore[assignment]
    report: Report = None
    changes: Changes | None = None
    algorithm: str = "auto"
    walls: Box | None = None  # No cell is born outside this box.
    window: Box | None = None  # Only the cells inside this box need to be right at the end.

    def part(self, done: int, count: int) -> "Step":
        """Return the step of `count` generations that comes after the first `done`."""
        whole = self.report
        report = whole and (lambda more: whole(done + more))
        return self._replace(start=self.start + done, count=count, report=report)


class Stepper(Protocol[C]):
    """Advances cells under one rule. It may remember results, so reuse it."""

    def advance(self, cells: C, step: Step, /) -> C: ...


def check_algorithm(name: str) -> str:
    if name not in ALGORITHMS:
        raise InputError(f"{name!r} is not an algorithm: {', '.join(ALGORITHMS)}")
    return name
