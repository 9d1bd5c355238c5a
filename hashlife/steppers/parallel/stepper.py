"""Sharing one step among threads by work stealing. Each runs the ordinary recursion.

**Stealing.** An idle thread posts a *request*. The next busy thread to start a chunk grants it:
it hands over half of its pending jobs, from the highest level of its recursion that has enough.
The thief writes the results into the owner's frame. When the owner needs them, it takes back any
jobs that the thief has not begun, and otherwise posts a request of its own while it waits. Its
frames are in use down to some level, its *ceiling*, so it can only take jobs from below that.

**Sharing.** All threads use the same squares and memos, with no lock; see shares.py. Two may find
the same result, and they agree, since squares are hash-consed. In a repetitive pattern they would
do so all the time. So a thread that meets another's jobs puts them off, and often finds them done.

**Stopping.** The *leader* is the thread that was called, and the only one that runs Python. The
others are its *helpers*. To grow the store, collect or pause, the leader stops the world: it waits
until every helper has left the store. They do so only where a lone thread might have collected.
Helpers are started and ended at pauses, so a short step has none. While there is too little to
share, a second thread prepares the store's growth instead; see preparer.py.
"""

from __future__ import annotations

from functools import cache

import cython
from cython.cimports.hashlife.core.kernels.base import BaseCase
from cython.cimports.hashlife.core.stepping.recursion import (
    CHUNK,
    USUAL_LEVELS,
    Frame,
    Pace,
    Recursion,
    frame_bytes,
)
from cython.cimports.hashlife.core.store.arena import SHARE_BLOCK
from cython.cimports.hashlife.core.store.layout import (
    STAMP_MASK,
    Id,
    has_room_for,
    node_at,
    read_memo,
)
from cython.cimports.hashlife.core.store.store import Tree
from cython.cimports.hashlife.core.system import quit, seconds
from cython.cimports.hashlife.runtime.atomics import (
    MOST_THREADS,
    Event,
    add,
    compare_and_swap,
    get,
    notify,
    put,
    wait,
)
from cython.cimports.hashlife.runtime.thread_pool import ThreadPool
from cython.cimports.hashlife.steppers.parallel.preparer import Preparer
from cython.cimports.hashlife.steppers.parallel.shares import borrow, close_share, open_share
from cython.cimports.hashlife.steppers.parallel.stepper import (
    BUSY,
    CLAIMED,
    HIGHEST_CEILING,
    JobRange,
)
from cython.cimports.libc.stdint import uint32_t

from hashlife.core.stepping import jumps
from hashlife.errors import MemoryLimitError

# Neighbouring jobs need many of the same results, so stealing fewer would mostly repeat work.
LEAST_JOBS = cython.declare(cython.const[cython.size_t], 8)
LEAST_BASE_JOBS = cython.declare(cython.const[cython.size_t], 32)
LEAST_TO_PUT_OFF = cython.declare(cython.const[cython.size_t], 6)
JOBS_BETWEEN_STOPS = cython.declare(cython.const[cython.size_t], 128)
LEADER_WAIT_SECONDS = cython.declare(cython.const[cython.double], 0.002)
HELPER_WAIT_SECONDS = cython.declare(cython.const[cython.double], 60)

HELP_AFTER_SECONDS = 0.002  # between pauses, by the time that helpers are started
WORTH_HELP = 6  # the `parallelism` at which they pay
LEAST_CHUNK = 5  # jobs, on average. With fewer, threads mostly wait for each other's writes.

# For the benchmark: the seconds for which helpers were stopped, the jobs that they did, the
# indexes that were prepared, and the seconds for which there was work for each number of threads.
measures = {"stopped": 0.0, "helped": 0, "prepared": 0, "widths": {}}


class _RetryAloneError(Exception):
    """The step must be done again without helpers."""


