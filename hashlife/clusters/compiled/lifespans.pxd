from libc.stdint cimport int64_t

from hashlife.steppers.tiles.board cimport Board

cdef int64_t find_lifespan(Board board, list history, list clusters, int64_t now) except -1
