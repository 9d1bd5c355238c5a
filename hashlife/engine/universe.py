"""Advancing a tree on the unbounded plane.

The core steps a plane whose background is dead. A B0 rule becomes such a rule by keeping only what
differs from its background.
"""

from functools import cached_property, lru_cache, partial

from hashlife.core.kernels import layers
from hashlife.core.kernels.base import BaseCase
from hashlife.core.kernels.circuit import Circuit
from hashlife.core.kernels.layers import LayeredCase
from hashlife.core.stepping import jumps
from hashlife.core.store.store import Tree
from hashlife.core.tiles import stepper
from hashlife.core.walks import algebra
from hashlife.engine.choice import ONE_PASS, Report, Tiles
from hashlife.engine.memory import EMPTY, STORE
from hashlife.engine.streaming import Hashlife
from hashlife.geometry import Box, grown
from hashlife.rules.transitions import relative_transitions


class Changes:
    """Gathers the cells that change at some time during a step, even if they change back.

    Naming the cells that are `watched` saves work, but others may still be found.
    """

    def __init__(self, watched: Tree | None = None) -> None:
        self.watched = watched
        self.found = EMPTY

    def add(self, cells: Tree) -> None:
        self.found = algebra.union(self.found, cells)


Log = Changes | None


def wall_around(box: Box) -> Tree:
    return algebra.difference(*(algebra.rectangle(STORE, *grown(box, n)) for n in (1, 0)))


class Phase:
    """What does the steps that start on an even generation, or on an odd one."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit, self.tiles = circuit, Tiles(circuit)
        self.hashlife = Hashlife(circuit)
        self.logging = LayeredCase(circuit, logs_all=True)
        self.watching = LayeredCase(circuit, logs_all=False)

    @cached_property
    def clashing(self) -> BaseCase:
        from hashlife.core.kernels.clashes import ClashCase

        return ClashCase(self.circuit)


@lru_cache(maxsize=1024)
def phases_of(transitions: int) -> tuple[Phase, Phase]:
    even, odd = relative_transitions(transitions, 0), relative_transitions(transitions, 1)
    first = Phase(Circuit(even, odd))
    return first, first if even == odd else Phase(Circuit(odd, even))


class Universe:
    """The unbounded plane."""

    def __init__(self, transitions: int) -> None:
        self.phases = phases_of(transitions)

    def advance(
        self,
        tree: Tree,
        start: int,
        count: int,
        report: Report = None,
        changes: Log = None,
        algorithm: str = "auto",
    ) -> Tree:
        """The tree `count` generations after generation `start`. Only Hashlife logs changes."""
        if changes:
            return self.advance_in_layers(tree, EMPTY, start, count, report, changes)
        phase = self.phases[start & 1]
        if algorithm == "auto" and count <= ONE_PASS:
            return jumps.advance(tree, phase.hashlife.plain_case, count, report)
        if algorithm == "auto" and (later := stepper.hop(tree, phase.circuit, count)) is not None:
            return later
        jump = partial(phase.hashlife.jump, algorithm=algorithm)
        return phase.tiles.advance(tree, count, report, algorithm, jump, None)

    def advance_within(
        self,
        tree: Tree,
        box: Box,
        start: int,
        count: int,
        report: Report,
        changes: Log,
        algorithm: str,
    ) -> Tree:
        """As `advance`, with a wall around a box that holds the cells."""
        wall = wall_around(box)

        def jump(tree: Tree, count: int, report: Report) -> Tree:
            return self.advance_in_layers(tree, wall, start, count, report, changes)

        algorithm = "hashlife" if changes else algorithm
        return self.phases[start & 1].tiles.advance(tree, count, report, algorithm, jump, box)

    def advance_near(
        self,
        tree: Tree,
        box: Box,
        start: int,
        count: int,
        report: Report,
        changes: Log,
        algorithm: str,
    ) -> Tree:
        """As `advance`, but it may be wrong outside a box."""
        if changes:
            return self.advance(tree, start, count, report, changes)
        phase = self.phases[start & 1]

        def jump(tree: Tree, part: int, report: Report) -> Tree:
            """Short of the whole count, what is near the box still matters."""
            return phase.hashlife.jump(tree, part, report, algorithm, grown(box, count - part))

        return phase.tiles.advance(tree, count, report, algorithm, jump, grown(box, count))

    def advance_in_layers(
        self, tree: Tree, wall: Tree, start: int, count: int, report: Report, changes: Log
    ) -> Tree:
        watched, phase = changes.watched if changes else EMPTY, self.phases[start & 1]
        base_case = phase.logging if watched is None else phase.watching
        stacked = layers.stack(tree, wall, watched or EMPTY)
        later = jumps.advance(stacked, base_case, count, report)
        if changes:
            changes.add(algebra.symmetric_difference(layers.log_of(later), watched or EMPTY))
        return layers.cells_of(later)
