"""One arena in the hands of several threads.

Each thread has a *share*: an `Arena` with the same items and index, whose `count` and `capacity`
mark a block of places that are its own. It takes blocks on `credit`, so it knows beforehand that
there is room. What it leaves unused becomes *gaps* of zeros, which the next collection removes.
While any share is open, the whole arena is neither resized nor added to.
"""

import cython
from cython.cimports.hashlife.core.store.arena import SHARE_BLOCK, index_items
from cython.cimports.hashlife.core.store.crew import Crew
from cython.cimports.hashlife.core.store.layout import Arena, Bucket
from cython.cimports.hashlife.core.store.threads import add
from cython.cimports.libc.string import memset

PART = cython.declare(cython.const[cython.size_t], 1 << 15)  # in buckets or items


def open_share(share: cython.pointer[Arena], whole: cython.pointer[Arena]) -> cython.void:
    whole.promised = whole.count
    share[0] = whole[0]
    share.whole, share.count, share.capacity = whole, 0, 0


def borrow(share: cython.pointer[Arena], count: cython.size_t) -> cython.bint:
    """Get room for so many more items, unless the arena is full."""
    room: cython.size_t = share.capacity - share.count + share.credit
    if room >= count:
        return True
    more: cython.size_t = ((count - room) // SHARE_BLOCK + 2) * SHARE_BLOCK
    if add(cython.address(share.whole.promised), more) + more > share.whole.capacity:
        return False
    share.credit += more
    return True


def close_share(share: cython.pointer[Arena]) -> cython.void:
    unused: cython.size_t = share.capacity - share.count
    memset(share.items + share.count * share.item_bytes, 0, unused * share.item_bytes)
    share.count = share.capacity = share.credit = 0
    share.whole.indexed = share.whole.count


def index_together(arena: cython.pointer[Arena], crew: Crew, count: cython.size_t) -> cython.void:
    """As `index_more`."""
    if not arena.indexed:
        crew.each(clear_part, arena, (arena.bucket_count + PART - 1) // PART)
        index_items(arena, 0, 1)  # Its place is 0, which in a race would look like a free slot.
        arena.indexed = 1
    share: Arena = arena[0]
    share.whole, share.count = arena, min(arena.count, arena.indexed + count)
    crew.each(index_part, cython.address(share), (share.count - share.indexed + PART - 1) // PART)
    arena.indexed = share.count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def clear_part(context: cython.p_void, part: cython.size_t, seat: cython.int) -> cython.void:
    arena = cython.cast(cython.pointer[Arena], context)
    count: cython.size_t = min(PART, arena.bucket_count - part * PART)
    memset(arena.buckets + part * PART, 0, count * cython.sizeof(Bucket))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def index_part(context: cython.p_void, part: cython.size_t, seat: cython.int) -> cython.void:
    share = cython.cast(cython.pointer[Arena], context)
    first: cython.size_t = share.indexed + part * PART
    index_items(share, first, min(first + PART, share.count))
