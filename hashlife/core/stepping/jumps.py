"""The entry point of the recursion."""

from collections.abc import Callable
from functools import partial

import cython
from cython.cimports.hashlife.core.kernels.base import BaseCase
from cython.cimports.hashlife.core.stepping.recursion import USUAL_LEVELS, Recursion
from cython.cimports.hashlife.core.store.layout import CENTRE_Y, LEAF_SIDE
from cython.cimports.hashlife.core.store.store import Tree
from cython.cimports.hashlife.core.walks.queries import root_level

from hashlife.core.store.store import StackError


def advance(
    tree: Tree,
    base_case: BaseCase,
    generations: int,
    report: Callable[[int], object] | None = None,
    window: object = None,
    kind: object = Recursion,
) -> Tree:
    """Advance a tree by some generations. `report` is called with estimates of those done.

    Given a box as `window`, the result may be wrong outside it, which can save work. `kind` makes
    the `Recursion`, from a store and a number of levels.
    """
    if not generations or not tree.root:
        return tree
    store = tree.store
    store.enter()
    try:
        level = root_level(tree, generations)
        if window is not None:
            level = min(level, max(tree.level, window_level(window, generations)))
        recursion: Recursion = store.spare_recursions.pop(kind, None)
        if recursion is None or recursion.levels < level:
            recursion = kind(store, max(level, USUAL_LEVELS))
        result = recursion.run(tree, level, base_case, generations, report)
        if recursion.levels == USUAL_LEVELS:
            store.spare_recursions[kind] = recursion
        return result
    except (KeyboardInterrupt, MemoryError) as stop:
        raise stop.with_traceback(None) from None  # It has two lines for every level.
    except StackError as error:
        store.leave()
        arguments = tree, base_case, generations, report, window, kind
        return error.retry(partial(advance, *arguments))
    finally:
        store.leave()


@cython.cfunc
def window_level(window: object, generations: int) -> cython.int:
    """Return the lowest level of a root that can go so far, and has the window in its middle."""
    x, y, width, height = window
    radius = max(-x, x + width, CENTRE_Y - y, y + height - CENTRE_Y, generations, LEAF_SIDE)
    return (radius - 1).bit_length() + 2
