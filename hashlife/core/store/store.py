"""The store, which owns every square and counts every byte, and the trees that keep squares alive.

One thread at a time *holds* the store, by a lock. There are two ways to work in it:

- A walk goes through `Store.run`. No collection happens during it, so it may keep ids anywhere. If
  it fills the store, it is abandoned, and run again after a collection.
- A step makes too much garbage for that. It lists all its ids in `Roots` and calls `reserve`, which
  collects in the middle of the step when it must.
"""

import functools
from _thread import allocate_lock  # Importing `threading` would slow start-up.
from collections.abc import Callable

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.pythread import PyThread_get_thread_ident
from cython.cimports.hashlife.core.store.arena import (
    CAPACITY_STEP,
    bytes_for,
    index_more,
    intern_all,
    join,
    join_all,
    resize,
)
from cython.cimports.hashlife.core.store.collector import begin_collection
from cython.cimports.hashlife.core.store.layout import (
    BASE_LEVEL,
    LEAF_FLAG,
    Arena,
    Id,
    Leaf,
    Node,
    Quad,
    Roots,
    load_count,
    node_at,
    store_release,
)
from cython.cimports.hashlife.core.system import seconds, stack_left
from cython.cimports.libc.stdint import uint32_t
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.libc.string import memset

from hashlife.errors import HashlifeError, MemoryLimitError

FIRST_CAPACITY = cython.declare(cython.const[cython.size_t], 1024)
QUICK_GROWTH_CAPACITY = cython.declare(cython.const[cython.size_t], 1 << 18)
INDEX_SLICE = cython.declare(cython.const[cython.size_t], 1 << 20)
ITEMS_PER_THREAD = cython.declare(cython.const[cython.size_t], 1 << 16)  # at least, to index
TICKS_TO_FILL = cython.declare(cython.const[uint32_t], 32)  # of the clock, as the arenas fill once
STACK_BYTES_PER_LEVEL = cython.declare(cython.const[cython.size_t], 352)
SHALLOW_LEVEL = cython.declare(cython.const[cython.int], 192)
LAST_TAG = cython.declare(cython.const[uint32_t], 0xFFFFFF)

# Arenas are resized only if that leaves room for this many times their contents.
SLACK_TO_RESIZE = cython.declare(cython.const[cython.double], 1.125)
# With less room than this after a collection, a run would spend its time collecting.
SLACK_TO_GO_ON = cython.declare(cython.const[cython.double], 1.25)


class StackError(Exception):
    """A tree is too deep for this thread's stack."""

    def retry(self, work: Callable[[], object]) -> object:
        """Return the result of the work on a larger stack, or else raise `LimitError`."""
        from hashlife.core.store.large_stack import retry_on_large_stack

        return retry_on_large_stack(self, work)


class StoreFullError(Exception):
    """The limit was reached where no collection can run. `Store.run` catches it."""


