"""The search over sets of placements, depth first.

A node of the tree is a set. Its children each add one placement that the set's reaction hits, in
order of time. A child's subtree may not use the placements of its earlier siblings. The leaves are
the sets of the size that is wanted.

**The light cone.** A node first runs ahead to its first *failure*: a catalyst that breaks, or is
not back in time. Take any solution that has the node's catalysts and more. Either it is complete
before the failing catalyst was last disturbed, or one of the others prevents the failure. Nothing
outruns light, so that one is hit at a cell in the failure's past light cone. From that disturbance
on, the node therefore has only the children that are hit in the cone. Their subtrees go back to the
node's *origin*, the last time at which the cone held everything, since the placements outside it
are still open.

**Pairs.** Two catalysts may change a cell together, where neither would alone. So a node also has a
child for each such half of a pair. That child's own children must be hit beside it at the same
time. It closes nothing, so a set can come twice, and jobs.py drops the repeat.
"""

from __future__ import annotations

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hashlife.core.kernels.circuit import Circuit
from cython.cimports.hashlife.core.store.store import Tree
from cython.cimports.hashlife.core.system import seconds
from cython.cimports.hashlife.engineering.catalyst_search.contacts import (
    IN_PAIRS,
    WHOLE,
    WITH_IMAGES,
    Contacts,
    Depths,
    Kind,
    place_of,
)
from cython.cimports.hashlife.engineering.catalyst_search.forms import (
    Forms,
    Orbit,
    Place,
    find_orbit,
)
from cython.cimports.hashlife.engineering.catalyst_search.judge import (
    Judge,
    frame_of,
    gap,
    grown,
    new_watch,
    no_failure,
)
from cython.cimports.hashlife.engineering.catalyst_search.leaves import Leaves
from cython.cimports.hashlife.engineering.catalyst_search.moments import Moment, new_moment
from cython.cimports.hashlife.engineering.lookout import Lookout
from cython.cimports.hashlife.steppers.tiles.board import (
    ORIGIN_X,
    ORIGIN_Y,
    Board,
    Bounds,
    take_board,
)
from cython.cimports.hashlife.steppers.tiles.trees import load
from cython.cimports.libc.stdint import int64_t, uint64_t

MOST_CATALYSTS, MOST_FIXED, MOST_FORMS = 8, 248, 1 << 15

# Going back to the origin makes a leaf dearer. So until this near the failure, a leaf is instead
# any placement whose frame reaches into the cone, wherever it is hit.
LAST_MOMENTS = cython.declare(cython.const[cython.int], 8)


@cython.final
@cython.cclass
class Node:
    """The node that the walk is in at one depth."""

    now: Moment
    origin: Moment  # of its children. It is `now` or `kept`
    kept: Moment
    last: Orbit  # the catalyst that it adds
    partner_time: cython.int  # when that was found as half of a pair, or -1
    children: cython.int  # so far
    child: cython.int  # the one that the walk is in