def advance(
    tree: Tree,
    base_case: BaseCase,
    generations: int,
    report: object = None,
    window: object = None,
    kind: object = None,
) -> Tree:
    """Do as `jumps.advance` does, on several threads. `kind` subclasses `ParallelRecursion`."""
    kind = kind or ParallelRecursion
    try:
        return jumps.advance(tree, base_case, generations, report, window, kind)
    except _RetryAloneError:
        pass
    return jumps.advance(tree, base_case, generations, report, window, _without_helpers(kind))


@cache
def _without_helpers(kind: type) -> object:
    def make(store: object, levels: int) -> ParallelRecursion:
        recursion: ParallelRecursion = kind(store, levels)
        recursion.is_alone = True
        return recursion

    return make


@cython.final
@cython.cclass
class Team:
    """What the leader and its helpers share."""

    def __cinit__(self, leader: ParallelRecursion) -> None:
        self.members, self.pool, self.is_stopping = [leader], ThreadPool(1, MOST_THREADS), True
        self.mailboxes[0] = cython.address(leader.mailbox)

    def is_idle(self) -> cython.bint:
        """Return whether every helper is waiting for its next jobs."""
        for number in range(1, self.pool.size):
            if get(self.requests + number) != HIGHEST_CEILING:
                return False
        return True


