"""The pool of native threads that every parallel stepper uses. They never run Python."""

import cython
from cython.cimports.hashlife.core.system import join_thread, process, start
from cython.cimports.hashlife.runtime.atomics import (
    add,
    compare_and_swap,
    get,
    init_event,
    notify,
    put,
    wait,
)
from cython.cimports.hashlife.runtime.thread_pool import Main, Task, Worker
from cython.cimports.libc.stdlib import calloc, free

LONG_SLEEP_SECONDS = cython.declare(cython.const[cython.double], 60)


@cython.final
@cython.cclass
class ThreadPool:
    """Threads that last until the pool is closed or dropped. `size` counts the calling thread.

    They share out the parts of a task, in `each`. If the system refuses threads, or a fork loses
    them, the caller does their parts. A pool with a larger `capacity` can be given workers that run
    a loop of their own, by `add_worker`.
    """

    def __cinit__(self, size: cython.int, capacity: cython.int = 0) -> None:
        self.capacity = max(size, capacity)
        self.workers = cython.cast(
            cython.pointer[Worker], calloc(self.capacity, cython.sizeof(Worker))
        )
        if not self.workers:
            raise MemoryError
        init_event(cython.address(self.workers.event))
        self.process, self.size = process(), 1
        while self.size < size and self.add_worker(serve, self.workers + self.size):
            pass

    def __dealloc__(self) -> None:
        self.close()
        free(self.workers)

    def add_worker(self, main: Main, argument: cython.p_void) -> cython.bint:
        """Start a thread that calls `main(argument)`. Return False if that cannot be done."""
        if self.size == self.capacity:
            return False
        worker = self.workers + self.size
        worker.pool, worker.number = cython.cast(cython.p_void, self), self.size
        init_event(cython.address(worker.event))
        if not start(cython.address(worker.thread), main, argument):
            return False
        self.size += 1
        return True

    def is_forked(self) -> cython.bint:
        """Return whether this is a child process, which has none of the pool's threads."""
        return self.process != process()

    def notify_all(self) -> cython.void:
        for number in range(1, self.size):
            notify(cython.address(self.workers[number].event))

    def close(self) -> cython.void:
        """Tell the workers to end, and wait until they have."""
        put(cython.address(self.is_closed), True)
        if not self.is_forked():
            self.notify_all()
            for number in range(1, self.size):
                join_thread(cython.address(self.workers[number].thread))
        self.size = 1

    def each(self, task: Task, context: cython.p_void, parts: cython.size_t) -> cython.void:
        """Call the task for every part. Nobody waits for a thread that is slow to wake."""
        self.task, self.context = task, context
        put(cython.address(self.unfinished), parts)
        put(cython.address(self.unclaimed), parts)
        if self.is_forked():
            self.size = 1
        needed: cython.int = min(cython.cast(cython.size_t, self.size), parts)
        for number in range(1, needed):
            notify(cython.address(self.workers[number].event))
        self.work(0)
        event = cython.address(self.workers.event)
        while True:
            seen = get(cython.address(event.count))
            if not get(cython.address(self.unfinished)):
                return
            wait(event, seen, LONG_SLEEP_SECONDS)

    def work(self, worker: cython.int) -> cython.void:
        """Claim parts of the task, and do them, until none is left."""
        while True:
            left = get(cython.address(self.unclaimed))
            if not left:
                return
            if compare_and_swap(cython.address(self.unclaimed), left, left - 1):
                self.task(self.context, left - 1, worker)
                if add(cython.address(self.unfinished), -1) == 1 and worker:
                    notify(cython.address(self.workers.event))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def serve(argument: cython.p_void) -> cython.void:
    worker = cython.cast(cython.pointer[Worker], argument)
    while True:
        seen = get(cython.address(worker.event.count))
        if get(cython.address(cython.cast(ThreadPool, worker.pool).is_closed)):
            return
        cython.cast(ThreadPool, worker.pool).work(worker.number)
        wait(cython.address(worker.event), seen, LONG_SLEEP_SECONDS)
