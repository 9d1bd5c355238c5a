from hashlife.core.store.layout cimport Id
from hashlife.steppers.streamlife.lanes cimport Way

cdef enum:
    MOST_MOVES = 16       # in one call
    NODES_A_MOVE = 21
    LEAVES_A_MOVE = 16

cdef void move_all(Way* way, Id* squares, int count, int level) noexcept nogil
