"""Hashes of a tree's cells. Unlike an id, they stay the same through collections."""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hashlife.core.store.cache import Cache
from cython.cimports.hashlife.core.store.layout import (
    LEAF_LEVEL,
    Id,
    Leaf,
    Quad,
    hash_leaf,
    leaf_at,
    mix,
    node_at,
    quadrant,
)
from cython.cimports.hashlife.core.store.store import Store, Tree
from cython.cimports.libc.stdint import int64_t, uint64_t


def digest(*planes: tuple[Tree, bytes]) -> str:
    """Return the SHA-256 of some bit planes, each of which comes with its heading.

    docs/library.md defines it. Users store digests, so it must never change.
    """
    from hashlib import sha256

    parts = [heading + tree.store.run(_digest, tree, sha256) for tree, heading in planes]
    return sha256(b"".join(parts)).hexdigest()


def _digest(store: Store, tree: Tree, sha256: object) -> bytes:
    return digest_square(store, tree.root, tree.level, {0: bytes(32)}, sha256)


@cython.cfunc
def digest_square(
    store: Store, square: Id, level: cython.int, known: dict, sha256: object
) -> bytes:
    if square not in known:
        PyErr_CheckSignals()
        if level == LEAF_LEVEL:
            data = cython.cast(cython.p_char, leaf_at(store.leaves, square))[: cython.sizeof(Leaf)]
        else:
            data = b""
            for i in range(4):
                child = quadrant(node_at(store.nodes, square).quad, i)
                data += digest_square(store, child, level - 1, known, sha256)
        known[square] = sha256(data).digest()
    return known[square]


def fingerprint(tree: Tree) -> int:
    """Return a quick 63-bit hash, which is valid in this process only."""
    return tree.store.run(_fingerprint, tree)


def _fingerprint(store: Store, tree: Tree) -> int:
    return hash_square(Cache(store), tree.root, tree.level)


@cython.cfunc
@cython.exceptval(-1, check=False)
def hash_square(cache: Cache, square: Id, level: cython.int) -> int64_t:
    if not square:
        return 0
    if level == LEAF_LEVEL:
        return hash_leaf(leaf_at(cache.store.leaves, square)) >> 1
    key = Quad(square, 0, 0, 0)
    known = cache.get(key)
    if known:
        return known[0]
    quad = node_at(cache.store.nodes, square).quad
    hashed: uint64_t = 0
    for index in range(4):
        hashed = mix(hashed, hash_square(cache, quadrant(quad, index), level - 1)) >> 1
    cache.put(key, hashed)
    return hashed
