"""Finding the first generation at which a pattern was nothing but its final clusters."""

import cython
from cython.cimports.hashlife.clusters.compiled.shapes import KnownCluster, PlacedCluster
from cython.cimports.hashlife.steppers.tiles.board import (
    ORIGIN_X,
    ORIGIN_Y,
    STRIDE,
    Board,
    take_board,
)
from cython.cimports.hashlife.steppers.tiles.orbits import cells_on, has_all, population
from cython.cimports.hashlife.steppers.tiles.trees import load
from cython.cimports.libc.stdint import int64_t, uint64_t

MOST_PHASES_KEPT = cython.declare(cython.const[int64_t], 16)


def find_lifespan(board: Board, history: list, clusters: list, now: int64_t) -> int64_t:
    """Put on the board a generation that is just the clusters, and whose predecessor is not.

    Return its age. `history` has ages and their cells, from age 0 on. The clusters are placed as at
    the age `now`.
    """
    age = search(board, history, clusters, now)
    each: PlacedCluster
    for each in clusters:
        if each.known.period > MOST_PHASES_KEPT:
            each.known.phases = None
    return age


@cython.cfunc
def search(board: Board, history: list, clusters: list, now: int64_t) -> int64_t:
    """Go back through the history to an age that does not match, and step on until one does."""
    age: int64_t
    for age, cells in reversed(history):
        load(board, cells, -1)
        if not matches(clusters, board, age - now):
            break
    else:
        return 0
    rounds: int64_t = 0
    while age + STRIDE < now:
        board.step(STRIDE)
        if matches(clusters, board, age + STRIDE - now):
            break
        age, rounds = age + STRIDE, rounds + 1
    load(board, cells, -1)
    for _ in range(rounds):
        board.step(STRIDE)
    while age < now and not matches(clusters, board, age - now):
        board.step(1)
        age += 1
    return age


@cython.cfunc
def matches(clusters: list, board: Board, time: int64_t) -> cython.bint:
    """Return whether the board is exactly the clusters, as they were at a negative time."""
    each: PlacedCluster
    for plane in range(board.planes):
        count: cython.Py_ssize_t = 0
        for each in clusters:
            count += len(phase(each.known, board, plane, time)) // 16
        if count != population(board, plane):
            return False
        for each in clusters:
            known = each.known
            laps = (known.period - 1 - time) // known.period
            x, y = each.x - ORIGIN_X - laps * known.dx, each.y - ORIGIN_Y - laps * known.dy
            if not has_all(board, plane, phase(known, board, plane, time), x, y):
                return False
    return True


@cython.cfunc
def phase(known: KnownCluster, like: Board, plane: cython.int, time: int64_t) -> bytes:
    """Return one plane of a cluster at that time of its period, had that begun at the origin."""
    if known.phases is None:
        board = take_board(like.store, like.circuit)
        cell: uint64_t = 1
        x: int64_t
        y: int64_t
        state: cython.int
        for (x, y), state in known.cells.items():
            for each in range(board.planes):
                if not each or state >> each - 1 & 1:
                    board.flip(each, ORIGIN_X + x, ORIGIN_Y + y, cython.address(cell), 1)
        phases: list = []
        for _ in range(known.period):
            for each in range(board.planes):
                phases.append(cells_on(board, each))
            board.step(1)
        known.phases = phases
        board.put_away()
    return known.phases[(time % known.period + known.period) % known.period * like.planes + plane]
