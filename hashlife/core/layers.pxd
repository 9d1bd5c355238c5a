from hashlife.core.kernel cimport Circuit
from hashlife.core.layout cimport Id, Quad
from hashlife.core.store cimport Store

cdef Id layered_result(Store store, Circuit circuit, Quad stacks, int generations) noexcept nogil
