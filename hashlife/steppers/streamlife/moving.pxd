from hashlife.core.store.layout cimport Id
from hashlife.steppers.streamlife.lanes cimport OneWay

cdef enum:
    MOST_MOVES = 16       # in one call
    NODES_PER_MOVE = 21
    LEAVES_PER_MOVE = 16

cdef void move_all(OneWay* way, Id* squares, int count, int level) noexcept nogil
