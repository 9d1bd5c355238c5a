"""The base case of rules whose states are bit planes. Their trees are layered; see stacks.py."""

import cython
from cython.cimports.hashlife.core.kernels.base import BaseCase
from cython.cimports.hashlife.core.kernels.circuit import Circuit
from cython.cimports.hashlife.core.store.layout import (
    LEAF_LEVEL,
    LEAF_SIDE,
    Arena,
    Id,
    Leaf,
    Quad,
    leaf_at,
    node_at,
    prefetch,
)
from cython.cimports.hashlife.steppers.multistate.stacks import intern_stack, list_leaves
from cython.cimports.hashlife.steppers.multistate.states_kernel import hl_state_rule, hl_states_for
from cython.cimports.libc.stdint import uint32_t, uint64_t

FAMILIES = "generations", "history", "super", "investigator"  # as in states.h
BATCH = cython.declare(cython.const[cython.size_t], 8)


@cython.final
@cython.cclass
class PlanesCase(BaseCase):
    """Steps stacks of bit planes, under a family of rules that has `number` states.

    `felt` has a bit for each neighbour whose extra state matters. `logs_all` is as for
    `LayeredCase`, or None if there is neither a wall nor a log.
    """

    circuit: Circuit
    rule: hl_state_rule
    count: cython.int  # of layers
    logs_all: cython.bint

    def __init__(
        self, circuit: Circuit, family: str, number: int, felt: int, logs_all: bool | None
    ) -> None:
        self.circuit, self.logs_all = circuit, bool(logs_all)
        self.rule.base, self.rule.family = circuit.rules, FAMILIES.index(family)
        self.rule.number, self.rule.depth = number, (number - 1).bit_length()
        for place in range(9):
            self.rule.felt[place] = -cython.cast(uint64_t, felt >> 8 - place & 1)
        self.count = self.rule.depth + (0 if logs_all is None else 2)
        super().__init__(LEAF_LEVEL, nodes_each=4, leaves_each=self.count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def results(
        self,
        nodes: cython.pointer[Arena],
        leaves: cython.pointer[Arena],
        squares: cython.pointer[Quad],
        count: cython.size_t,
        generations: cython.int,
        out: cython.pointer[Id],
    ) -> cython.void:
        """Step the squares in batches, so that their cache misses overlap."""
        ids = cython.declare(Id[384])  # twelve for each quadrant of a batch
        start: cython.size_t = 0
        while start < count:
            size = min(count - start, BATCH)
            stacks = cython.cast(cython.pointer[Id], squares + start)
            for i in range(4 * size):
                prefetch(node_at(nodes, stacks[i]))
            for i in range(4 * size):
                list_leaves(nodes, leaves, stacks[i], self.count, ids + 12 * i)
            for i in range(size):
                out[start + i] = self.result(nodes, leaves, ids + 48 * i, generations)
            start += size

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def result(
        self,
        nodes: cython.pointer[Arena],
        leaves: cython.pointer[Arena],
        ids: cython.pointer[Id],
        generations: cython.int,
    ) -> Id:
        rows = cython.declare(cython.pointer[cython.const[uint32_t]][40])  # four for each layer
        middles = cython.declare(Leaf[10])
        is_used: cython.uint = 0
        for layer in range(self.count):
            for i in range(4):
                rows[4 * layer + i] = leaf_at(leaves, ids[12 * i + layer]).rows
                is_used |= (ids[12 * i + layer] != 0) << layer
        if not is_used:
            return 0
        step_states, depth = hl_states_for(self.circuit.instruction_set), self.rule.depth
        wall = cython.address(rows[4 * depth]) if is_used >> depth & 1 else cython.NULL
        step_states(cython.address(self.rule), rows, wall, generations, middles[0].rows)
        if self.count > depth:
            changes = middles[depth]
            for layer in range(depth, depth + 2):  # These stay where they are.
                middles[layer] = leaf_at(leaves, 0)[0]
                still, middle = rows + 4 * layer, middles[layer].rows
                self.circuit.square(self.rule.base, still, cython.NULL, 0, middle, cython.NULL)
            log = middles[depth + 1].rows
            for y in range(LEAF_SIDE):
                log[y] = log[y] | changes.rows[y] if self.logs_all else log[y] & ~changes.rows[y]
        return intern_stack(nodes, leaves, middles, self.count)
