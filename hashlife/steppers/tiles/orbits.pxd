from libc.stdint cimport int64_t

from hashlife.steppers.tiles.board cimport Board

cdef Py_ssize_t population(Board board) noexcept
cdef bytes cells_on(Board board)
cdef bint has_all(Board board, bytes cells, int64_t dx, int64_t dy) except -1
