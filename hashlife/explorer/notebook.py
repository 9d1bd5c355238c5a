"""`hl.explore`, in a module that can be imported without the `explore` extra."""

from operator import index
from typing import TYPE_CHECKING

from hashlife.errors import InputError
from hashlife.extras import require
from hashlife.pattern import Pattern
from hashlife.questions import check_patterns

if TYPE_CHECKING:
    from hashlife.explorer.widget import ExplorerWidget

_LEAST_HEIGHT = 200


def explore(pattern: Pattern | None = None, *, height: int = 520) -> "ExplorerWidget":
    """Return a notebook widget, `height` pixels high, in which to watch and edit a pattern.

    Its `pattern` follows the page, and setting that moves the page.
    """
    require("anywidget", "explore")
    from hashlife.explorer.widget import ExplorerWidget

    check_patterns(pattern := Pattern() if pattern is None else pattern)
    if index(height) < _LEAST_HEIGHT:
        raise InputError(f"the height is {_LEAST_HEIGHT} pixels or more")
    return ExplorerWidget(pattern, index(height))
