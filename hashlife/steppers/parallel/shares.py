"""Letting several threads add to one arena, without a lock.

Each thread has a *share*: an `Arena` with the same items and index, whose `count` and `capacity`
bound a block of places that are its own. It takes blocks on `credit`, so it knows beforehand that
there is room. What it leaves unused becomes *gaps* of zeros, which the next collection removes.
While any share is open, the whole arena is neither resized nor added to.
"""

import cython
from cython.cimports.hashlife.core.store.arena import SHARE_BLOCK
from cython.cimports.hashlife.core.store.layout import Arena
from cython.cimports.hashlife.runtime.atomics import add
from cython.cimports.libc.string import memset


def open_share(share: cython.pointer[Arena], whole: cython.pointer[Arena]) -> cython.void:
    whole.promised = whole.count
    share[0] = whole[0]
    share.whole, share.count, share.capacity = whole, 0, 0


def borrow(share: cython.pointer[Arena], count: cython.size_t) -> cython.bint:
    """Reserve room for so many more items, and return False if the arena is too full."""
    room: cython.size_t = share.capacity - share.count + share.credit
    if room >= count:
        return True
    more: cython.size_t = ((count - room) // SHARE_BLOCK + 2) * SHARE_BLOCK
    if add(cython.address(share.whole.promised), more) + more > share.whole.capacity:
        return False
    share.credit += more
    return True


def close_share(share: cython.pointer[Arena]) -> cython.void:
    """Fill the unused part of a share's block with zeros, and give up its credit."""
    unused: cython.size_t = share.capacity - share.count
    memset(share.items + share.count * share.item_bytes, 0, unused * share.item_bytes)
    share.count = share.capacity = share.credit = 0
    share.whole.indexed = share.whole.count
