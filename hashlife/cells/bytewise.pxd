# Between cells of a bit each and cells of a byte each.

from libc.stdint cimport uint8_t, uint32_t, uint64_t

cdef inline uint64_t scattered(uint8_t bits) noexcept nogil:
    # Spread eight bits over eight bytes, each of which becomes 0 or 1.
    cdef uint64_t ones = 0x0101010101010101ULL
    return ((bits * ones & 0x8040201008040201ULL) + 127 * ones) >> 7 & ones

cdef inline uint32_t gathered(uint64_t bytes) noexcept nogil:
    # Pack the lowest bits of eight bytes into one byte.
    return (bytes & 0x0101010101010101ULL) * 0x0102040810204080ULL >> 56
