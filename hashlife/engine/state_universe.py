"""Advancing bit planes on the unbounded plane."""

from functools import lru_cache

from hashlife.core.kernels.circuit import Circuit
from hashlife.core.kernels.planes import PlanesCase
from hashlife.core.kernels.stacks import stack_all, unstack
from hashlife.core.stepping import jumps
from hashlife.core.store.store import Tree
from hashlife.core.walks import algebra
from hashlife.engine.choice import Report
from hashlife.engine.memory import EMPTY
from hashlife.engine.planes import Planes
from hashlife.engine.universe import Log, wall_around
from hashlife.errors import InputError
from hashlife.geometry import Box
from hashlife.rules.model import Model


@lru_cache(maxsize=1024)
def _base_case(model: Model, logs_all: bool | None) -> PlanesCase:
    assert model.states
    circuit = Circuit(model.transitions, model.transitions)
    return PlanesCase(circuit, model.states.family, model.states.number, model.felt, logs_all)


class StateUniverse:
    """As `Universe`. No such rule has a background that changes, so `start` does not matter."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def advance(
        self,
        cells: Planes,
        start: int,
        count: int,
        report: Report = None,
        changes: Log = None,
        algorithm: str = "auto",
    ) -> Planes:
        return self._advance(cells, count, report, changes, algorithm)

    def advance_within(
        self,
        cells: Planes,
        box: Box,
        start: int,
        count: int,
        report: Report,
        changes: Log,
        algorithm: str,
    ) -> Planes:
        return self._advance(cells, count, report, changes, algorithm, wall=wall_around(box))

    def advance_near(
        self,
        cells: Planes,
        box: Box,
        start: int,
        count: int,
        report: Report,
        changes: Log,
        algorithm: str,
    ) -> Planes:
        return self._advance(cells, count, report, changes, algorithm, window=box)

    def _advance(
        self,
        cells: Planes,
        count: int,
        report: Report,
        changes: Log,
        algorithm: str,
        wall: Tree = EMPTY,
        window: Box | None = None,
    ) -> Planes:
        if algorithm == "streamlife":
            raise InputError(
                f"StreamLife takes only two states; run {self.model.text} with Hashlife"
            )
        if algorithm == "tiles":
            raise InputError(
                f"at range 1, tiles take only two states; run {self.model.text} with Hashlife"
            )
        if not count or not cells:
            return cells
        watched, layers = changes.watched if changes else EMPTY, list(cells.trees)
        logs_all = None
        if changes or wall:
            layers, logs_all = [*layers, wall, watched or EMPTY], watched is None
        later = self.jump(stack_all(layers), logs_all, count, report, window)
        layers = unstack(later, len(layers))
        if changes:
            changes.add(algebra.symmetric_difference(layers[-1], watched or EMPTY))
        return Planes(layers[: len(cells.trees)])

    def jump(
        self, stacked: Tree, logs_all: bool | None, count: int, report: Report, window: Box | None
    ) -> Tree:
        """Unless `logs_all` is None, a wall and a log lie on the planes."""
        return jumps.advance(stacked, _base_case(self.model, logs_all), count, report, window)
