from libc.stdint cimport int32_t, uint32_t

from hashlife.core.kernels.circuit cimport Circuit
from hashlife.core.store.layout cimport Arena, Id, Quad

cdef extern from *:
    """
    #define UNSURE 0xFFFFFFFFu
    """
    const Id UNSURE       # for want of room

cdef enum:
    MOST_RUNS = 15
    HIGHEST_LEVEL = 29    # at which lanes fit in 32 bits
    PROOF_NODES = 1024    # the room that one try takes
    PROOF_LEAVES = 256

cdef struct Run:          # of lanes, both ends included
    int32_t first, last

cdef struct Lanes:        # in increasing order. It is stored as a leaf
    int32_t count, unused
    Run runs[15]

cdef struct Prover:
    Arena* nodes
    Arena* leaves
    uint32_t labels[8]    # of each direction's memos
    int nodes_left, leaves_left

cdef Id passing(Prover* prover, Circuit circuit, Quad* layers, int level, int axis) noexcept nogil
