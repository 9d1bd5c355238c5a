# cython: infer_types=True, cdivision=True, boundscheck=False, wraparound=False
"""The tables that make squares canonical: equal contents get equal ids.

A table is an array of items and an index over it. The index is an open-addressed hash table of
cache-line buckets. It holds nothing that the items do not, so it is rebuilt, never migrated.
Item 0 is all zeros, which is how the empty square gets id 0. Callers make room before they add.
"""

import cython
from cython.cimports.hashlife.core.layout import (
    BUCKET_SLOTS,
    LEAF_FLAG,
    LEAF_SIDE,
    Bucket,
    Id,
    Leaf,
    Node,
    Quad,
    Table,
    hash_leaf,
    hash_quad,
    leaf_at,
    lowest_bit,
    match_bytes,
    node_at,
    prefetch,
    resize_block,
    same_quad,
)
from cython.cimports.hashlife.core.table import ITEMS_PER_BUCKET
from cython.cimports.libc.stdint import uint8_t, uint32_t, uint64_t
from cython.cimports.libc.string import memcmp, memcpy, memset

# Lookups go in blocks, a pass at a time, so that the cache misses of a block overlap.
BLOCK = cython.declare(cython.const[cython.size_t], 256)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def home(table: cython.pointer[Table], hashed: uint64_t) -> cython.pointer[Bucket]:
    return table.buckets + ((hashed >> 32) * table.bucket_count >> 32)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def mark_of(hashed: uint64_t) -> uint8_t:
    mark: uint8_t = cython.cast(uint8_t, hashed)
    return mark + (mark == 0)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def first_slot(bucket: cython.pointer[Bucket], mark: uint8_t) -> cython.int:
    """The first slot with this mark, or BUCKET_SLOTS."""
    return lowest_bit(match_bytes(bucket.marks, mark) | 1 << BUCKET_SLOTS)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def following(
    table: cython.pointer[Table], bucket: cython.pointer[Bucket]
) -> cython.pointer[Bucket]:
    return bucket + 1 if bucket + 1 < table.buckets + table.bucket_count else table.buckets


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def index_next(table: cython.pointer[Table], hashed: uint64_t) -> cython.void:
    """Enter the oldest item that the index lacks."""
    bucket = home(table, hashed)
    while bucket.marks[BUCKET_SLOTS - 1]:
        bucket = following(table, bucket)
    slot = first_slot(bucket, 0)
    bucket.marks[slot] = mark_of(hashed)
    bucket.places[slot] = table.indexed
    table.indexed += 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def find_or_add(
    table: cython.pointer[Table],
    key: cython.p_void,
    key_bytes: cython.size_t,
    item_bytes: cython.size_t,
    hashed: uint64_t,
) -> uint32_t:
    """The place of the item that starts with `key`. No other function creates a square."""
    bucket = home(table, hashed)
    while True:
        matches: uint32_t = match_bytes(bucket.marks, mark_of(hashed)) & (1 << BUCKET_SLOTS) - 1
        while matches:
            place: uint32_t = bucket.places[lowest_bit(matches)]
            if memcmp(table.items + place * item_bytes, key, key_bytes) == 0:
                return place
            matches &= matches - 1
        if not bucket.marks[BUCKET_SLOTS - 1]:
            break
        bucket = following(table, bucket)
    item = table.items + table.count * item_bytes
    memcpy(item, key, key_bytes)
    memset(item + key_bytes, 0, item_bytes - key_bytes)
    index_next(table, hashed)
    table.count += 1
    return table.count - 1


def join(nodes: cython.pointer[Table], quad: Quad) -> Id:
    """The node with these quadrants."""
    key = cython.address(quad)
    hashed = hash_quad(key)
    return find_or_add(nodes, key, cython.sizeof(Quad), cython.sizeof(Node), hashed)


