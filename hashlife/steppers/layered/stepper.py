"""Advancing a two-state pattern between walls, or while logging the cells that change."""

from functools import lru_cache

from hashlife.core.kernels.circuit import Circuit
from hashlife.core.store.store import Tree
from hashlife.core.walks import algebra
from hashlife.geometry import Box, grown
from hashlife.runtime.memory import EMPTY, STORE
from hashlife.steppers.layered import layers
from hashlife.steppers.parallel import stepper as parallel
from hashlife.steppers.step import Step

_base_case = lru_cache(maxsize=1024)(layers.LayeredCase)


def advance(tree: Tree, circuit: Circuit, step: Step) -> Tree:
    watched = step.changes.watched if step.changes else EMPTY
    stacked = layers.stack(tree, wall_around(step.walls), watched or EMPTY)
    later = parallel.advance(stacked, _base_case(circuit, watched is None), step.count, step.report)
    if step.changes:
        step.changes.add(algebra.symmetric_difference(layers.log_of(later), watched or EMPTY))
    return layers.cells_of(later)


def wall_around(box: Box | None) -> Tree:
    """Return the ring of cells just outside a box, or no cells if there is no box."""
    if box is None:
        return EMPTY
    return algebra.difference(*(algebra.rectangle(STORE, *grown(box, n)) for n in (1, 0)))
