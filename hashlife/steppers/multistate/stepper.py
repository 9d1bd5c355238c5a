"""Advancing bit planes on the unbounded plane."""

from abc import ABC, abstractmethod
from functools import lru_cache
from typing import Generic, TypeVar

from hashlife.cells.planes import Planes
from hashlife.core.kernels.circuit import Circuit
from hashlife.core.store.store import Tree
from hashlife.core.walks import algebra
from hashlife.errors import InputError
from hashlife.rules.model import Model, MultistateModel
from hashlife.runtime.memory import EMPTY
from hashlife.steppers.layered.stepper import wall_around
from hashlife.steppers.multistate.base_case import PlanesCase
from hashlife.steppers.multistate.stacks import stack_all, unstack
from hashlife.steppers.parallel import stepper as parallel
from hashlife.steppers.step import Step

M = TypeVar("M", bound=Model)


class PlanesStepper(ABC, Generic[M]):
    """Stacks bit planes into one tree for Hashlife. The background must stay empty."""

    def __init__(self, model: M) -> None:
        self.model = model

    def advance(self, cells: Planes, step: Step) -> Planes:
        algorithm, changes, wall = step.algorithm, step.changes, wall_around(step.walls)
        if algorithm == "streamlife":
            raise InputError(
                f"StreamLife takes only two states; run {self.model.text} with Hashlife"
            )
        if algorithm == "tiles":
            raise InputError(
                f"tiles take only two states, Generations or a range; run {self.model.text} with "
                "Hashlife"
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

    @abstractmethod
    def jump(self, stacked: Tree, logs_all: bool | None, step: Step) -> Tree:
        """Advance stacked planes. Unless `logs_all` is None, a wall and a log lie on top."""


class MultistateStepper(PlanesStepper[MultistateModel]):
    """Advances bit planes by Hashlife, under Generations, History, Super or Investigator."""

    def jump(self, stacked: Tree, logs_all: bool | None, step: Step) -> Tree:
        base_case = _base_case(self.model, logs_all)
        return parallel.advance(stacked, base_case, step.count, step.report, step.window)


@lru_cache(maxsize=1024)
def _base_case(model: MultistateModel, logs_all: bool | None) -> PlanesCase:
    family, number = model.states.family, model.states.number
    return PlanesCase(circuit_of(model), family, number, model.felt, logs_all)


@lru_cache(maxsize=1024)
def circuit_of(model: MultistateModel) -> Circuit:
    return Circuit(model.transitions, model.transitions, states=model.states.number)
