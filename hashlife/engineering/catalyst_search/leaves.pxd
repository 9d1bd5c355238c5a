cimport cython

from hashlife.engineering.catalyst_search.forms cimport Orbit
from hashlife.engineering.catalyst_search.judge cimport Failure, Judge
from hashlife.engineering.catalyst_search.moments cimport Moment
from hashlife.engineering.catalyst_search.probe cimport Probe
from hashlife.engineering.catalyst_search.sieve cimport Sieve

@cython.final
cdef class Leaves:
    cdef Judge judge
    cdef Failure failure  # of their parent
    cdef list solutions
    cdef Probe own_probe  # for a leaf's last catalyst
    cdef Probe failure_probe
    cdef Sieve sieve
    cdef Moment sifted    # where the leaves in the sieve start
    cdef Moment trial

    cdef void begin(self, Failure failure) noexcept
    cdef int test(self, Moment origin, Orbit* orbit, int time) except -1
    cdef int sift(self) except -1
    cdef int run(self, Moment origin, Orbit* orbit) except -1
    cdef int finish(self, list solutions) except -1
