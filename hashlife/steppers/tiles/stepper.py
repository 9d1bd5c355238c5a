"""Advancing a tree on a board."""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hashlife.core.kernels.circuit import Circuit
from cython.cimports.hashlife.core.store.layout import seconds
from cython.cimports.hashlife.core.store.store import Tree
from cython.cimports.hashlife.steppers.tiles.board import (
    ORIGIN_X,
    ORIGIN_Y,
    STRIDE,
    Board,
    Edges,
    take_board,
)
from cython.cimports.hashlife.steppers.tiles.rounds import Rounds, is_worth_sharing
from cython.cimports.hashlife.steppers.tiles.trees import as_tree, load
from cython.cimports.libc.stdint import int64_t

PAUSE_SECONDS = cython.declare(cython.const[cython.double], 0.05)
WORK_BETWEEN_LOOKS = cython.declare(cython.const[cython.size_t], 1024)
BANDS_A_RESULT = cython.declare(cython.const[cython.size_t], 32)  # They cost about the same.
WORK_ALONE = cython.declare(cython.const[cython.size_t], 1 << 16)  # before any thread is started
FAR = 1 << 58

# A hop is so small that it is over before Hashlife could be measured.
HOP_SIZE = cython.declare(cython.const[int64_t], 8192)  # leaves times generations
HOP_OVERHEAD = cython.declare(cython.const[int64_t], 512)  # of a leaf, in generations
HOP_WORK = cython.declare(cython.const[cython.size_t], 32768)


def hop(tree: Tree, circuit: Circuit, generations: object) -> Tree | None:
    """The tree so many generations on, if that is a small job. It gives up if not."""
    if generations > HOP_SIZE:
        return None
    count: int64_t = generations
    board = take_board(tree.store, circuit)
    later: Tree = None
    if load(board, tree, HOP_SIZE // (count + HOP_OVERHEAD)):
        began = seconds()
        while count >= STRIDE and board.first_awake[board.turn] and board.work < HOP_WORK:
            board.step(STRIDE)
            count -= STRIDE
        if board.work < HOP_WORK:
            if count % STRIDE:
                board.step(count % STRIDE)
            later = as_tree(board)
        account(board, seconds() - began)
    board.put_away()
    return later


def advance(
    tree: Tree,
    circuit: Circuit,
    generations: object,
    report: object = None,
    room: object = None,
    most_seconds: cython.double = float("inf"),
) -> tuple[Tree, int, int, int]:
    """Go so many generations, or whole rounds for about so long. Walls stand around a `room`.

    Returns the tree, the generations done, the bands stepped, and how many in the last round. A
    tree that is too wide for a board does not move.
    """
    board = take_board(tree.store, circuit)
    if room is not None:
        x, y, width, height = room
        sides = [min(max(n, -FAR), FAR) for n in (x, y, x + width - 1, y + height - 1)]
        left, top, right, bottom = sides
        board.room = Edges(ORIGIN_X + left, ORIGIN_Y + top, ORIGIN_X + right, ORIGIN_Y + bottom)
    if not load(board, tree, -1):
        return tree, 0, 0, 0
    rounds, rest = divmod(generations, STRIDE)
    done: int64_t = 0
    most: int64_t = min(rounds, FAR)
    work: cython.size_t = 0
    threads: cython.int = 0
    together: Rounds = None
    while done < most and board.first_awake[board.turn] and most_seconds > 0:
        began = seconds()
        deadline = began + min(most_seconds, PAUSE_SECONDS)
        while done < most and board.first_awake[board.turn]:
            if work + board.work < WORK_ALONE or not is_worth_sharing(board, board.last_work):
                with cython.nogil:
                    done += run(board, most - done, deadline, True)
            elif threads == 1:
                with cython.nogil:
                    done += run(board, most - done, deadline, False)
            elif together is not None:
                together.make_room()
                with cython.nogil:
                    done += together.run(most - done, deadline)
            else:
                threads = board.store.count_threads()
                together = Rounds(board, threads) if threads > 1 else None
                continue
            if seconds() >= deadline:
                break
        most_seconds -= seconds() - began
        work += board.work
        account(board, seconds() - began)
        PyErr_CheckSignals()
        if report is not None and done < most:
            report(STRIDE * done)
    together = None
    last_work = board.last_work
    if done < most and board.first_awake[board.turn]:
        generations = STRIDE * done
    elif rest:
        board.step(rest)
    later = as_tree(board)
    board.put_away()
    return later, generations, work, last_work


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def run(board: Board, rounds: int64_t, deadline: cython.double, may_share: cython.bint) -> int64_t:
    """Rounds on one thread. If it `may_share`, it stops once they are worth that."""
    done: int64_t = 0
    next_look = board.work + WORK_BETWEEN_LOOKS
    while done < rounds and board.first_awake[board.turn]:
        board.step(STRIDE)
        done += 1
        if board.work >= next_look:
            next_look = board.work + WORK_BETWEEN_LOOKS
            if seconds() >= deadline or (may_share and is_worth_sharing(board, board.last_work)):
                break
    return done


@cython.cfunc
@cython.exceptval(check=False)
def account(board: Board, took: cython.double) -> cython.void:
    board.store.step_seconds += took
    board.store.work += board.work // BANDS_A_RESULT
    board.work = 0
