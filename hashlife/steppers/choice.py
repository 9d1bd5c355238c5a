"""Choosing the stepper for a rule. Each is imported only when a rule needs it."""

from functools import lru_cache
from typing import Any

from hashlife.core.kernels.circuit import Circuit
from hashlife.rules import Rule, check_runs, grid_of, model_of, transitions_of
from hashlife.rules.model import Model, MultistateModel, RangedModel, TableModel
from hashlife.steppers.auto import AutoStepper
from hashlife.steppers.hashlife import base_cases_of
from hashlife.steppers.step import Stepper


@lru_cache(maxsize=1024)
def stepper_of(rule: Rule) -> Stepper[Any]:
    """Return the stepper for a rule and its grid."""
    model, grid = model_of(rule), grid_of(rule)
    if isinstance(model, RangedModel):
        from hashlife.steppers.larger_than_life.stepper import RangedStepper

        return RangedStepper(model, grid)
    check_runs(rule)
    if isinstance(model, TableModel) and model.fills_space and grid:
        from hashlife.steppers.tables.filled import FilledGridStepper

        return FilledGridStepper(model, grid)
    if grid:
        from hashlife.steppers.grids import bounded

        return bounded(_unbounded(model), grid, model)
    return _unbounded(model)


def _unbounded(model: Model) -> Stepper[Any]:
    if isinstance(model, TableModel) and not model.is_plain:
        from hashlife.steppers.tables.stepper import TableStepper

        return TableStepper(model)
    if isinstance(model, MultistateModel) and model.states.family == "generations":
        from hashlife.steppers.multistate.generations import GenerationsStepper

        return GenerationsStepper(model)
    if isinstance(model, MultistateModel):
        from hashlife.steppers.multistate.stepper import MultistateStepper

        return MultistateStepper(model)
    return AutoStepper(model.transitions)


def runs_on_tiles(rule: Rule) -> bool:
    """Return whether a rule has two states and range 1, or is of the Generations family."""
    model = model_of(rule)
    return model.is_plain or (
        isinstance(model, MultistateModel) and model.states.family == "generations"
    )


def circuit_of(rule: Rule, generation: int) -> Circuit:
    """Return a rule that `runs_on_tiles` as compiled loops take it, starting at a generation."""
    assert runs_on_tiles(rule)
    if isinstance(model := model_of(rule), MultistateModel):
        from hashlife.steppers.multistate import stepper

        return stepper.circuit_of(model)
    return base_cases_of(transitions_of(rule))[generation & 1].circuit
