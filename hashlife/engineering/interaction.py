"""Finding when two patterns first interact."""

from functools import lru_cache

from hashlife.analysis.history import default_limit, envelope
from hashlife.cells.states import common_rule
from hashlife.clusters.figures import reach_of
from hashlife.errors import InputError
from hashlife.pattern import (
    Pattern,
    at_generation,
    check_backgrounds,
    tree_of,
    with_only_walls,
    with_tree,
)
from hashlife.questions import as_count, check_patterns
from hashlife.rules import grid_of, is_plain, model_of
from hashlife.runtime.progress import Callback, Reporter
from hashlife.steppers.circuits import circuit_of
from hashlife.steppers.layered.clashes import ClashCase
from hashlife.steppers.layered.layers import layer_of, stack
from hashlife.steppers.parallel import stepper as parallel


def first_interaction(
    a: Pattern, b: Pattern, limit: int | None = None, *, progress: Callback = None
) -> int | None:
    """Return the least n for which `(a | b).advance(n)` is not `a.advance(n) | b.advance(n)`.

    It is 0 if they overlap, and None if there is none within `limit`. The default is a million, or
    a thousand for each cell of the width of the two together, if that is more.
    """
    check_patterns(a, b)
    rule = common_rule(a.rule, b.rule)
    a, b = with_only_walls(a.with_rule(rule)), with_only_walls(b.with_rule(rule))
    rule = common_rule(a.rule, b.rule)
    check_backgrounds(a, b)
    a, b = a.with_rule(rule), at_generation(b.with_rule(rule), a.generation)
    if (grid := grid_of(rule)) and grid.kind != "P":
        raise InputError(
            "an interaction is looked for on the plane, not on a grid that wraps round"
        )
    limit = default_limit(a, b) if limit is None else as_count(limit, "a limit")
    if a & b:
        return 0
    reporter = Reporter(progress, a.generation, limit)
    advance_both = _advance_exactly if is_plain(rule) and not grid else _advance_if_apart
    done, jump = 0, 1
    while (model_of(rule).fills_space or (a and b)) and done < limit:
        jump = min(jump, 1 << (limit - done).bit_length() - 1)
        if later := advance_both(a, b, jump, reporter):
            (a, b), done = later, done + jump
            jump *= 2 if done % (2 * jump) == 0 else 1  # After a failure, the other half is next.
        elif jump == 1:
            return done + 1
        else:
            jump //= 2
        reporter.reach(done)
    return None


_clash_case = lru_cache(maxsize=1024)(ClashCase)


def _advance_exactly(
    a: Pattern, b: Pattern, count: int, reporter: Reporter
) -> tuple[Pattern, Pattern] | None:
    """Return both patterns `count` generations later, or None if they interact on the way."""
    case = _clash_case(circuit_of(a.rule, a.generation))
    done = a.generation - reporter.start
    both = stack(tree_of(a), tree_of(b))
    both = parallel.advance(both, case, count, lambda more: reporter.reach(done + more))
    if layer_of(both, 2):  # The third layer has the cells at which they interacted.
        return None
    return with_tree(a, layer_of(both, 0), count), with_tree(b, layer_of(both, 1), count)


def _advance_if_apart(
    a: Pattern, b: Pattern, count: int, reporter: Reporter
) -> tuple[Pattern, Pattern] | None:
    """Do as `_advance_exactly` does, in any rule. Over a long jump, a near miss also gives None."""
    if count > 1:
        first, second = (envelope(each, count - 1, progress=reporter.of_steps) for each in (a, b))
        if first.dilate(reach_of(a.rule)) & second:
            return None
    later = a.advance(count), b.advance(count)
    return None if count == 1 and (a | b).advance(1) != later[0] | later[1] else later
