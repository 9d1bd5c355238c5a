"""Advancing cells under a rule with a range, on the plane or on a grid.

There is no memo, so time goes with the generations, until the pattern as a whole repeats.
"""

from hashlife.cells import planes
from hashlife.cells.planes import C
from hashlife.core.walks import algebra
from hashlife.errors import InputError, MemoryLimitError
from hashlife.geometry import Box, grown
from hashlife.rules.grid import Grid
from hashlife.rules.model import RangedModel
from hashlife.runtime.memory import EMPTY, STORE
from hashlife.steppers.grids import check_inside
from hashlife.steppers.larger_than_life import field_trees
from hashlife.steppers.larger_than_life.field import Field
from hashlife.steppers.larger_than_life.taps import kernel_rule
from hashlife.steppers.step import Changes, Step
from hashlife.steppers.tiles.trees import count_leaves

_BATCH = 240  # generations between checks for a repeat. It is even, and many periods divide it.
_NEAR_LEVEL = 40
_WIDEST = 1 << 56
_BYTES_A_LEAF = 2048


class RangedStepper:
    def __init__(self, model: RangedModel, grid: Grid | None) -> None:
        self.model, self.grid = model, grid
        self.box = grid and Box(grid.left, grid.top, grid.width, grid.height)

    def advance(self, cells: C, step: Step) -> C:
        if step.algorithm not in ("auto", "tiles"):
            raise InputError(f"Larger than Life runs only on tiles, and not with {step.algorithm}")
        if not step.count or not cells:
            return cells
        if self.grid:
            check_inside(cells, self.grid)
        if planes.occupied(cells).level > _NEAR_LEVEL:
            return self.advance_far(cells, step)
        return self.advance_near(cells, step)

    def advance_far(self, cells: C, step: Step) -> C:
        """Move the cells to the origin, in parts if need be, for a field's 64-bit coordinates."""
        count, changes = step.count, step.changes
        x, y, width, height = box = planes.box_of(cells)
        if max(width, height) <= _WIDEST:
            dx, dy, own = x & -2, y & -2, changes and Changes()
            later = self.advance_near(planes.shifted(cells, -dx, -dy), step._replace(changes=own))
            if changes and own:
                changes.add(algebra.shift(own.found, dx, dy))
            return planes.shifted(later, dx, dy)

        part = min(count, _WIDEST // 16 // self.model.range)
        margin, later = part * self.model.range, planes.within(cells, EMPTY)
        x, y, width, height = grown(box, margin)
        halves = [Box(x + n * (width // 2 + 1), y, width // 2 + 1, height) for n in (0, 1)]
        if height > width:
            halves = [Box(x, y + n * (height // 2 + 1), width, height // 2 + 1) for n in (0, 1)]
        for half in halves:
            own = changes and Changes()
            near = self.advance(
                planes.cropped(cells, grown(half, margin)), Step(step.start, part, None, own)
            )
            later = planes.laid_over(later, planes.cropped(near, half))
            if changes and own:
                changes.add(algebra.crop(own.found, *half))
        return self.advance(later, step.part(part, count - part))

    def advance_near(self, cells: C, step: Step) -> C:
        """Step a field, and skip whole cycles once Brent's method finds a repeat."""
        count, report, changes = step.count, step.report, step.changes
        field, depth = self.field_of(cells, step.start, bool(changes)), len(planes.trees_of(cells))
        done = dx = dy = 0
        saved, saved_at = cells, 0
        while done < count:
            batch = _BATCH if count - done > 2 * _BATCH else count - done
            is_changing = field.run(batch, step.part(done, batch).report)
            cells = planes.from_trees(field_trees.plane_of(field, bit) for bit in range(depth))  # type: ignore[assignment]
            done = done + batch if is_changing else count
            if done < count and (displacement := self.displacement(saved, cells, bool(changes))):
                cycles = (count - done) // (done - saved_at)
                done += cycles * (done - saved_at)
                dx, dy = dx + cycles * displacement[0], dy + cycles * displacement[1]
            if done >= 2 * saved_at:
                saved, saved_at = cells, done
            if report and done < count:
                report(done)
        if changes:
            changes.add(field_trees.log_of(field))
        return planes.shifted(cells, dx, dy)

    def displacement(self, before: C, after: C, must_stay: bool) -> tuple[int, int] | None:
        """Return how far the cells moved, if that is all that changed and it can happen again."""
        if before == after:
            return 0, 0
        first, second = planes.box_of(before), planes.box_of(after)
        dx, dy = second.x - first.x, second.y - first.y
        if must_stay or self.grid or (self.model.is_triangular and (dx + dy) % 2):
            return None
        same_size = (first.width, first.height) == (second.width, second.height)
        return (dx, dy) if same_size and planes.shifted(before, dx, dy) == after else None

    def field_of(self, cells: C, start: int, logs: bool) -> Field:
        most = STORE.limit() // _BYTES_A_LEAF if planes.occupied(cells).level > 10 else 1024
        if count_leaves(planes.occupied(cells), most) > most:
            raise MemoryLimitError(
                "Larger than Life holds every cell apart, and these would pass the memory limit "
                f"of {STORE.limit() >> 20} MB: raise it with --memory or set_memory_limit"
            )
        rules = kernel_rule(self.model, start % 2), kernel_rule(self.model, 1 - start % 2)
        wraps = bool(self.grid and self.grid.kind == "T")
        parity = self.box.x + self.box.y if self.box else 0
        field = Field(STORE, rules, self.box, wraps, parity, logs)
        for bit, tree in enumerate(planes.trees_of(cells)):
            field_trees.draw(field, tree, bit)
        return field
