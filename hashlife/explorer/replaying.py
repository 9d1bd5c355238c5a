"""Making an edit again, after what came before it has been edited."""

from typing import NamedTuple

from hashlife.core.walks import algebra
from hashlife.errors import InputError
from hashlife.messages import warn
from hashlife.numbers import format_brief
from hashlife.pattern import Pattern, as_mask, tree_of
from hashlife.rules import grid_of
from hashlife.runtime.memory import EMPTY
from hashlife.runtime.progress import Callback
from hashlife.steppers import grids


class LaterEdit(NamedTuple):
    """An edit whose past has been edited since, and which has yet to be made again."""

    base: Pattern  # the edit before it, as that was then
    edited: Pattern

    def replayed_on(self, earlier: Pattern, progress: Callback) -> Pattern:
        """Run a pattern to the edit's generation, and set the same cells, and the same rule.

        It warns if that may not be what was meant, or if some of it cannot be done.
        """
        after, generation = self.edited, self.edited.generation
        now, before = (
            each.advance(generation - each.generation, progress=progress)
            for each in (earlier, self.base)
        )
        edit = f"the edit in generation {format_brief(generation)}"
        if after.rule != before.rule:
            try:
                before = before.with_rule(after.rule)
                now = now.with_rule(after.rule)
            except InputError as error:
                warn(f"{edit} can no longer change the rule, since {error}")
        changed, grid = _differing(before, after), grid_of(now.rule)
        if _differing(now, before) & _like(now, changed.dilate()):
            warn(f"{edit} sets the same cells as it did, but what was there has changed")
        result = now.paint(changed, 0)
        for state in after.populations:
            cells = tree_of(after.select(state) & _like(after, changed))
            kept = (
                EMPTY if state >= now.rule.states else grids.cropped(cells, grid) if grid else cells
            )
            if kept != cells:
                warn(f"{edit} has cells that {now.rule} has no room for; undo has them")
            if kept:
                result = result.paint(as_mask(now, kept), state)
        return result


def _like(pattern: Pattern, cells: Pattern) -> Pattern:
    return as_mask(pattern, tree_of(cells))


def _differing(a: Pattern, b: Pattern) -> Pattern:
    """Return the cells whose states differ, whatever the rules of the two."""
    found = algebra.symmetric_difference(tree_of(a), tree_of(b))
    for state in a.populations:
        others = tree_of(b.select(state)) if state < b.rule.states else EMPTY
        found = algebra.union(found, algebra.difference(tree_of(a.select(state)), others))
    return as_mask(a, found)