def join_all(
    nodes: cython.pointer[Table],
    quads: cython.pointer[Quad],
    count: cython.size_t,
    out: cython.pointer[Id],
) -> cython.void:
    """Join many quads. Most name a node that exists, and those are found without a branch."""
    hashes = cython.declare(uint64_t[256])
    missed = cython.declare(uint8_t[256])
    while count:
        size: cython.size_t = min(count, BLOCK)
        for i in range(size):
            hashes[i] = hash_quad(quads + i)
            prefetch(home(nodes, hashes[i]))
        for i in range(size):
            bucket = home(nodes, hashes[i])
            out[i] = bucket.places[first_slot(bucket, mark_of(hashes[i]))]
            prefetch(node_at(nodes, out[i]))
        misses: cython.size_t = 0
        for i in range(size):
            missed[misses] = i
            misses += not same_quad(cython.address(node_at(nodes, out[i]).quad), quads + i)
        for miss in range(misses):
            i = missed[miss]
            out[i] = find_or_add(
                nodes, quads + i, cython.sizeof(Quad), cython.sizeof(Node), hashes[i]
            )
        quads += size
        out += size
        count -= size


def intern_all(
    leaves: cython.pointer[Table],
    cells: cython.pointer[Leaf],
    count: cython.size_t,
    destinations: cython.pointer[cython.pointer[Id]],
) -> cython.void:
    """Find the ids of up to LEAF_BATCH leaves, and put each at its destination."""
    hashes = cython.declare(uint64_t[32])
    for i in range(count):
        hashes[i] = hash_leaf(cells + i)
        prefetch(home(leaves, hashes[i]))
    for i in range(count):
        bucket = home(leaves, hashes[i])
        likely = leaf_at(leaves, bucket.places[first_slot(bucket, mark_of(hashes[i]))])
        prefetch(likely.rows)
        prefetch(likely.rows + LEAF_SIDE // 2)
    for i in range(count):
        place = find_or_add(leaves, cells + i, cython.sizeof(Leaf), cython.sizeof(Leaf), hashes[i])
        destinations[i][0] = place | LEAF_FLAG if place else 0


def index_more(table: cython.pointer[Table], count: cython.size_t) -> cython.void:
    """Enter up to `count` more items in an index that is being rebuilt."""
    hashes = cython.declare(uint64_t[256])
    if table.indexed == 0:
        memset(table.buckets, 0, table.bucket_count * cython.sizeof(Bucket))
    end = min(table.count, table.indexed + count)
    while table.indexed < end:
        size: cython.size_t = min(end - table.indexed, BLOCK)
        for i in range(size):
            item = table.items + (table.indexed + i) * table.item_bytes
            if table.item_bytes == cython.sizeof(Leaf):
                hashes[i] = hash_leaf(cython.cast(cython.pointer[Leaf], item))
            else:
                hashes[i] = hash_quad(cython.cast(cython.pointer[Quad], item))
            prefetch(home(table, hashes[i]))
        for i in range(size):
            index_next(table, hashes[i])


def resize(table: cython.pointer[Table], capacity: cython.size_t) -> cython.bint:
    """Change the capacity, which empties the index. False if the system refuses the memory."""
    item_bytes = table.item_bytes
    items = resize_block(table.items, table.capacity * item_bytes, capacity * item_bytes)
    if capacity and not items:
        return False
    table.items = cython.cast(cython.p_char, items)
    table.capacity = capacity
    table.indexed = 0
    bucket_count = capacity // ITEMS_PER_BUCKET
    buckets = resize_block(
        table.buckets,
        table.bucket_count * cython.sizeof(Bucket),
        bucket_count * cython.sizeof(Bucket),
    )
    if capacity and not buckets:
        if capacity > table.bucket_count * ITEMS_PER_BUCKET:
            resize(table, table.bucket_count * ITEMS_PER_BUCKET)
        return False
    table.buckets = cython.cast(cython.pointer[Bucket], buckets)
    table.bucket_count = bucket_count
    return True


def cost(table: cython.pointer[Table], count: cython.size_t) -> cython.size_t:
    """The bytes that so many items take, with their share of the index."""
    return count * (table.item_bytes + cython.sizeof(Bucket) // ITEMS_PER_BUCKET)
