from hashlife.core.store.store cimport Tree

cdef enum:
    NORTH = 1
    SOUTH = 2
    WEST = 4
    EAST = 8
    ALL_SIDES = 15

cdef int root_level(Tree tree, object generations) except -1
