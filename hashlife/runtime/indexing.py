"""Rebuilding the index of a large arena on several threads, after it grows or is collected."""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hashlife.core.store.arena import index_items
from cython.cimports.hashlife.core.store.layout import Arena, Bucket
from cython.cimports.hashlife.core.store.store import Store
from cython.cimports.hashlife.runtime.thread_pool import ThreadPool
from cython.cimports.libc.string import memset

PART = cython.declare(cython.const[cython.size_t], 1 << 15)  # in buckets or items
ITEMS_BETWEEN_SIGNALS = cython.declare(cython.const[cython.size_t], 1 << 20)  # for each thread


def index_in_parallel(store: Store, kind: cython.int, threads: cython.int) -> None:
    """Finish the index of the store's nodes (0) or leaves (1). The caller holds the store."""
    arena: cython.pointer[Arena] = store.arenas + kind
    pool: ThreadPool = ThreadPool(threads)
    share = cython.declare(Arena)
    if not arena.indexed:
        with cython.nogil:
            pool.each(clear_part, arena, (arena.bucket_count + PART - 1) // PART)
            index_items(arena, 0, 1)  # Its place is 0, which in a race would look like a free slot.
        arena.indexed = 1
    while arena.indexed < arena.count:
        share = arena[0]
        share.whole = arena
        share.count = min(arena.count, arena.indexed + ITEMS_BETWEEN_SIGNALS * pool.size)
        with cython.nogil:
            pool.each(
                index_part, cython.address(share), (share.count - share.indexed - 1) // PART + 1
            )
        arena.indexed = share.count
        PyErr_CheckSignals()


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def clear_part(context: cython.p_void, part: cython.size_t, worker: cython.int) -> cython.void:
    arena = cython.cast(cython.pointer[Arena], context)
    count: cython.size_t = min(PART, arena.bucket_count - part * PART)
    memset(arena.buckets + part * PART, 0, count * cython.sizeof(Bucket))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def index_part(context: cython.p_void, part: cython.size_t, worker: cython.int) -> cython.void:
    share = cython.cast(cython.pointer[Arena], context)
    first: cython.size_t = share.indexed + part * PART
    index_items(share, first, min(first + PART, share.count))
