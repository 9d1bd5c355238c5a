from libc.stdint cimport int64_t

from hashlife.core.store.layout cimport Id
from hashlife.core.store.store cimport Store, Tree
from hashlife.steppers.tiles.board cimport Board

cdef struct Piece:        # a leaf, and where it is, counted in leaves from the centre
    int64_t x, y
    Id leaf

cpdef int64_t count_leaves(Tree tree, int64_t most) except -1
cdef bint load(Board board, Tree tree, int64_t most_leaves) except -1
cdef Tree as_tree(Board board)
cdef Tree joined(Store store, Piece* pieces, size_t count)
