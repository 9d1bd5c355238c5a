from hashlife.core.store.cache cimport Cache
from hashlife.core.store.layout cimport Id

cdef Id unite(Cache cache, Id a, Id b, int level) except 0xFFFFFFFF
