"""Several threads in one step. Each has a stepper of its own, and runs the one recursion.

**Lending.** A thread with nothing to do posts an *offer*. Whoever next starts a chunk takes it up,
and lends some of its jobs, from as high a level as it can. The borrower writes the results in the
lender's frame. A lender that is ready for them takes back any loan that has not been begun, and
otherwise makes an offer itself. Its frames are in use down to some level, so that is its *ceiling*.

**Sharing.** All threads use the same squares and memos, with no lock; see store/shares.py. Two may
now and then find the same result, and they agree, since squares are canonical.

**Stopping.** The *leader* is the thread that was called, and the only one that runs Python. To
grow, collect or pause, it first waits until the helpers have clocked out. They do so only where a
lone stepper might have collected. Helpers are hired at pauses, so a short step has none.
"""

import cython
from cython.cimports.hashlife.core.stepping.recursion import (
    CHUNK,
    USUAL_LEVELS,
    Frame,
    Pace,
    Stepper,
    frame_bytes,
)
from cython.cimports.hashlife.core.stepping.team import BUSY, CLAIMED, HIGHEST_OFFER, Loan
from cython.cimports.hashlife.core.store.arena import SHARE_BLOCK
from cython.cimports.hashlife.core.store.layout import seconds
from cython.cimports.hashlife.core.store.shares import borrow, close_share, open_share
from cython.cimports.hashlife.core.store.threads import (
    add,
    await_end,
    change,
    get,
    hang_bell,
    put,
    quit,
    ring,
    start,
    wait,
)
from cython.cimports.posix.unistd import getpid

# Neighbouring jobs need many of the same results, so shorter loans would mostly repeat work.
LEAST_LOAN = cython.declare(cython.const[cython.size_t], 8)
LEAST_BASE_LOAN = cython.declare(cython.const[cython.size_t], 32)
LEAST_WIDTH = cython.declare(cython.const[cython.size_t], 6)  # at which hiring pays
LEADER_NAP_SECONDS = cython.declare(cython.const[cython.double], 0.002)
HELPER_NAP_SECONDS = cython.declare(cython.const[cython.double], 60)

HIRING_SECONDS = 0.002  # between pauses, by the time that helpers are hired

# For the benchmark: the seconds for which helpers were stopped, the jobs that they did, and the
# seconds for which there was work for each number of threads.
measures = {"stopped": 0.0, "helped": 0, "widths": {}}


class ForkedError(Exception):
    """A signal handler or a report has forked, and this process has none of the helpers."""


@cython.final
@cython.cclass
class Team:
    def __cinit__(self, leader: "Member") -> None:
        self.members, self.process, self.is_stopping = [leader], getpid(), True
        self.seats[0], self.size = cython.address(leader.seat), 1


