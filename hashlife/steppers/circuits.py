"""A rule in the form that compiled loops take, for searches that step a board themselves."""

from hashlife.core.kernels.circuit import Circuit
from hashlife.rules import Rule, model_of, transitions_of
from hashlife.rules.model import MultistateModel
from hashlife.steppers.hashlife import base_cases_of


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
