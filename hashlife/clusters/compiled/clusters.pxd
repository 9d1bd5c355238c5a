from libc.stdint cimport int64_t, uint64_t

from hashlife.steppers.tiles.board cimport Board, Tile
from hashlife.clusters.compiled.shapes cimport Shapes

cdef enum:
    MOST_WORDS = 1024     # in the trail of one cluster

cdef struct TileRow:      # some cells of one row of a tile
    Tile* tile
    int y
    uint64_t bits

cdef list periodic_clusters(Board board, Shapes shapes, int lead, int window)
cdef bint stay_apart(list clusters, int64_t since) except -1
