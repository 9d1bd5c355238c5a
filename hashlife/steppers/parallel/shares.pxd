from hashlife.core.store.layout cimport Arena

cdef void open_share(Arena* share, Arena* whole) noexcept nogil
cdef bint borrow(Arena* share, size_t count) noexcept nogil
cdef void close_share(Arena* share) noexcept nogil
