"""Advancing bit planes under a rule table. For the step they become a tree of bytes."""

from functools import lru_cache

from hashlife.core.kernels import byte_trees
from hashlife.core.kernels.tables import TableCase
from hashlife.core.stepping import jumps
from hashlife.core.store.store import Tree
from hashlife.engine import planes
from hashlife.engine.choice import Report
from hashlife.engine.state_universe import StateUniverse
from hashlife.geometry import Box
from hashlife.rules.tables.diagram import ORTHOGONAL, PLACES, Diagram
from hashlife.rules.tables.scan import Scan

_MOST_QUIET = 32  # Finding each takes longer than the last.


class _Prepared:
    """A table as the kernel takes it. There the quiet states come first, in this `order`."""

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


class TableUniverse(StateUniverse):
    def jump(
        self, stacked: Tree, logs_all: bool | None, count: int, report: Report, window: Box | None
    ) -> Tree:
        assert self.model.table
        table, depth = (
            _prepared(self.model.table.lookup),
            planes.depth(self.model.table.lookup.states),
        )
        layers = depth if logs_all is None else depth + 2
        tree = byte_trees.to_bytes(stacked, depth, layers, table.numbers)
        later = jumps.advance(tree, table.cases[logs_all], count, report, window)
        return byte_trees.to_planes(later, depth, layers, table.order)