@cython.no_gc_clear
@cython.cclass
class Member(Stepper):
    """Until it has a `team`, this is a plain stepper."""

    def descend(self, pace: Pace) -> cython.int:
        try:
            Stepper.descend(self, pace)
            return self.stop_all()
        finally:
            self.dismiss()

    # Lending

    def take_chunk(self, frame: cython.pointer[Frame], level: cython.int) -> cython.int:
        if self.team is not None:
            frame.size = 0
            if frame.start < frame.end:
                self.lend(level)
            elif get(cython.address(frame.loans)) and not self.take_back(frame):
                self.help_others(frame, level)
        return Stepper.take_chunk(self, frame, level)

    @cython.final
    def lend(self, lowest: cython.int) -> cython.void:
        """Give each thread that offers about half of the jobs that are left at some level."""
        for other in range(self.team.size):
            offer = cython.address(self.team.offers[other])
            ceiling = get(offer)
            if not CLAIMED < ceiling <= HIGHEST_OFFER:
                continue
            level: cython.int = min(cython.cast(cython.int, ceiling) - 1, self.top_level)
            count: cython.size_t = 0
            while level >= lowest:
                frame = self.frames + level
                left = frame.end - frame.start
                count = min(left - frame.size, left // 2)
                if count >= (LEAST_BASE_LOAN if level == self.base_level else LEAST_LOAN):
                    break
                level -= 1
            if level >= lowest and change(offer, ceiling, CLAIMED):
                frame = self.frames + level
                frame.end -= count
                add(cython.address(frame.loans), 1)
                seat, bell = self.team.seats[other], cython.address(self.seat.bell)
                seat.loan = Loan(frame, frame.end, count, level, ceiling, bell)
                put(offer, cython.cast(cython.size_t, frame))
                ring(cython.address(seat.bell))

    @cython.final
    def take_back(self, frame: cython.pointer[Frame]) -> cython.bint:
        """A thread that has not begun its loan by now may be waiting for a core."""
        for other in range(self.team.size):
            offer, ours = cython.address(self.team.offers[other]), cython.cast(cython.size_t, frame)
            if get(offer) == ours and change(offer, ours, CLAIMED):
                seat = self.team.seats[other]
                frame.start, frame.end = seat.loan.start, seat.loan.start + seat.loan.count
                add(cython.address(frame.loans), -1)
                put(offer, seat.loan.ceiling)
                ring(cython.address(seat.bell))
                return True
        return False

    @cython.final
    def help_others(self, frame: cython.pointer[Frame], ceiling: cython.size_t) -> cython.int:
        """Do what is lent, until the frame has its own loans back."""
        offer = cython.address(self.team.offers[self.number])
        ceiling = min(ceiling, HIGHEST_OFFER)
        self.clock_out()
        put(offer, ceiling)
        while True:
            rings = get(cython.address(self.seat.bell.rings))
            state = get(offer)
            if state > HIGHEST_OFFER and change(offer, state, BUSY):
                loan: Loan = self.seat.loan
                self.clock_in()
                jobs = loan.frame.roots.ids + loan.start
                self.advance(jobs, loan.count, loan.level, loan.frame.pace)
                self.clock_out()
                put(offer, ceiling)
                add(cython.address(loan.frame.loans), -1)
                ring(loan.lender)
            elif not get(cython.address(frame.loans)) and change(offer, ceiling, BUSY):
                return self.clock_in()
            else:
                self.wait_at_bell(rings)

    @cython.final
    def wait_at_bell(self, rings: cython.size_t) -> cython.int:
        if self.number:
            if get(cython.address(self.team.is_dismissed)):
                quit(cython.address(self.seat.thread))
            wait(cython.address(self.seat.bell), rings, HELPER_NAP_SECONDS)
            return 0
        wait(cython.address(self.seat.bell), rings, LEADER_NAP_SECONDS)
        self.next_look = 0
        return self.look_up_from_work()

    # Stopping, as a helper sees it

    def look_up_from_work(self) -> cython.int:
        if self.team is not None and get(cython.address(self.team.is_stopping)):
            self.stand_by()
        return 0 if self.number else Stepper.look_up_from_work(self)

    def reserve(self, nodes: cython.size_t, leaves: cython.size_t) -> cython.int:
        if self.team is None:
            return Stepper.reserve(self, nodes, leaves)
        while not (borrow(self.nodes, nodes) and borrow(self.leaves, leaves)):
            self.wanted[0], self.wanted[1] = nodes, leaves
            put(cython.address(self.team.is_stopping), True)
            self.stand_by()
        return 0

    @cython.final
    def stand_by(self) -> cython.int:
        """Let a stop come and go."""
        if self.number:
            self.clock_out()
            return self.clock_in()
        with cython.gil:
            self.stop_all()
            return self.go_on()

    @cython.final
    def clock_out(self) -> cython.void:
        put(cython.address(self.seat.is_working), False)
        if self.number and get(cython.address(self.team.is_stopping)):
            ring(cython.address(self.team.seats[0].bell))

    @cython.final
    def clock_in(self) -> cython.int:
        """Each of two threads sets its own flag before it reads the other's, so one gives way."""
        while self.number:
            rings = get(cython.address(self.seat.bell.rings))
            put(cython.address(self.seat.is_working), True)
            if not get(cython.address(self.team.is_stopping)):
                break
            self.clock_out()
            self.wait_at_bell(rings)
        return 0

    # Stopping, as the leader sees it

    def grow_frame(self, frame: cython.pointer[Frame], count: cython.size_t) -> cython.int:
        self.stop_all()
        Stepper.grow_frame(self, frame, count)
        return self.go_on()

    def pause(self) -> cython.int:
        self.stop_all()
        width = self.width()
        measures["widths"][width] = measures["widths"].get(width, 0) + seconds() - self.resumed
        Stepper.pause(self)
        if self.team is not None and self.team.process != getpid():
            raise ForkedError
        if self.pause_after >= HIRING_SECONDS and width >= LEAST_WIDTH and not self.is_alone:
            self.hire()
        return self.go_on()

    @cython.final
    def stop_all(self) -> cython.int:
        """Until `go_on`, the leader has the store to itself."""
        self.stopped_at = seconds()
        if self.team is None:
            return 0
        bell = cython.address(self.seat.bell)
        with cython.nogil:
            put(cython.address(self.team.is_stopping), True)
            for other in range(1, self.team.size):
                rings = get(cython.address(bell.rings))
                while get(cython.address(self.team.seats[other].is_working)):
                    wait(bell, rings, LEADER_NAP_SECONDS)
                    rings = get(cython.address(bell.rings))
        member: Member
        for member in self.team.members:
            close_share(member.nodes)
            close_share(member.leaves)
            if member.number:
                self.store.work += member.work
                measures["helped"] += member.work
                member.work = 0
        return 0

    @cython.final
    def go_on(self) -> cython.int:
        if self.team is None:
            return 0
        member: Member
        wanted: cython.size_t[2] = [0, 0]
        for member in self.team.members:
            for kind in range(2):
                if member.wanted[0] or member.wanted[1]:
                    wanted[kind] = max(wanted[kind], member.wanted[kind] + 3 * SHARE_BLOCK)
            member.wanted[0] = member.wanted[1] = 0
        self.store.reserve(wanted[0] * self.team.size, wanted[1] * self.team.size, 0)
        for member in self.team.members:
            member.follow(self)
        measures["stopped"] += seconds() - self.stopped_at
        put(cython.address(self.team.is_stopping), False)
        for other in range(1, self.team.size):
            ring(cython.address(self.team.seats[other].bell))
        return 0

    def follow(self, leader: "Member") -> cython.void:
        """Get ready to work after a stop."""
        self.nodes, self.leaves = self.shares, self.shares + 1
        open_share(self.nodes, self.store.nodes)
        open_share(self.leaves, self.store.leaves)
        self.tags[0], self.tags[1] = leader.tags[0], leader.tags[1]

    @cython.final
    def hire(self) -> cython.int:
        """Double the team, or more, within an eighth of the memory."""
        size: cython.int = 1 if self.team is None else self.team.size
        top: cython.int = min(self.top_level, USUAL_LEVELS)
        each = self.own_bytes() + (top + 1 - self.base_level) * frame_bytes(9 * CHUNK)
        most: cython.int = min(4 * size, self.store.count_threads())
        if most > size and 8 * each * most > self.store.limit_bytes:
            most = min(most, 1 + self.store.limit() // 8 // each)
        for number in range(size, most):
            self.had_help = True
            helper: Member = type(self)(self.store, USUAL_LEVELS)
            for level in range(self.base_level, top + 1):
                helper.grow_frame(helper.frames + level, 9 * CHUNK)
            if self.team is None:
                hang_bell(cython.address(self.seat.bell))
                self.team = Team(self)
            helper.base_case, helper.base_level = self.base_case, self.base_level
            helper.count, helper.top_level = self.count, top
            helper.team, helper.number = self.team, number
            helper.frames.loans = 1  # No level is so low, so it will wait for this for ever.
            hang_bell(cython.address(helper.seat.bell))
            self.team.members.append(helper)
            if not start(
                cython.address(helper.seat.thread), serve, cython.cast(cython.p_void, helper)
            ):
                self.team.members.pop()
                break
            self.team.seats[number] = cython.address(helper.seat)
            self.team.size += 1
        return 0

    @cython.final
    def dismiss(self) -> cython.void:
        """The helpers have been stopped, so each is waiting at its bell."""
        team, self.team = self.team, None
        self.nodes, self.leaves = self.store.nodes, self.store.leaves
        if team is None:
            return
        put(cython.address(team.is_dismissed), True)
        if team.process == getpid():
            for other in range(1, team.size):
                ring(cython.address(team.seats[other].bell))
            for other in range(1, team.size):
                await_end(cython.address(team.seats[other].thread))
        team.members = None

    @cython.final
    def width(self) -> cython.size_t:
        """Into how many loans the jobs of any one level could be cut."""
        most: cython.size_t = 0
        for level in range(self.base_level, min(self.top_level, USUAL_LEVELS) + 1):
            frame = self.frames + level
            least = LEAST_BASE_LOAN if level == self.base_level else LEAST_LOAN
            most = max(most, (frame.end - frame.start) // least)
        return max(most, 1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def serve(helper: cython.p_void) -> cython.void:
    frames = cython.cast(Member, helper).frames
    cython.cast(Member, helper).help_others(frames, HIGHEST_OFFER)
