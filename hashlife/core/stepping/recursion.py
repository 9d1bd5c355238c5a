"""The Hashlife recursion, over lists of squares. The core's docstring has the picture."""

import time
from collections.abc import Callable

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hashlife.core.kernels.base import BaseCase
from cython.cimports.hashlife.core.stepping.recursion import (
    CHUNK,
    NONE,
    PART,
    WHOLE,
    Frame,
    Pace,
    Wait,
)
from cython.cimports.hashlife.core.store.arena import join_all
from cython.cimports.hashlife.core.store.layout import (
    CENTRE_Y,
    LEAF_SIDE,
    STAMP_BITS,
    STAMP_MASK,
    Id,
    Memo,
    Quad,
    Roots,
    node_at,
    prefetch,
    quadrant,
    seconds,
    side,
)
from cython.cimports.hashlife.core.store.store import Store, Tree, unlink
from cython.cimports.hashlife.core.walks.queries import root_level
from cython.cimports.libc.math import ldexp
from cython.cimports.libc.stdint import uint32_t

# Pauses come soon at first, so that whoever watches can judge early, and then 20 times a second.
FIRST_PAUSE_SECONDS = cython.declare(cython.const[cython.double], 0.0002)
PAUSE_SECONDS = cython.declare(cython.const[cython.double], 0.05)
JOBS_BETWEEN_LOOKS = cython.declare(cython.const[cython.size_t], 512)
USUAL_LEVELS = cython.declare(cython.const[cython.int], 72)


def advance(
    tree: Tree,
    base_case: BaseCase,
    generations: int,
    report: Callable[[int], object] | None = None,
    window: object = None,
) -> Tree:
    """The tree so many generations on. `report` gets estimates of the generations done.

    Given a box as `window`, the result may be wrong outside it, which can save work.
    """
    if not generations or not tree.root:
        return tree
    store = tree.store
    store.enter()
    try:
        level = root_level(tree, generations)
        if window is not None:
            level = min(level, max(tree.level, window_level(window, generations)))
        stepper: Stepper = store.spare_stepper
        store.spare_stepper = None
        if stepper is None or stepper.levels < level:
            stepper = Stepper(store, max(level, USUAL_LEVELS))
        result = stepper.run(tree, level, base_case, generations, report)
        if stepper.levels == USUAL_LEVELS:
            store.spare_stepper = stepper
        return result
    except (KeyboardInterrupt, MemoryError) as stop:
        raise stop.with_traceback(None) from None  # It has two lines for every level.
    finally:
        store.leave()


@cython.cfunc
def window_level(window: object, generations: int) -> cython.int:
    """The least root that can go so far, and has the window in its middle."""
    x, y, width, height = window
    radius = max(-x, x + width, CENTRE_Y - y, y + height - CENTRE_Y, generations, LEAF_SIDE)
    return (radius - 1).bit_length() + 2


