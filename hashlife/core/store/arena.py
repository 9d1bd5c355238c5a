"""Hash-consing: an arena stores each distinct node or leaf once, so equal squares get equal ids.

An arena is an array of items and an index over it. An item's *place* is its position in the array.
The index is an open-addressed hash table of cache-line buckets. Beside each place, a bucket keeps a
*hint*, which is one byte of the item's hash, so that a lookup seldom reads the wrong item. The
index is rebuilt from the items whenever they are resized or collected.

Item 0 is all zeros, which is how the empty square gets id 0. Callers make room before they add.

Threads take no lock. Nothing is ever removed, and an item is written before its place is, so a
reader may miss a new item but never sees half of one. A free slot is taken by compare-and-swap.
"""

import cython
from cython.cimports.hashlife.core.store.arena import (
    ITEMS_PER_BUCKET,
    SHARE_BLOCK,
    Key,
    Wanted,
    first_slot,
    hint_of,
    home_bucket,
    likely_place,
    make_key,
    next_bucket,
)
from cython.cimports.hashlife.core.store.layout import (
    BUCKET_SLOTS,
    LEAF_FLAG,
    LEAF_SIDE,
    Arena,
    Bucket,
    Id,
    Leaf,
    Memo,
    Node,
    Quad,
    fetch_add,
    hash_leaf,
    hash_quad,
    leaf_at,
    load_acquire,
    lowest_bit,
    match_bytes,
    node_at,
    order_loads,
    prefetch,
    quad_at,
    read_memo,
    same_quad,
    store_count,
    store_hint,
    swap_if_zero,
)
from cython.cimports.hashlife.core.system import resize_block
from cython.cimports.libc.stdint import uint8_t, uint32_t, uint64_t
from cython.cimports.libc.string import memcmp, memcpy, memset

# Lookups go in blocks, a pass at a time, so that the cache misses of a block overlap.
BLOCK = cython.declare(cython.const[cython.size_t], 256)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def occupy(
    arena: cython.pointer[Arena],
    bucket: cython.pointer[Bucket],
    slot: cython.int,
    place: uint32_t,
    hint: uint8_t,
) -> uint32_t:
    """Fill a slot that looked free, and return 0; or the place that another thread put there."""
    if not arena.whole:
        bucket.places[slot] = place
    else:
        rival: uint32_t = swap_if_zero(bucket.places + slot, place)
        if rival:
            return rival
    store_hint(bucket.hints + slot, hint)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def find_or_add(
    arena: cython.pointer[Arena],
    key: cython.p_void,
    key_bytes: cython.size_t,
    item_bytes: cython.size_t,
    bucket: cython.pointer[Bucket],
    hint: uint8_t,
) -> uint32_t:
    """Return the place of the item that starts with `key`. No other function creates a square."""
    while True:
        # Another thread may be adding the key. The free slot is found before the hints are matched,
        # and those before the places are read, or an ARM processor might miss it and add a twin.
        first_free = first_slot(bucket, 0)
        order_loads()
        matches: uint32_t = match_bytes(bucket.hints, hint) & (1 << BUCKET_SLOTS) - 1
        order_loads()
        while matches:
            place: uint32_t = load_acquire(bucket.places + lowest_bit(matches))
            if memcmp(arena.items + place * item_bytes, key, key_bytes) == 0:
                return place
            matches &= matches - 1
        for slot in range(first_free, BUCKET_SLOTS):
            if arena.count == arena.capacity:  # A thread's share needs another block.
                arena.count = fetch_add(cython.address(arena.whole.count), SHARE_BLOCK)
                arena.capacity = arena.count + SHARE_BLOCK
                arena.credit -= SHARE_BLOCK
            item = arena.items + arena.count * item_bytes
            memcpy(item, key, key_bytes)
            memset(item + key_bytes, 0, item_bytes - key_bytes)
            place = occupy(arena, bucket, slot, arena.count, hint)
            if not place:
                place = arena.count
                arena.indexed = place + 1
                store_count(cython.address(arena.count), place + 1)
                return place
            if memcmp(arena.items + place * item_bytes, key, key_bytes) == 0:
                return place
        bucket = next_bucket(arena, bucket)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def node_of(nodes: cython.pointer[Arena], key: cython.pointer[Key]) -> Id:
    return find_or_add(nodes, key, cython.sizeof(Quad), cython.sizeof(Node), key.bucket, key.hint)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def guess_nodes(
    nodes: cython.pointer[Node],
    keys: cython.pointer[Key],
    count: cython.size_t,
    guesses: cython.pointer[Id],
) -> cython.void:
    """For each key, guess its node and prefetch that."""
    for i in range(count):
        guesses[i] = guess = likely_place(keys[i].bucket, keys[i].hint)
        prefetch(nodes + guess)


