from libc.stdint cimport int64_t

from hashlife.steppers.tiles.board cimport Board

cdef Py_ssize_t population(Board board, int plane) noexcept
cdef bytes cells_on(Board board, int plane)
cdef bint has_all(Board board, int plane, bytes cells, int64_t dx, int64_t dy) except -1
