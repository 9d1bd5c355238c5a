from hashlife.core.kernel cimport Circuit
from hashlife.core.layout cimport Id, Quad
from hashlife.core.store cimport Store

cdef Id walled_result(Store store, Circuit circuit, Quad quad, int generations) noexcept nogil
