"""Layered trees, as in layered/layers.py, of up to eight bit planes, a wall and a log.

A node holds only four layers. More are stacked in fours, and those stacks are stacked again.
"""

import cython
from cython.cimports.hashlife.core.store.arena import intern_all, join
from cython.cimports.hashlife.core.store.layout import (
    LEAF_SIDE,
    Arena,
    Id,
    Leaf,
    Quad,
    leaf_at,
    node_at,
    prefetch,
    quadrant,
)
from cython.cimports.hashlife.core.store.store import Tree
from cython.cimports.libc.stdint import uint32_t
from cython.cimports.libc.string import memset

from hashlife.steppers.layered.layers import layer_of, stack


def stack_all(layers: list[Tree]) -> Tree:
    if len(layers) <= 4:
        return stack(*layers)
    return stack(*[stack(*layers[i : i + 4]) for i in range(0, len(layers), 4)])


def unstack(layered: Tree, count: int) -> list[Tree]:
    if count <= 4:
        return [layer_of(layered, i) for i in range(count)]
    fours = [layer_of(layered, i) for i in range((count + 3) // 4)]
    return [layer_of(fours[i // 4], i % 4) for i in range(count)]


def list_leaves(
    nodes: cython.pointer[Arena],
    leaves: cython.pointer[Arena],
    stacked: Id,
    count: cython.int,
    out: cython.pointer[Id],
) -> cython.void:
    """Put the `count` leaves of a stack in `out`, and prefetch them."""
    top = node_at(nodes, stacked).quad
    for layer in range(count):
        four = top if count <= 4 else node_at(nodes, quadrant(top, layer // 4)).quad
        out[layer] = quadrant(four, layer % 4)
        prefetch(leaf_at(leaves, out[layer]).rows)
        prefetch(leaf_at(leaves, out[layer]).rows + LEAF_SIDE // 2)


def intern_stack(
    nodes: cython.pointer[Arena],
    leaves: cython.pointer[Arena],
    layers: cython.pointer[Leaf],
    count: cython.int,
) -> Id:
    """Return the stack of these layers. It overwrites them, and adds up to four nodes."""
    fours = cython.declare(Quad[3])
    memset(fours, 0, cython.sizeof(fours))
    destinations = cython.declare(cython.pointer[Id][10])
    size: cython.int = 0
    for layer in range(count):
        cells: uint32_t = 0
        for y in range(LEAF_SIDE):
            cells |= layers[layer].rows[y]
        destination = cython.cast(cython.pointer[Id], fours) + layer
        layers[size], destinations[size] = layers[layer], destination
        size += cells != 0
    intern_all(leaves, layers, size, destinations)
    if count <= 4:
        return join(nodes, fours[0])
    low, high = join(nodes, fours[0]), join(nodes, fours[1])
    return join(nodes, Quad(low, high, join(nodes, fours[2]), 0))
