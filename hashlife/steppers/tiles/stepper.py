"""Advancing cells on a board. They are a tree, or under Generations their bit planes."""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hashlife.core.kernels.circuit import Circuit
from cython.cimports.hashlife.core.system import seconds
from cython.cimports.hashlife.steppers.tiles.board import (
    ORIGIN_X,
    ORIGIN_Y,
    STRIDE,
    Board,
    Bounds,
    take_board,
)
from cython.cimports.hashlife.steppers.tiles.rounds import Rounds, is_worth_sharing
from cython.cimports.hashlife.steppers.tiles.trees import as_cells, load, store_of
from cython.cimports.libc.stdint import int64_t

PAUSE_SECONDS = cython.declare(cython.const[cython.double], 0.05)
WORK_BETWEEN_POLLS = cython.declare(cython.const[cython.size_t], 1024)
BANDS_PER_RESULT = cython.declare(cython.const[cython.size_t], 32)  # They cost about the same.
WORK_ALONE = cython.declare(cython.const[cython.size_t], 1 << 16)  # before any thread is started
FAR = 1 << 58

# A hop is so small that it is over before Hashlife could be measured.
HOP_SIZE = cython.declare(cython.const[int64_t], 8192)  # leaves times generations
HOP_OVERHEAD = cython.declare(cython.const[int64_t], 512)  # of a leaf, in generations
HOP_WORK = cython.declare(cython.const[cython.size_t], 32768)


def hop(cells: object, circuit: Circuit, generations: object) -> object:
    """Advance cells if that is a very small job, and otherwise give up and return None."""
    if generations > HOP_SIZE:
        return None
    count: int64_t = generations
    board = take_board(store_of(cells), circuit)
    later = None
    if load(board, cells, HOP_SIZE // (count + HOP_OVERHEAD)):
        began = seconds()
        while count >= STRIDE and board.first_awake[board.front] and board.work < HOP_WORK:
            board.step(STRIDE)
            count -= STRIDE
        if board.work < HOP_WORK:
            if count % STRIDE:
                board.step(count % STRIDE)
            later = as_cells(board)
        record_work(board, seconds() - began)
    board.put_away()
    return later


def advance(
    cells: object,
    circuit: Circuit,
    generations: object,
    report: object = None,
    room: object = None,
    most_seconds: cython.double = float("inf"),
) -> tuple[object, int, int, int]:
    """Advance by `generations`, or by whole rounds for about `most_seconds`, within a `room`.

    Return the cells, the generations done, the bands stepped, and how many of those were in the
    last round. Cells that are too wide for a board come back unchanged, with 0 generations done.
    """
    board = take_board(store_of(cells), circuit)
    if room is not None:
        x, y, width, height = room
        sides = [min(max(n, -FAR), FAR) for n in (x, y, x + width - 1, y + height - 1)]
        left, top, right, bottom = sides
        board.walls = Bounds(ORIGIN_X + left, ORIGIN_Y + top, ORIGIN_X + right, ORIGIN_Y + bottom)
    if not load(board, cells, -1):
        return cells, 0, 0, 0
    rounds, rest = divmod(generations, STRIDE)
    done: int64_t = 0
    most: int64_t = min(rounds, FAR)
    work: cython.size_t = 0
    threads: cython.int = 0
    together: Rounds = None
    while done < most and board.first_awake[board.front] and most_seconds > 0:
        began = seconds()
        deadline = began + min(most_seconds, PAUSE_SECONDS)
        while done < most and board.first_awake[board.front]:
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
        record_work(board, seconds() - began)
        PyErr_CheckSignals()
        if report is not None and done < most:
            report(STRIDE * done)
    together = None
    last_work = board.last_work
    if done < most and board.first_awake[board.front]:
        generations = STRIDE * done
    elif rest:
        board.step(rest)
    later = as_cells(board)
    board.put_away()
    return later, generations, work, last_work


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def run(board: Board, rounds: int64_t, deadline: cython.double, may_share: cython.bint) -> int64_t:
    """Do rounds on one thread, and return how many. If it `may_share`, stop once that would pay."""
    done: int64_t = 0
    next_poll = board.work + WORK_BETWEEN_POLLS
    while done < rounds and board.first_awake[board.front]:
        board.step(STRIDE)
        done += 1
        if board.work >= next_poll:
            next_poll = board.work + WORK_BETWEEN_POLLS
            if seconds() >= deadline or (may_share and is_worth_sharing(board, board.last_work)):
                break
    return done


@cython.cfunc
@cython.exceptval(check=False)
def record_work(board: Board, took: cython.double) -> cython.void:
    board.store.step_seconds += took
    board.store.work += board.work // BANDS_PER_RESULT
    board.work = 0
