from libc.stdint cimport int64_t

from hashlife.core.store.layout cimport Id
from hashlife.core.store.store cimport Store, Tree
from hashlife.steppers.tiles.board cimport Board

cdef struct PlacedLeaf:   # a leaf, and where it is, counted in leaves from the centre
    int64_t x, y
    Id leaf

cdef bint load(Board board, object cells, int64_t most_leaves) except -1
cdef object as_cells(Board board)
cdef Tree tree_of_leaves(Store store, PlacedLeaf* placed, size_t count)
cdef Store store_of(object cells)