@cython.final
@cython.no_gc_clear
@cython.cclass
class Stepper:
    """One step in progress. Its frames list every id it holds, so collections can run under it."""

    store: Store
    levels: cython.int
    frames: cython.pointer[Frame]
    root: Id
    roots: Roots

    base_case: BaseCase
    base_level: cython.int
    generations: object
    generation_bytes: bytes
    bits: cython.p_uchar
    lowest_set_bit: cython.int
    base_part: cython.int
    tags: uint32_t[2]

    report: object
    top_level: cython.int
    jobs_since_look: cython.size_t
    resumed: cython.double
    pause_after: cython.double

    # Working space. Nothing is kept in it across a call that might collect.
    quads: cython.pointer[Quad]
    results: cython.pointer[Id]

    def __cinit__(self, store: Store, levels: cython.int) -> None:
        self.store = store
        self.levels = levels
        self.roots.ids = cython.address(self.root)
        store.link(cython.address(self.roots))
        store.reserve(0, 0, self.own_bytes())
        self.frames = cython.cast(cython.pointer[Frame], store.claim(self.own_bytes()))
        self.quads = cython.cast(cython.pointer[Quad], self.frames + levels + 1)
        self.results = cython.cast(cython.pointer[Id], self.quads + 5 * CHUNK)

    def __dealloc__(self) -> None:
        unlink(cython.address(self.roots))
        if self.frames:
            for level in range(self.levels + 1):
                self.drop_frame(self.frames + level)
            self.store.release(self.frames, self.own_bytes())

    @cython.cfunc
    def own_bytes(self) -> cython.size_t:
        return (self.levels + 1) * cython.sizeof(Frame) + CHUNK * (
            5 * cython.sizeof(Quad) + cython.sizeof(Id)
        )

    @cython.cfunc
    def run(
        self, tree: Tree, level: cython.int, base_case: BaseCase, generations: int, report: object
    ) -> Tree:
        store = self.store
        self.base_case = base_case
        self.base_level = base_case.leaf_level + 1
        self.generations = generations
        self.generation_bytes = generations.to_bytes(level // 8 + 1, "little")
        self.bits = self.generation_bytes
        self.lowest_set_bit = (generations & -generations).bit_length() - 1
        self.base_part = generations % base_case.jump
        self.report = report
        self.top_level = level
        self.pause_after = FIRST_PAUSE_SECONDS
        self.resume()

        store.reserve(4 * (level - tree.level) + 1, 0, 0)
        self.root = store.pad(tree.root, tree.level, level)
        self.roots.count = 1
        pace: Pace = WHOLE if self.lowest_set_bit == level - 2 else PART
        with cython.nogil:
            self.advance(self.roots.ids, 1, level, pace)
        store.reserve(1, 0, 0)
        self.roots.count = 0
        self.report = None
        store.step_seconds += seconds() - self.resumed
        return store.tree(self.root, level - 1)

    # The recursion

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def advance(
        self, squares: cython.pointer[Id], count: cython.size_t, level: cython.int, pace: Pace
    ) -> cython.int:
        """Replace each square by its result."""
        frame = self.frames + level
        if frame.capacity < count:
            with cython.gil:
                self.grow_frame(frame, count)
        waits = self.recall(squares, count, frame, pace)
        frame.start = 0
        while frame.start < frame.jobs:
            self.compute(frame, min(frame.jobs - frame.start, CHUNK), level, pace)
            frame.start += CHUNK
        for i in range(waits):
            squares[frame.waits[i].position] = frame.roots.ids[frame.waits[i].job]
        frame.roots.count = 0
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def compute(
        self, frame: cython.pointer[Frame], count: cython.size_t, level: cython.int, pace: Pace
    ) -> cython.int:
        """Replace each job of the chunk in hand by its result, and remember that."""
        jobs = frame.roots.ids + frame.start
        smaller = frame.roots.ids + frame.jobs
        frame.second_half = False
        self.look_up_from_work(count)
        if level == self.base_level:
            self.reserve_for_base_case(count)
            for i in range(count):
                self.quads[i] = node_at(self.store.nodes, jobs[i]).quad
            generations = self.base_case.jump if pace == WHOLE else self.base_part
            self.base_case.results(self.store, self.quads, count, generations, self.results)
        else:
            self.split_in_nine(jobs, count, smaller)
            frame.roots.count = frame.jobs + 9 * count
            self.advance(smaller, 9 * count, level - 1, self.first_pace(level, pace))

            second_pace = self.second_pace(level, pace)
            if second_pace == NONE and level - 1 == self.base_level:
                self.reserve_for_base_case(4 * count)
            else:
                self.reserve(4 * count, 0)
            self.group_in_four(smaller, count)
            frame.roots.count = frame.jobs + 4 * count
            frame.second_half = True
            if second_pace == NONE:
                self.take_middles(4 * count, level - 1, smaller)
            else:
                join_all(self.store.nodes, self.quads, 4 * count, smaller)
                self.advance(smaller, 4 * count, level - 1, second_pace)

            self.reserve(count, 0)
            fours = cython.cast(cython.pointer[Quad], smaller)
            join_all(self.store.nodes, fours, count, self.results)
            frame.roots.count = frame.jobs
        self.remember(jobs, count, pace)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def first_pace(self, level: cython.int, pace: Pace) -> Pace:
        """The first half takes as many generations as it can."""
        half = level - 3
        return WHOLE if pace == WHOLE or self.bits[half >> 3] >> (half & 7) & 1 else PART

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def second_pace(self, level: cython.int, pace: Pace) -> Pace:
        """The second half takes the rest."""
        if pace == WHOLE:
            return WHOLE
        if self.first_pace(level, pace) == WHOLE and self.lowest_set_bit < level - 3:
            return PART
        return NONE

    # The passes

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def recall(
        self,
        squares: cython.pointer[Id],
        count: cython.size_t,
        frame: cython.pointer[Frame],
        slot: cython.int,
    ) -> cython.size_t:
        """Fill in the known results, and make one job of each other square. Return how many wait.

        Whether a result is known is unpredictable, so neither loop branches on it.
        """
        nodes = self.store.nodes
        label = self.label(slot)
        waits = frame.waits
        jobs = frame.roots.ids
        node_at(nodes, 0).memos[slot] = Memo(0, label)
        if self.store.is_crowded:
            for i in range(count):
                memo = node_at(nodes, squares[i]).memos + slot
                memo.label = label if memo.label ^ label <= STAMP_MASK else memo.label

        waiting: cython.size_t = 0
        for i in range(count):
            square = squares[i]
            memo = node_at(nodes, square).memos + slot
            known: uint32_t = -cython.cast(uint32_t, (memo.label ^ label) <= STAMP_MASK)
            squares[i] = memo.result & known | square & ~known
            waits[waiting].position = i
            waiting += 1 + cython.cast(cython.int, known)

        # An unlabelled memo is free to hold its node's job number. That may be stale, so it counts
        # only if the job is this very node.
        job_count: uint32_t = 0
        for i in range(waiting):
            square = squares[waits[i].position]
            memo = node_at(nodes, square).memos + slot
            jobs[job_count] = square
            job: uint32_t = min(memo.result, job_count)
            job += (job_count - job) * (jobs[job] != square)
            waits[i].job = job
            memo[0] = Memo(job, 0)
            job_count += job == job_count
        frame.jobs = frame.roots.count = job_count
        return waiting

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def remember(
        self, jobs: cython.pointer[Id], count: cython.size_t, slot: cython.int
    ) -> cython.void:
        """Replace jobs by `self.results`. No other function stores a result."""
        label = self.label(slot)
        for i in range(count):
            node_at(self.store.nodes, jobs[i]).memos[slot] = Memo(self.results[i], label)
            jobs[i] = self.results[i]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def label(self, slot: cython.int) -> uint32_t:
        return self.tags[slot] << STAMP_BITS | self.store.clock & STAMP_MASK

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def split_in_nine(
        self, jobs: cython.pointer[Id], count: cython.size_t, out: cython.pointer[Id]
    ) -> cython.int:
        """List every job's four quadrants, and after them every job's five squares in between."""
        self.reserve(5 * count, 0)
        nodes = self.store.nodes
        corners = cython.cast(cython.pointer[Quad], out)
        for i in range(count):
            corners[i] = node_at(nodes, jobs[i]).quad
            for corner in range(4):
                prefetch(node_at(nodes, quadrant(corners[i], corner)))
        for i in range(count):
            nw = node_at(nodes, corners[i].nw).quad
            ne = node_at(nodes, corners[i].ne).quad
            sw = node_at(nodes, corners[i].sw).quad
            se = node_at(nodes, corners[i].se).quad
            between = self.quads + 5 * i
            between[0] = Quad(nw.ne, ne.nw, nw.se, ne.sw)
            between[1] = Quad(nw.sw, nw.se, sw.nw, sw.ne)
            between[2] = Quad(nw.se, ne.sw, sw.ne, se.nw)
            between[3] = Quad(ne.sw, ne.se, se.nw, se.ne)
            between[4] = Quad(sw.ne, se.nw, sw.se, se.sw)
        join_all(nodes, self.quads, 5 * count, out + 4 * count)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def group_in_four(self, nines: cython.pointer[Id], count: cython.size_t) -> cython.void:
        """Put the four overlapping squares that each job's nine results make in `self.quads`."""
        for i in range(count):
            corners = cython.cast(cython.pointer[Quad], nines)[i]
            between = nines + 4 * count + 5 * i
            north, west, middle = between[0], between[1], between[2]
            east, south = between[3], between[4]
            fours = self.quads + 4 * i
            fours[0] = Quad(corners.nw, north, west, middle)
            fours[1] = Quad(north, corners.ne, middle, east)
            fours[2] = Quad(west, middle, corners.sw, south)
            fours[3] = Quad(middle, east, south, corners.se)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def take_middles(
        self, count: cython.size_t, level: cython.int, out: cython.pointer[Id]
    ) -> cython.void:
        """The middles of the squares in `self.quads`: their results after no time at all."""
        if level == self.base_level:
            self.base_case.results(self.store, self.quads, count, 0, out)
            return
        nodes = self.store.nodes
        for i in range(count):
            quad = self.quads + i
            quad.nw = node_at(nodes, quad.nw).quad.se
            quad.ne = node_at(nodes, quad.ne).quad.sw
            quad.sw = node_at(nodes, quad.sw).quad.ne
            quad.se = node_at(nodes, quad.se).quad.nw
        join_all(nodes, self.quads, count, out)

    # Memory

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def reserve(self, nodes: cython.size_t, leaves: cython.size_t) -> cython.int:
        if not self.store.has_room(nodes, leaves):
            with cython.gil:
                self.store.reserve(nodes, leaves, 0)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def reserve_for_base_case(self, count: cython.size_t) -> cython.int:
        return self.reserve(count * self.base_case.nodes_each, count * self.base_case.leaves_each)

    @cython.cfunc
    def grow_frame(self, frame: cython.pointer[Frame], count: cython.size_t) -> cython.int:
        capacity = min(2 * count, 9 * CHUNK)
        self.drop_frame(frame)
        self.store.reserve(0, 0, frame_bytes(capacity))
        frame.waits = cython.cast(cython.pointer[Wait], self.store.claim(frame_bytes(capacity)))
        frame.roots.ids = cython.cast(cython.pointer[Id], frame.waits + capacity)
        frame.capacity = capacity
        self.store.link(cython.address(frame.roots))
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def drop_frame(self, frame: cython.pointer[Frame]) -> cython.void:
        if frame.capacity:
            unlink(cython.address(frame.roots))
            self.store.release(frame.waits, frame_bytes(frame.capacity))
            frame.capacity = 0

    # Pauses

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def look_up_from_work(self, jobs: cython.size_t) -> cython.int:
        self.store.work += jobs
        self.jobs_since_look += jobs
        if self.jobs_since_look >= JOBS_BETWEEN_LOOKS:
            self.jobs_since_look = 0
            self.store.tick()
            if seconds() - self.resumed >= self.pause_after:
                with cython.gil:
                    self.pause()
        return 0

    @cython.cfunc
    def pause(self) -> cython.int:
        """Let go of the store, for signal handlers, the report and other threads to use."""
        self.store.step_seconds += seconds() - self.resumed
        self.pause_after = min(1.5 * self.pause_after, PAUSE_SECONDS)
        self.store.leave()
        if self.store.waiting:
            time.sleep(0.001)
        PyErr_CheckSignals()
        if self.report is not None:
            self.report(self.generations_done())
        self.store.enter()
        return self.resume()

    @cython.cfunc
    def resume(self) -> cython.int:
        self.tags[0], self.tags[1] = self.store.tags_of(self.base_case, self.generations)
        self.resumed = seconds()
        return 0

    @cython.cfunc
    def generations_done(self) -> int:
        """An estimate. Each chunk counts for its share of the time that its call spans."""
        scale: cython.int = self.generations.bit_length()
        span: cython.double = self.generations / side(scale)  # of the call at `level`, scaled
        share: cython.double = 1.0  # of the whole step, that the call at `level` stands for
        done: cython.double = 0.0
        for level in range(self.top_level, self.base_level, -1):
            frame = self.frames + level
            if not frame.roots.count or not span:
                break
            done += share * frame.start / frame.jobs
            share = share * min(frame.jobs - frame.start, CHUNK) / frame.jobs
            first_span = min(span, ldexp(1, level - 3 - scale))
            first_share = share * first_span / span
            if frame.second_half:
                done, share, span = done + first_share, share - first_share, span - first_span
            else:
                share, span = first_share, first_span
        numerator, denominator = min(done, 0.9999).as_integer_ratio()
        return self.generations * numerator // denominator


@cython.cfunc
@cython.exceptval(check=False)
def frame_bytes(capacity: cython.size_t) -> cython.size_t:
    ids = capacity + 9 * min(capacity, CHUNK)
    return capacity * cython.sizeof(Wait) + ids * cython.sizeof(Id)
