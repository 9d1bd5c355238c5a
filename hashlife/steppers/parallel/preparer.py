"""A second thread's job in a step that cannot be shared: preparing the store's growth.

The system zeroes each new page when it is first written, and an arena that doubles needs a new
index. Together those take a sixth of a step. The preparer touches each page just before it is
needed. A full arena is first *stretched* by a sixteenth, which its index can still hold, and the
preparer builds the next index while that fills.
"""

import cython
from cython.cimports.hashlife.core.store.arena import (
    CAPACITY_STEP,
    ITEMS_PER_BUCKET,
    index_items,
    resize_items,
)
from cython.cimports.hashlife.core.store.layout import LEAF_FLAG, Arena, Bucket, load_count
from cython.cimports.hashlife.core.store.store import Store
from cython.cimports.hashlife.core.system import resize_block, touch
from cython.cimports.hashlife.runtime.atomics import get, wait
from cython.cimports.hashlife.runtime.thread_pool import ThreadPool

PAGE_BYTES = cython.declare(cython.const[cython.size_t], 4096)
AHEAD_BYTES = cython.declare(cython.const[cython.size_t], 1 << 20)  # They last a few milliseconds.
LEAST_CAPACITY = cython.declare(cython.const[cython.size_t], 1 << 18)  # to prepare an index for
INDEX_SLICE = cython.declare(cython.const[cython.size_t], 1 << 13)
NAP_SECONDS = cython.declare(cython.const[cython.double], 0.001)


@cython.final
@cython.no_gc_clear
@cython.cclass
class Preparer:
    """Runs beside one thread that adds squares. Stop it before the store moves or is released."""

    def __cinit__(self, store: Store) -> None:
        self.store = store

    def __dealloc__(self) -> None:
        self.stop()
        for kind in range(2):
            self.drop(kind)

    def start(self) -> cython.int:
        for kind in range(2):
            self.review(kind)
        self.collections = self.store.collections
        self.pool = ThreadPool(1, 2)
        self.pool.add_worker(run, cython.cast(cython.p_void, self))
        return 0

    def stop(self) -> cython.void:
        if self.pool is not None:
            self.pool.close()
            self.pool = None

    def may_grow(self, arena: cython.pointer[Arena]) -> cython.bint:
        """Return whether an arena is worth preparing for, and there is plenty of memory."""
        is_large = LEAST_CAPACITY <= arena.capacity < LEAF_FLAG // 2
        return is_large and 4 * self.store.held_bytes() < self.store.limit_bytes

    def review(self, kind: cython.int) -> cython.void:
        """Drop an index that is out of date, and map a new one for an arena that is stretched."""
        store = self.store
        arena, larger = store.arenas + kind, self.larger + kind
        self.touched[kind] = arena.count * arena.item_bytes
        is_due = is_stretched(arena) and self.may_grow(arena)
        is_stale = larger.bucket_count != 2 * arena.bucket_count
        if is_stale or self.collections != store.collections or not is_due:
            self.drop(kind)
        if is_due and not larger.buckets:
            size = 2 * arena.bucket_count * cython.sizeof(Bucket)
            larger.buckets = cython.cast(cython.pointer[Bucket], resize_block(cython.NULL, 0, size))
            if larger.buckets:
                larger.bucket_count = 2 * arena.bucket_count
                store.scratch_bytes += size
                store.peak_bytes = max(store.peak_bytes, store.held_bytes())
        larger.items, larger.item_bytes = arena.items, arena.item_bytes

    def drop(self, kind: cython.int) -> cython.void:
        larger = self.larger + kind
        resize_block(larger.buckets, larger.bucket_count * cython.sizeof(Bucket), 0)
        self.store.scratch_bytes -= larger.bucket_count * cython.sizeof(Bucket)
        larger.buckets, larger.bucket_count, larger.indexed = cython.NULL, 0, 0

    def grow(self, kind: cython.int) -> cython.int:
        """Stretch a full arena, or else double it with the prepared index. Call `stop` first.

        Return whether it doubled.
        """
        store = self.store
        doubles: cython.bint = False
        arena, larger = store.arenas + kind, self.larger + kind
        if not is_stretched(arena) and self.may_grow(arena):
            resize_items(
                arena, arena.capacity + arena.capacity // 16 // CAPACITY_STEP * CAPACITY_STEP
            )
        elif larger.buckets and resize_items(arena, larger.bucket_count * ITEMS_PER_BUCKET):
            store.scratch_bytes -= (larger.bucket_count - arena.bucket_count) * cython.sizeof(
                Bucket
            )
            arena.buckets, larger.buckets = larger.buckets, arena.buckets
            arena.bucket_count, larger.bucket_count = larger.bucket_count, arena.bucket_count
            arena.indexed, doubles = larger.indexed, True
        self.drop(kind)
        store.peak_bytes = max(store.peak_bytes, store.held_bytes())
        store.finish_rebuilding()
        return doubles

    # The preparer's own thread

    def run(self) -> cython.void:
        event = cython.address(self.pool.workers[1].event)
        while True:
            seen = get(cython.address(event.count))
            if get(cython.address(self.pool.is_closed)):
                return
            is_busy: cython.bint = False
            for kind in range(2):
                is_busy |= self.touch_ahead(kind) | self.index_ahead(kind)
            if not is_busy:
                wait(event, seen, NAP_SECONDS)

    def touch_ahead(self, kind: cython.int) -> cython.bint:
        """Touch the pages that are just past an arena's items. Return whether there were any."""
        arena: cython.pointer[Arena] = self.store.arenas + kind
        used = load_count(cython.address(arena.count)) * arena.item_bytes
        end = min(used + min(used // 4, AHEAD_BYTES), arena.capacity * arena.item_bytes)
        if self.touched[kind] + AHEAD_BYTES // 8 > end:
            return False
        while self.touched[kind] < end:
            touch(arena.items + self.touched[kind])
            self.touched[kind] += PAGE_BYTES
        return True

    def index_ahead(self, kind: cython.int) -> cython.bint:
        """Add a slice of items to the next index, and return whether there was one."""
        arena, larger = self.store.arenas + kind, self.larger + kind
        end = larger.indexed + INDEX_SLICE
        if not larger.buckets or end > load_count(cython.address(arena.count)):
            return False
        index_items(larger, larger.indexed, end)
        larger.indexed = end
        return True


@cython.cfunc
@cython.exceptval(check=False)
def is_stretched(arena: cython.pointer[Arena]) -> cython.bint:
    return arena.capacity > arena.bucket_count * ITEMS_PER_BUCKET


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def run(preparer: cython.p_void) -> cython.void:
    cython.cast(Preparer, preparer).run()
