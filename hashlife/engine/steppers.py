"""Choosing what advances a tree."""

from functools import lru_cache
from typing import Any, Protocol

from hashlife.core.kernels.circuit import Circuit
from hashlife.engine.choice import Report
from hashlife.engine.grids import Unbounded, bounded
from hashlife.engine.planes import C
from hashlife.engine.state_universe import StateUniverse
from hashlife.engine.universe import Log, Universe, phases_of
from hashlife.rules import Rule, check_runs, grid_of, is_plain, model_of, transitions_of
from hashlife.rules.model import Model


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
    if model.ranged:
        from hashlife.engine.ranged_universe import RangedUniverse

        return RangedUniverse(model, grid)
    check_runs(rule)
    if model.fills_space and grid:
        from hashlife.engine.filled_universe import FilledUniverse

        return FilledUniverse(model, grid)
    plane = _plane(model)
    if not grid:
        return plane
    unbounded: Unbounded[Any] = plane
    return bounded(unbounded, grid, model)


def _plane(model: Model) -> Universe | StateUniverse:
    if model.table and model.states:
        from hashlife.engine.table_universe import TableUniverse

        return TableUniverse(model)
    return StateUniverse(model) if model.states else Universe(model.transitions)


def circuit_of(rule: Rule, generation: int) -> Circuit:
    """For the compiled loops, which take the unbounded plane."""
    assert is_plain(rule)
    return phases_of(transitions_of(rule))[generation & 1].circuit