@cython.final
@cython.cclass
class Store:
    """An arena of nodes and an arena of leaves, under one memory limit.

    `find_limit`, if given, is called for the real limit when `limit_bytes` begins to matter.

    The store starts no threads itself. runtime/threads.py sets `count_threads`, which says how many
    may work, and `index_in_parallel`, which rebuilds a large index on them.
    """

    def __cinit__(self, limit_bytes: cython.size_t, find_limit: object = None) -> None:
        self.nodes = self.arenas
        self.leaves = self.arenas + 1
        self.nodes.item_bytes = cython.sizeof(Node)
        self.leaves.item_bytes = cython.sizeof(Leaf)
        self.root_list.previous = self.root_list.next = cython.address(self.root_list)
        self.limit_bytes, self.find_limit = limit_bytes, find_limit
        self.max_age = TICKS_TO_FILL // 2
        self.tags_of = functools.lru_cache(maxsize=1024)(self._new_tags)
        self.whole_tag_of = functools.lru_cache(maxsize=1024)(self._new_tag)
        self.lock = allocate_lock()
        self.count_threads = lambda: 1
        self.spare_recursions, self.spare_boards = {}, []
        for kind in range(2):
            if not resize(self.arenas + kind, FIRST_CAPACITY):
                raise self._refused()
            self.arenas[kind].count = 1
        self.peak_bytes = self.held_bytes()

    def __dealloc__(self) -> None:
        for kind in range(2):
            resize(self.arenas + kind, 0)

    # Holding the store

    def run(self, operation: Callable[..., object], *arguments: object) -> object:
        """Return `operation(store, *arguments)`, with the store held. It may be called again."""
        PyErr_CheckSignals()  # A compiled loop over small operations hears of Ctrl-C only here.
        try:
            return self.run_here(operation, arguments)
        except StackError as error:
            return error.retry(functools.partial(self.run, operation, *arguments))

    def run_here(self, operation: object, arguments: tuple) -> object:
        for argument in arguments:
            if isinstance(argument, Tree):
                check_stack(cython.cast(Tree, argument).level)
        self.enter()
        try:
            for keep_results in (True, False, None):  # for the collection after each failure
                try:
                    return operation(self, *arguments)
                except StoreFullError:
                    if keep_results is not None:
                        self.run_collection(keep_results)
            raise self._too_small()
        finally:
            self.leave()

    def enter(self) -> cython.int:
        """Wait for the store, and hold it. Unless this raises, pair it with `leave`."""
        thread = PyThread_get_thread_ident()
        if self.holder == thread:
            raise HashlifeError("a signal handler or finalizer called the engine while it was busy")
        if not self.lock.acquire(False):
            self.waiting += 1
            try:
                self.lock.acquire()
            finally:
                self.waiting -= 1
        self.holder = thread
        try:
            return self.finish_rebuilding()
        except BaseException:
            self.leave()
            raise

    def leave(self) -> cython.void:
        if self.is_held():
            self.holder = 0
            self.lock.release()

    def is_held(self) -> cython.bint:
        """Return whether this thread holds the store."""
        return self.holder == PyThread_get_thread_ident()

    def hold(self) -> None:
        """Do `enter` from Python, as around a fork. `let_go` does `leave`."""
        self.enter()

    def let_go(self) -> None:
        self.leave()

    def finish_rebuilding(self) -> cython.int:
        """Finish compacting and indexing. An interruption leaves the rest to the next holder."""
        while self.unfinished is not None:
            with cython.nogil:
                done = self.unfinished.compact_more()
            if done:
                self.unfinished = None
            PyErr_CheckSignals()
        for kind in range(2):
            if self.arenas[kind].indexed < self.arenas[kind].count:
                self.index(kind)
        return 0

    def index(self, kind: cython.int) -> cython.int:
        """Finish rebuilding the index of the nodes (0) or of the leaves (1)."""
        arena: cython.pointer[Arena] = self.arenas + kind
        most: cython.size_t = arena.count // ITEMS_PER_THREAD
        if most > 1 and self.index_in_parallel is not None:
            threads = min(most, self.count_threads())
            if threads > 1:
                self.index_in_parallel(self, kind, threads)
        while arena.indexed < arena.count:
            with cython.nogil:
                index_more(arena, INDEX_SLICE)
            PyErr_CheckSignals()
        return 0

    # Making squares

    def join(self, nw: Id, ne: Id, sw: Id, se: Id) -> Id:
        if not nw | ne | sw | se:
            return 0
        self.make_room(1, 0)
        return join(self.nodes, Quad(nw, ne, sw, se))

    def blank_leaf(self) -> cython.pointer[Leaf]:
        """Return a cleared leaf to draw in. It is off the stack, which deep recursions need."""
        memset(cython.address(self.scratch_leaf), 0, cython.sizeof(Leaf))
        return cython.address(self.scratch_leaf)

    def intern(self, cells: cython.pointer[Leaf]) -> Id:
        """Return the id of the leaf with these cells."""
        leaf: Id = 0
        self.make_room(0, 1)
        destination = cython.address(leaf)
        intern_all(self.leaves, cells, 1, cython.address(destination))
        return leaf

    def pad(self, root: Id, level: cython.int, new_level: cython.int) -> Id:
        """Return the larger node that has `root` in its middle. It adds four nodes a level."""
        if level == new_level:
            return root
        check_stack(new_level)
        self.make_room(4 * (new_level - level), 0)
        quad = node_at(self.nodes, root).quad
        corners = cython.declare(Quad[4])
        for _ in range(level, new_level):
            corners[0], corners[1] = Quad(0, 0, 0, quad.nw), Quad(0, 0, quad.ne, 0)
            corners[2], corners[3] = Quad(0, quad.sw, 0, 0), Quad(quad.se, 0, 0, 0)
            join_all(self.nodes, corners, 4, cython.address(quad.nw))
        return self.join(quad.nw, quad.ne, quad.sw, quad.se)

    def tree(self, root: Id, level: cython.int) -> "Tree":
        """Return a tree of the cells in `root`, less its padding. It adds one node at most."""
        quad = node_at(self.nodes, root).quad
        while level > BASE_LEVEL:
            nw = node_at(self.nodes, quad.nw).quad
            ne = node_at(self.nodes, quad.ne).quad
            sw = node_at(self.nodes, quad.sw).quad
            se = node_at(self.nodes, quad.se).quad
            north = nw.nw | nw.ne | nw.sw | ne.nw | ne.ne | ne.se
            south = sw.nw | sw.sw | sw.se | se.ne | se.sw | se.se
            if north | south:
                break
            quad = Quad(nw.se, ne.sw, sw.ne, se.nw)
            level -= 1
        tree: Tree = Tree(self)
        tree.root = self.join(quad.nw, quad.ne, quad.sw, quad.se)
        tree.level = level
        return tree

    def link(self, roots: cython.pointer[Roots]) -> cython.void:
        """Add to the list of roots. The GIL guards it, so trees can be dropped during a step."""
        roots.previous = cython.address(self.root_list)
        roots.next = self.root_list.next
        roots.previous.next = roots.next.previous = roots

    # Memory

    def claim(self, size: cython.size_t) -> cython.p_void:
        """Allocate zeroed scratch memory, which counts against the limit until it is released."""
        if self.held_bytes() + size > self.limit_bytes and not self.resize_arenas(
            0, 0, size, SLACK_TO_RESIZE
        ):
            raise StoreFullError
        block = calloc(1, size)
        if not block:
            raise self._refused()
        self.scratch_bytes += size
        self.peak_bytes = max(self.peak_bytes, self.held_bytes())
        return block

    def release(self, block: cython.p_void, size: cython.size_t) -> cython.void:
        free(block)
        self.scratch_bytes -= size

    def has_room(self, nodes: cython.size_t, leaves: cython.size_t) -> cython.bint:
        return (
            self.nodes.count + nodes <= self.nodes.capacity
            and self.leaves.count + leaves <= self.leaves.capacity
        )

    def make_room(self, nodes: cython.size_t, leaves: cython.size_t) -> cython.int:
        """Make room for this many more squares by growing, which renumbers no id."""
        if not self.has_room(nodes, leaves) and not self.resize_arenas(
            nodes, leaves, 0, SLACK_TO_RESIZE
        ):
            raise StoreFullError
        return 0

    def reserve(
        self, nodes: cython.size_t, leaves: cython.size_t, scratch_bytes: cython.size_t
    ) -> cython.int:
        """Make room for this much more, by growing or else by collecting."""
        if self.has_room(nodes, leaves) and self.held_bytes() + scratch_bytes <= self.limit_bytes:
            return 0
        if self.resize_arenas(nodes, leaves, scratch_bytes, SLACK_TO_RESIZE):
            return 0
        for keep_results in (True, False):
            self.run_collection(keep_results)
            if self.resize_arenas(nodes, leaves, scratch_bytes, SLACK_TO_GO_ON):
                return 0
        raise self._too_small()

    def resize_arenas(
        self,
        nodes: cython.size_t,
        leaves: cython.size_t,
        scratch_bytes: cython.size_t,
        slack: cython.double,
    ) -> cython.bint:
        """Resize the arenas to take this much more, unless `slack` times the total would not fit.

        Return whether it did. A full arena doubles, or quadruples if it is small. Near the limit,
        the two arenas share it in proportion to their contents.
        """
        wanted: cython.size_t[2] = [self.nodes.count + nodes, self.leaves.count + leaves]
        capacities = cython.declare(cython.size_t[2])
        needed = bytes_for(self.nodes, wanted[0]) + bytes_for(self.leaves, wanted[1])
        if 16 * (needed + self.scratch_bytes + scratch_bytes) > self.limit_bytes:
            self.limit()
        budget = self.arena_budget(scratch_bytes)
        scale = cython.cast(cython.double, budget) / needed
        if scale < slack or max(wanted[0], wanted[1]) * slack >= LEAF_FLAG - CAPACITY_STEP:
            return False
        for kind in range(2):
            capacities[kind] = self.arenas[kind].capacity
            while capacities[kind] < wanted[kind]:
                factor = 4 if capacities[kind] < QUICK_GROWTH_CAPACITY else 2
                capacities[kind] = min(factor * capacities[kind], LEAF_FLAG - CAPACITY_STEP)
        if bytes_for(self.nodes, capacities[0]) + bytes_for(self.leaves, capacities[1]) > budget:
            for kind in range(2):
                share = cython.cast(cython.size_t, wanted[kind] * scale)
                share = max(share, wanted[kind] + CAPACITY_STEP)
                capacities[kind] = min(capacities[kind], share - share % CAPACITY_STEP)
        first: cython.int = capacities[1] < self.leaves.capacity  # Shrink before growing.
        for turn in range(2):
            kind = turn ^ first
            arena: cython.pointer[Arena] = cython.address(self.arenas[kind])
            if capacities[kind] != arena.capacity and not resize(arena, capacities[kind]):
                raise self._refused()
        self.peak_bytes = max(self.peak_bytes, self.held_bytes())
        self.finish_rebuilding()
        return True

    def arena_budget(self, scratch_bytes: cython.size_t) -> cython.size_t:
        """Return the bytes that the arenas may take, less some so that small claims resize none."""
        aside = self.scratch_bytes + scratch_bytes + self.limit_bytes // 32
        aside += bytes_for(self.nodes, CAPACITY_STEP) + bytes_for(self.leaves, CAPACITY_STEP)
        return self.limit_bytes - min(aside, self.limit_bytes)

    def held_bytes(self) -> cython.size_t:
        nodes = bytes_for(self.nodes, self.nodes.capacity)
        return nodes + bytes_for(self.leaves, self.leaves.capacity) + self.scratch_bytes

    def used_bytes(self) -> cython.size_t:
        return bytes_for(self.nodes, self.count(0)) + bytes_for(self.leaves, self.count(1))

    def count(self, kind: cython.int) -> cython.size_t:
        return load_count(cython.address(self.arenas[kind].count))

    def usage(self) -> tuple[int, int]:
        """Return the number of squares and the bytes held, without waiting for the store."""
        return self.count(0) + self.count(1) - 2, self.held_bytes()

    def limit(self) -> int:
        if self.find_limit is not None:
            self.limit_bytes, self.find_limit = self.find_limit(), None
        return self.limit_bytes

    def defer_limit(self, find_limit: object) -> None:
        """Ask `find_limit` for a new limit as soon as the store has to grow."""
        self.limit_bytes, self.find_limit = self.held_bytes(), find_limit

    def set_limit(self, limit_bytes: cython.size_t) -> None:
        """Change the limit and come under it, or else keep the old one and raise."""
        self.enter()
        old_limit = self.limit_bytes, self.find_limit
        self.limit_bytes, self.find_limit = limit_bytes, None
        try:
            self.spare_recursions, self.spare_boards = {}, []
            self.reserve(0, 0, 0)
            self.peak_bytes = self.held_bytes()
        except BaseException:
            self.limit_bytes, self.find_limit = old_limit
            raise
        finally:
            self.leave()

    def _too_small(self) -> MemoryLimitError:
        return MemoryLimitError(
            f"the patterns in use need more than the memory limit of {self.limit_bytes >> 20} MB: "
            "raise it with --memory or set_memory_limit, or keep fewer patterns"
        )

    def _refused(self) -> MemoryLimitError:
        return MemoryLimitError(
            f"the system refused more memory when the engine held {self.held_bytes() >> 20} MB: "
            "set a limit no higher than that with --memory or set_memory_limit, or free some memory"
        )

    # Collecting

    def tick(self) -> cython.void:
        """Advance the clock that stamps memos, if the arenas have filled a little more."""
        if self.used_bytes() >= self.next_tick_bytes:
            store_release(cython.address(self.clock), self.clock + 1)
            store_release(cython.address(self.is_crowded), 4 * self.held_bytes() > self.limit_bytes)
            self.next_tick_bytes = self.used_bytes() + self.held_bytes() // TICKS_TO_FILL

    def collect(self, keep_results: bool = True) -> None:
        """Collect garbage now."""
        self.enter()
        try:
            self.run_collection(keep_results)
        finally:
            self.leave()

    def run_collection(self, keep_results: cython.bint) -> cython.int:
        """Drop what no root needs, but keep the latest results, in up to half the spare room."""
        started = seconds()
        self.spare_boards = []
        collection = begin_collection(self.arenas, cython.address(self.root_list))
        live = collection.trace(self.clock, 0)
        if keep_results:
            room = max(live, min(self.arena_budget(0), self.held_bytes()))
            max_age = min(self.max_age + 1, TICKS_TO_FILL)
            while collection.trace(self.clock, max_age) > (live + room) // 2 and max_age:
                max_age = max_age * 3 // 4
            self.max_age = max_age
        collection.renumber_roots()
        self.unfinished = collection
        self.next_tick_bytes = 0
        self.collections += 1
        self.finish_rebuilding()
        self.collection_seconds += seconds() - started
        return 0

    # Tags, which say what rule and count of generations a memo is for

    def _new_tags(self, base_case: object, generations: object) -> tuple:
        """Return the tags for whole results under `base_case`, and for parts of `generations`.

        When the tags run out, every memo is forgotten and they start again.
        """
        if self.last_tag + 2 > LAST_TAG:
            for place in range(self.nodes.count):
                for pace in range(2):
                    node_at(self.nodes, place).memos[pace].label = 0
            self.tags_of.cache_clear()
            self.whole_tag_of.cache_clear()
            self.last_tag = 0
        return self.whole_tag_of(base_case), self._new_tag()

    def _new_tag(self, *base_case: object) -> int:
        self.last_tag += 1
        return self.last_tag


