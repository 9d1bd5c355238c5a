from libc.stdint cimport uint8_t, uint32_t, uint64_t

cdef extern from "table.h" nogil:
    enum:
        HL_VON_NEUMANN
        HL_MOORE
        HL_SCAN

    ctypedef struct hl_table:
        int form, states, quiet
        const uint32_t* rows
        const uint64_t* allowed
        const uint8_t* outputs
        size_t words

    ctypedef struct hl_bytes:
        uint8_t cells[64]
        uint64_t wall, log

    uint64_t hl_table_square(
        const hl_table* table,
        const hl_bytes** quadrants,
        int generations,
        bint is_layered,
        hl_bytes* middle,
    )

cdef enum:
    BYTES_LEVEL = 3