@cython.no_gc_clear
@cython.cclass
class ParallelRecursion(Recursion):
    """One thread's part in a step. Until it has a `team`, it is the plain recursion."""

    def run(
        self,
        tree: Tree,
        level: cython.int,
        base_case: BaseCase,
        generations: object,
        report: object,
    ) -> Tree:
        self.had_help = self.thefts = self.chunks = 0
        try:
            return Recursion.run(self, tree, level, base_case, generations, report)
        except MemoryLimitError:
            if self.had_help and self.store.is_held():  # One thread needs less memory.
                raise _RetryAloneError from None
            raise

    @cython.final
    def event_of(self, number: cython.int) -> cython.pointer[Event]:
        return cython.address(self.team.pool.workers[number].event)

    def descend(self, pace: Pace) -> cython.int:
        try:
            Recursion.descend(self, pace)
            return self.stop_all()
        finally:
            self.end_helpers()
            self.preparer = None

    def solve(
        self,
        squares: cython.pointer[Id],
        missed: cython.pointer[uint32_t],
        misses: cython.size_t,
        level: cython.int,
        pace: Pace,
    ) -> cython.int:
        """Leave until last up to half of the squares, if other threads are computing some."""
        while self.team is not None and misses >= LEAST_TO_PUT_OFF:
            taken = self.put_taken_first(squares, missed, misses, pace)
            if 16 * taken < misses:
                break
            later = min(taken, misses // 2)
            Recursion.solve(self, squares, missed + later, misses - later, level, pace)
            misses = later
        return Recursion.solve(self, squares, missed, misses, level, pace)

    @cython.final
    def put_taken_first(
        self,
        squares: cython.pointer[Id],
        missed: cython.pointer[uint32_t],
        misses: cython.size_t,
        slot: cython.int,
    ) -> cython.size_t:
        """Move to the front the squares that are another thread's jobs, and count them."""
        taken: cython.size_t = 0
        for i in range(misses):
            position = missed[i]
            label = read_memo(node_at(self.nodes, squares[position]).memos + slot).label
            missed[i], missed[taken] = missed[taken], position
            taken += (label != 0) & (label <= STAMP_MASK) & (label != self.pending_label)
        return taken

    # Stealing

    def take_chunk(self, frame: cython.pointer[Frame], level: cython.int) -> cython.int:
        self.chunks += frame.start < frame.end
        if self.team is not None:
            frame.size = 0
            if frame.start < frame.end:
                self.grant_requests(level)
            elif get(cython.address(frame.stolen)) and not self.take_back(frame):
                self.thefts += 1
                self.steal_jobs(frame, level)
                self.thefts -= 1
        return Recursion.take_chunk(self, frame, level)

    @cython.final
    def grant_requests(self, lowest: cython.int) -> cython.void:
        """Give each thread that has posted a request half of the jobs left at some level."""
        for other in range(0 if self.team.is_ending else self.team.pool.size):
            request = cython.address(self.team.requests[other])
            ceiling = get(request)
            if not CLAIMED < ceiling <= HIGHEST_CEILING:
                continue
            level: cython.int = min(cython.cast(cython.int, ceiling) - 1, self.top_level)
            count: cython.size_t = 0
            while level >= lowest:
                frame = self.frames + level
                left = frame.end - frame.start
                count = min(left - frame.size, left // 2)
                if count >= (LEAST_BASE_JOBS if level == self.base_level else LEAST_JOBS):
                    break
                level -= 1
            if level >= lowest and compare_and_swap(request, ceiling, CLAIMED):
                frame = self.frames + level
                frame.end -= count
                add(cython.address(frame.stolen), 1)
                mailbox, event = self.team.mailboxes[other], self.event_of(self.number)
                mailbox.jobs = JobRange(frame, frame.end, count, level, ceiling, event)
                put(request, cython.cast(cython.size_t, frame))
                notify(self.event_of(other))

    @cython.final
    def take_back(self, frame: cython.pointer[Frame]) -> cython.bint:
        """Take back jobs that a thief has not begun, since it may be waiting for a core."""
        for other in range(self.team.pool.size):
            request = cython.address(self.team.requests[other])
            ours = cython.cast(cython.size_t, frame)
            if get(request) == ours and compare_and_swap(request, ours, CLAIMED):
                mailbox = self.team.mailboxes[other]
                frame.start, frame.end = mailbox.jobs.start, mailbox.jobs.start + mailbox.jobs.count
                add(cython.address(frame.stolen), -1)
                put(request, mailbox.jobs.ceiling)
                notify(self.event_of(other))
                return True
        return False

    @cython.final
    def steal_jobs(self, frame: cython.pointer[Frame], ceiling: cython.size_t) -> cython.int:
        """Do other threads' jobs, until those that were stolen from this frame are done."""
        request = cython.address(self.team.requests[self.number])
        ceiling = min(ceiling, HIGHEST_CEILING)
        self.leave_store()
        put(request, ceiling)
        while True:
            seen = get(cython.address(self.event_of(self.number).count))
            state = get(request)
            if state > HIGHEST_CEILING and compare_and_swap(request, state, BUSY):
                stolen: JobRange = self.mailbox.jobs
                self.enter_store()
                jobs = stolen.frame.roots.ids + stolen.start
                self.advance(jobs, stolen.count, stolen.level, stolen.frame.pace)
                self.leave_store()
                put(request, ceiling)
                add(cython.address(stolen.frame.stolen), -1)
                notify(stolen.owner)
            elif not get(cython.address(frame.stolen)) and compare_and_swap(request, ceiling, BUSY):
                return self.enter_store()
            else:
                self.wait_for_event(seen)

    @cython.final
    def wait_for_event(self, seen: cython.size_t) -> cython.int:
        """Sleep until this thread is notified. A helper exits here, and the leader polls."""
        if self.number:
            if get(cython.address(self.team.pool.is_closed)):
                quit(cython.address(self.team.pool.workers[self.number].thread))
            wait(self.event_of(self.number), seen, HELPER_WAIT_SECONDS)
            return 0
        wait(self.event_of(self.number), seen, LEADER_WAIT_SECONDS)
        return self.poll()

    # Stopping, as a helper sees it

    def poll(self) -> cython.int:
        if self.team is not None and get(cython.address(self.team.is_stopping)):
            self.wait_out_stop()
        if self.number:
            return 0
        Recursion.poll(self)
        if self.team is not None:  # A helper may be waiting for a stop.
            self.next_poll = self.work + JOBS_BETWEEN_STOPS
        return 0

    def make_room(self, nodes: cython.size_t, leaves: cython.size_t) -> cython.int:
        if self.team is None:
            with cython.gil:
                return self.make_room_alone(nodes, leaves)
        while not (borrow(self.nodes, nodes) and borrow(self.leaves, leaves)):
            self.lacking[0], self.lacking[1] = nodes, leaves
            put(cython.address(self.team.is_stopping), True)
            self.wait_out_stop()
        return 0

    @cython.final
    def wait_out_stop(self) -> cython.int:
        """Wait while the world is stopped. If this is the leader, it does the stopping."""
        if self.number:
            self.leave_store()
            return self.enter_store()
        with cython.gil:
            self.stop_all()
            return self.resume_all()

    @cython.final
    def leave_store(self) -> cython.void:
        put(cython.address(self.mailbox.is_working), False)
        if self.number and get(cython.address(self.team.is_stopping)):
            notify(self.event_of(0))

    @cython.final
    def enter_store(self) -> cython.int:
        """Start work, once no stop is on. Each side sets its flag before it reads the other's."""
        while self.number:
            seen = get(cython.address(self.event_of(self.number).count))
            put(cython.address(self.mailbox.is_working), True)
            if not get(cython.address(self.team.is_stopping)):
                break
            self.leave_store()
            self.wait_for_event(seen)
        return 0

    # Stopping, as the leader sees it

    @cython.final
    def make_room_alone(self, nodes: cython.size_t, leaves: cython.size_t) -> cython.int:
        """Do `Store.reserve` for a leader that has no team, with what has been prepared."""
        self.stop_all()
        if self.preparer is not None:
            for kind in range(2):
                if not has_room_for(self.store.arenas + kind, leaves if kind else nodes):
                    measures["prepared"] += self.preparer.grow(kind)
        self.store.reserve(nodes, leaves, 0)
        return self.resume_all()

    def grow_frame(self, frame: cython.pointer[Frame], count: cython.size_t) -> cython.int:
        self.stop_all()
        Recursion.grow_frame(self, frame, count)
        return self.resume_all()

    def pause(self) -> cython.int:
        self.stop_all()
        threads = self.parallelism()
        measures["widths"][threads] = measures["widths"].get(threads, 0) + seconds() - self.resumed
        is_short: cython.bint = self.work < LEAST_CHUNK * self.chunks
        self.chunks = 0
        Recursion.pause(self)
        if self.team is not None and self.team.pool.is_forked():
            raise _RetryAloneError  # A signal handler or a report has forked.
        if self.pause_after >= HELP_AFTER_SECONDS and not self.is_alone:
            self.choose_help(threads >= WORTH_HELP, is_short)
        return self.resume_all()

    @cython.final
    def choose_help(self, is_wide: cython.bint, is_short: cython.bint) -> cython.int:
        """Have helpers if there are jobs to share, and the chunks are long; or else a preparer."""
        if is_wide and not is_short:
            self.add_helpers()
        if self.team is not None:
            self.team.is_ending = is_short and not is_wide
            if self.team.is_ending and not self.thefts and self.team.is_idle():
                self.end_helpers()
        if self.team is not None:
            self.preparer = None
        elif self.preparer is None and self.store.count_threads() > 1:
            self.preparer = Preparer(self.store)
        return 0

    @cython.final
    def stop_all(self) -> cython.int:
        """Wait until the leader has the store to itself, which lasts until `resume_all`."""
        self.stopped_at = seconds()
        if self.preparer is not None:
            self.preparer.stop()
        if self.team is None:
            return 0
        event = self.event_of(self.number)
        with cython.nogil:
            put(cython.address(self.team.is_stopping), True)
            for other in range(1, self.team.pool.size):
                seen = get(cython.address(event.count))
                while get(cython.address(self.team.mailboxes[other].is_working)):
                    wait(event, seen, LEADER_WAIT_SECONDS)
                    seen = get(cython.address(event.count))
        member: ParallelRecursion
        for member in self.team.members:
            close_share(member.nodes)
            close_share(member.leaves)
            if member.number:
                self.store.work += member.work
                measures["helped"] += member.work
                member.work = 0
        return 0

    @cython.final
    def resume_all(self) -> cython.int:
        """Make the room that the threads asked for, and let them go on."""
        if self.team is None:
            return 0 if self.preparer is None else self.preparer.start()
        member: ParallelRecursion
        wanted: cython.size_t[2] = [0, 0]
        for member in self.team.members:
            for kind in range(2):
                if member.lacking[0] or member.lacking[1]:
                    wanted[kind] = max(wanted[kind], member.lacking[kind] + 3 * SHARE_BLOCK)
            member.lacking[0] = member.lacking[1] = 0
        self.store.reserve(wanted[0] * self.team.pool.size, wanted[1] * self.team.pool.size, 0)
        for member in self.team.members:
            member.rejoin(self)
        measures["stopped"] += seconds() - self.stopped_at
        put(cython.address(self.team.is_stopping), False)
        for other in range(1, self.team.pool.size):
            notify(self.event_of(other))
        return 0

    def rejoin(self, leader: ParallelRecursion) -> cython.void:
        """Get ready to work after a stop."""
        self.nodes, self.leaves = self.shares, self.shares + 1
        open_share(self.nodes, self.store.nodes)
        open_share(self.leaves, self.store.leaves)
        self.pending_label = self.number % STAMP_MASK + 1
        self.tags[0], self.tags[1] = leader.tags[0], leader.tags[1]

    @cython.final
    def add_helpers(self) -> cython.int:
        """Make the team up to four times as large, within an eighth of the memory."""
        size: cython.int = 1 if self.team is None else self.team.pool.size
        top: cython.int = min(self.top_level, USUAL_LEVELS)
        each = self.own_bytes() + (top + 1 - self.base_level) * frame_bytes(9 * CHUNK)
        most: cython.int = min(4 * size, self.store.count_threads())
        if most > size and 8 * each * most > self.store.limit_bytes:
            most = min(most, 1 + self.store.limit() // 8 // each)
        for number in range(size, most):
            self.had_help = True
            helper: ParallelRecursion = type(self)(self.store, USUAL_LEVELS)
            for level in range(self.base_level, top + 1):
                helper.grow_frame(helper.frames + level, 9 * CHUNK)
            if self.team is None:
                self.team = Team(self)
            helper.base_case, helper.base_level = self.base_case, self.base_level
            helper.step_size, helper.top_level = self.step_size, top
            helper.team, helper.number = self.team, number
            helper.frames.stolen = 1  # No level is so low, so it will wait for this for ever.
            self.team.members.append(helper)
            self.team.mailboxes[number] = cython.address(helper.mailbox)
            if not self.team.pool.add_worker(serve, cython.cast(cython.p_void, helper)):
                self.team.members.pop()
                break
        return 0

    @cython.final
    def end_helpers(self) -> cython.void:
        """End the helpers' threads. They have been stopped, so each is waiting for an event."""
        team, self.team = self.team, None
        self.nodes, self.leaves = self.store.nodes, self.store.leaves
        if team is not None:
            team.pool.close()
            team.members = None

    @cython.final
    def parallelism(self) -> cython.size_t:
        """Return among how many threads the jobs of any one level could be shared."""
        most: cython.size_t = 0
        for level in range(self.base_level, min(self.top_level, USUAL_LEVELS) + 1):
            frame = self.frames + level
            least = LEAST_BASE_JOBS if level == self.base_level else LEAST_JOBS
            most = max(most, (frame.end - frame.start) // least)
        return max(most, 1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def serve(helper: cython.p_void) -> cython.void:
    """Run a helper's thread, which steals jobs until the pool is closed."""
    frames = cython.cast(ParallelRecursion, helper).frames
    cython.cast(ParallelRecursion, helper).steal_jobs(frames, HIGHEST_CEILING)
