"""The Hashlife recursion, over lists of squares. The core's docstring has the picture."""

import time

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
    StepSize,
    choose,
    corner_of,
    list_between,
    position_between,
    position_of,
    prefetch_quadrants,
)
from cython.cimports.hashlife.core.store.arena import Key, Wanted, join_all, make_key, recall_all
from cython.cimports.hashlife.core.store.layout import (
    STAMP_BITS,
    STAMP_MASK,
    Arena,
    Id,
    Memo,
    Quad,
    has_room_for,
    load_acquire,
    node_at,
    quadrant,
    read_memo,
    side,
    write_memo,
)
from cython.cimports.hashlife.core.store.store import Store, Tree, unlink
from cython.cimports.hashlife.core.system import seconds
from cython.cimports.libc.math import ldexp
from cython.cimports.libc.stdint import uint32_t
from cython.cimports.libc.string import memset

# Pauses come soon at first, so that a report can change the algorithm early. Later, 20 a second.
FIRST_PAUSE_SECONDS = cython.declare(cython.const[cython.double], 0.0002)
PAUSE_SECONDS = cython.declare(cython.const[cython.double], 0.05)
JOBS_BETWEEN_POLLS = cython.declare(cython.const[cython.size_t], 512)


@cython.no_gc_clear
@cython.cclass
class Recursion:
    """Runs one step at a time. Start reading at `solve` and `compute`.

    Every id that it holds is listed in its frames, where the collector can find and renumber it. So
    a collection can run at any `reserve` or `poll`.
    """

    def __cinit__(self, store: Store, levels: cython.int) -> None:
        self.store, self.nodes, self.leaves = store, store.nodes, store.leaves
        self.levels, self.nodes_per_join = levels, 1
        self.roots.ids = cython.address(self.root)
        store.link(cython.address(self.roots))
        store.reserve(0, 0, self.own_bytes())
        self.frames = cython.cast(cython.pointer[Frame], store.claim(self.own_bytes()))
        self.keys = cython.cast(cython.pointer[Key], self.frames + levels + 1)
        self.quads = cython.cast(cython.pointer[Quad], self.keys + 5 * CHUNK)
        self.corners = self.quads + 4 * CHUNK
        self.results = cython.cast(cython.pointer[Id], self.corners + CHUNK)

    def __dealloc__(self) -> None:
        unlink(cython.address(self.roots))
        if self.frames:
            for level in range(self.levels + 1):
                self.drop_frame(self.frames + level)
            self.store.release(self.frames, self.own_bytes())

    def own_bytes(self) -> cython.size_t:
        """Return the size of the one block that holds the frames and the working space."""
        working_space = 5 * CHUNK * (cython.sizeof(Key) + cython.sizeof(Quad) + cython.sizeof(Id))
        return (self.levels + 1) * cython.sizeof(Frame) + working_space

    def run(
        self,
        tree: Tree,
        level: cython.int,
        base_case: BaseCase,
        generations: object,
        report: object,
    ) -> Tree:
        """Pad the tree with empty space up to `level`, and return the result of that root."""
        store = self.store
        self.base_case, self.base_level, self.top_level = base_case, base_case.leaf_level + 1, level
        self.generations, self.report, self.reported = generations, report, 0
        bits: bytes = generations.to_bytes(level // 8 + 1, "little")
        lowest_set_bit = (generations & -generations).bit_length() - 1
        self.step_size = StepSize(bits, lowest_set_bit, generations % base_case.jump)
        self.pause_after = FIRST_PAUSE_SECONDS
        self.resume()

        store.reserve(4 * (level - tree.level) + 1, 0, 0)
        self.root = store.pad(tree.root, tree.level, level)
        self.roots.count = 1
        self.descend(WHOLE if self.step_size.lowest_set_bit == level - 2 else PART)
        store.reserve(1, 0, 0)
        self.roots.count = 0
        self.report = None
        store.step_seconds += seconds() - self.resumed
        store.work += self.work
        self.work = self.next_poll = 0
        return self.finish()

    def descend(self, pace: Pace) -> cython.int:
        """Replace the root by its result, without the GIL."""
        with cython.nogil:
            return self.advance(self.roots.ids, 1, self.top_level, pace)

    def finish(self) -> Tree:
        return self.store.tree(self.root, self.top_level - 1)

    # The recursion

    @cython.final
    def advance(
        self, squares: cython.pointer[Id], count: cython.size_t, level: cython.int, pace: Pace
    ) -> cython.int:
        """Replace each square by its result."""
        frame = self.frame_for(level, count)
        for i in range(count):
            frame.missed[i] = i
        return self.solve(squares, frame.missed, count, level, pace)

    def solve(
        self,
        squares: cython.pointer[Id],
        missed: cython.pointer[uint32_t],
        misses: cython.size_t,
        level: cython.int,
        pace: Pace,
    ) -> cython.int:
        """Replace the squares at the `missed` positions by their results."""
        frame = self.frames + level
        misses = self.list_jobs(squares, missed, misses, frame, pace)
        frame.start, frame.end, frame.pace = 0, frame.jobs, pace
        while self.take_chunk(frame, level):
            self.compute(frame, level)
            frame.start += frame.size
        for i in range(misses):
            squares[missed[i]] = frame.roots.ids[frame.givers[i]]
        frame.roots.count = 0
        return 0

    def take_chunk(self, frame: cython.pointer[Frame], level: cython.int) -> cython.int:
        """Choose how many jobs to compute next, and return that. It is 0 when all are done."""
        frame.size = min(frame.end - frame.start, CHUNK)
        return frame.size

    @cython.final
    def compute(self, frame: cython.pointer[Frame], level: cython.int) -> cython.int:
        """Replace each job of the current chunk by its result, and memoise that."""
        jobs, count, pace = frame.roots.ids + frame.start, frame.size, frame.pace
        smaller = frame.roots.ids + frame.jobs
        frame.second_half = False
        self.work += count
        if self.work >= self.next_poll:
            self.poll()
        if level == self.base_level:
            self.reserve_for_base_case(count)
            for i in range(count):
                self.quads[i] = node_at(self.nodes, jobs[i]).quad
            generations = self.base_case.jump if pace == WHOLE else self.step_size.base_part
            nodes, leaves = self.nodes, self.leaves
            self.base_case.results(nodes, leaves, self.quads, count, generations, self.results)
        else:
            # The first half: advance the nine overlapping squares of each job.
            missed = self.frame_for(level - 1, 9 * count).missed
            first_pace = self.first_pace(level, pace)
            self.reserve(5 * count, 0)
            misses = self.recall_nine(jobs, count, first_pace, smaller, missed)
            frame.roots.count = frame.jobs + 9 * count
            if misses:
                self.solve(smaller, missed, misses, level - 1, first_pace)

            # The second half: regroup their results as four squares, and advance those.
            second_pace = self.second_pace(level, pace)
            if second_pace == NONE and level - 1 == self.base_level:
                self.reserve_for_base_case(4 * count)
            else:
                self.reserve(4 * count, 0)
            frame.roots.count = frame.jobs + 4 * count
            frame.second_half = True
            if second_pace == NONE:
                for i in range(4 * count):
                    self.quads[i] = corner_of(smaller + 9 * (i // 4), i % 4)
                self.take_middles(4 * count, level - 1, smaller)
            else:
                misses = self.recall_four(smaller, count, second_pace, missed)
                if misses:
                    self.solve(smaller, missed, misses, level - 1, second_pace)

            self.reserve(count, 0)
            self.join_results(cython.cast(cython.pointer[Quad], smaller), count)
            frame.roots.count = frame.jobs
        self.remember(jobs, count, pace)
        return 0

    @cython.final
    def first_pace(self, level: cython.int, pace: Pace) -> Pace:
        """Return the pace of the first half, which takes as many generations as it can."""
        half = level - 3
        return WHOLE if pace == WHOLE or self.step_size.bits[half >> 3] >> (half & 7) & 1 else PART

    @cython.final
    def second_pace(self, level: cython.int, pace: Pace) -> Pace:
        """Return the pace of the second half, which takes the rest."""
        if pace == WHOLE:
            return WHOLE
        has_rest: cython.bint = self.step_size.lowest_set_bit < level - 3
        return PART if has_rest and self.first_pace(level, pace) == WHOLE else NONE

    # The passes

    @cython.final
    def list_jobs(
        self,
        squares: cython.pointer[Id],
        missed: cython.pointer[uint32_t],
        count: cython.size_t,
        frame: cython.pointer[Frame],
        slot: cython.int,
    ) -> cython.size_t:
        """Look again at the missed squares, make jobs of those still unknown, and count them.

        A hit gets a fresh stamp. Whether it is one is unpredictable, so nothing branches on that.
        """
        memos = node_at(self.nodes, 0).memos + slot  # A node is four times their size.
        label = self.label(self.tags[slot])
        jobs, pending = frame.roots.ids, self.pending_label
        misses: cython.size_t = 0
        job_count: uint32_t = 0
        for i in range(count):
            position = missed[i]
            square = squares[position]
            place = memos + 4 * cython.cast(cython.size_t, square)
            memo: Memo = read_memo(place)
            is_miss: uint32_t = (memo.label ^ label) > STAMP_MASK
            known: uint32_t = is_miss - 1  # all ones or all zeros

            # Equal misses get one job. A missed memo is free to hold its node's job number. What it
            # holds may be stale, or another thread's, so it counts only if that job is this node.
            jobs[job_count] = square
            job: uint32_t = min(memo.result, job_count)
            job += (job_count - job) * (jobs[job] != square)
            write_memo(place, choose(known, memo.result, job), choose(known, label, pending))
            squares[position] = choose(known, memo.result, square)
            missed[misses], frame.givers[misses] = position, job
            misses += is_miss
            job_count += is_miss & (job == job_count)
        frame.jobs = frame.roots.count = job_count
        return misses

    @cython.final
    def remember(
        self, jobs: cython.pointer[Id], count: cython.size_t, slot: cython.int
    ) -> cython.void:
        """Memoise `self.results` as the results of the jobs, and replace the jobs by them."""
        label = self.label(self.tags[slot])
        for i in range(count):
            write_memo(node_at(self.nodes, jobs[i]).memos + slot, self.results[i], label)
            jobs[i] = self.results[i]

    @cython.final
    def label(self, tag: uint32_t) -> uint32_t:
        """Return the label for a memo with this tag that is used now."""
        return tag << STAMP_BITS | load_acquire(cython.address(self.store.clock)) & STAMP_MASK

    @cython.final
    def wanted(self, pace: Pace) -> Wanted:
        """Say which memos are hits. Near the memory limit an old stamp misses, and is renewed."""
        ignored: uint32_t = 0 if load_acquire(cython.address(self.store.is_crowded)) else STAMP_MASK
        return Wanted(pace, self.label(self.tags[cython.cast(cython.int, pace)]), ~ignored)

    def fetch_corners(self, jobs: cython.pointer[Id], count: cython.size_t) -> cython.void:
        """Put each job's quadrants in `self.corners`, and prefetch them."""
        nodes, corners = self.nodes, self.corners
        for i in range(count):
            corners[i] = node_at(nodes, jobs[i]).quad
            prefetch_quadrants(nodes, corners + i, 1)

    @cython.final
    def recall_nine(
        self,
        jobs: cython.pointer[Id],
        count: cython.size_t,
        pace: Pace,
        out: cython.pointer[Id],
        missed: cython.pointer[uint32_t],
    ) -> cython.size_t:
        """Do `recall_all` on each job's nine overlapping squares. Four are just its quadrants."""
        corners, keys, wanted = self.corners, self.keys, self.wanted(pace)
        self.fetch_corners(jobs, count)
        arena: Arena = self.nodes[0]  # A local copy stays in registers.
        nodes, five = cython.address(arena), cython.declare(Quad[5])
        listed: cython.size_t = 0
        misses: cython.size_t = 0
        for i in range(count):
            list_between(nodes, corners[i], five)
            for between in range(5):
                position: cython.size_t = 9 * i + position_between(between)
                listed += make_key(nodes, five[between], position, keys + listed)
                out[position] = 0
            for corner in range(4):
                position = 9 * i + position_of(corner)
                square = quadrant(corners[i], corner)
                memo: Memo = read_memo(node_at(nodes, square).memos + wanted.slot)
                is_miss: uint32_t = (memo.label ^ wanted.label) & wanted.bits != 0
                out[position], missed[misses] = choose(is_miss - 1, memo.result, square), position
                misses += is_miss
        return misses + recall_all(self.nodes, keys, listed, wanted, out, missed + misses)

    @cython.final
    def recall_four(
        self,
        nines: cython.pointer[Id],
        count: cython.size_t,
        pace: Pace,
        missed: cython.pointer[uint32_t],
    ) -> cython.size_t:
        """Do `recall_all`, in place, on the four squares that each job's nine results make."""
        arena: Arena = self.nodes[0]
        nodes, keys = cython.address(arena), self.keys
        listed: cython.size_t = 0
        for i in range(count):
            for corner in range(4):
                quad = corner_of(nines + 9 * i, corner)
                listed += make_key(nodes, quad, 4 * i + corner, keys + listed)
            memset(nines + 4 * i, 0, cython.sizeof(Quad))
        return recall_all(self.nodes, keys, listed, self.wanted(pace), nines, missed)

    def take_middles(
        self, count: cython.size_t, level: cython.int, out: cython.pointer[Id]
    ) -> cython.void:
        """Put the middles of the squares in `self.quads`, with no time passed, in `out`."""
        nodes = self.nodes
        if level == self.base_level:
            self.base_case.results(nodes, self.leaves, self.quads, count, 0, out)
            return
        prefetch_quadrants(nodes, self.quads, count)
        for i in range(count):
            quad = self.quads + i
            quad.nw = node_at(nodes, quad.nw).quad.se
            quad.ne = node_at(nodes, quad.ne).quad.sw
            quad.sw = node_at(nodes, quad.sw).quad.ne
            quad.se = node_at(nodes, quad.se).quad.nw
        join_all(nodes, self.quads, count, out)

    def join_results(self, fours: cython.pointer[Quad], count: cython.size_t) -> cython.void:
        join_all(self.nodes, fours, count, self.results)

    # Memory

    @cython.final
    def reserve(self, joins: cython.size_t, leaves: cython.size_t) -> cython.int:
        """Make room for this many more squares. That may collect, and so renumber every id."""
        nodes = joins * self.nodes_per_join
        if has_room_for(self.nodes, nodes) and has_room_for(self.leaves, leaves):
            return 0
        return self.make_room(nodes, leaves)

    def make_room(self, nodes: cython.size_t, leaves: cython.size_t) -> cython.int:
        with cython.gil:
            return self.store.reserve(nodes, leaves, 0)

    @cython.final
    def reserve_for_base_case(self, count: cython.size_t) -> cython.int:
        return self.reserve(count * self.base_case.nodes_each, count * self.base_case.leaves_each)

    @cython.final
    def frame_for(self, level: cython.int, count: cython.size_t) -> cython.pointer[Frame]:
        """Return a level's frame, with room for so many squares. That may collect."""
        frame = self.frames + level
        if frame.capacity < count:
            with cython.gil:
                self.grow_frame(frame, count)
        return frame

    def grow_frame(self, frame: cython.pointer[Frame], count: cython.size_t) -> cython.int:
        capacity = min(2 * count, 9 * CHUNK)
        self.drop_frame(frame)
        self.store.reserve(0, 0, frame_bytes(capacity))
        frame.missed = cython.cast(cython.pointer[Id], self.store.claim(frame_bytes(capacity)))
        frame.givers, frame.roots.ids = frame.missed + capacity, frame.missed + 2 * capacity
        frame.capacity = capacity
        self.store.link(cython.address(frame.roots))
        return 0

    @cython.final
    def drop_frame(self, frame: cython.pointer[Frame]) -> cython.void:
        if frame.capacity:
            unlink(cython.address(frame.roots))
            self.store.release(frame.missed, frame_bytes(frame.capacity))
            frame.capacity = 0

    # Pauses

    def poll(self) -> cython.int:
        """Advance the store's clock, and pause if it is time to."""
        self.next_poll = self.work + JOBS_BETWEEN_POLLS
        self.store.tick()
        if seconds() - self.resumed >= self.pause_after:
            with cython.gil:
                self.pause()
        return 0

    def pause(self) -> cython.int:
        """Release the store for a moment, so that signal handlers, the report and threads run."""
        self.store.step_seconds += seconds() - self.resumed
        self.store.work += self.work
        self.work, self.next_poll = 0, JOBS_BETWEEN_POLLS
        self.pause_after = min(1.5 * self.pause_after, PAUSE_SECONDS)
        self.store.leave()
        if self.store.waiting:
            time.sleep(0.001)
        PyErr_CheckSignals()
        if self.report is not None:
            self.report(self.generations_done())
        self.store.enter()
        return self.resume()

    def resume(self) -> cython.int:
        """Fetch this step's tags, which another user of the store may have changed."""
        self.tags[0], self.tags[1] = self.store.tags_of(self.base_case, self.generations)
        for slot in range(2):  # The empty square is its own result.
            write_memo(node_at(self.store.nodes, 0).memos + slot, 0, self.label(self.tags[slot]))
        self.resumed = seconds()
        return 0

    @cython.final
    def generations_done(self) -> object:
        """Estimate the generations done. A chunk counts for its share of its call's span."""
        scale: cython.int = self.generations.bit_length()
        span: cython.double = self.generations / side(scale)  # of the call at `level`, scaled
        share: cython.double = 1.0  # of the whole step, that the call at `level` stands for
        done: cython.double = 0.0
        for level in range(self.top_level, self.base_level, -1):
            frame = self.frames + level
            if not frame.roots.count or not span:
                break
            done += share * frame.start / frame.end
            share = share * frame.size / frame.end
            first_span = min(span, ldexp(1, level - 3 - scale))
            first_share = share * first_span / span
            if frame.second_half:
                done, share, span = done + first_share, share - first_share, span - first_span
            else:
                share, span = first_share, first_span
        self.reported = max(self.reported, min(done, 0.9999))
        numerator, denominator = float(self.reported).as_integer_ratio()
        return self.generations * numerator // denominator


def frame_bytes(capacity: cython.size_t) -> cython.size_t:
    return (3 * capacity + 9 * min(capacity, CHUNK)) * cython.sizeof(Id)
