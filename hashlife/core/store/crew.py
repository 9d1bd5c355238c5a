"""Threads that share out the parts of a chore. They last as long as their `Crew` does."""

import cython
from cython.cimports.hashlife.core.store.crew import Chore, Hand
from cython.cimports.hashlife.core.store.threads import (
    add,
    await_end,
    change,
    get,
    hang_bell,
    put,
    ring,
    start,
    wait,
)
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.posix.unistd import getpid

LONG_SLEEP_SECONDS = cython.declare(cython.const[cython.double], 60)


@cython.final
@cython.cclass
class Crew:
    """`size` counts the caller. If threads are refused, or lost in a fork, it does their parts."""

    def __cinit__(self, size: cython.int) -> None:
        self.hands = cython.cast(cython.pointer[Hand], calloc(size, cython.sizeof(Hand)))
        if not self.hands:
            raise MemoryError
        self.process = getpid()
        while self.size < size:
            hand = self.hands + self.size
            hand.crew, hand.seat = cython.cast(cython.p_void, self), self.size
            hang_bell(cython.address(hand.bell))
            if hand.seat and not start(cython.address(hand.thread), serve, hand):
                break
            self.size += 1

    def __dealloc__(self) -> None:
        put(cython.address(self.is_dismissed), True)
        for seat in range(1, self.size if self.process == getpid() else 1):
            ring(cython.address(self.hands[seat].bell))
            await_end(cython.address(self.hands[seat].thread))
        free(self.hands)

    def each(self, chore: Chore, context: cython.p_void, parts: cython.size_t) -> cython.void:
        """Do every part. Nobody waits for a thread that is slow to wake."""
        self.chore, self.context = chore, context
        put(cython.address(self.unfinished), parts)
        put(cython.address(self.unclaimed), parts)
        if self.process != getpid():
            self.size = 1
        needed: cython.int = min(cython.cast(cython.size_t, self.size), parts)
        for seat in range(1, needed):
            ring(cython.address(self.hands[seat].bell))
        self.work(0)
        bell = cython.address(self.hands.bell)
        while True:
            rings = get(cython.address(bell.rings))
            if not get(cython.address(self.unfinished)):
                return
            wait(bell, rings, LONG_SLEEP_SECONDS)

    def work(self, seat: cython.int) -> cython.void:
        while True:
            left = get(cython.address(self.unclaimed))
            if not left:
                return
            if change(cython.address(self.unclaimed), left, left - 1):
                self.chore(self.context, left - 1, seat)
                if add(cython.address(self.unfinished), -1) == 1 and seat:
                    ring(cython.address(self.hands.bell))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def serve(argument: cython.p_void) -> cython.void:
    hand = cython.cast(cython.pointer[Hand], argument)
    while True:
        rings = get(cython.address(hand.bell.rings))
        if get(cython.address(cython.cast(Crew, hand.crew).is_dismissed)):
            return
        cython.cast(Crew, hand.crew).work(hand.seat)
        wait(cython.address(hand.bell), rings, LONG_SLEEP_SECONDS)
