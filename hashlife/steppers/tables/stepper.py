"""Advancing bit planes under a rule table. For the step they become a tree of bytes."""

from functools import lru_cache

from hashlife.cells import planes
from hashlife.core.store.store import Tree
from hashlife.rules.model import TableModel
from hashlife.rules.tables.diagram import ORTHOGONAL, PLACES, Diagram
from hashlife.rules.tables.scan import Scan
from hashlife.steppers.multistate.stepper import PlanesStepper
from hashlife.steppers.parallel import stepper as parallel
from hashlife.steppers.step import Step
from hashlife.steppers.tables import byte_trees
from hashlife.steppers.tables.base_case import TableCase

_MOST_QUIET = 32  # Finding each takes longer than the last.


class _Prepared:
    """A table in the kernel's form. Its `order` puts first the states that are quiet together."""

    def __init__(self, lookup: Diagram | Scan) -> None:
        quiet = [0]
        for state in range(1, lookup.states):
            if len(quiet) < _MOST_QUIET and lookup.is_still_with([*quiet, state]):
                quiet.append(state)
        order = [*quiet, *(state for state in range(lookup.states) if state not in quiet)]
        self.order, self.numbers = bytes(order), bytes(map(order.index, range(lookup.states)))
        if isinstance(lookup, Scan):
            form, (outputs, data) = "scan", lookup.flat()
        elif lookup.places <= set(ORTHOGONAL):
            form, outputs, data = "von Neumann", b"", lookup.flat(ORTHOGONAL, order)
        else:
            form, outputs, data = "Moore", b"", lookup.flat([*range(len(PLACES))], order)
        self.cases = {
            logs_all: TableCase(form, lookup.states, len(quiet), data, outputs, logs_all)
            for logs_all in (None, False, True)
        }


_prepared = lru_cache(maxsize=16)(_Prepared)


class TableStepper(PlanesStepper[TableModel]):
    """Advances bit planes by Hashlife, under a rule table."""

    def jump(self, stacked: Tree, logs_all: bool | None, step: Step) -> Tree:
        lookup = self.model.table.lookup
        table, depth = _prepared(lookup), planes.depth(lookup.states)
        layers = depth if logs_all is None else depth + 2
        tree = byte_trees.to_bytes(stacked, depth, layers, table.numbers)
        later = parallel.advance(tree, table.cases[logs_all], step.count, step.report, step.window)
        return byte_trees.to_planes(later, depth, layers, table.order)
