"""Choosing what advances a tree."""

from functools import lru_cache
from typing import Any, Protocol

from hashlife.core.kernels.circuit import Circuit
from hashlife.engine.choice import Report
from hashlife.engine.grids import Joined, Unbounded, Walled
from hashlife.engine.planes import C
from hashlife.engine.state_universe import StateUniverse
from hashlife.engine.universe import Log, Universe, phases_of
from hashlife.rules import Rule, grid_of, model_of, transitions_of


class Stepper(Protocol[C]):
    def advance(
        self,
        cells: C,
        start: int,
        count: int,
        report: Report = None,
        changes: Log = None,
        algorithm: str = "auto",
        /,
    ) -> C: ...


@lru_cache(maxsize=1024)
def universe(rule: Rule) -> Stepper[Any]:
    """What advances cells under a rule. Its results are remembered as long as it is reused."""
    model, grid = model_of(rule), grid_of(rule)
    plane = StateUniverse(model) if model.states else Universe(model.transitions)
    if not grid:
        return plane
    unbounded: Unbounded[Any] = plane
    return Walled(unbounded, grid) if grid.kind == "P" else Joined(unbounded, grid, model)


def circuit_of(rule: Rule, generation: int) -> Circuit:
    """For the compiled loops, which take two states on the unbounded plane."""
    return phases_of(transitions_of(rule))[generation & 1].circuit
