"""A base case that runs two patterns as if each were alone, and logs where they would interact.

The tree is layered, as in layers.py: one pattern, the other, and the log.
"""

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
    quadrant,
)
from cython.cimports.hashlife.steppers.multistate.stacks import intern_stack
from cython.cimports.libc.stdint import uint32_t, uint64_t


@cython.final
@cython.cclass
class ClashCase(BaseCase):
    circuit: Circuit

    def __init__(self, circuit: Circuit) -> None:
        super().__init__(LEAF_LEVEL, nodes_each=1, leaves_each=3)
        self.circuit = circuit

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
        rows = cython.declare(uint64_t[192])  # 64 for each layer
        middles = cython.declare(Leaf[3])
        for i in range(count):
            for layer in range(3):
                for half in range(2):
                    west = node_at(nodes, quadrant(squares[i], 2 * half)).quad
                    east = node_at(nodes, quadrant(squares[i], 2 * half + 1)).quad
                    low = leaf_at(leaves, quadrant(west, layer)).rows
                    high = leaf_at(leaves, quadrant(east, layer)).rows
                    for y in range(LEAF_SIDE):
                        row: uint64_t = cython.cast(uint64_t, high[y]) << LEAF_SIDE | low[y]
                        rows[64 * layer + LEAF_SIDE * half + y] = row
            for generation in range(generations):
                step(self.circuit, generation, rows, rows + 64, rows + 128)
            for layer in range(3):
                for y in range(LEAF_SIDE):
                    middles[layer].rows[y] = cython.cast(uint32_t, rows[64 * layer + 16 + y] >> 16)
            out[i] = intern_stack(nodes, leaves, middles, 3)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def step(
    circuit: Circuit,
    generation: cython.int,
    first: cython.pointer[uint64_t],
    second: cython.pointer[uint64_t],
    log: cython.pointer[uint64_t],
) -> cython.void:
    """Step two patterns apart and together, and log the cells in which that differs."""
    both = cython.declare(uint64_t[64])
    for y in range(64):
        both[y] = first[y] | second[y]
    rule = circuit.rules + generation % 2
    circuit.generation(rule, first)
    circuit.generation(rule, second)
    circuit.generation(rule, both)
    for y in range(64):
        log[y] |= both[y] ^ (first[y] | second[y])
