"""Advancing cells under a rule with a range, on the plane or on a grid.

There is no memo, so time goes with the generations, until the pattern as a whole repeats.
"""

from hashlife.cells import planes
from hashlife.cells.planes import C
from hashlife.core.walks import algebra, queries
from hashlife.errors import InputError, MemoryLimitError
from hashlife.geometry import Box, grown
from hashlife.rules.grid import Grid
from hashlife.rules.model import Model
from hashlife.runtime.memory import STORE
from hashlife.steppers.grids import check_inside
from hashlife.steppers.larger_than_life import field_trees
from hashlife.steppers.larger_than_life.field import Field
from hashlife.steppers.larger_than_life.taps import law_of
from hashlife.steppers.step import Changes, Step
from hashlife.steppers.tiles.trees import count_leaves

_STINT = 240  # generations between looks for a repeat. It is even, and many periods divide it.
_NEAR_LEVEL = 40
_WIDEST = 1 << 56
_BYTES_A_LEAF = 2048


class RangedStepper:
    def __init__(self, model: Model, grid: Grid | None) -> None:
        assert model.ranged
        self.model, self.shape, self.grid = model, model.ranged.shape, grid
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
        x, y, width, height = box = _box(cells)
        if max(width, height) <= _WIDEST:
            dx, dy, own = x & -2, y & -2, changes and Changes()
            later = self.advance_near(_shifted(cells, -dx, -dy), step._replace(changes=own))
            if changes and own:
                changes.add(algebra.shift(own.found, dx, dy))
            return _shifted(later, dx, dy)

        part = min(count, _WIDEST // 16 // self.shape.reach)
        margin, later = (
            part * self.shape.reach,
            planes.each(cells, lambda tree: algebra.difference(tree, tree)),
        )
        x, y, width, height = grown(box, margin)
        halves = [Box(x + n * (width // 2 + 1), y, width // 2 + 1, height) for n in (0, 1)]
        if height > width:
            halves = [Box(x, y + n * (height // 2 + 1), width, height // 2 + 1) for n in (0, 1)]
        for half in halves:
            own = changes and Changes()
            near = self.advance(
                _cropped(cells, grown(half, margin)), Step(step.start, part, None, own)
            )
            later = planes.laid_over(later, _cropped(near, half))
            if changes and own:
                changes.add(algebra.crop(own.found, *half))
        return self.advance(later, step.part(part, count - part))

    def advance_near(self, cells: C, step: Step) -> C:
        """Step a field, and skip whole laps once Brent's method finds that the pattern repeats."""
        count, report, changes = step.count, step.report, step.changes
        field, depth = self.field_of(cells, step.start, bool(changes)), len(planes.trees_of(cells))
        done = dx = dy = 0
        landmark, landmark_at = cells, 0
        while done < count:
            stint = _STINT if count - done > 2 * _STINT else count - done
            goes_on = field.run(stint, step.part(done, stint).report)
            cells = planes.from_trees(field_trees.plane_of(field, bit) for bit in range(depth))  # type: ignore[assignment]
            done = done + stint if goes_on else count
            if done < count and (move := self.move(landmark, cells, bool(changes))):
                laps = (count - done) // (done - landmark_at)
                done += laps * (done - landmark_at)
                dx, dy = dx + laps * move[0], dy + laps * move[1]
            if done >= 2 * landmark_at:
                landmark, landmark_at = cells, done
            if report and done < count:
                report(done)
        if changes:
            changes.add(field_trees.log_of(field))
        return _shifted(cells, dx, dy) if dx or dy else cells

    def move(self, before: C, after: C, must_stay: bool) -> tuple[int, int] | None:
        """How far the cells have moved, if that is all that they did, and they can do it again."""
        if before == after:
            return 0, 0
        first, second = _box(before), _box(after)
        dx, dy = second.x - first.x, second.y - first.y
        if must_stay or self.grid or (self.shape.is_triangular and (dx + dy) % 2):
            return None
        return (dx, dy) if first[2:] == second[2:] and _shifted(before, dx, dy) == after else None

    def field_of(self, cells: C, start: int, logs: bool) -> Field:
        most = STORE.limit() // _BYTES_A_LEAF if planes.occupied(cells).level > 10 else 1024
        if count_leaves(planes.occupied(cells), most) > most:
            raise MemoryLimitError(
                "Larger than Life holds every cell apart, and these would pass the memory limit "
                f"of {STORE.limit() >> 20} MB: raise it with --memory or set_memory_limit"
            )
        laws = law_of(self.model, start % 2), law_of(self.model, 1 - start % 2)
        wraps, parity = bool(self.grid and self.grid.kind == "T"), sum((self.box or (0, 0))[:2])
        field = Field(STORE, laws, self.box, wraps, parity, logs)
        for bit, tree in enumerate(planes.trees_of(cells)):
            field_trees.draw(field, tree, bit)
        return field


def _box(cells: planes.Cells) -> Box:
    return Box(*queries.bounding_box(planes.occupied(cells)) or (0, 0, 0, 0))


def _shifted(cells: C, dx: int, dy: int) -> C:
    return planes.each(cells, lambda tree: algebra.shift(tree, dx, dy))


def _cropped(cells: C, box: Box) -> C:
    return planes.each(cells, lambda tree: algebra.crop(tree, *box))
