from libc.stdint cimport int64_t
from libc.stdlib cimport qsort

cdef inline int compare_numbers(const void* first, const void* second) noexcept nogil:
    cdef int64_t a = (<int64_t*>first)[0], b = (<int64_t*>second)[0]
    return (a > b) - (a < b)

cdef inline void sort_numbers(int64_t* numbers, size_t count) noexcept nogil:
    qsort(numbers, count, sizeof(int64_t), compare_numbers)
