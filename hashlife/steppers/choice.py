"""Choosing the stepper for a rule. Each is imported only when a rule needs it."""

from functools import lru_cache
from typing import Any

from hashlife.rules import Rule, check_runs, grid_of, model_of
from hashlife.rules.model import Model, MultistateModel, RangedModel, TableModel
from hashlife.steppers.auto import AutoStepper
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