def join(nodes: cython.pointer[Arena], quad: Quad) -> Id:
    """Return the node with these quadrants."""
    key = cython.declare(Key)
    has_cells = make_key(nodes, quad, 0, cython.address(key))
    return node_of(nodes, cython.address(key)) if has_cells else 0


def join_all(
    nodes: cython.pointer[Arena],
    quads: cython.pointer[Quad],
    count: cython.size_t,
    out: cython.pointer[Id],
) -> cython.void:
    """Join many quads into `out`. Most are nodes that exist, and those are found with no branch."""
    keys, guesses = cython.declare(Key[256]), cython.declare(Id[256])
    wrong = cython.declare(uint8_t[256])
    items = node_at(nodes, 0)
    while count:
        size: cython.size_t = min(count, BLOCK)
        listed: cython.size_t = 0
        for i in range(size):
            quad = quad_at(cython.cast(cython.pointer[Id], quads + i), 2)
            listed += make_key(nodes, quad, i, keys + listed)
            out[i] = 0
        guess_nodes(items, keys, listed, guesses)
        wrongs: cython.size_t = 0
        for i in range(listed):
            out[keys[i].position], wrong[wrongs] = guesses[i], i
            wrongs += not same_quad(items + guesses[i], keys + i)
        for i in range(wrongs):
            out[keys[wrong[i]].position] = node_of(nodes, keys + wrong[i])
        quads += size
        out += size
        count -= size


def recall_all(
    nodes: cython.pointer[Arena],
    keys: cython.pointer[Key],
    count: cython.size_t,
    wanted: Wanted,
    out: cython.pointer[Id],
    missed: cython.pointer[uint32_t],
) -> cython.size_t:
    """Join each key's quad, and put that node's wanted result at its position in `out`.

    Where that is not found at once, put the node itself, and list the position in `missed`. Return
    how many those are.
    """
    items = node_at(nodes, 0)
    guess_nodes(items, keys, count, missed)
    misses: cython.size_t = 0
    for i in range(count):
        node = items + missed[i]
        memo: Memo = read_memo(node.memos + wanted.slot)
        out[keys[i].position], missed[misses] = memo.result, i
        misses += 1 - (same_quad(node, keys + i) & ((memo.label ^ wanted.label) & wanted.bits == 0))
    for i in range(misses):
        key = keys + missed[i]
        out[key.position], missed[i] = node_of(nodes, key), key.position
    return misses