@cython.final
@cython.cclass
class SearchTree:
    """Walks parts of the tree for one `setup`; see plan.py. It serves one thread."""

    forms: Forms
    judge: Judge
    contacts: Contacts
    leaves: Leaves
    root: Moment
    nodes: list
    region: Bounds
    earliest: cython.int  # of the first hit
    latest: cython.int
    transparent: cython.int

    # The walk
    size: cython.int
    is_resuming: cython.bint  # whether it has yet to reach the parent that the cursor names
    budget: int64_t
    solutions: list
    spacing: int64_t  # of the cursors
    cursors: list
    began: cython.double
    tried = cython.declare(int64_t, visibility="readonly")  # leaves
    visited = cython.declare(int64_t, visibility="readonly")  # their parents
    resume_seconds = cython.declare(cython.double, visibility="readonly")

    def __cinit__(
        self, forms: Forms, reaction: Tree, circuit: Circuit, lookout: Lookout | None, setup: object
    ) -> None:
        moments: list = []
        for _ in range(2 * setup.most + 3):
            moments.append(new_moment(forms, take_board(reaction.store, circuit)))
        self.root, self.nodes = moments.pop(), [Node() for _ in range(setup.most)]
        node: Node
        for node in self.nodes:
            node.now, node.kept, node.partner_time = moments.pop(), moments.pop(), -1
        load(self.root.board, reaction, -1)
        for form, x, y in setup.fixed:
            place = Place(form, ORIGIN_X + x, ORIGIN_Y + y)
            self.root.watches[self.root.count] = new_watch(place, 0, setup.hold)
            self.root.count += 1
        self.forms, self.contacts = forms, Contacts(forms, (*setup.area,))
        self.earliest, self.latest = setup.first_hit
        self.transparent = setup.transparent
        x, y, width, height = setup.region
        cells = Bounds(
            ORIGIN_X + x, ORIGIN_Y + y, ORIGIN_X + x + width - 1, ORIGIN_Y + y + height - 1
        )
        self.region = grown(cells, 1)  # for the frames

        self.judge = judge = Judge()
        judge.forms, judge.start, judge.fixed = forms, self.root.board, self.root.count
        judge.within, judge.hold = setup.within, setup.hold
        judge.longest_recovery = max([cycle.recovery for cycle in setup.cycles])
        if lookout is not None:
            judge.lookout, judge.by = lookout, setup.outcome.by
            judge.cleanly = setup.outcome.cleanly
        self.leaves = Leaves(judge, moments.pop(), moments.pop())

    def search(self, cursor: tuple, parents: int64_t) -> list:
        """Return the solutions among the children of so many parents, from the one at a cursor.

        A cursor has a child's index for each depth, down to the parents.
        """
        self.solutions = []
        self.walk(cursor, parents)
        return self.solutions

    def skip(self, cursor: tuple, spacing: int64_t, count: cython.int) -> list:
        """Return up to `count` later cursors, each so many parents after the last."""
        self.solutions, self.cursors, self.spacing = None, [], spacing
        self.walk(cursor, spacing * count)
        return self.cursors

    @cython.cfunc
    def walk(self, cursor: tuple, budget: int64_t) -> cython.int:
        self.size, self.budget, self.is_resuming = len(cursor) + 1, budget, True
        if self.size > len(self.nodes):
            raise ValueError("the cursor is too long")
        self.tried = self.visited = 0
        self.began = seconds()
        node: Node
        for depth in range(self.size - 1):
            node = self.nodes[depth]
            node.child = cursor[depth]
        self.contacts.go_back(Depths(0, 0, 0, 0))
        self.contacts.sweep(self.root.board, True)
        node = self.nodes[0]
        node.now.copy(self.root, False)
        return self.enter(0)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def enter(self, depth: cython.int) -> cython.bint:
        """Visit the node that is ready at this depth. Return False if the budget ran out."""
        is_parent: cython.bint = depth == self.size - 1
        if is_parent:
            if self.is_resuming:
                self.is_resuming, self.resume_seconds = False, seconds() - self.began
            if self.solutions is None and self.visited and self.visited % self.spacing == 0:
                path = [cython.cast(Node, each).child for each in self.nodes[:depth]]
                self.cursors.append(tuple(path))
            if self.visited == self.budget:
                return False
            self.visited += 1
            if self.solutions is None:
                return True
        PyErr_CheckSignals()
        node: Node = self.nodes[depth]
        node.origin, node.children = node.now, 0
        depths = self.contacts.depths()
        if depth:
            self.contacts.place(cython.address(node.last))
        is_done = (
            self.visit_children(depth) if node.partner_time < 0 else self.visit_partners(depth)
        )
        if is_parent:
            self.leaves.finish(self.solutions)
        self.contacts.go_back(depths)
        self.is_resuming = False
        return is_done

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def visit_children(self, depth: cython.int) -> cython.bint:
        node: Node = self.nodes[depth]
        now, judge, trial = node.now, self.judge, self.leaves.trial
        trial.copy(now, False)
        failure = judge.foresee(trial.board, trial.watches, now.count, now.time)
        self.leaves.begin(failure)
        is_parent: cython.bint = depth == self.size - 1
        end: cython.int = min(judge.within if depth else self.latest, failure.time)
        while now.time < end:
            if self.forms.are_still and now.time and node.origin is now:
                self.contacts.sweep(now.board, False)
            # Only a catalyst in the light cone of the coming failure can prevent that failure.
            target = self.contacts.area
            margin: cython.int = 0
            if depth and now.time + judge.hold >= failure.since:
                # Earlier, a solution might also escape a break by being complete just before it.
                is_last: cython.bint = now.time + judge.hold >= failure.time
                target = grown(failure.cone if is_last else failure.wide_cone, -now.time - 1)
                if is_parent and failure.time - now.time > LAST_MOMENTS:
                    margin = self.forms.side - 1
                elif node.origin is now and not covers(target, now.board):
                    # Placements are passed over from now on, so children must start from here.
                    node.origin = node.kept
                    node.kept.copy(now, not is_parent)
            if not self.visit_contacts(depth, target, margin):
                return False
            now.time += 1
            if now.time < end:
                now.board.step(1)
                judge.update(now.board, now.watches, now.count, now.time)
        return True

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def visit_partners(self, depth: cython.int) -> cython.bint:
        node: Node = self.nodes[depth]
        self.leaves.begin(no_failure())
        node.origin = node.kept
        node.kept.copy(node.now, True)
        while node.now.time < node.partner_time:
            node.now.board.step(1)
            node.now.time += 1
        return self.visit_contacts(depth, frame_of(self.forms, node.last.images[0]), 0)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def visit_contacts(self, depth: cython.int, target: Bounds, margin: cython.int) -> cython.bint:
        """Visit the children that are hit next: in a box, or within a margin with a frame in it."""
        node: Node = self.nodes[depth]
        if not self.visit_kind(depth, target, margin, WHOLE):
            return False
        if node.now.time + 1 < self.earliest:
            return True
        if self.forms.mapping_count > 1 and not self.visit_kind(depth, target, margin, WITH_IMAGES):
            return False
        return depth == self.size - 1 or self.visit_kind(depth, target, margin, IN_PAIRS)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def visit_kind(
        self, depth: cython.int, target: Bounds, margin: cython.int, kind: Kind
    ) -> cython.bint:
        node: Node = self.nodes[depth]
        contacts, now, orbit = self.contacts, node.now, cython.declare(Orbit)
        first = contacts.found.count
        contacts.find(now.board, now.time, grown(target, margin), kind)
        for number in range(first, contacts.found.count):
            contact: uint64_t = contacts.found.items[number]
            place = place_of(contacts, contact)
            find_orbit(self.forms, place, cython.address(orbit))
            if kind != IN_PAIRS and not contacts.close(cython.address(orbit)):
                continue  # It was closed already.
            if not contact & 1:
                continue  # The touch is fatal to it; see `contact_of`.
            if orbit.count > 1:
                self.forms.drop_repeats(cython.address(orbit))
            elif margin and gap(frame_of(self.forms, place), target) > 0:
                continue
            if not self.admits(now, cython.address(orbit)):
                continue
            if depth == self.size - 1:
                self.tried += 1
                self.leaves.test(node.origin, cython.address(orbit), now.time)
            elif not self.is_resuming or node.children >= node.child:
                node.child = node.children
                child: Node = self.nodes[depth + 1]
                if self.solutions is not None or depth + 2 < self.size:
                    child.now.extend(node.origin, cython.address(orbit), True)
                    child.last, child.partner_time = orbit, now.time if kind == IN_PAIRS else -1
                if not self.enter(depth + 1):
                    return False
            node.children += 1
        contacts.found.count = first
        return True

    @cython.cfunc
    @cython.exceptval(check=False)
    def admits(self, now: Moment, orbit: cython.pointer[Orbit]) -> cython.bint:
        """Return whether the search's limits allow one more catalyst there, hit next."""
        forms, place = self.forms, orbit.images[0]
        if now.time + 1 < self.earliest:
            return False
        if forms.forms[place.form].cycle.is_transparent:
            used: cython.int = 0
            for number in range(self.root.count, now.count):
                used += forms.forms[now.watches[number].place.form].cycle.is_transparent
            if used == self.transparent:
                return False
        is_inside: cython.bint = False
        for number in range(orbit.count):
            image = orbit.images[number]
            is_inside |= holds(self.region, frame_of(forms, image))
            if number and forms.clash(place, image):
                return False
            for other in range(self.root.count):
                if forms.clash(image, now.watches[other].place):
                    return False
        return is_inside


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def holds(a: Bounds, b: Bounds) -> cython.bint:
    return a.left <= b.left and a.top <= b.top and b.right <= a.right and b.bottom <= a.bottom


@cython.cfunc
@cython.exceptval(check=False)
def covers(target: Bounds, board: Board) -> cython.bint:
    """Return whether a box holds every cell at which a board could hit a catalyst."""
    box = board.edges()
    return holds(target, Bounds(box.left - 1, box.top - 1, box.right + 1, box.bottom + 1))
