"""Advancing bit planes on the unbounded plane."""

from functools import lru_cache

from hashlife.cells.planes import Planes
from hashlife.core.kernels.circuit import Circuit
from hashlife.core.store.store import Tree
from hashlife.core.walks import algebra
from hashlife.errors import InputError
from hashlife.rules.model import Model
from hashlife.runtime.memory import EMPTY
from hashlife.steppers.layered.stepper import wall_around
from hashlife.steppers.multistate.base_case import PlanesCase
from hashlife.steppers.multistate.stacks import stack_all, unstack
from hashlife.steppers.parallel import stepper as parallel
from hashlife.steppers.step import Step


@lru_cache(maxsize=1024)
def _base_case(model: Model, logs_all: bool | None) -> PlanesCase:
    assert model.states
    circuit = Circuit(model.transitions, model.transitions)
    return PlanesCase(circuit, model.states.family, model.states.number, model.felt, logs_all)


class MultistateStepper:
    """Advances bit planes by Hashlife. No rule with more states has a background that changes."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def advance(self, cells: Planes, step: Step) -> Planes:
        algorithm, changes, wall = step.algorithm, step.changes, wall_around(step.walls)
        if algorithm == "streamlife":
            raise InputError(
                f"StreamLife takes only two states; run {self.model.text} with Hashlife"
            )
        if algorithm == "tiles":
            raise InputError(
                f"at range 1, tiles take only two states; run {self.model.text} with Hashlife"
            )
        if not step.count or not cells:
            return cells
        watched, layers = changes.watched if changes else EMPTY, list(cells.trees)
        logs_all = None
        if changes or wall:
            layers, logs_all = [*layers, wall, watched or EMPTY], watched is None
        later = self.jump(stack_all(layers), logs_all, step)
        layers = unstack(later, len(layers))
        if changes:
            changes.add(algebra.symmetric_difference(layers[-1], watched or EMPTY))
        return Planes(layers[: len(cells.trees)])

    def jump(self, stacked: Tree, logs_all: bool | None, step: Step) -> Tree:
        """Advance stacked planes. Unless `logs_all` is None, a wall and a log lie on top."""
        base_case = _base_case(self.model, logs_all)
        return parallel.advance(stacked, base_case, step.count, step.report, step.window)