def intern_all(
    leaves: cython.pointer[Arena],
    cells: cython.pointer[Leaf],
    count: cython.size_t,
    destinations: cython.pointer[cython.pointer[Id]],
) -> cython.void:
    """Find the ids of up to LEAF_BATCH leaves, and put each at its destination."""
    hashes = cython.declare(uint64_t[32])
    for i in range(count):
        hashes[i] = hash_leaf(cells + i)
        prefetch(home_bucket(leaves, hashes[i]))
    for i in range(count):
        bucket = home_bucket(leaves, hashes[i])
        likely = leaf_at(leaves, likely_place(bucket, hint_of(hashes[i])))
        prefetch(likely.rows)
        prefetch(likely.rows + LEAF_SIDE // 2)
    for i in range(count):
        bucket, size = home_bucket(leaves, hashes[i]), cython.sizeof(Leaf)
        place = find_or_add(leaves, cells + i, size, size, bucket, hint_of(hashes[i]))
        destinations[i][0] = place | LEAF_FLAG if place else 0


def index_more(arena: cython.pointer[Arena], count: cython.size_t) -> cython.void:
    """Enter up to `count` more items in an index that is being rebuilt."""
    if arena.indexed == 0:
        memset(arena.buckets, 0, arena.bucket_count * cython.sizeof(Bucket))
    end = min(arena.count, arena.indexed + count)
    index_items(arena, arena.indexed, end)
    arena.indexed = end


def index_items(
    arena: cython.pointer[Arena], start: cython.size_t, end: cython.size_t
) -> cython.void:
    """Enter the items from `start` up to `end` in the index."""
    hashes = cython.declare(uint64_t[256])
    is_of_leaves: cython.bint = arena.item_bytes == cython.sizeof(Leaf)
    key_bytes: cython.size_t = cython.sizeof(Leaf) if is_of_leaves else cython.sizeof(Quad)
    of_zeros = (
        hash_leaf(leaf_at(arena, 0))
        if is_of_leaves
        else hash_quad(cython.address(node_at(arena, 0).quad))
    )
    while start < end:
        size: cython.size_t = min(end - start, BLOCK)
        for i in range(size):
            if is_of_leaves:
                hashes[i] = hash_leaf(leaf_at(arena, start + i))
            else:
                hashes[i] = hash_quad(cython.address(node_at(arena, start + i).quad))
            prefetch(home_bucket(arena, hashes[i]))
        for i in range(size):
            item = arena.items + (start + i) * arena.item_bytes
            if hashes[i] == of_zeros and start + i and not memcmp(item, arena.items, key_bytes):
                continue  # A thread left this place unused; see steppers/parallel/shares.py.
            bucket = home_bucket(arena, hashes[i])
            slot, hint = first_slot(bucket, 0), hint_of(hashes[i])
            while slot == BUCKET_SLOTS or occupy(arena, bucket, slot, start + i, hint):
                slot += 1
                if slot >= BUCKET_SLOTS:
                    bucket = next_bucket(arena, bucket)
                    slot = first_slot(bucket, 0)
        start += size


def resize_items(arena: cython.pointer[Arena], capacity: cython.size_t) -> cython.bint:
    """Change the capacity, and leave the index as it is. Return False if there is no memory."""
    item_bytes = arena.item_bytes
    items = resize_block(arena.items, arena.capacity * item_bytes, capacity * item_bytes)
    if items or not capacity:
        arena.items, arena.capacity = cython.cast(cython.p_char, items), capacity
    return arena.capacity == capacity


def resize(arena: cython.pointer[Arena], capacity: cython.size_t) -> cython.bint:
    """Change the capacity, which empties the index. Return False if the system has no memory."""
    before = arena.capacity
    if not resize_items(arena, capacity):
        return False
    arena.indexed = 0
    bucket_count = capacity // ITEMS_PER_BUCKET
    buckets = resize_block(
        arena.buckets,
        arena.bucket_count * cython.sizeof(Bucket),
        bucket_count * cython.sizeof(Bucket),
    )
    if capacity and not buckets:
        resize_items(arena, min(before, capacity))
        return False
    arena.buckets = cython.cast(cython.pointer[Bucket], buckets)
    arena.bucket_count = bucket_count
    return True


def bytes_for(arena: cython.pointer[Arena], count: cython.size_t) -> cython.size_t:
    """Return the bytes that so many items take, with their share of the index."""
    return count * (arena.item_bytes + cython.sizeof(Bucket) // ITEMS_PER_BUCKET)
