from hashlife.core.store.crew cimport Crew
from hashlife.core.store.layout cimport Arena

cdef void open_share(Arena* share, Arena* whole) noexcept nogil
cdef bint borrow(Arena* share, size_t count) noexcept nogil
cdef void close_share(Arena* share) noexcept nogil
cdef void index_together(Arena* arena, Crew crew, size_t count) noexcept nogil
