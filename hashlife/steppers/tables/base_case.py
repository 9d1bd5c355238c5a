"""The base case of rule tables. Its trees have leaves of 8x8 bytes; see byte_trees.py."""

import cython
from cython.cimports.hashlife.core.kernels.base import BaseCase
from cython.cimports.hashlife.core.store.arena import LEAF_BATCH, intern_all
from cython.cimports.hashlife.core.store.layout import (
    Arena,
    Id,
    Leaf,
    Quad,
    leaf_at,
    prefetch,
    quadrant,
)
from cython.cimports.hashlife.steppers.tables.kernel import (
    BYTES_LEVEL,
    HL_MOORE,
    HL_SCAN,
    HL_VON_NEUMANN,
    hl_bytes,
    hl_table,
    hl_table_square,
)
from cython.cimports.libc.stdint import uint32_t, uint64_t

FORMS = {"von Neumann": HL_VON_NEUMANN, "Moore": HL_MOORE, "scan": HL_SCAN}


@cython.final
@cython.cclass
class TableCase(BaseCase):
    """Steps leaves of bytes. The arguments are as in `hl_table`, and `logs_all` in `PlanesCase`."""

    table: hl_table
    data: bytes
    outputs: bytes
    is_layered: cython.bint
    logs_all: cython.bint

    def __init__(
        self, form: str, states: int, quiet: int, data: bytes, outputs: bytes, logs_all: bool | None
    ) -> None:
        super().__init__(BYTES_LEVEL, nodes_each=0, leaves_each=1)
        self.data, self.outputs = data, outputs
        self.is_layered, self.logs_all = logs_all is not None, bool(logs_all)
        start: cython.p_char = data
        self.table.form, self.table.states, self.table.quiet = FORMS[form], states, quiet
        self.table.rows = cython.cast(cython.pointer[uint32_t], start)
        self.table.allowed = cython.cast(cython.pointer[uint64_t], start)
        self.table.outputs, self.table.words = outputs, (len(outputs) + 63) // 64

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
        quadrants = cython.declare(cython.pointer[cython.const[hl_bytes]][4])
        middles = cython.declare(Leaf[32])
        destinations = cython.declare(cython.pointer[Id][32])
        size: cython.size_t = 0
        for i in range(count):
            for corner in range(4):
                prefetch(leaf_at(leaves, quadrant(squares[min(i + 2, count - 1)], corner)))
                leaf = leaf_at(leaves, quadrant(squares[i], corner))
                quadrants[corner] = cython.cast(cython.pointer[hl_bytes], leaf)
            middle = cython.cast(cython.pointer[hl_bytes], middles + size)
            table = cython.address(self.table)
            changes = hl_table_square(table, quadrants, generations, self.is_layered, middle)
            if self.is_layered:
                middle.log = middle.log | changes if self.logs_all else middle.log & ~changes
            destinations[size] = out + i
            size += 1
            if size == LEAF_BATCH or i + 1 == count:
                intern_all(leaves, middles, size, destinations)
                size = 0
