"""The memo of one walk over a tree, which lets the walk visit each distinct node only once."""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hashlife.core.store.cache import Entry, is_free
from cython.cimports.hashlife.core.store.layout import Id, Quad, hash_quad, same_quad
from cython.cimports.hashlife.core.store.store import Store
from cython.cimports.libc.stdint import uint64_t

FIRST_CAPACITY = cython.declare(cython.const[cython.size_t], 32)
SIGNAL_INTERVAL = cython.declare(cython.const[cython.size_t], 4096)


@cython.final
@cython.no_gc
@cython.cclass
class Cache:
    """A hash table from four numbers, not all zero, to one. It checks for Ctrl-C as it fills."""

    def __cinit__(self, store: Store) -> None:
        self.store = store
        self.grow(FIRST_CAPACITY)

    def __dealloc__(self) -> None:
        if self.entries:
            self.store.release(self.entries, self.capacity * cython.sizeof(Entry))

    def find(self, key: Quad) -> cython.pointer[Entry]:
        """Return the entry with this key, or the free one where it belongs."""
        place = hash_quad(cython.address(key)) >> 16
        while True:
            entry = self.entries + (place & self.capacity - 1)
            if is_free(entry) or same_quad(cython.address(entry.key), cython.address(key)):
                return entry
            place += 1

    def get(self, key: Quad) -> cython.pointer[uint64_t]:
        """Return a pointer to the key's value, or NULL."""
        entry = self.find(key)
        return cython.NULL if is_free(entry) else cython.address(entry.value)

    def put(self, key: Quad, value: uint64_t) -> cython.int:
        self.find(key)[0] = Entry(key, value)
        self.count += 1
        if self.count % SIGNAL_INTERVAL == 0:
            PyErr_CheckSignals()
        if 4 * self.count > 3 * self.capacity:
            self.grow((8 if self.capacity == FIRST_CAPACITY else 2) * self.capacity)
        return 0

    def put_node(self, key: Quad, quadrants: cython.pointer[Id]) -> Id:
        """Join four quadrants, store the node under the key, and return it."""
        node = self.store.join(quadrants[0], quadrants[1], quadrants[2], quadrants[3])
        self.put(key, node)
        return node

    def grow(self, capacity: cython.size_t) -> cython.int:
        old_entries, old_capacity = self.entries, self.capacity
        block = self.store.claim(capacity * cython.sizeof(Entry))
        self.entries, self.capacity = cython.cast(cython.pointer[Entry], block), capacity
        try:
            for i in range(old_capacity):
                if not is_free(old_entries + i):
                    self.find(old_entries[i].key)[0] = old_entries[i]
                if i % SIGNAL_INTERVAL == SIGNAL_INTERVAL - 1:
                    PyErr_CheckSignals()
        finally:
            self.store.release(old_entries, old_capacity * cython.sizeof(Entry))
        return 0
