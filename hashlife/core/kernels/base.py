"""The interface beneath the recursion. Whatever a leaf holds, only its base case looks inside."""

import cython
from cython.cimports.hashlife.core.store.layout import Arena, Id, Quad


@cython.cclass
class BaseCase:
    """Computes the results of squares of four leaves.

    Memos are tagged with the instance that made them, so reuse one instance for a rule.
    """

    def __init__(self, leaf_level: int, nodes_each: int, leaves_each: int) -> None:
        self.leaf_level = leaf_level
        self.jump = 1 << leaf_level - 1
        self.nodes_each = nodes_each
        self.leaves_each = leaves_each

    def results(
        self,
        nodes: cython.pointer[Arena],
        leaves: cython.pointer[Arena],
        squares: cython.pointer[Quad],
        count: cython.size_t,
        generations: cython.int,
        out: cython.pointer[Id],
    ) -> cython.void:
        """Put each square's middle, 0 to `jump` generations on, in `out`. The caller made room."""
        with cython.gil:
            raise NotImplementedError
