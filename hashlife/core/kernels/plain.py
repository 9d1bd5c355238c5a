"""The base case of the plain two-state engine, whose leaves hold cells and nothing else."""

import cython
from cython.cimports.hashlife.core.kernels.base import BaseCase
from cython.cimports.hashlife.core.kernels.circuit import Circuit
from cython.cimports.hashlife.core.store.arena import LEAF_BATCH, intern_all
from cython.cimports.hashlife.core.store.layout import (
    LEAF_LEVEL,
    LEAF_SIDE,
    Arena,
    Id,
    Leaf,
    Quad,
    leaf_at,
    prefetch,
    quadrant,
)
from cython.cimports.libc.stdint import uint32_t


@cython.final
@cython.cclass
class PlainCase(BaseCase):
    """Runs the vector kernel on each square, and interns the new leaves in batches."""

    circuit = cython.declare(Circuit, visibility="readonly")

    def __init__(self, circuit: Circuit) -> None:
        super().__init__(LEAF_LEVEL, nodes_each=0, leaves_each=1)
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
        quadrants = cython.declare(cython.pointer[cython.const[uint32_t]][4])
        middles = cython.declare(Leaf[32])
        destinations = cython.declare(cython.pointer[Id][32])
        size: cython.size_t = 0
        for i in range(count):
            for corner in range(4):
                upcoming = leaf_at(leaves, quadrant(squares[min(i + 1, count - 1)], corner))
                prefetch(upcoming.rows)
                prefetch(upcoming.rows + LEAF_SIDE // 2)
                quadrants[corner] = leaf_at(leaves, quadrant(squares[i], corner)).rows
            out[i] = 0
            quad = squares[i]
            if quad.nw | quad.ne | quad.sw | quad.se:
                middle = middles[size].rows
                if self.circuit.square(
                    self.circuit.rules, quadrants, cython.NULL, generations, middle, cython.NULL
                ):
                    destinations[size] = out + i
                    size += 1
            if size == LEAF_BATCH or i + 1 == count:
                intern_all(leaves, middles, size, destinations)
                size = 0
