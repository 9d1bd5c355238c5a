"""Choosing the stepper for a rule. Each is imported only when a rule needs it."""

from functools import lru_cache
from typing import Any

from hashlife.core.kernels.circuit import Circuit
from hashlife.rules import Rule, check_runs, grid_of, is_plain, model_of, transitions_of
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
    if isinstance(model, MultistateModel):
        from hashlife.steppers.multistate.stepper import MultistateStepper

        return MultistateStepper(model)
    return AutoStepper(model.transitions)


def circuit_of(rule: Rule, generation: int) -> Circuit:
    """Return a two-state rule in the form that compiled loops take, starting at a generation."""
    assert is_plain(rule)
    return base_cases_of(transitions_of(rule))[generation & 1].circuit