def check_stack(level: cython.int) -> cython.int:
    """Raise unless this thread has the stack for a walk, which recurses once a level."""
    needed: cython.size_t = STACK_BYTES_PER_LEVEL * (level + SHALLOW_LEVEL)
    if level > SHALLOW_LEVEL and stack_left() < needed:
        raise StackError(
            f"a pattern this large needs {(needed >> 20) + 1} MB of stack: raise it with "
            "`ulimit -s` or threading.stack_size"
        )
    return 0


def unlink(roots: cython.pointer[Roots]) -> cython.void:
    roots.previous.next = roots.next
    roots.next.previous = roots.previous


@cython.final
@cython.no_gc
@cython.cclass
class Tree:
    """A finite set of cells: the smallest centred node that holds them. `Tree(store)` is empty."""

    def __cinit__(self, store: Store) -> None:
        self.store = store
        self.level = BASE_LEVEL
        self.roots.ids = cython.address(self.root)
        self.roots.count = 1
        store.link(cython.address(self.roots))

    def __dealloc__(self) -> None:
        if self.roots.next:
            unlink(cython.address(self.roots))

    def __bool__(self) -> bool:
        return self.root != 0

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tree):
            return NotImplemented
        return self.store is other.store and self.root == cython.cast(Tree, other).root
