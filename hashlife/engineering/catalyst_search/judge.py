"""Deciding whether a set of catalysts recovers.

Three tests come in turn, each slower and stricter than the last. `may_recover` looks once a round,
and `recovers` in every generation. Both go on from the last placement, and count a catalyst as
disturbed only once it is no longer intact, so they pass every solution. `verify` starts again from
time 0, and is the definition.
"""

import cython
from cython.cimports.hashlife.core.store.layout import lowest_bit
from cython.cimports.hashlife.engineering.catalyst_search.forms import (
    Orbit,
    Place,
    cells_around,
    find_orbit,
    interact,
    neighbourhood,
    picture_at,
)
from cython.cimports.hashlife.engineering.catalyst_search.judge import (
    BROKEN,
    DISTURBED,
    INTACT,
    NEVER,
    Condition,
    Failure,
    Watch,
    around,
    frame_of,
    grown,
    new_watch,
    no_failure,
)
from cython.cimports.hashlife.steppers.tiles.board import ORIGIN_X, ORIGIN_Y, STRIDE, Board, Bounds
from cython.cimports.hashlife.steppers.tiles.orbits import population
from cython.cimports.libc.stdint import int64_t, uint64_t


@cython.final
@cython.cclass
class Judge:
    """The limits of one search. Under a symmetry, a watch stands for all of a catalyst's images."""

    def draw(self, board: Board, place: Place, time: cython.int) -> cython.int:
        """Draw a catalyst and its images, or erase them."""
        orbit = cython.declare(Orbit)
        find_orbit(self.forms, place, cython.address(orbit))
        self.forms.drop_repeats(cython.address(orbit))
        for number in range(orbit.count):
            image = orbit.images[number]
            picture = picture_at(self.forms, image.form, time)
            board.flip(0, image.x, image.y, picture.cells, picture.height)
        return 0

    def condition(self, board: Board, watch: cython.pointer[Watch], time: cython.int) -> Condition:
        """Look at a catalyst, and note any choice of required cells that has failed."""
        rows, place = cython.declare(uint64_t[56]), watch.place
        cycle, picture = (
            self.forms.forms[place.form].cycle,
            picture_at(self.forms, place.form, time),
        )
        board.read(board.front, place.x, place.y, rows, cycle.height)
        wrong: uint64_t = 0
        broken: uint64_t = 0
        for y in range(cycle.height):
            rows[y] ^= picture.cells[y]
            wrong |= rows[y] & picture.halo[y]
            broken |= rows[y] & cycle.all_required[y]
        for choice in range(cycle.choices if broken else 0):
            for y in range(0 if watch.broken >> choice & 1 else cycle.height):
                if rows[y] & cycle.required[choice][y]:
                    x: int64_t = place.x + lowest_bit(rows[y] & cycle.required[choice][y])
                    cone = grown(Bounds(x, place.y + y, x, place.y + y), time)
                    watch.cone = around(cone, watch.cone) if watch.broken else cone
                    watch.broken |= 1 << choice
                    break
        if watch.broken == (1 << cycle.choices) - 1:
            return BROKEN
        return DISTURBED if wrong else INTACT

    def update(
        self, board: Board, watches: cython.pointer[Watch], count: cython.int, time: cython.int
    ) -> cython.bint:
        """Bring the watches on by a generation. If one fails, set `failure` and return False."""
        for number in range(count - 1, -1, -1):
            watch = watches + number
            if time < watch.hit:
                continue
            condition = self.condition(board, watch, time)
            watch.run = watch.run + 1 if condition == INTACT else 0
            if not (watch.run or watch.away):
                watch.away = time
            recovery = self.forms.forms[watch.place.form].cycle.recovery
            is_late: cython.bint = watch.away and time + 1 - watch.run > watch.away + recovery
            if is_late or condition == BROKEN:
                whole = grown(frame_of(self.forms, watch.place), time)
                self.failure = Failure(
                    number,
                    time,
                    condition != BROKEN,
                    watch.away,
                    watch.cone if condition == BROKEN else whole,
                    whole,
                )
                return False
            if watch.away and watch.run >= self.hold:
                watch.away, watch.back = 0, watch.back or time + 1 - watch.run
        return True

    def are_back(self, watches: cython.pointer[Watch], count: cython.int) -> cython.bint:
        least: cython.int = self.hold
        for number in range(count):
            least = min(least, watches[number].run)
        return least == self.hold

    def foresee(
        self, board: Board, watches: cython.pointer[Watch], count: cython.int, time: cython.int
    ) -> Failure:
        """Run on, and return the first failure that more catalysts would have to prevent."""
        is_waiting: cython.bint = True
        while count and (time < self.within or is_waiting):
            board.step(1)
            time += 1
            if not self.update(board, watches, count, time):
                return self.failure
            is_waiting = False
            for number in range(count):
                is_waiting |= 0 < watches[number].away <= self.within
        return no_failure()

    def may_recover(
        self, board: Board, watches: cython.pointer[Watch], count: cython.int, time: cython.int
    ) -> cython.bint:
        """Rule out most sets quickly. It needs a `hold` of a round or more, which spans a look."""
        for number in range(count):
            if watches[number].run:
                watches[number].away = 0
        while time < self.within + self.longest_recovery + self.hold:
            board.step(STRIDE)
            time += STRIDE
            are_intact: cython.bint = True
            for number in range(count - 1, -1, -1):
                watch = watches + number
                condition = self.condition(board, watch, time)
                if condition == INTACT:
                    watch.away = 0
                    continue
                are_intact, watch.away = False, watch.away or time
                recovery = self.forms.forms[watch.place.form].cycle.recovery
                if condition == BROKEN or time >= watch.away + recovery:
                    return False
            if are_intact:
                return True
        return False

    def recovers(
        self, board: Board, watches: cython.pointer[Watch], count: cython.int, time: cython.int
    ) -> cython.bint:
        while time < self.within + self.longest_recovery + self.hold:
            board.step(1)
            time += 1
            if not self.update(board, watches, count, time):
                return False
            if self.are_back(watches, count):
                return True
        return False

    def verify(self, board: Board, watches: cython.pointer[Watch], count: cython.int) -> object:
        """Return None, or the solution: its placements, when all are back, and when it is made.

        Each placement is its form, x, y, and when it is hit and first back.
        """
        board.copy(self.start, False)
        longest: cython.int = 0
        for number in range(count):
            is_fixed: cython.bint = number < self.fixed
            place = watches[number].place
            watches[number] = new_watch(place, 0 if is_fixed else NEVER, is_fixed * self.hold)
            if not is_fixed:
                self.draw(board, place, 0)
            longest = max(longest, self.forms.forms[place.form].cycle.recovery)
        waiting: cython.int = count - self.fixed
        time: cython.int = 0
        end: cython.int = self.within  # by which the next thing must have happened
        back: cython.int = 0
        made: cython.int = 0
        while time < end:
            for number in range(self.fixed, count if waiting else 0):
                watch = watches + number
                if watch.hit == NEVER and self.is_hit(board, watch.place, time):
                    watch.hit = watch.away = time + 1
                    waiting -= 1
                    if not waiting:
                        end = time + longest + self.hold
            board.step(1)
            time += 1
            if not self.update(board, watches, count, time):
                return None
            if waiting:
                continue
            if self.lookout is not None and not made:
                made = time if self.is_made(board, watches, count, time) else 0
                if time >= self.by and not made:
                    return None
            if self.are_back(watches, count):
                back = back or time + 1 - self.hold
                if made or self.lookout is None:
                    solution = (
                        placements(watches + self.fixed, count - self.fixed),
                        back,
                        made or None,
                    )
                    return solution if self.fixed_recover(board, watches, time) else None
                end = self.by + longest + self.hold
        return None

    def fixed_recover(
        self, board: Board, watches: cython.pointer[Watch], time: cython.int
    ) -> cython.bint:
        """Run on for the fixed catalysts that have yet to be hit, until `within`."""
        is_waiting: cython.bint = True
        while is_waiting:
            is_waiting = False
            board.step(1)
            time += 1
            for number in range(self.fixed):
                watch = watches + number
                if not watch.back and (watch.away or time <= self.within):
                    is_waiting = True
                    if not self.update(board, watch, 1, time):
                        return False
        return True

    def is_hit(self, board: Board, place: Place, time: cython.int) -> cython.bint:
        """Return whether the cells on a board would hit a catalyst that nothing has yet."""
        picture = picture_at(self.forms, place.form, time)
        rows, east = cython.declare(uint64_t[58]), cython.declare(uint64_t[58])
        board.read(board.front, place.x - 1, place.y - 1, rows, picture.height + 2)
        board.read(board.front, place.x + 1, place.y - 1, east, picture.height + 2)
        for y in range(picture.height + 2):
            rows[y] |= east[y] << 2
        for y in range(picture.height):
            rows[y + 1] ^= picture.cells[y] << 1
        next_states = cython.address(self.forms.next_states[time & 1][0])
        for y in range(picture.height):
            near: uint64_t = rows[y] | rows[y + 1] | rows[y + 2]
            near = (near | near >> 1 | near >> 2) & picture.halo[y]
            while near:
                x = lowest_bit(near)
                near &= near - 1
                own = cells_around(picture, x, y)
                other = neighbourhood(rows[y], rows[y + 1], rows[y + 2], x)
                if own & other or interact(next_states, own, other):
                    return True
        return False

    def is_made(
        self, board: Board, watches: cython.pointer[Watch], count: cython.int, time: cython.int
    ) -> cython.bint:
        """Return whether what must appear is on the board, and is none of the catalysts."""
        if not self.lookout.look(board, None) and self.lookout.count:
            return False
        are_intact: cython.bint = True
        for turn in range(2):  # Erase the intact catalysts, look again, and draw them again.
            for number in range(count):
                place = watches[number].place
                are_intact &= watches[number].run > 0
                if watches[number].run and number < self.fixed:
                    picture = picture_at(self.forms, place.form, time)
                    board.flip(0, place.x, place.y, picture.cells, picture.height)
                elif watches[number].run:
                    self.draw(board, place, time)
            if not turn:
                self.lookout.look(board, None)
                left = population(board, 0)
        if not self.cleanly:
            return self.lookout.matches > 0
        is_alone: cython.bint = are_intact and left == self.lookout.matched_cells
        return (
            is_alone
            and (self.lookout.count > 0) <= self.lookout.matches <= self.forms.mapping_count
        )


@cython.cfunc
def placements(watches: cython.pointer[Watch], count: cython.int) -> tuple:
    """Return the watches as tuples, in the order in which they were hit, and then by place."""
    listed: list = []
    for number in range(count):
        place = watches[number].place
        x, y = place.x - ORIGIN_X, place.y - ORIGIN_Y
        listed.append((watches[number].hit, y, x, place.form, watches[number].back))
    listed.sort()
    return tuple([(each[3], each[2], each[1], each[0], each[4]) for each in listed])
