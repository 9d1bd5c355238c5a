"""The definition of a set of catalysts, tried on every set. It shares no code with the search.

A world is one large integer, with a bit for each cell.
"""

from functools import cache, reduce
from itertools import combinations, product
from operator import or_

from hashlife import naive

PITCH, MIDDLE = 56, 28
OFFSETS = [dx + dy * PITCH for dy in (-1, 0, 1) for dx in (-1, 0, 1)]


def world_of(cells):
    return sum(1 << x + MIDDLE + (y + MIDDLE) * PITCH for x, y in set(cells))


def shifted(world, offset):
    return world << offset if offset > 0 else world >> -offset


def halo_of(world):
    wide = world | world << 1 | world >> 1
    return wide | wide << PITCH | wide >> PITCH


@cache
def gates_of(rule, parity):
    """Return a decision diagram of the rule: a list of (neighbour, gate if dead, gate if alive)."""
    gates = {0: 0, 1: 1}

    def gate(cells, bit):
        if bit == 9:
            return int((0, 0) in naive.step(cells, rule, parity))
        dead, alive = gate(cells, bit + 1), gate([*cells, (bit % 3 - 1, bit // 3 - 1)], bit + 1)
        return dead if dead == alive else gates.setdefault((bit, dead, alive), len(gates))

    gate([], 0)
    return list(gates)[2:]


class Oracle:
    """`forms` maps each catalyst's cells to its recovery, and to its choices of required cells."""

    def __init__(self, reaction, rule, forms, within, hold, region, images):
        self.reaction, self.rule, self.within, self.hold = world_of(reaction), rule, within, hold
        self.last = within + max(recovery for recovery, _ in forms.values()) + hold
        self.history, self.hit = cache(self.history), cache(self.hit)
        self.placements = {}  # With a symmetry, one stands for all its images.
        left, top, width, height = region
        inside = list(product(range(left, left + width), range(top, top + height)))
        for (form, (recovery, choices)), (dx, dy) in product(forms.items(), inside):
            cells = [(x + dx, y + dy) for x, y in form]
            parts = {world_of(each) for each in images(cells)}
            masks = [world_of((x + dx, y + dy) for x, y in each) for each in choices]
            is_inside = not reduce(or_, self.history(world_of(cells), 4)) & ~world_of(inside)
            if is_inside and not any(each & self.reaction for each in parts) and self.stand(parts):
                self.placements.setdefault(sum(parts), (world_of(cells), recovery, masks))

    def step(self, world, time):
        neighbours, values = [shifted(world, -offset) for offset in OFFSETS], [0, -1]
        for bit, dead, alive in gates_of(self.rule, time % 2):
            values.append(values[dead] ^ (values[dead] ^ values[alive]) & neighbours[bit])
        return values[-1]

    def history(self, world, length):
        worlds = [world]
        for time in range(length):
            worlds.append(self.step(worlds[-1], time))
        return worlds

    def stand(self, parts):
        """Whether catalysts leave each other alone, in pairs and all together."""
        groups = [*combinations(parts, 2), parts] if len(parts) > 1 else []
        for group in groups:
            if any(a & halo_of(b) for a, b in combinations(group, 2)):
                return False
            if not any(
                halo_of(halo_of(a)) & halo_of(halo_of(b)) for a, b in combinations(group, 2)
            ):
                continue
            alone = zip(*(self.history(each, 4) for each in group), strict=True)
            if self.history(sum(group), 4) != [sum(each) for each in alone]:
                return False
        return True

    def hit(self, others, catalyst):
        """Return the first generation in which the catalyst makes a difference."""
        rest, own = self.history(self.reaction | others, self.within), self.history(catalyst, 4)
        near = halo_of(halo_of(own[0] | own[1] | own[2] | own[3]))
        for time in range(self.within):
            now, then = own[time % 4], own[(time + 1) % 4]
            if not rest[time] & near:
                continue
            later = rest[time + 1]
            if later & then or self.step(rest[time] | now, time) != later | then:
                return time + 1
        return None

    def solutions(self, most):
        """Return each set that works, as a world, with the generation at which all are back."""
        sets, found = {frozenset()}, {}
        for _ in range(most):
            sets = {chosen | {more} for chosen in sets for more in self.additions(chosen)}
            found |= {sum(each): back for each in sets if (back := self.back(each))}
        return found

    def additions(self, chosen):
        passed = reduce(or_, self.history(self.reaction | sum(chosen), self.within))
        near = halo_of(halo_of(halo_of(passed)))
        for more in self.placements:
            if more & near and self.stand([*chosen, more]):
                yield more

    def back(self, chosen):
        hits = {each: self.hit(sum(chosen) - each, each) for each in chosen}
        if not all(hits.values()):
            return None
        world, away, runs = self.reaction | sum(chosen), dict(hits), dict.fromkeys(chosen, 0)
        choices = {each: self.placements[each][2] for each in chosen}
        for time in range(1, self.last):
            world = self.step(world, time - 1)
            for each in (each for each in chosen if time >= hits[each]):
                first, recovery, _ = self.placements[each]
                own = self.history(first, 4)[time % 4]
                choices[each] = [mask for mask in choices[each] if not (world ^ own) & mask]
                runs[each] = runs[each] + 1 if world & halo_of(own) == own else 0
                away[each] = None if runs[each] >= self.hold else away[each] or time
                if not choices[each] or (
                    away[each] and time + 1 - runs[each] > away[each] + recovery
                ):
                    return None
            if min(runs.values()) >= self.hold:
                return time + 1 - self.hold
        return None
